#include "support/random_model.hpp"

#include "api/model_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace partialmodel::testing {
namespace {

using namespace model;
using logic::Formula;

class Generator {
public:
    explicit Generator(std::uint64_t seed) : random_(seed) {}

    PartialModel generate() {
        model_.system = "RANDOM";
        for (unsigned i = 0, count = below(5); i < count; ++i) {
            const int low = static_cast<int>(below(2));
            model_.addDecision({fmt::format("D{}", i)}, {low, low + (oneIn(4) ? 2 : 1)});
        }
        if (oneIn(3)) {
            const Formula first = condition();
            model_.constraints.push_back({formulas().either(first, condition()), "a random constraint"});
        }
        addNetwork();
        model_.properties = {{"deadlock", DeadlockFreedom{}},    {"safety", Safety{}}, {"progress", threadProgress()},
                             {"GOAL", Progress{{randomGoal()}}}, {"LTL1", formula()},  {"LTL2", formula()}};
        validate(model_.network);
        return std::move(model_);
    }

    PartialModel generateWithVariables() {
        model_ = generate();
        for (Process& process : model_.network.processes) {
            if (&process == &model_.network.processes.front() || oneIn(4)) {
                addVariables(process);
            }
        }
        validate(model_.network);
        return std::move(model_);
    }

    PartialModel generateWithTwins() {
        model_ = generate();
        Network& network = model_.network;
        std::map<ActionId, ActionId> twinOf;
        for (const ActionId action : network.processes[0].alphabet) {
            twinOf[action] = static_cast<ActionId>(network.actions.size());
            network.actions.push_back(Action(network.actions[action]));
            network.actions.back().name += "'";
        }
        Process twin = network.processes[0];
        twin.name += "'";
        std::ranges::transform(twin.alphabet, twin.alphabet.begin(), [&](ActionId action) { return twinOf[action]; });
        for (Transition& t : twin.transitions) {
            t.action = twinOf[t.action];
        }
        for (Process& other : std::span(network.processes).subspan(1)) {
            for (const ActionId action : std::vector(other.alphabet)) {
                if (twinOf.contains(action)) {
                    other.alphabet.push_back(twinOf[action]);
                }
            }
            for (Transition t : std::vector(other.transitions)) {
                if (twinOf.contains(t.action) && !oneIn(12)) {
                    t.action = twinOf[t.action];
                    t.to = oneIn(12) ? below(other.states.size()) : t.to;
                    other.transitions.push_back(t);
                }
            }
            normalise(other, formulas());
        }
        network.processes.push_back(std::move(twin));
        model_.properties.resize(2);
        validate(network);
        return std::move(model_);
    }

    PartialModel generateLive() {
        using enum Temporal::Op;
        sharesLittle_ = true;
        model_ = generate();
        for (Process& process : model_.network.processes) {
            process.role = oneIn(4) ? Role::Protocol : Role::Thread;
        }
        model_.properties.erase(model_.properties.begin());
        model_.properties.resize(3);
        Temporal temporal;
        const auto add = [&](Temporal::Op op, std::vector<std::uint32_t> operands) {
            temporal.nodes.push_back({op, std::move(operands)});
            return static_cast<std::uint32_t>(temporal.nodes.size() - 1);
        };
        const auto atom = [&](bool isFluent) {
            temporal.nodes.push_back(isFluent ? Temporal::Node{.op = Fluent, .fluent = below(2)}
                                              : Temporal::Node{.op = Actions, .actions = someActions()});
            return static_cast<std::uint32_t>(temporal.nodes.size() - 1);
        };
        const auto proposition = [&](bool ofFluents) {
            const std::uint32_t first = atom(ofFluents || oneIn(3));
            const std::uint32_t whole =
                oneIn(2) ? first : add(oneIn(2) ? And : Or, {first, oneIn(4) ? addNode(temporal, 0) : atom(true)});
            return oneIn(ofFluents ? 2 : 4) ? add(Not, {whole}) : whole;
        };
        const auto recurrence = [&] { return add(Always, {add(Eventually, {proposition(false)})}); };
        const auto premise = [&] { return oneIn(4) ? recurrence() : add(Implies, {recurrence(), recurrence()}); };
        const std::vector<std::pair<std::string, std::function<void()>>> shapes{
            {"LTL_INVARIANT", [&] { add(Always, {proposition(true)}); }},
            {"LTL_MIXED", [&] { add(Always, {proposition(oneIn(2))}); }},
            {"LTL_RESPONSE",
             [&] {
                 add(Always, {add(Implies, {proposition(false), add(Eventually, {proposition(false)})})});
             }},
            {"LTL_RECURRENCE", recurrence},
            {"LTL_PERSISTENCE", [&] { add(Eventually, {add(Always, {proposition(false)})}); }},
            {"LTL_PREMISES",
             [&] {
                 add(Implies, {add(And, {premise(), premise()}), oneIn(2) ? recurrence() : addNode(temporal, 1)});
             }},
        };
        for (const auto& [name, build] : shapes) {
            temporal = {formula().fluents};
            build();
            model_.properties.push_back({name, temporal});
        }
        return std::move(model_);
    }

private:
    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
    bool oneIn(unsigned odds) { return below(odds) == 0; }
    logic::Formulas& formulas() { return model_.network.formulas; }

    Formula condition() {
        if (model_.decisions.empty()) {
            return logic::always;
        }
        const unsigned decision = below(model_.decisions.size());
        const logic::Interval domain = formulas().domains()[decision];
        Formula result = formulas().equals(decision, domain.low + static_cast<int>(below(domain.size())));
        if (oneIn(4)) {
            result = formulas().both(result, condition());
        }
        return oneIn(2) ? result : !result;
    }

    void addNetwork() {
        Network& network = model_.network;
        network.processes.resize(1 + below(4));
        network.canFinish = oneIn(3);
        const bool priority = oneIn(sharesLittle_ ? 12 : 5);
        for (ActionId action = 0, count = 2 + below(3 * network.processes.size()); action < count; ++action) {
            const Visibility hidden = oneIn(2) ? Visibility::Internal : Visibility::HiddenAtTop;
            network.actions.push_back(
                {fmt::format("a{}", action), oneIn(6) ? hidden : Visibility::Visible, priority && oneIn(3)});
            for (unsigned party = 0, parties = sharesLittle_ && oneIn(2) ? 1
                                               : oneIn(8)                ? 3
                                                                         : 1 + below(2);
                 party < parties; ++party) {
                network.processes[below(network.processes.size())].alphabet.push_back(action);
            }
        }
        const bool errors = oneIn(sharesLittle_ ? 4 : 2);
        for (std::size_t id = 0; id < network.processes.size(); ++id) {
            network.processes[id].name = fmt::format("P{}", id);
            fill(network.processes[id], errors && oneIn(2));
        }
    }

    /// A cycle with chords, since wholly random graphs nearly always deadlock at once.
    void fill(Process& process, bool errors) {
        const unsigned states = 1 + below(5);
        process.mustFinish = model_.network.canFinish && !oneIn(3);
        for (StateId state = 0; state < states; ++state) {
            const bool isEnd = process.mustFinish && state + 1 == states;
            const Formula finished = !isEnd ? logic::never : oneIn(2) ? logic::always : condition();
            process.states.push_back({fmt::format("S{}", state), finished});
            const unsigned edges = process.alphabet.empty() ? 0 : 1 + below(3);
            for (unsigned edge = 0; edge < edges; ++edge) {
                const bool onCycle = edge == 0;
                const StateId to = onCycle ? (state + 1) % states : errors && oneIn(4) ? errorState : below(states);
                const Formula guard = oneIn(onCycle ? 5 : 2) ? condition() : logic::always;
                const ActionId action = process.alphabet[(onCycle ? state : below(64)) % process.alphabet.size()];
                process.transitions.push_back({state, action, to, formulas().both(guard, !finished)});
            }
        }
        if (states > 1 && oneIn(8)) {
            const Formula guard = condition();
            process.starts = {{0, guard}, {1 + below(states - 1), !guard}};
        }
        normalise(process, formulas());
    }

    void addVariables(Process& process) {
        for (unsigned i = 0, count = 1 + below(2); i < count; ++i) {
            const IntegerType type{static_cast<std::uint8_t>(1 + below(2)), oneIn(3)};
            process.variables.push_back({fmt::format("v{}", i), type, type.wrap(static_cast<Integer>(below(4)))});
        }
        for (Transition& transition : process.transitions) {
            if (oneIn(2)) {
                Effect effect{oneIn(2) ? expression(process, 2) : DataExpression()};
                for (unsigned i = 0, count = below(3); i < count; ++i) {
                    effect.assignments.push_back({below(process.variables.size()), expression(process, 2)});
                }
                process.effects.push_back(std::move(effect));
                transition.effect = static_cast<EffectId>(process.effects.size());
            }
        }
        normalise(process, formulas());
    }

    DataExpression expression(const Process& process, unsigned depth) {
        if (depth == 0 || oneIn(5)) {
            constexpr std::array<Integer, 6> constants{0, 1, 1, 2, -1, std::numeric_limits<Integer>::max()};
            return oneIn(3) ? DataExpression(constants.at(below(constants.size())))
                            : DataExpression::variable(below(process.variables.size()));
        }
        const auto op = static_cast<Operation>(below(static_cast<unsigned>(Operation::Choose) + 1));
        std::vector<DataExpression> operands;
        while (operands.size() < arity(op)) {
            operands.push_back(expression(process, depth - 1));
        }
        return {op, operands};
    }

    std::vector<ActionId> someActions() {
        std::vector<ActionId> chosen;
        const std::vector<Action>& actions = model_.network.actions;
        const unsigned surely = below(actions.size());
        for (ActionId action = 0; action < actions.size(); ++action) {
            if (actions[action].visibility != Visibility::Internal && (action == surely || oneIn(6))) {
                chosen.push_back(action);
            }
        }
        return chosen;
    }

    Progress::Goal randomGoal() {
        Progress::Goal goal{"GOAL", someActions()};
        if (oneIn(2)) {
            goal.onlyIf = someActions();
        }
        return goal;
    }

    /// Archface-U's kind of progress, or else LTSA's default.
    Progress threadProgress() {
        Progress progress;
        const std::vector<Process>& processes = model_.network.processes;
        if (oneIn(3)) {
            return defaultProgress(model_.network);
        }
        for (ProcessId id = 0; id < processes.size(); ++id) {
            if (processes[id].mustFinish || (!model_.network.canFinish && oneIn(2))) {
                progress.goals.push_back({processes[id].name, processes[id].alphabet, std::nullopt, id});
            }
        }
        return progress;
    }

    Temporal formula() {
        Temporal temporal;
        for (unsigned i = 0; i < 2; ++i) {
            Fluent fluent{fmt::format("F{}", i), someActions()};
            std::ranges::set_difference(someActions(), fluent.initiating, std::back_inserter(fluent.terminating));
            fluent.initially = oneIn(5) ? condition() : Formula::constant(oneIn(2));
            temporal.fluents.push_back(std::move(fluent));
        }
        const std::uint32_t body = addNode(temporal, 1 + below(3));
        if (oneIn(3)) {
            temporal.nodes.push_back({Temporal::Op::Always, {body}});
        }
        return temporal;
    }

    std::uint32_t addNode(Temporal& temporal, unsigned depth) {
        using enum Temporal::Op;
        Temporal::Node node;
        if (depth > 0) {
            constexpr std::array unary{Not, Next, Always, Eventually, Always, Eventually};
            constexpr std::array binary{And, Or, Implies, Iff, Until, WeakUntil};
            const bool isUnary = oneIn(2);
            node.op = (isUnary ? unary : binary).at(below(unary.size()));
            node.operands.push_back(addNode(temporal, depth - 1));
            if (!isUnary) {
                node.operands.push_back(addNode(temporal, below(depth)));
            }
        } else if (oneIn(8)) {
            node.condition = condition();
        } else if (oneIn(2)) {
            node = {.op = Fluent, .fluent = below(temporal.fluents.size())};
        } else {
            node = {.op = Actions, .actions = someActions()};
        }
        temporal.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(temporal.nodes.size() - 1);
    }

    std::mt19937_64 random_;
    bool sharesLittle_ = false;
    PartialModel model_;
};

std::string show(const logic::Formulas& formulas, Formula formula) {
    std::vector<std::string> parts;
    if (formulas.isAtom(formula)) {
        const logic::Atom& atom = formulas.atom(formula);
        parts.push_back(fmt::format("D{}:{}..{}", atom.variable, atom.values.low, atom.values.high));
    }
    for (const Formula operand : formulas.operands(formula)) {
        parts.push_back(show(formulas, operand));
    }
    return fmt::format("{}({})", formula.negated() ? "!" : "", fmt::join(parts, " & "));
}

struct ExpressionText {
    static std::string constant(Integer value) { return std::to_string(value); }
    static std::string variable(std::size_t index) { return fmt::format("v{}", index); }
    static std::string apply(Operation op, std::span<const std::string> operands) {
        constexpr std::array names{"not", "and", "or", "==", "<", "+", "-", "*", "if"};
        return fmt::format("({} {})", names.at(static_cast<std::size_t>(op)), fmt::join(operands, " "));
    }
};

std::string show(const Effect& effect) {
    std::vector<std::string> stack;
    std::string text = " when " + effect.condition.fold(ExpressionText(), stack);
    for (const auto& [variable, value] : effect.assignments) {
        text += fmt::format("; v{} = {}", variable, value.fold(ExpressionText(), stack));
    }
    return text;
}

std::uint64_t setting(const char* name, std::uint64_t usual) {
    const char* text = std::getenv(name);
    return text == nullptr ? usual : std::stoull(text);
}

} // namespace

PartialModel randomModel(std::uint64_t seed) {
    return Generator(seed).generate();
}

PartialModel randomModelWithVariables(std::uint64_t seed) {
    return Generator(seed).generateWithVariables();
}

PartialModel randomLiveModel(std::uint64_t seed) {
    return Generator(seed).generateLive();
}

PartialModel randomModelWithTwins(std::uint64_t seed) {
    return Generator(seed).generateWithTwins();
}

Model publish(PartialModel model) {
    return Model(std::make_shared<Model::Data>(Model::Data{std::move(model)}));
}

std::string describe(const PartialModel& model) {
    const Network& network = model.network;
    std::string text = fmt::format("can finish: {}\n", network.canFinish);
    for (const Constraint& constraint : model.constraints) {
        text += fmt::format("require {}\n", show(network.formulas, constraint.holds));
    }
    for (const Process& process : network.processes) {
        text += fmt::format("{} alphabet {{{}}} must finish: {}, last state ends: {}\n", process.name,
                            fmt::join(process.alphabet, ","), process.mustFinish,
                            show(network.formulas, process.states.back().finished));
        for (const auto& [name, type, initial] : process.variables) {
            text += fmt::format("  {}{} {} = {}\n", type.isSigned ? "int" : "uint", type.bits, name, initial);
        }
        for (const Start& start : process.starts) {
            text += fmt::format("  start {} {}\n", start.state, show(network.formulas, start.guard));
        }
        for (const Transition& t : process.transitions) {
            const Action& action = network.actions[t.action];
            text += fmt::format("  {} -{}{}-> {} {}{}\n", t.from, action.name, action.urgent ? " (urgent)" : "",
                                static_cast<int>(t.to), show(network.formulas, t.guard),
                                t.effect == noEffect ? "" : show(process.effect(t.effect)));
        }
    }
    return text;
}

void forEachSeed(std::uint64_t usualCount, const std::function<void(std::uint64_t)>& test) {
    const std::uint64_t first = setting("PARTIALMODEL_SEED", 1);
    // Some tests also expect a rare case to turn up.
    const std::uint64_t fewest = std::min<std::uint64_t>(usualCount, 40);
    const std::uint64_t count = std::max(fewest, usualCount * setting("PARTIALMODEL_SEED_PERCENT", 100) / 100);
    const std::uint64_t end = first + setting("PARTIALMODEL_SEEDS", count);
    for (std::uint64_t seed = first; seed < end && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("PARTIALMODEL_SEED={}", seed));
        EXPECT_NO_THROW(test(seed));
    }
}

} // namespace partialmodel::testing
