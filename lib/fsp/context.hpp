#pragma once

#include "fsp/modal.hpp"
#include "fsp/tree.hpp"
#include "logic/scope.hpp"
#include "syntax/assertions.hpp"

namespace partialmodel::fsp {

using logic::Formula;
using model::ActionId;
using model::Process;
using model::StateId;
using syntax::Scope;

/// The most states that one primitive process may have.
inline constexpr std::size_t maxProcessStates = 3'000'000;
/// The most action labels in all, those that are later renamed included.
inline constexpr std::size_t maxLabels = 2'000'000;
/// The most states, transitions and alphabet entries that all copies of the definitions may have together.
inline constexpr std::size_t maxNetworkSize = 50'000'000;

/// What every stage of lowering works with. It is made once the model has all its decisions.
class Context {
public:
    /// `order` is that of the decisions in sets of designs.
    Context(syntax::Evaluator& values, syntax::Conditions& guards, std::vector<logic::VariableId> order);

    /// The one visible action with this label. These numbers are not yet the network's.
    ActionId action(const std::string& label, Span where);
    std::optional<ActionId> findAction(const std::string& label) const;
    /// A `tau` that no process has yet.
    ActionId internalAction(std::string formerly);
    const std::string& nameOf(ActionId action) const { return actions_[action].name; }
    bool isInternal(ActionId action) const { return actions_[action].visibility == model::Visibility::Internal; }
    const model::Action& describe(ActionId action) const { return actions_[action]; }

    /// Whether some values of the decisions satisfy a formula, whatever the constraints say.
    bool possible(Formula formula);
    /// Calls `visit(body, guard)` for each arm of a conditional that some values within `given` select.
    /// The body is null for an `else` that was left out.
    void forEachArm(const Body& conditional, const Scope& scope, Formula given,
                    const std::function<void(const Body*, Formula)>& visit);
    /// The guard of a branch, or `never` if no values within `given` satisfy it.
    Formula guardOf(const Branch& branch, const Scope& scope, Formula given);
    /// The designs that keep the maybe-transition whose decision has this name.
    Formula keepsMaybe(const std::string& name, Span where);
    /// Counts towards `maxNetworkSize`.
    void grow(std::size_t size, Span where);

    syntax::Evaluator& evaluator;
    syntax::Conditions& conditions;
    logic::Formulas& formulas;
    const Budget& budget;
    logic::DesignSpace space;
    logic::Scope everyDesign{space, logic::allDesigns};
    /// Null if the model has none.
    MaybeTransitions* maybes = nullptr;
    /// The `where` of each process that was minimised or composed with others, and so lost its own states.
    std::set<model::Location> absorbed;
    /// As in `LoadOptions`.
    bool asFirstRelease = false;

private:
    std::vector<model::Action> actions_;
    std::unordered_map<std::string, ActionId> visible_;
    std::size_t size_ = 0;
};

inline std::size_t sizeOf(const Process& process) {
    return process.states.size() + process.transitions.size() + process.alphabet.size();
}

inline Span spanAt(model::Location where) {
    return {where, where.offset};
}

} // namespace partialmodel::fsp
