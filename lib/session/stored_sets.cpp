#include "session/stored_sets.hpp"

#include "logic/flat_diagram.hpp"

#include <utility>

namespace partialmodel::session {

using logic::DesignSet;

std::shared_ptr<const StoredSets> store(const model::PartialModel& model, verdict::Survey& survey) {
    if (!survey.checker || survey.checker->designs().solver() != nullptr) {
        return nullptr;
    }
    model::Designs& designs = survey.checker->designs();
    const auto sets = std::make_shared<StoredSets>();
    logic::FlatDiagram diagram(designs.space, maxStoredEdges);
    try {
        for (std::size_t index = 0; index < survey.failing.size(); ++index) {
            sets->holding.push_back(survey.results.results[index].explanation
                                        ? diagram.add(designs.space.minus(designs.all, survey.failing[index]))
                                        : std::nullopt);
        }
    } catch (const Interrupted&) {
        sets->holding.resize(survey.failing.size());
    }
    for (logic::VariableId id = 0; id < model.decisions.size(); ++id) {
        sets->decisions.push_back({model.decisions[id].name, designs.space.domain(id)});
    }
    sets->nodes = diagram.nodes();
    return sets;
}

SetTranslator::SetTranslator(const model::PartialModel& model, logic::DesignSpace& space) : space_(space) {
    for (const model::Decision& decision : model.decisions) {
        ids_.emplace(decision.name, ids_.size());
    }
}

std::optional<DesignSet> SetTranslator::holding(const Result& result, const StoredSets* sets, std::size_t index) {
    if (sets != nullptr && sets->holding.at(index)) {
        return rebuild(*sets, *sets->holding[index]);
    }
    if (result.proved && (result.verdict == Verdict::True || result.verdict == Verdict::False)) {
        return result.verdict == Verdict::True ? logic::allDesigns : logic::noDesigns;
    }
    if (result.explanation && result.explanation->failsWhenComplete) {
        return space_.complement(listed(*result.explanation));
    }
    return std::nullopt;
}

DesignSet SetTranslator::listed(const Explanation& explanation) {
    std::vector<DesignSet> cases;
    for (const DesignPattern& pattern : explanation.failsWhen) {
        std::vector<DesignSet> tests;
        for (const auto& [name, values] : pattern) {
            // A pattern cannot grow, so one that tests a decision that is gone leaves it a value that holds.
            std::vector<DesignSet> ways;
            for (const int value : ids_.contains(name) ? std::span(values) : std::span<const int>()) {
                ways.push_back(space_.within(ids_.at(name), {value, value}));
            }
            tests.push_back(space_.any(std::move(ways)));
        }
        cases.push_back(space_.all(std::move(tests)));
    }
    return space_.any(std::move(cases));
}

DesignSet SetTranslator::rebuild(const StoredSets& sets, int root) {
    const auto within = [&](const StoredSets::Variable& decision, logic::Interval values) {
        const auto id = ids_.find(decision.name);
        return id == ids_.end() ? logic::allDesigns : space_.within(id->second, values);
    };
    std::vector<DesignSet> images{logic::noDesigns, logic::allDesigns};
    for (std::size_t node = images.size(); std::cmp_less_equal(node, root); ++node) {
        const std::vector<int>& row = sets.nodes[node];
        const StoredSets::Variable& decision = sets.decisions[row[0]];
        std::vector<DesignSet> ways;
        for (std::size_t at = 1; at < row.size(); at += 2) {
            ways.push_back(space_.both(within(decision, {at == 1 ? decision.values.low : row[at - 2] + 1, row[at]}),
                                       images[row[at + 1]]));
        }
        images.push_back(space_.any(std::move(ways)));
    }
    std::vector<DesignSet> conditions{images[root]};
    for (const StoredSets::Variable& decision : sets.decisions) {
        conditions.push_back(within(decision, decision.values));
    }
    return space_.all(std::move(conditions));
}

} // namespace partialmodel::session
