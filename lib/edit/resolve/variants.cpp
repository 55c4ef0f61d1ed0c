#include "edit/resolve/variants.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::edit {

using archface::Outline;
using archface::Step;
using Use = Outline::Site::Use;

Variants::Variants(const archface::Lowering& lowering, const Fixed& fixed, const Budget& budget)
    : lowering_(lowering), fixed_(fixed), budget_(budget), needsLabel_(fixed.size()) {
    for (const Outline& outline : lowering.outlines) {
        firstNode_.emplace(&outline, nodes_.size());
        for (std::uint32_t id = 0; id < outline.copies.size(); ++id) {
            nodes_.push_back({.copy = {&outline, id}, .remains = id < outline.roots});
        }
        walk(outline);
    }
    for (const auto& bracket : unlabelled_) {
        for (std::optional at = bracket.first; at && !nodes_[*at].leadsToOpenDecision; at = nodes_[*at].parent) {
            nodes_[*at].leadsToOpenDecision = true;
        }
    }
    // A label splits a variant, which renames definitions, which may change more paths.
    do {
        group();
        name();
    } while (labelRenamedDecisions());
}

std::vector<Variants::Variant> Variants::of(std::size_t rule) const {
    std::vector<Variant> variants;
    for (const std::size_t example : examples_[rule]) {
        variants.push_back({names_[nodes_[example].variant], nodes_[example].copy});
    }
    return variants;
}

/// In the order in which the edited source will be read.
void Variants::walk(const Outline& outline) {
    std::vector<Outline::SiteId> pending;
    const auto schedule = [&](Outline::SiteId first, std::size_t count) {
        for (auto site = static_cast<Outline::SiteId>(first + count); site-- > first;) {
            pending.push_back(site);
        }
    };
    const auto enter = [&](const Outline::Copy& copy) {
        schedule(copy.bodies, lowering_.rules.all()[copy.rule].clauses.size());
    };
    for (std::size_t root = outline.roots; root-- > 0;) {
        enter(outline.copies[root]);
    }
    while (!pending.empty()) {
        budget_.tick(10);
        const Outline::Site& site = outline.sites[pending.back()];
        pending.pop_back();
        const std::size_t node = indexOf({&outline, site.copy});
        const bool isBracket = site.step->isBracket();
        if (isBracket || site.step->kind == Step::Kind::Named) {
            nodes_[node].sites.push_back(&site);
        }
        if (site.use == Use::Enter) {
            if (Node& entered = nodes_[indexOf({&outline, site.inner})]; !entered.remains) {
                entered.remains = true;
                entered.parent = node;
                enter(outline.copies[site.inner]);
            }
        } else if (isBracket && fixed_[site.decision]) {
            const int value = *fixed_[site.decision];
            schedule(site.inner + value - 1, value == 0 ? 0 : 1);
        } else {
            if (isBracket && !site.step->label) {
                unlabelled_.emplace_back(node, site.decision);
                hasOpenInnerDecision_ = hasOpenInnerDecision_ || nodes_[node].parent;
            }
            schedule(site.inner, site.step->parts.size());
        }
    }
}

/// Refines the variants until copies of one enter copies of one.
void Variants::group() {
    for (std::size_t count = 0;;) {
        std::map<std::vector<std::int64_t>, std::size_t> numbers;
        std::vector<std::size_t> refined(nodes_.size());
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            if (nodes_[at].remains) {
                refined[at] = numbers.try_emplace(signatureOf(nodes_[at]), numbers.size()).first->second;
            }
        }
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            nodes_[at].variant = refined[at];
        }
        if (std::exchange(count, numbers.size()) == numbers.size()) {
            names_.assign(count, "");
            return;
        }
    }
}

std::vector<std::int64_t> Variants::signatureOf(const Node& node) const {
    constexpr std::int64_t unchanged = -1;
    budget_.tick(20 + node.sites.size());
    std::vector<std::int64_t> signature{static_cast<std::int64_t>(ruleOf(node)),
                                        static_cast<std::int64_t>(node.variant)};
    for (const Outline::Site* site : node.sites) {
        if (site->step->isBracket()) {
            signature.push_back(needsLabel_[site->decision] ? unchanged - 1 - site->decision
                                                            : fixed_[site->decision].value_or(unchanged));
        } else if (site->use == Use::Enter ||
                   (site->use == Use::Restart && !lowering_.rules.meaningOf(*site->step).restarts)) {
            signature.push_back(static_cast<std::int64_t>(nodeOf({node.copy.outline, site->inner}).variant));
        } else {
            signature.push_back(unchanged);
        }
    }
    return signature;
}

void Variants::name() {
    const std::vector<archface::Rule>& rules = lowering_.rules.all();
    std::vector<std::size_t> order;
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        if (nodes_[at].remains) {
            order.push_back(at);
        }
    }
    // A behaviour must keep its name, and a path to an open decision had better.
    std::ranges::stable_sort(order, {}, [&](std::size_t at) {
        return std::pair(nodes_[at].parent.has_value(), !nodes_[at].leadsToOpenDecision);
    });
    std::unordered_set<std::string> taken;
    for (const archface::Rule& rule : rules) {
        taken.insert(rule.head);
    }
    examples_.assign(rules.size(), {});
    for (const std::size_t at : order) {
        budget_.tick(20);
        std::string& name = names_[nodes_[at].variant];
        if (!name.empty()) {
            continue;
        }
        const std::size_t rule = ruleOf(nodes_[at]);
        name = rules[rule].name;
        if (!examples_[rule].empty()) {
            std::ranges::replace(name, '.', '_');
            const std::string stem = name + '_' + nodes_[at].copy.outline->name;
            name = stem;
            for (std::size_t number = examples_[rule].size() + 1;
                 lowering_.receivers.find(name) || lowering_.receivers.isComponent(name) || !taken.insert(name).second;
                 ++number) {
                name = fmt::format("{}_{}", stem, number);
            }
        }
        examples_[rule].push_back(at);
    }
}

bool Variants::labelRenamedDecisions() {
    const std::vector<model::Decision>& decisions = lowering_.model.decisions;
    std::unordered_set<std::string_view> reserved;
    for (std::size_t id = 0; id < decisions.size(); ++id) {
        if (!fixed_[id]) {
            reserved.insert(decisions[id].name);
        }
    }
    for (const auto& bracket : unlabelled_) {
        if (!needsLabel_[bracket.second]) {
            reserved.erase(decisions[bracket.second].name);
        }
    }
    bool added = false;
    std::unordered_map<std::string, int> countAt;
    for (const auto& [node, decision] : unlabelled_) {
        if (needsLabel_[decision]) {
            continue;
        }
        std::string path = names_[nodes_[node].variant];
        for (auto at = nodes_[node].parent; at; at = nodes_[*at].parent) {
            budget_.tick(10);
            path.insert(0, names_[nodes_[*at].variant] + '.');
        }
        int count = countAt[path];
        if (archface::nextName(path, count, [&](const std::string& name) { return reserved.contains(name); }) ==
            decisions[decision].name) {
            countAt[path] = count;
        } else {
            needsLabel_[decision] = added = true;
        }
    }
    return added;
}

} // namespace partialmodel::edit
