// The network is one loop with an option for each action, since Promela's channels join only two processes and FSP's
// actions any number. A state is a few bits for each process and decision, and an action is one step of the search.

#include "export/promela.hpp"

#include "export/promela_monitor.hpp"
#include "export/promela_network.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::exporting {
namespace {

using namespace promela;

/// A decision with more values is chosen bit by bit.
constexpr std::int64_t mostListedValues = 16;

constexpr std::string_view usage = R"(// If so, SPIN finds a failed assertion:
//     spin -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan
// Raise pan's -m if it says that the depth is too small. "spin -t FILE" prints the design and the run.
)";

Texts joined(Texts first, const Texts& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Text atomic(const Text& statements) {
    return fmt::format("atomic {{\n   {}\n}}", indented(statements));
}

Text pick(const Variable& decision, const logic::ValueSet& values) {
    Texts options;
    for (const logic::Interval interval : values) {
        for (int value = interval.low; value <= interval.high && std::ssize(options) <= mostListedValues; ++value) {
            options.push_back(decision.becomes(std::to_string(value)));
        }
    }
    if (std::ssize(options) <= mostListedValues) {
        // Even one option gets an `if`, since SPIN refuses a long row of assignments.
        return options[0].empty() ? "" : selection(options);
    }
    Texts statements;
    for (int bit = 1; bit <= decision.highest; bit *= 2) {
        statements.push_back(fmt::format("if :: skip :: {0} = {0} + {1} fi", decision.name, bit));
    }
    // `isIn` takes the variable's range for granted.
    statements.push_back(
        assume(all({fmt::format("({} <= {})", decision.name, decision.highest), decision.isIn(values)})));
    return sequence(statements);
}

class PromelaWriter {
public:
    explicit PromelaWriter(api::Question& question)
        : question_(question), network_(question.task.network()), formulas_(network_.formulas),
          decisions_(declareDecisions()), conditions_(formulas_, decisions_, declarations_) {}

    Text write(const std::string& title) {
        Texts start;
        Text run;
        if (const std::optional<logic::Formula> failing = question_.inconsistency(formulas_)) {
            start = {fmt::format("assert({})", conditions_.of(!*failing))};
        } else {
            Processes processes(network_, question_.scope, conditions_, declarations_);
            start = processes.start();
            run = question_.task.violation() != nullptr ? watch(processes, start) : explore(processes);
        }
        const Text design = pickDesign();
        const Text setUp = sequence({"skip", design, deterministic(joined(conditions_.takeAssignments(), start))});
        return fmt::format("// {}\n{}\n{}\nactive proctype network() {{\n   {};\n{}:\n   skip\n}}\n", title, usage,
                           declarations_.text(), indented(sequence({atomic(setUp), run})), endLabel);
    }

private:
    /// The options of a selection, by priority: the calm ones count only where no urgent one can be taken.
    struct Options {
        Texts urgent;
        Texts calm;
    };

    std::vector<Variable> declareDecisions() {
        std::vector<Variable> decisions;
        for (logic::VariableId id = 0; id < question_.model.decisions.size(); ++id) {
            const auto highest = static_cast<int>(formulas_.domains()[id].size() - 1);
            decisions.push_back(declarations_.add('d', question_.model.decisions[id].name, highest));
        }
        return decisions;
    }

    /// Each constraint is tested as soon as its decisions have values. A decision that only constraints mention is
    /// then forgotten, so that designs which behave alike share their states.
    Text pickDesign() {
        const logic::DesignSpace& space = question_.designs.space;
        std::vector<std::size_t> turn(decisions_.size());
        for (std::size_t index = 0; index < turn.size(); ++index) {
            turn[space.order()[index]] = index;
        }
        std::vector<std::vector<logic::Formula>> testedAfter(decisions_.size());
        std::vector<bool> constrained(decisions_.size());
        for (const model::Constraint& constraint : question_.model.constraints) {
            const std::vector<logic::VariableId> support = formulas_.support(constraint.holds);
            space.budget().tick(10 * support.size());
            for (const logic::VariableId id : support) {
                constrained[id] = true;
            }
            if (!support.empty()) {
                testedAfter[std::ranges::max(support, {}, [&](auto id) { return turn[id]; })].push_back(
                    constraint.holds);
            }
        }

        std::vector<logic::ValueSet> values = logic::possibleValues(space, question_.designs.all);
        Conditions constraints(formulas_, decisions_, declarations_);
        Texts statements;
        Texts printing;
        Texts forgetting;
        for (const logic::VariableId id : space.order()) {
            space.budget().tick(100);
            if (!constrained[id] && !conditions_.mentions(id)) {
                continue;
            }
            const int lowest = formulas_.domains()[id].low;
            for (logic::Interval& interval : values[id]) {
                interval = {interval.low - lowest, interval.high - lowest};
            }
            statements.push_back(pick(decisions_[id], values[id]));
            for (const logic::Formula constraint : testedAfter[id]) {
                const Text holds = constraints.of(constraint);
                statements.insert(statements.end(), {withinAtomic(constraints.takeAssignments()), assume(holds)});
            }
            const Text& stored = decisions_[id].name;
            printing.push_back(print(question_.model.decisions[id].name, " = %d",
                                     lowest == 0 ? stored : fmt::format("{} + ({})", stored, lowest)));
            forgetting.push_back(conditions_.mentions(id) ? "" : decisions_[id].becomes("0"));
        }
        statements.push_back(deterministic(joined(printing, forgetting)));
        return sequence(statements);
    }

    /// `inError` is what follows a step into ERROR.
    Options optionsOf(Processes& processes, const Text& inError, const Monitor* monitor) {
        const ltl::Violation* violation = question_.task.violation();
        const std::vector<Step> steps =
            processes.steps(violation != nullptr ? violation->firstObserver : network_.processes.size());
        Options options;
        Options failures;
        for (model::ActionId action = 0; action < steps.size(); ++action) {
            question_.scope.space().budget().tick(100);
            const Step& step = steps[action];
            const auto rank = network_.actions[action].urgent ? &Options::urgent : &Options::calm;
            Texts seen = monitor != nullptr ? joined(step.observations, monitor->marks(action)) : Texts();
            seen.push_back(print(network_.actions[action].label()));
            if (step.failure != "false") {
                (failures.*rank).push_back(deterministic(joined({step.failure}, seen)));
            }
            if (step.guard == "false") {
                continue;
            }
            const Texts effects = joined(step.assignments, seen);
            const Text move = step.choices.empty()
                                  ? deterministic(joined({step.guard}, effects))
                                  : sequence({step.guard, sequence(step.choices), deterministic(effects)});
            const bool isOneStep = move.find('\n') == Text::npos;
            (options.*rank).push_back(isOneStep || monitor != nullptr ? move : atomic(move));
        }
        // They share what follows them, since SPIN allows only about 2,000 places that follow a `d_step`.
        for (const auto rank : {&Options::urgent, &Options::calm}) {
            if (!(failures.*rank).empty()) {
                (options.*rank).insert((options.*rank).begin(), sequence({selection(failures.*rank), inError}));
            }
        }
        return options;
    }

    /// Puts `stuck` below the calm options, and those below the urgent ones.
    static Texts ranked(Options options, const Text& stuck, bool isAtomic) {
        options.calm.push_back(sequence({"else", stuck}));
        if (options.urgent.empty()) {
            return options.calm;
        }
        const Text rest = sequence({"else", selection(options.calm)});
        options.urgent.push_back(isAtomic ? rest : atomic(rest));
        return options.urgent;
    }

    /// For deadlock and safety.
    Text explore(Processes& processes) {
        const auto endAsserting = [](const Text& condition) {
            return sequence({condition == "true" ? "skip" : fmt::format("assert({})", condition),
                             fmt::format("goto {}", endLabel)});
        };
        const bool isSafety = question_.task.isSafety();
        const Options options = optionsOf(processes, endAsserting(isSafety ? "false" : "true"), nullptr);
        return selection(ranked(options, endAsserting(isSafety ? "true" : processes.finished()), false), true);
    }

    /// For a formula. A run that has stopped goes on with idle steps.
    Text watch(Processes& processes, Texts& start) {
        const Variable inError = declarations_.add('m', "in_error");
        std::vector<Variable> states = processes.states();
        states.push_back(inError);
        const Monitor monitor(*question_.task.violation(), states, conditions_, declarations_);
        start.push_back(monitor.start());
        const Text act = selection(ranked(optionsOf(processes, inError.becomes("1"), &monitor), "", true));
        const Text step = selection({inError.name, sequence({"else", act})});
        return selection({atomic(sequence({monitor.beforeStep(), step, monitor.afterStep()}))}, true);
    }

    api::Question& question_;
    const model::Network& network_;
    logic::Formulas formulas_;
    Declarations declarations_;
    std::vector<Variable> decisions_;
    Conditions conditions_;
};

} // namespace

std::string writePromela(api::Question& question, const std::string& title) {
    return PromelaWriter(question).write(title);
}

} // namespace partialmodel::exporting
