#include "archface/unfolder.hpp"

#include <algorithm>

namespace partialmodel::archface {
namespace {

using Kind = Step::Kind;
using NodeId = Flow::NodeId;
using SiteId = Outline::SiteId;
using Use = Outline::Site::Use;

std::string withIndices(std::string name, const std::vector<syntax::Value>& indices) {
    for (const syntax::Value& index : indices) {
        name += '[' + syntax::toString(index) + ']';
    }
    return name;
}

/// Whether all branches of a choice start with one call, each with a value. The receiver then picks, and not the
/// caller.
bool goesByValue(const Step& choice) {
    return choice.parts.size() > 1 && std::ranges::all_of(choice.parts, [&](const Step& branch) {
               return !branch.parts[0].value.empty() &&
                      branch.parts[0].path.text() == choice.parts[0].parts[0].path.text();
           });
}

bool includes(const syntax::Domain& domain, const syntax::Value& value) {
    if (const auto* range = std::get_if<logic::Interval>(&domain)) {
        return std::holds_alternative<int>(value) && range->contains(std::get<int>(value));
    }
    const auto& labels = std::get<std::vector<std::string>>(domain);
    return std::ranges::find(labels, syntax::toString(value)) != labels.end();
}

} // namespace

/// One behaviour. A place at which nothing happens and nothing is chosen gets no node, but that of the place after it.
class Unfolder::Unfolding {
public:
    Unfolding(Unfolder& owner, const Outline& outline)
        : owner_(owner), evaluator_(owner.evaluator_), formulas_(evaluator_.model().network.formulas),
          outline_(outline) {}

    Flow run() {
        for (std::uint32_t root = 0; root < outline_.roots; ++root) {
            addBodies(root, 0, roots_);
        }
        nodeAt({restart, 0});
        while (!unlinked_.empty()) {
            const auto [node, branches] = std::move(unlinked_.back());
            unlinked_.pop_back();
            for (const Branch& branch : branches) {
                const NodeId target = nodeAt(branch.to);
                flow_.nodes[node].edges.push_back({target, branch.guard, branch.where});
            }
        }
        for (const Branch& root : roots_) {
            flow_.entries.push_back(nodeAt(root.to));
        }
        return std::move(flow_);
    }

private:
    static constexpr SiteId restart = Outline::end - 1;
    static constexpr NodeId underWay = ~NodeId{0};

    /// The values of one copy's indices, and the frame of the copy that it returns to.
    struct Frame {
        Indices indices;
        syntax::Scope scope;
        std::uint32_t caller = 0;
    };
    struct Place {
        SiteId site;
        std::uint32_t frame;
    };
    struct Branch {
        Place to;
        logic::Formula guard;
        model::Location where;
    };
    /// Where control goes on at once, or else the node that was made.
    using Outcome = std::variant<Place, NodeId>;

    const Rule& ruleOf(std::uint32_t copy) const { return owner_.rules_.all()[outline_.copies[copy].rule]; }

    NodeId nodeAt(Place start) {
        std::vector<NodeId*> passed;
        name_.clear();
        Outcome outcome = start;
        while (const Place* place = std::get_if<Place>(&outcome)) {
            const auto [entry, fresh] = nodes_.try_emplace(std::uint64_t{place->frame} << 32U | place->site, underWay);
            if (fresh) {
                count();
                passed.push_back(&entry->second);
                outcome = follow(*place);
            } else {
                // A loop in which nothing happens is as good as an end.
                outcome = entry->second == underWay ? finish() : entry->second;
            }
        }
        for (NodeId* node : passed) {
            *node = std::get<NodeId>(outcome);
        }
        return std::get<NodeId>(outcome);
    }

    void count() {
        evaluator_.budget().tick(20);
        if (++owner_.places_ > maxPlaces) {
            evaluator_.fail({outline_.where}, fmt::format("with a copy of each step for each value of the indices, the "
                                                          "behaviours have more than the limit of {} steps",
                                                          maxPlaces));
        }
    }

    Outcome follow(Place place) {
        if (place.site == Outline::end) {
            return finish();
        }
        if (place.site == restart) {
            name_ = outline_.roots == 1 ? ruleOf(0).name : outline_.name;
            return choose(roots_, place, outline_.where);
        }
        const Outline::Site& site = outline_.sites[place.site];
        switch (site.step->kind) {
        case Kind::Null:
            return after(place);
        case Kind::Named:
            return site.use == Use::Call ? call(place) : site.use == Use::Enter ? enter(place) : Place{restart, 0};
        case Kind::Optional:
        case Kind::Alternative:
            return decide(place);
        case Kind::Choice:
            if (goesByValue(*site.step)) {
                return add(
                    {.name = nameAt(place, site.step->parts[0].parts[0].path.text()), .where = site.step->span.begin},
                    enabledBranches(place));
            }
            return choose(enabledBranches(place), place, site.step->span.begin);
        default:
            return Place{site.inner, place.frame};
        }
    }

    Place after(Place place) const {
        const Outline::Site& site = outline_.sites[place.site];
        return site.next == Outline::leave ? Place{outline_.copies[site.copy].returnTo, frames_[place.frame].caller}
                                           : Place{site.next, place.frame};
    }

    Outcome call(Place place) {
        const Step& step = *outline_.sites[place.site].step;
        const model::Location where = step.path.span.begin;
        return add({.kind = Flow::Kind::Call, .call = &step, .name = nameAt(place, step.path.text()), .where = where},
                   {{after(place), logic::always, where}});
    }

    /// Where an index depends on decisions, the design picks the way in.
    Outcome enter(Place place) {
        const Step& step = *outline_.sites[place.site].step;
        std::vector<std::pair<Indices, logic::Formula>> ways{{{}, logic::always}};
        for (const syntax::Expression& index : step.indices) {
            std::vector<std::pair<Indices, logic::Formula>> longer;
            for (const auto& [value, when] : valuesOfIndex(index, frames_[place.frame].scope)) {
                for (const auto& [indices, guard] : ways) {
                    evaluator_.budget().tick(10);
                    if (const logic::Formula both = formulas_.both(guard, when); both != logic::never) {
                        longer.emplace_back(indices, both).first.push_back(value);
                    }
                }
            }
            ways = std::move(longer);
        }
        if (ways.size() == 1) {
            return enter(place, std::move(ways[0].first));
        }
        const model::Location where = step.span.begin;
        Flow::Node fork{.name = nameAt(place, step.path.text()), .where = where};
        std::vector<Branch> branches;
        for (auto& [indices, guard] : ways) {
            count();
            const Outcome way = enter(place, std::move(indices));
            if (const Place* body = std::get_if<Place>(&way)) {
                branches.push_back({*body, guard, where});
            } else {
                fork.edges.push_back({std::get<NodeId>(way), guard, where});
            }
        }
        return add(std::move(fork), std::move(branches));
    }

    std::vector<std::pair<syntax::Value, logic::Formula>> valuesOfIndex(const syntax::Expression& index,
                                                                        const syntax::Scope& scope) {
        if (!mayNameDecision(index, scope)) {
            return {{evaluator_.value(index, scope), logic::always}};
        }
        const syntax::Conditions::Cases cases = owner_.conditions_.cases(index, scope);
        return {cases.begin(), cases.end()};
    }

    bool mayNameDecision(const syntax::Expression& expression, const syntax::Scope& scope) const {
        return (expression.kind == syntax::Expression::Kind::Name &&
                evaluator_.find(expression.name, scope) == nullptr) ||
               std::ranges::any_of(expression.operands, [&](const auto& part) { return mayNameDecision(part, scope); });
    }

    Outcome enter(Place place, Indices indices) {
        const Outline::Site& site = outline_.sites[place.site];
        const Outline::Copy& copy = outline_.copies[site.inner];
        Frame frame{.indices = std::move(indices), .caller = after(place).frame};
        const std::string name = withIndices(ruleOf(site.inner).name, frame.indices);
        if (name_.empty() || !frame.indices.empty()) {
            name_ = name;
        }
        if (frame.indices.empty()) {
            std::vector<Branch> bodies;
            addBodies(site.inner, intern(copy.bodies, std::move(frame)), bodies);
            return choose(bodies, place, site.step->span.begin);
        }
        std::optional<Match> match = owner_.match(copy.rule, frame.indices);
        if (!match) {
            evaluator_.warnOfOverflow(site.step->span, fmt::format("{} is out of range, so this leads to ERROR", name),
                                      {});
            return add({.kind = Flow::Kind::Error, .name = "ERROR", .where = site.step->span.begin}, {});
        }
        frame.scope = std::move(match->scope);
        const auto body = static_cast<SiteId>(copy.bodies + match->clause);
        return Place{body, intern(body, std::move(frame))};
    }

    /// Frame 0 serves every copy that has no indices, and returns to none that has.
    std::uint32_t intern(SiteId body, Frame frame) {
        if (frame.indices.empty() && frame.caller == 0) {
            return 0;
        }
        const auto [entry, fresh] = frameOf_.try_emplace({body, frame.caller, frame.indices}, frames_.size());
        if (fresh) {
            frames_.push_back(std::move(frame));
        }
        return entry->second;
    }

    void addBodies(std::uint32_t copy, std::uint32_t frame, std::vector<Branch>& branches) const {
        SiteId body = outline_.copies[copy].bodies;
        for (const Definition* clause : ruleOf(copy).clauses) {
            branches.push_back({{body++, frame}, logic::always, clause->path.span.begin});
        }
    }

    Outcome decide(Place place) {
        const Outline::Site& site = outline_.sites[place.site];
        const model::Location where = site.step->span.begin;
        std::vector<Branch> branches;
        for (const Step& part : site.step->parts) {
            const auto index = static_cast<SiteId>(branches.size());
            branches.push_back({{site.inner + index, place.frame},
                                formulas_.equals(site.decision, static_cast<int>(index) + 1),
                                part.span.begin});
        }
        if (site.step->kind == Kind::Optional) {
            branches.push_back({after(place), formulas_.equals(site.decision, 0), where});
        }
        const std::string& decision = evaluator_.model().decisions[site.decision].name;
        return add({.decision = site.decision, .name = nameAt(place, "decision " + decision), .where = where},
                   std::move(branches));
    }

    std::vector<Branch> enabledBranches(Place place) {
        const Outline::Site& site = outline_.sites[place.site];
        std::vector<Branch> branches;
        SiteId inner = site.inner;
        for (const Step& part : site.step->parts) {
            const logic::Formula guard = part.guard.empty()
                                             ? logic::always
                                             : owner_.conditions_.truth(part.guard[0], frames_[place.frame].scope);
            if (guard != logic::never) {
                branches.push_back({{inner, place.frame}, guard, part.span.begin});
            }
            ++inner;
        }
        return branches;
    }

    /// There is something to choose only in the designs that enable two branches or more.
    Outcome choose(const std::vector<Branch>& branches, Place place, model::Location where) {
        if (branches.empty()) {
            return finish();
        }
        if (branches.size() == 1 && branches[0].guard == logic::always) {
            return branches[0].to;
        }
        logic::Formula some = logic::never;
        logic::Formula several = logic::never;
        for (const Branch& branch : branches) {
            several = formulas_.either(several, formulas_.both(some, branch.guard));
            some = formulas_.either(some, branch.guard);
        }
        const Flow::Node choice{.kind = Flow::Kind::Choice, .name = nameAt(place, "a choice"), .where = where};
        if (several == logic::always) {
            return add(choice, branches);
        }
        std::vector<Branch> alone = branches;
        for (Branch& branch : alone) {
            branch.guard = formulas_.both(branch.guard, !several);
        }
        const NodeId fork = add({.name = choice.name, .where = where}, std::move(alone));
        const NodeId open = add(choice, branches);
        flow_.nodes[fork].edges.push_back({open, several, where});
        return fork;
    }

    NodeId finish() {
        if (!end_) {
            end_ = add({.name = "END", .where = outline_.where}, {});
        }
        return *end_;
    }

    NodeId add(Flow::Node node, std::vector<Branch> branches) {
        const auto id = static_cast<NodeId>(flow_.nodes.size());
        flow_.nodes.push_back(std::move(node));
        unlinked_.emplace_back(id, std::move(branches));
        return id;
    }

    /// The definition that was entered on the way here or, failing that, the place in its definition.
    std::string nameAt(Place place, const std::string& next) const {
        if (!name_.empty()) {
            return name_;
        }
        const std::string& rule = ruleOf(outline_.sites[place.site].copy).name;
        return fmt::format("{} before {}", withIndices(rule, frames_[place.frame].indices), next);
    }

    Unfolder& owner_;
    syntax::Evaluator& evaluator_;
    logic::Formulas& formulas_;
    const Outline& outline_;
    Flow flow_;
    std::vector<Branch> roots_;
    std::vector<Frame> frames_{Frame{}};
    std::map<std::tuple<SiteId, std::uint32_t, Indices>, std::uint32_t> frameOf_;
    std::unordered_map<std::uint64_t, NodeId> nodes_;
    std::vector<std::pair<NodeId, std::vector<Branch>>> unlinked_;
    std::optional<NodeId> end_;
    std::string name_;
};

Flow Unfolder::unfold(const Outline& outline) {
    return Unfolding(*this, outline).run();
}

std::optional<Unfolder::Match> Unfolder::match(std::size_t rule, const Indices& indices) {
    const Rule& definitions = rules_.all()[rule];
    const Clauses& clauses = clausesOf(rule);
    std::vector<std::size_t> candidates = clauses.ranging;
    if (const auto fixed = clauses.fixed.find(indices); fixed != clauses.fixed.end()) {
        candidates.insert(candidates.end(), fixed->second.begin(), fixed->second.end());
    }
    std::optional<Match> found;
    for (const std::size_t clause : candidates) {
        if (std::optional<syntax::Scope> scope = bind(*definitions.clauses[clause], indices)) {
            if (found) {
                evaluator_.fail(definitions.clauses[std::max(clause, found->clause)]->span,
                                fmt::format("{} is defined twice", withIndices(definitions.name, indices)));
            }
            found = {clause, std::move(*scope)};
        }
    }
    return found;
}

const Unfolder::Clauses& Unfolder::clausesOf(std::size_t rule) {
    const auto [entry, fresh] = clauses_.try_emplace(rule);
    const std::vector<const Definition*>& clauses = rules_.all()[rule].clauses;
    for (std::size_t clause = 0; fresh && clause < clauses.size(); ++clause) {
        Indices numbers;
        for (const syntax::LabelPart& part : clauses[clause]->indices.parts) {
            if (part.bounds.size() == 1 && part.bounds[0].kind == syntax::Expression::Kind::Number) {
                numbers.emplace_back(part.bounds[0].number);
            }
        }
        const bool isFixed = numbers.size() == rules_.all()[rule].arity();
        (isFixed ? entry->second.fixed[numbers] : entry->second.ranging).push_back(clause);
    }
    return entry->second;
}

std::optional<syntax::Scope> Unfolder::bind(const Definition& clause, const Indices& indices) const {
    syntax::Scope scope;
    auto value = indices.begin();
    for (const syntax::LabelPart& part : clause.indices.parts) {
        if (!includes(evaluator_.domain(part, scope), *value)) {
            return std::nullopt;
        }
        if (!part.name.empty()) {
            scope.push_back({part.name, *value});
        }
        ++value;
    }
    return scope;
}

} // namespace partialmodel::archface
