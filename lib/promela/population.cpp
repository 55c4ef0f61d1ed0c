#include "promela/population.hpp"

#include "model/program/machine.hpp"
#include "program/prepare.hpp"

#include <fmt/format.h>

#include <random>

namespace partialmodel::promela {
namespace {

bool isOnCycle(const Flow& flow, std::uint32_t from, std::uint32_t to) {
    std::vector<bool> seen(flow.places.size());
    for (std::vector pending{to}; !pending.empty() && !seen[from];) {
        const std::uint32_t place = pending.back();
        pending.pop_back();
        if (!seen[place]) {
            seen[place] = true;
            std::ranges::for_each(flow.places[place].options,
                                  [&](const Flow::Option& option) { pending.push_back(option.to); });
        }
    }
    return seen[from];
}

bool hasOwnChannel(const Variable& variable) {
    return (variable.capacity && (variable.isPassed || variable.isWritten)) ||
           (variable.record != nullptr && std::ranges::any_of(variable.record->fields, [](const Variable* field) {
                return field->isChannel || field->record != nullptr;
            }));
}

/// What random runs show of each kind's processes.
struct Census {
    std::vector<std::size_t> fewest;
    std::vector<std::size_t> most;
    const program::Fault* limit = nullptr;
};

Census takeCensus(const program::Program& program, std::size_t kinds, const logic::Formulas& formulas,
                  const Budget& budget) {
    const Tuning::Programs& tuning = usualTuning.programs;
    Census census{std::vector<std::size_t>(kinds, maxProcesses), std::vector<std::size_t>(kinds)};
    std::mt19937 random(1);
    for (std::size_t run = 0; run < tuning.runsForCensus && census.limit == nullptr; ++run) {
        logic::Valuation design;
        for (const logic::Interval domain : formulas.domains()) {
            design.push_back(run == 0 ? domain.high : static_cast<int>(domain.low + random() % domain.size()));
        }
        program::Machine machine(program, logic::Evaluation(formulas, design), budget);
        machine.reportsLimits = true;
        std::vector<model::Word> state;
        machine.forEachStart(logic::allDesigns, [&](const model::Word* start, logic::DesignSet) {
            state.assign(start, start + machine.words());
        });
        std::vector<std::size_t> most(kinds);
        for (std::size_t idle = 0; idle < tuning.stepsAfterLastStart && census.limit == nullptr; ++idle) {
            const std::span<const model::Successor> successors = machine.expand(state.data(), logic::allDesigns);
            std::vector<std::size_t> choices;
            for (std::size_t index = 0; index < successors.size(); ++index) {
                if (!successors[index].failing) {
                    // A run in which processes are slow to go has the most of them.
                    const bool isDeath = program.commands[successors[index].action].to == program::absent;
                    choices.insert(choices.end(), isDeath ? 1 : 8, index);
                } else if (program.faults[machine.fault(index)].kind == program::Fault::Kind::Limit) {
                    census.limit = &program.faults[machine.fault(index)];
                }
            }
            if (choices.empty()) {
                break;
            }
            std::copy_n(machine.target(choices[random() % choices.size()]), state.size(), state.begin());
            std::vector<std::size_t> present(kinds);
            for (program::ProcessId id = 0; id < program.processes.size(); ++id) {
                const std::uint32_t kind = program.processes[id].kind;
                if (machine.place(state.data(), id) != program::absent && ++present[kind] > most[kind]) {
                    ++most[kind];
                    idle = 0;
                }
            }
        }
        for (std::size_t kind = 0; kind < kinds; ++kind) {
            census.fewest[kind] = std::min(census.fewest[kind], most[kind]);
            census.most[kind] = std::max(census.most[kind], most[kind]);
        }
    }
    return census;
}

} // namespace

Population populationOf(const Tree& tree, const std::vector<Flow>& flows, const std::string& system) {
    struct Start {
        std::size_t parent;
        std::size_t child;
        bool repeats;
    };
    std::map<const Step*, Start> starts;
    Population population;
    for (std::size_t kind = 0; kind < flows.size(); ++kind) {
        const Proctype& proctype = tree.proctypes[kind];
        population.kinds.push_back({proctype.isClaim ? 1 : proctype.active + (proctype.name == system ? 1 : 0)});
        for (std::uint32_t place = 0; place < flows[kind].places.size(); ++place) {
            for (const Flow::Option& option : flows[kind].places[place].options) {
                if (const auto& operands = option.step->operands;
                    !operands.empty() && operands.back().kind == Expression::Kind::Run) {
                    Start& start =
                        starts.try_emplace(option.step, Start{kind, tree.indexOf(operands.back().word), false})
                            .first->second;
                    start.repeats = start.repeats || isOnCycle(flows[kind], place, option.to);
                }
            }
        }
    }
    // The number of starts of each kind, up to one past the limit.
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        std::vector<std::size_t> totals;
        std::ranges::transform(population.kinds, std::back_inserter(totals), &Population::Kind::active);
        for (const auto& [step, start] : starts) {
            totals[start.child] += population.kinds[start.parent].slots * (start.repeats ? maxProcesses + 1 : 1);
        }
        for (std::size_t kind = 0; kind < totals.size(); ++kind) {
            const std::size_t total = std::min(totals[kind], maxProcesses + 1);
            hasGrown = std::exchange(population.kinds[kind].slots, total) != total || hasGrown;
        }
    }
    const auto uses = [&](const char* word) { return tree.uses.contains(word); };
    population.hasDeaths = uses("_nr_pr") || uses("remote") || uses("enabled") || uses("priority") || uses("_last");
    for (std::size_t index = 0; index < flows.size(); ++index) {
        Population::Kind& kind = population.kinds[index];
        kind.isRun = kind.slots > kind.active;
        kind.isUnbounded = kind.slots > maxProcesses;
        const bool showsPid = tree.proctypes[index].readsPid || uses("pid") || uses("@");
        const bool lendsChannel = std::ranges::any_of(tree.proctypes[index].locals,
                                                      [](const Variable* local) { return hasOwnChannel(*local); });
        population.hasDeaths = population.hasDeaths || kind.isUnbounded || (kind.isRun && showsPid) || lendsChannel;
    }
    return population;
}

void sizeByRuns(Population& population, const std::function<program::Program()>& lower,
                const model::PartialModel& model, const Budget& budget) {
    constexpr std::size_t firstGuess = 6;
    for (Population::Kind& kind : population.kinds) {
        kind.slots = kind.isUnbounded ? std::min(kind.active + firstGuess, maxProcesses) : kind.slots;
    }
    while (true) {
        const std::shared_ptr<const program::Program> program = program::prepare(lower(), {.reduces = false}, budget);
        const Census census = takeCensus(*program, population.kinds.size(), model.network.formulas, budget);
        if (census.limit == nullptr) {
            for (std::size_t index = 0; index < population.kinds.size(); ++index) {
                // Where the runs differ, another may need more.
                const std::size_t most = census.most[index];
                const std::size_t wanted =
                    most == census.fewest[index] && most > population.kinds[index].active ? most : 2 * most + 2;
                Population::Kind& kind = population.kinds[index];
                kind.slots = kind.isUnbounded ? std::min(wanted, maxProcesses) : kind.slots;
            }
            return;
        }
        if (census.limit->processKind == program::none ||
            population.kinds[census.limit->processKind].slots == maxProcesses) {
            model.sources.fail(census.limit->where,
                               fmt::format("this can start more than the limit of {} processes", maxProcesses));
        }
        std::size_t& slots = population.kinds[census.limit->processKind].slots;
        slots = std::min(3 * slots, maxProcesses);
    }
}

} // namespace partialmodel::promela
