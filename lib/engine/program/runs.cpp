#include "engine/program/runs.hpp"

namespace partialmodel::engine {

model::Run runAlong(const model::StateStore& path, program::Machine& machine, StepChains& chains,
                    const program::AmpleSets* ample) {
    model::Run run;
    for (std::uint32_t at = path.size() - 1; at > 0;) {
        const std::uint32_t from = at;
        // The state may have been expanded in either way.
        for (const bool isAmple : {false, true}) {
            std::span<const model::Successor> successors;
            if (!isAmple) {
                successors = machine.expand(path[from], logic::allDesigns);
            } else if (at != from || ample == nullptr ||
                       ample->expand(machine, path[from], logic::allDesigns, successors) == program::none) {
                break;
            }
            model::Run steps;
            chains.follow(successors, isAmple, &steps);
            std::uint32_t furthest = program::none;
            for (std::uint32_t link = 0; link < steps.size(); ++link) {
                if (const auto found = path.find(chains.state(link), path.hash(chains.state(link)));
                    found && *found < at) {
                    at = *found;
                    furthest = link;
                }
            }
            chains.appendChain(run, steps, furthest);
        }
        if (at == from) {
            throw std::logic_error("a state was reached from nowhere");
        }
    }
    return run;
}

void appendFailingStep(model::Run& run, const program::Program& program, program::Machine& machine,
                       const model::Word* state) {
    const std::span<const model::Successor> successors = machine.expand(state, logic::allDesigns);
    for (std::size_t index = 0; index < successors.size(); ++index) {
        if (successors[index].failing && program.faults[machine.fault(index)].kind != program::Fault::Kind::Limit) {
            run.append(successors[index].action, machine.moves(index));
            return;
        }
    }
    throw std::logic_error("a fault of the search is lost");
}

} // namespace partialmodel::engine
