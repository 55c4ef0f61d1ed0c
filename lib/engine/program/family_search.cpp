#include "engine/program/family_search.hpp"

namespace partialmodel::engine {

FamilySearch::FamilySearch(const Context& context, DesignSet designs)
    : task_(context.task), space_(context.space), scope_(space_, designs),
      machine_(
          *task_.network().program, [&](logic::Formula guard) { return scope_.of(guard); }, &space_, space_.budget()),
      search_(space_, machine_.words(), model::StateSearch::Mode::AnyDepth), covered_(designs), open_(designs) {
    if (task_.options().reduce) {
        ample_.emplace(*task_.network().program, false, space_.budget());
    }
    machine_.forEachStart(designs,
                          [&](const model::Word* state, DesignSet starting) { search_.arrive(state, starting); });
    levels_.resize(search_.store().size());
}

void FamilySearch::narrow(DesignSet designs) {
    open_ = space_.both(open_, designs);
    covered_ = space_.either(designs, failing_);
}

void FamilySearch::proceed(std::size_t states) {
    for (; states > 0 && !finished(); --states) {
        search_.advance([&](const model::StateSearch::Arrival& arrival) { expand(arrival.state); });
    }
}

void FamilySearch::fail(DesignSet designs) {
    failing_ = space_.either(failing_, designs);
    open_ = space_.minus(open_, designs);
}

/// Returns false if some target has too low a level.
bool FamilySearch::follow(std::span<const model::Successor> successors, std::uint32_t level) {
    bool climbs = true;
    for (std::size_t index = 0; index < successors.size(); ++index) {
        if (!successors[index].failing) {
            const std::uint32_t target = search_.store().add(machine_.target(index)).index;
            levels_.resize(search_.store().size(), level);
            climbs = climbs && levels_[target] >= level;
            search_.arrive(target, successors[index].designs);
        } else if (task_.isSafety()) {
            fail(successors[index].designs);
        }
    }
    return climbs;
}

void FamilySearch::expand(std::uint32_t number) {
    const model::Word* state = search_.store()[number];
    const DesignSet designs = space_.both(search_.reached(number), open_);
    if (designs == logic::noDesigns) {
        return;
    }
    std::span<const model::Successor> successors;
    const program::ProcessId alone = ample_ ? ample_->expand(machine_, state, designs, successors) : program::none;
    if (alone != program::none &&
        follow(successors, levels_[number] + (ample_->closesLoop(machine_, state, alone) ? 1 : 0))) {
        return;
    }
    follow(machine_.expand(state, designs), 0);
    if (task_.isDeadlock() && machine_.moving() != designs && !machine_.finished(state)) {
        fail(space_.minus(designs, machine_.moving()));
    }
}

} // namespace partialmodel::engine
