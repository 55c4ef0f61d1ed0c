#include "archface/outline.hpp"

#include <algorithm>

namespace partialmodel::archface {
namespace {

using SiteId = Outline::SiteId;
using Use = Outline::Site::Use;

/// Copies definitions depth first, in source order, since decisions are numbered so. It keeps its own stack, for a
/// chain of definitions may be as long as the file.
class Copier {
public:
    Copier(const Rules& rules, Decisions& decisions, Reporter reporter, const Budget& budget)
        : rules_(rules), decisions_(decisions), reporter_(reporter), budget_(budget), open_(rules.all().size()),
          used_(rules.all().size()) {}

    Outline copy(const std::vector<std::size_t>& roots) {
        const Rule& first = rules_.all()[roots.front()];
        outline_ = {.name = first.head, .roots = roots.size(), .where = first.path().span.begin};
        copyAt_.clear();
        for (const std::size_t rule : roots) {
            copyAt_.emplace(std::pair(rule, Outline::end), addCopy(rule, Outline::end, std::nullopt));
        }
        for (std::uint32_t root = 0; root < roots.size(); ++root) {
            for (open(root); !tasks_.empty();) {
                const Task task = tasks_.back();
                tasks_.pop_back();
                if (task.closes) {
                    open_[outline_.copies[task.id].rule] = false;
                } else {
                    visit(task.id);
                }
            }
        }
        return std::move(outline_);
    }

    bool isUsed(std::size_t rule) const { return used_[rule]; }

private:
    /// To visit a site, or to note that all of a copy has been visited.
    struct Task {
        std::uint32_t id;
        bool closes;
    };

    SiteId nextSite() const { return static_cast<SiteId>(outline_.sites.size()); }

    void addSite(const Step& step, std::uint32_t copy, SiteId next) {
        budget_.tick(10);
        if (++copied_ > maxCopiedSteps) {
            reporter_.fail(outline_.where,
                           "with a copy of each definition for each place that it returns to, the behaviours have "
                           "more than the limit of {} steps",
                           maxCopiedSteps);
        }
        outline_.sites.push_back({.step = &step, .copy = copy, .next = next});
    }

    std::uint32_t addCopy(std::size_t rule, SiteId returnTo, std::optional<std::uint32_t> parent) {
        const auto copy = static_cast<std::uint32_t>(outline_.copies.size());
        outline_.copies.push_back({rule, nextSite(), returnTo, parent});
        for (const Definition* clause : rules_.all()[rule].clauses) {
            addSite(clause->body, copy, Outline::leave);
        }
        used_[rule] = true;
        return copy;
    }

    void schedule(SiteId first, std::size_t count) {
        for (auto site = static_cast<SiteId>(first + count); site-- > first;) {
            tasks_.push_back({site, false});
        }
    }

    void open(std::uint32_t id) {
        const Outline::Copy& copy = outline_.copies[id];
        open_[copy.rule] = true;
        tasks_.push_back({id, true});
        schedule(copy.bodies, rules_.all()[copy.rule].clauses.size());
    }

    void visit(SiteId id) {
        Outline::Site site = outline_.sites[id];
        const Step& step = *site.step;
        if (step.isBracket()) {
            site.decision = step.label ? decisions_.labelled(step) : decisions_.unlabelled(step, pathTo(site.copy));
        }
        if (step.kind == Step::Kind::Named) {
            interpret(site);
        } else {
            site.inner = nextSite();
            for (const Step& part : step.parts) {
                const bool followed = step.kind == Step::Kind::Sequence && &part != &step.parts.back();
                addSite(part, site.copy, followed ? nextSite() + 1 : site.next);
            }
            schedule(site.inner, step.parts.size());
        }
        outline_.sites[id] = site;
    }

    void interpret(Outline::Site& site) {
        const Step& step = *site.step;
        const Rules::Meaning& meaning = rules_.meaningOf(step);
        const bool isLast = site.next == Outline::leave;
        const SiteId returnTo = isLast ? outline_.copies[site.copy].returnTo : site.next;
        if (meaning.call && !(meaning.rule && rules_.all()[*meaning.rule].head == outline_.name)) {
            site.use = Use::Call;
            outline_.calls.push_back(&step);
            return;
        }
        if (!meaning.rule && !isLast) {
            rules_.failOnName(step);
        }
        if (meaning.restarts && isLast) {
            if (returnTo != Outline::end) {
                failOnRecursion(step);
            }
            site.use = Use::Restart;
            return;
        }
        const auto [entry, fresh] = copyAt_.try_emplace({*meaning.rule, returnTo}, outline_.copies.size());
        if (fresh) {
            if (open_[*meaning.rule]) {
                failOnRecursion(step);
            }
            open(addCopy(*meaning.rule, returnTo, site.copy));
        }
        site.inner = entry->second;
        site.use = site.inner < outline_.roots ? Use::Restart : Use::Enter;
    }

    [[noreturn]] void failOnRecursion(const Step& step) const {
        reporter_.fail(step.path.span.begin,
                       "{} starts again here while other steps wait for it to return; recursion is allowed only in "
                       "last position",
                       step.path.text());
    }

    std::string pathTo(std::uint32_t copy) const {
        std::vector<std::string_view> names;
        for (std::optional at = copy; at; at = outline_.copies[*at].parent) {
            names.push_back(rules_.all()[outline_.copies[*at].rule].name);
        }
        std::string path(names.back());
        for (auto name = names.rbegin() + 1; name != names.rend(); ++name) {
            path.append(".").append(*name);
        }
        return path;
    }

    const Rules& rules_;
    Decisions& decisions_;
    Reporter reporter_;
    const Budget& budget_;
    /// For each rule: whether a copy of it is being visited, and whether it has any.
    std::vector<bool> open_;
    std::vector<bool> used_;
    std::size_t copied_ = 0;
    Outline outline_;
    std::map<std::pair<std::size_t, SiteId>, std::uint32_t> copyAt_;
    std::vector<Task> tasks_;
};

/// The rules of each behaviour.
std::vector<std::vector<std::size_t>> findBehaviours(const Rules& rules, const Receivers& receivers,
                                                     Reporter reporter) {
    std::vector<std::vector<std::size_t>> behaviours;
    std::unordered_map<std::string_view, std::size_t> behaviourNamed;
    for (std::size_t id = 0; id < rules.all().size(); ++id) {
        const Rule& rule = rules.all()[id];
        if (rule.arity() > 0) {
            continue;
        }
        if (receivers.find(rule.head) || receivers.isComponent(rule.head) || !rules.isReferredTo(id)) {
            const auto [entry, fresh] = behaviourNamed.try_emplace(rule.head, behaviours.size());
            (fresh ? behaviours.emplace_back() : behaviours[entry->second]).push_back(id);
        } else if (rule.clauses.size() > 1) {
            reporter.fail(rule.clauses[1]->path.span.begin, "{} is defined twice", rule.name);
        }
    }
    for (const std::vector<std::size_t>& merged : behaviours) {
        const Rule& first = rules.all()[merged.front()];
        if (first.clauses.size() > 1 || merged.size() > 1) {
            const Path& second = first.clauses.size() > 1 ? first.clauses[1]->path : rules.all()[merged[1]].path();
            reporter.warn(second.span.begin,
                          "the behaviours of {} are merged into a run-time choice that is made each round, so they do "
                          "not race with each other",
                          first.head);
        }
    }
    return behaviours;
}

} // namespace

std::vector<Outline> outlineBehaviours(const Rules& rules, const Receivers& receivers, Decisions& decisions,
                                       Reporter reporter, const Budget& budget) {
    Copier copier(rules, decisions, reporter, budget);
    std::vector<Outline> outlines;
    for (const std::vector<std::size_t>& roots : findBehaviours(rules, receivers, reporter)) {
        outlines.push_back(copier.copy(roots));
    }
    for (std::size_t id = 0; id < rules.all().size(); ++id) {
        if (const Rule& rule = rules.all()[id]; !copier.isUsed(id)) {
            const std::string message =
                fmt::format("{0} never runs: no behaviour leads to it, and it is none itself because {1}; to run it, "
                            "add a behaviour such as THREAD = ({0}{2});",
                            rule.name, rule.arity() > 0 ? "it has indices" : "another definition refers to it",
                            rule.arity() > 0 ? "[0]" : "");
            if (outlines.empty()) {
                reporter.fail(rule.path().span.begin, "{}", message);
            }
            reporter.warn(rule.path().span.begin, "{}", message);
        }
    }
    return outlines;
}

} // namespace partialmodel::archface
