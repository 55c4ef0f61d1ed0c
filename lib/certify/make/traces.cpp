#include "certify/make/search.hpp"
#include "certify/verify/program_claim.hpp"
#include "certify/verify/replay.hpp"
#include "model/designs.hpp"
#include "verdict/generalise.hpp"

#include <fmt/format.h>

namespace partialmodel::proof {
namespace {

constexpr std::size_t maxTraces = 2000;

Trace restateTrace(const Subject& subject, const engine::Trace& found, const Budget& budget) {
    Trace trace{.loopStart = found.loopStart};
    for (std::size_t id = 0; id < subject.decisions.size(); ++id) {
        trace.design[subject.decisions[id]] = found.design[id];
    }
    for (std::size_t index = 0; index < found.run.size(); ++index) {
        budget.tick(16);
        if (subject.network.program) {
            for (const model::Move& move : found.run[index].moves) {
                trace.steps.push_back({subject.actions[move.effect - 1]});
            }
            continue;
        }
        Trace::Step& step = trace.steps.emplace_back(Trace::Step{subject.actions[found.run[index].action]});
        for (const model::Move& move : found.run[index].moves) {
            if (move.process < subject.processes.size()) {
                step.moves.emplace_back(subject.processes[move.process], static_cast<int>(move.to));
            }
        }
    }
    return trace;
}

} // namespace

void addTraces(const Subject& subject, const engine::Task& task, const logic::Valuation& design,
               const engine::Trace* known, bool cover, Claim& claim, const Budget& budget) {
    // A replay adds to the formulas.
    model::Network network = subject.network;
    model::Designs designs(subject.model, network, budget, model::Holder::Either);
    logic::DesignSpace& space = designs.space;
    logic::DesignSet left = cover ? designs.all : space.only(design);
    const bool needsRuns = task.property().as<model::Consistency>() == nullptr;
    const engine::Context context{task, space, left};
    const std::unique_ptr<engine::Engine> engine = needsRuns ? engine::makeEngine(context) : nullptr;
    // The violations of designs with few optional transitions happen in many others too.
    const logic::Valuation minimal = cover ? verdict::Generaliser(context).minimal() : design;
    for (std::optional next = design; next; next = designs.nearest(left, minimal)) {
        if (claim.traces.size() == maxTraces) {
            claim.missing = fmt::format("to show that every design fails would take more than {} traces", maxTraces);
            claim.traces.resize(1);
            return;
        }

        const engine::Answer answer = claim.traces.empty() && known != nullptr ? engine::Answer::violated(*known)
                                      : needsRuns                              ? engine->ask(space.only(*next))
                                                                               : engine::Answer::violated({*next});
        if (answer.kind == engine::Answer::Kind::Proved) {
            throw std::logic_error("the search for a certificate proved a design that was refuted");
        }
        if (answer.kind != engine::Answer::Kind::Violated) {
            throw Interrupted(answer.reason.empty() ? "no violation lies within the bound" : answer.reason);
        }
        Trace trace = restateTrace(subject, answer.trace, budget);
        try {
            const auto fairness = claim.missing.empty() ? std::optional(claim.fairness) : std::nullopt;
            left = space.minus(
                left, space.of(network.program
                                   ? replayProgram(subject, task.property(), trace, network.formulas, budget)
                                   : replay(subject, task.property(), trace, fairness, network.formulas, budget)));
        } catch (const Refusal& refusal) {
            if (task.fairness() != Fairness::Choice) {
                throw;
            }
            claim.missing = fmt::format("under fair choice the checker cannot tell that a loop is a violation ({})",
                                        refusal.what());
            claim.traces = {std::move(trace)};
            return;
        }
        claim.traces.push_back(std::move(trace));
    }
}

} // namespace partialmodel::proof
