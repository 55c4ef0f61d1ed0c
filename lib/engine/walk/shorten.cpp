#include "engine/replay.hpp"
#include "engine/walk/random_walk.hpp"

#include <algorithm>

namespace partialmodel::engine {
namespace {

using namespace model;

/// From each state, goes on from its last visit.
Run withoutDetours(const Run& run, Simulator& simulator) {
    simulator.restart();
    std::vector<std::uint64_t> hashes{0};
    std::unordered_map<std::uint64_t, std::size_t> lastVisit{{0, 0}};
    for (std::size_t step = 0; step < run.size(); ++step) {
        std::uint64_t hash = hashes.back();
        for (const Move& move : run[step].moves) {
            hash ^= simulator.hashOf(move.process);
            simulator.perform(move);
            hash ^= simulator.hashOf(move.process);
        }
        hashes.push_back(hash);
        lastVisit[hash] = step + 1;
    }
    Run direct;
    for (std::size_t step = lastVisit[0]; step < run.size(); step = lastVisit[hashes[step + 1]]) {
        direct.append(run[step]);
    }
    return direct;
}

/// Keeps the steps that move a process that matters. Their participants then matter too, up to that step.
Run causesOf(const Simulator& simulator, const Run& run, std::vector<bool> matters) {
    std::vector<std::size_t> kept;
    for (std::size_t step = run.size(); step-- > 0;) {
        if (std::ranges::any_of(run[step].moves, [&](const Move& move) { return matters[move.process]; })) {
            kept.push_back(step);
            for (const ProcessId id : simulator.participants(run[step].action)) {
                matters[id] = true;
            }
        }
    }
    Run causes;
    std::for_each(kept.rbegin(), kept.rend(), [&](std::size_t step) { causes.append(run[step]); });
    return causes;
}

} // namespace

Trace shorten(const Trace& trace, const Violation& violation, Simulator& simulator) {
    Trace shorter{trace.design, trace.run};
    // Under priority, a step also depends on what the other processes do not offer.
    if (violation.ending != Violation::Ending::Stop && !simulator.network().hasPriority()) {
        std::vector<bool> matters = violation.frozen;
        for (ProcessId id = 0; id < matters.size(); ++id) {
            matters[id] = matters[id] || violation.last[id] == errorState;
        }
        shorter.run = causesOf(simulator, trace.run, std::move(matters));
    }
    shorter.run = withoutDetours(shorter.run, simulator);
    return shorter;
}

Trace shortenFormula(const Task& task, Trace trace, const Violation& violation, Simulator& simulator) {
    const std::size_t prefix = trace.loopStart.value_or(trace.run.size());
    const auto tryPrefix = [&](const std::function<Run(const Run&)>& cut) {
        Trace shorter = trace;
        shorter.run.truncate(trace.loopStart.value_or(trace.run.size()));
        shorter.run = cut(shorter.run);
        shorter.loopStart = trace.loopStart ? std::optional(shorter.run.size()) : std::nullopt;
        for (std::size_t step = trace.loopStart.value_or(trace.run.size()); step < trace.run.size(); ++step) {
            shorter.run.append(trace.run[step]);
        }
        if (shorter.run.size() < trace.run.size() && replay(task, shorter, simulator)) {
            trace = std::move(shorter);
        }
    };
    if (prefix > 0 &&
        (violation.ending == Violation::Ending::BadPrefix || violation.ending == Violation::Ending::Frozen)) {
        std::vector<bool> matters = violation.frozen;
        std::fill(matters.begin() + task.violation()->firstObserver, matters.end(), true);
        for (std::size_t step = 0; step < prefix; ++step) {
            const ActionId action = trace.run[step].action;
            for (const ProcessId id : simulator.participants(action)) {
                matters[id] =
                    matters[id] || (task.violation()->sees[action] && (step + 1 == prefix || !task.isInvariant()));
            }
        }
        tryPrefix([&](const Run& run) { return causesOf(simulator, run, matters); });
    }
    tryPrefix([&](const Run& run) { return withoutDetours(run, simulator); });
    return trace;
}

} // namespace partialmodel::engine
