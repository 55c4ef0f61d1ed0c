#pragma once

#include "verdict/survey.hpp"

namespace partialmodel {

/// The designs that hold, as decision diagrams that need no model. Patterns cannot take their place: they are cut short
/// at a limit, and do not tell which valuations were designs.
struct StoredSets {
    struct Variable {
        std::string name;
        logic::Interval values;
    };
    std::vector<Variable> decisions;
    /// As in `logic::FlatDiagram`.
    std::vector<std::vector<int>> nodes;
    /// For each result, its node, if it has one.
    std::vector<std::optional<int>> holding;
};

namespace session {

/// More edges would make the output of `explain` hard to read and to keep.
inline constexpr std::size_t maxStoredEdges = 50'000;

/// Null unless Φ_M is a diagram.
std::shared_ptr<const StoredSets> store(const model::PartialModel& model, verdict::Survey& survey);

/// Reads what was found for another version of a model as sets of this one's designs. Decisions go by name. One that is
/// new can have any value, and for one that is gone it suffices that some value held.
class SetTranslator {
public:
    SetTranslator(const model::PartialModel& model, logic::DesignSpace& space);

    /// The valuations in which a result held, if it tells them all. `sets` may be null.
    std::optional<logic::DesignSet> holding(const Result& result, const StoredSets* sets, std::size_t index);
    /// Those that its patterns list as failing.
    logic::DesignSet listed(const Explanation& explanation);

private:
    logic::DesignSet rebuild(const StoredSets& sets, int root);

    logic::DesignSpace& space_;
    std::unordered_map<std::string, logic::VariableId> ids_;
};

} // namespace session
} // namespace partialmodel
