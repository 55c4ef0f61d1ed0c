#include "conform/program_check.hpp"

#include "api/model_data.hpp"
#include "conform/doubts.hpp"
#include "conform/outcome.hpp"
#include "conform/rounds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace partialmodel::java {
namespace {

std::optional<Callee> calleeOf(const Architecture& architecture, const Observation::Step& step) {
    const auto instance = std::ranges::find(architecture.instances, step.receiver, &Architecture::Instance::name);
    if (instance == architecture.instances.end()) {
        return std::nullopt;
    }
    const std::vector<Architecture::Method>& methods = architecture.components[instance->component].methods;
    const auto method = std::ranges::find(methods, step.method, &Architecture::Method::name);
    if (method == methods.end()) {
        return std::nullopt;
    }
    return Callee{static_cast<std::size_t>(instance - architecture.instances.begin()),
                  static_cast<std::size_t>(method - methods.begin())};
}

std::string spellCall(const Observation::Step& step) {
    return fmt::format("{}.{}{}{}", step.receiver, step.method, step.value.empty() ? "" : ":", step.value);
}

/// One thread of the code, run against its namesake in a set of designs.
class ThreadRun {
public:
    ThreadRun(const Architecture& architecture, const Observation::Thread& code, Rounds& rounds, DesignSet designs)
        : architecture_(architecture), code_(code), rounds_(rounds), space_(rounds.space()) {
        for (const auto& [stage, part] : rounds.start(designs)) {
            reach({0, stage}, part, {});
        }
        for (; !open_.empty(); open_.pop_front()) {
            expand(open_.front());
        }
    }

    DesignSet departed = logic::noDesigns;
    /// The designs in which some path makes a round.
    DesignSet followed = logic::noDesigns;
    /// The shortest departure, which is right for all designs if there is only one.
    std::optional<CodeProblem> problem;

private:
    using Pair = std::pair<std::size_t, StageId>;
    struct Arrival {
        Pair from;
        const Observation::Step* step = nullptr;
        bool isKept = false;
    };
    struct Visit {
        DesignSet designs = logic::noDesigns;
        Arrival arrival;
    };

    void reach(Pair pair, DesignSet designs, const Arrival& arrival) {
        DesignSet& known = visits_.try_emplace(pair, Visit{logic::noDesigns, arrival}).first->second.designs;
        if (!space_.includes(known, designs)) {
            known = space_.either(known, designs);
            open_.push_back(pair);
        }
    }

    void expand(Pair pair) {
        const DesignSet designs = visits_[pair].designs;
        const Observation::State& state = code_.states[pair.first];
        if (rounds_.stage(pair.second).hasMadeRound) {
            followed = space_.either(followed, designs);
        }
        if (state.mayEnd) {
            depart(pair, space_.minus(designs, rounds_.atRest(pair.second)), nullptr);
        }
        for (const Observation::Step& step : state.steps) {
            space_.budget().tick(20 + architecture_.instances.size());
            const std::optional<Callee> call = calleeOf(architecture_, step);
            if (!call || (!rounds_.mentioned().contains(*call) && !isGoverned(architecture_, *call))) {
                reach({step.to, pair.second}, designs, {pair, &step, false});
                continue;
            }
            DesignSet left = designs;
            for (const auto& [stage, part] : rounds_.after(pair.second, *call, step.value, designs)) {
                left = space_.minus(left, part);
                reach({step.to, stage}, part, {pair, &step, true});
            }
            depart(pair, left, &step);
        }
    }

    void depart(Pair pair, DesignSet designs, const Observation::Step* step) {
        departed = space_.either(departed, designs);
        if (designs == logic::noDesigns || problem) {
            return;
        }
        problem = {.position = code_.position, .thread = code_.name};
        for (Arrival arrival = step != nullptr ? Arrival{pair, step, true} : visits_[pair].arrival;
             arrival.step != nullptr; arrival = visits_[arrival.from].arrival) {
            if (arrival.isKept) {
                problem->path.push_back({spellCall(*arrival.step), arrival.step->position});
            }
        }
        std::ranges::reverse(problem->path);
        problem->position = problem->path.empty() ? code_.position : problem->path.back().position;
        for (const Callee& call : rounds_.expected(pair.second, designs)) {
            const Architecture::Instance& instance = architecture_.instances[call.instance];
            problem->expected.push_back(instance.name + '.' +
                                        architecture_.components[instance.component].methods[call.method].name);
        }
        problem->message = fmt::format(
            "thread {} {}; expected {}", code_.name,
            step != nullptr ? "calls " + spellCall(*step) : "ends in the middle of a round",
            problem->expected.empty() ? "no more calls" : fmt::format("{}", fmt::join(problem->expected, " or ")));
    }

    const Architecture& architecture_;
    const Observation::Thread& code_;
    Rounds& rounds_;
    logic::DesignSpace& space_;
    std::map<Pair, Visit> visits_;
    std::deque<Pair> open_;
};

class ProgramChecker {
public:
    ProgramChecker(const Model& model, const Architecture& architecture, const Observation& observed,
                   const Budget& budget)
        : data_(model.data()), architecture_(architecture), observed_(observed), designs_(data_.model, budget),
          space_(designs_.space) {}

    Conformance run() && {
        model::requireConsistent(data_.model, designs_);
        result_.designs = logic::count(space_, designs_.all);
        result_.diagnostics = observed_.warnings;
        result_.modelFile = data_.model.sources.name(0);
        matchThreads();
        const bool lacksThread = !result_.problems.empty();
        for (const CodeRemark& gap : observed_.gaps) {
            result_.problems.push_back({CodeProblem::Kind::Unresolved, gap.position, gap.text});
        }
        const DesignSet implemented = decide();
        const bool violates = lacksThread || implemented == logic::noDesigns;
        result_.status = violates                   ? ConformanceStatus::Violates
                         : result_.problems.empty() ? ConformanceStatus::Conforms
                                                    : ConformanceStatus::Partly;
        result_.assumptions = {"safety properties without X, over the calls that are kept, carry over to the code if "
                               "the protocols are true",
                               "deadlock freedom and liveness carry over only if the code itself is proved free of "
                               "deadlocks, and its threads keep going as the model says"};
        result_.assumptions.insert(result_.assumptions.end(), observed_.assumptions.begin(),
                                   observed_.assumptions.end());
        describeDesigns(result_, data_, designs_, violates ? logic::noDesigns : implemented, doubt());
        return std::move(result_);
    }

private:
    std::string doubt() const {
        const auto& [position, text] = observed_.reason;
        return text.empty()
                   ? ""
                   : fmt::format("{}{}; `check --code` without a model tells more", text,
                                 position.line == 0 ? "" : fmt::format(" ({}:{})", position.file, position.line));
    }

    void matchThreads() {
        for (std::size_t index = 0; index < architecture_.threads.size(); ++index) {
            const Architecture::Thread& thread = architecture_.threads[index];
            const auto code = std::ranges::find(observed_.threads, thread.name, &Observation::Thread::name);
            if (code != observed_.threads.end()) {
                threads_.emplace_back(&*code, Rounds(architecture_, index, data_.model.network, space_));
            } else {
                result_.problems.push_back(
                    {CodeProblem::Kind::Missing, data_.model.sources.position(thread.behaviours.at(0).where),
                     fmt::format("the program starts no thread {}; `pm-sat extract` shows the names", thread.name)});
            }
        }
        for (const Observation::Thread& code : observed_.threads) {
            if (std::ranges::count(architecture_.threads, code.name, &Architecture::Thread::name) == 0) {
                reportStranger(code);
            }
        }
    }

    void reportStranger(const Observation::Thread& code) {
        for (const Observation::State& state : code.states) {
            for (const Observation::Step& step : state.steps) {
                if (const std::optional<Callee> call = calleeOf(architecture_, step);
                    call && isGoverned(architecture_, *call)) {
                    result_.problems.push_back({CodeProblem::Kind::Departure, step.position,
                                                fmt::format("thread {} calls {}, and the model has no such thread",
                                                            code.name, spellCall(step)),
                                                code.name});
                    return;
                }
            }
        }
    }

    /// The designs that the code implements or, failing those, that some of its paths follow.
    DesignSet decide() {
        DesignSet followed = designs_.all;
        DesignSet departed = logic::noDesigns;
        for (auto& [code, rounds] : threads_) {
            const ThreadRun run(architecture_, *code, rounds, designs_.all);
            followed = space_.both(followed, run.followed);
            departed = space_.either(departed, run.departed);
        }
        if (!space_.includes(departed, followed)) {
            return space_.minus(followed, departed);
        }
        const logic::Valuation design = logic::first(space_, followed == logic::noDesigns ? designs_.all : followed);
        result_.comparedWith = model::named(data_.model, design);
        for (auto& [code, rounds] : threads_) {
            const ThreadRun run(architecture_, *code, rounds, space_.only(design));
            if (run.problem || run.followed == logic::noDesigns) {
                result_.problems.push_back(
                    run.problem.value_or(CodeProblem{.position = code->position,
                                                     .message = "no path makes a whole round of thread " + code->name,
                                                     .thread = code->name}));
            }
        }
        return followed;
    }

    const Model::Data& data_;
    const Architecture& architecture_;
    const Observation& observed_;
    model::Designs designs_;
    logic::DesignSpace& space_;
    std::deque<std::pair<const Observation::Thread*, Rounds>> threads_;
    Conformance result_;
};

} // namespace

Conformance check(const Model& model, const archface::Architecture& architecture, const Observation& observed,
                  const Budget& budget) {
    return ProgramChecker(model, architecture, observed, budget).run();
}

} // namespace partialmodel::java
