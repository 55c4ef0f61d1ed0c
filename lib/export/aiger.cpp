// The first clock tick reads a design from the inputs into latches, which then keep it. Each later tick is a step of
// the network. Inputs that are no design, or no step, set a latch that keeps the output at 0 for ever.

#include "export/aiger.hpp"

#include "encode/circuit.hpp"
#include "export/json_string.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::exporting {
namespace {

using logic::Formula;

/// As in AIGER: twice a variable's number, plus 1 for its negation.
using Wire = std::uint32_t;
using Wires = std::vector<Wire>;
constexpr Wire low = 0;
constexpr Wire high = 1;

Wire inverted(Wire wire, bool invert = true) {
    return invert ? wire ^ 1U : wire;
}

/// An and-inverter graph. All inputs must be made before the latches, and those before the gates.
class Graph {
public:
    Wire input(const std::string& name) {
        // Readers insist on distinct names, and users' names need not be.
        fmt::format_to(std::back_inserter(symbols_), "i{0} {0}:{1}\n", inputs_, name);
        return 2 * ++inputs_;
    }
    Wire latch() {
        next_.push_back(low);
        return 2 * variables();
    }
    void drive(Wire latch, Wire next) { next_[latch / 2 - inputs_ - 1] = inverted(next, latch % 2 == 1); }

    Wire both(Wire a, Wire b) {
        const auto [smaller, larger] = std::minmax(a, b);
        if (smaller == high || smaller == larger) {
            return larger;
        }
        if (smaller == low || smaller == inverted(larger)) {
            return low;
        }
        const Wire gate = 2 * (variables() + 1);
        ++gateCount_;
        appendNumber(gate - larger);
        appendNumber(larger - smaller);
        return gate;
    }
    Wire either(Wire a, Wire b) { return inverted(both(inverted(a), inverted(b))); }
    Wire choose(Wire condition, Wire then, Wire otherwise) {
        if (otherwise == high) {
            return either(inverted(condition), then);
        }
        const Wire first = both(condition, then);
        return either(first, both(inverted(condition), otherwise));
    }
    /// A balanced tree, since readers recurse.
    Wire all(Wires wires) {
        for (std::size_t index = 0; index + 1 < wires.size(); index += 2) {
            wires.push_back(both(wires[index], wires[index + 1]));
        }
        return wires.empty() ? high : wires.back();
    }
    /// That the bits, lowest first, spell at most this number.
    Wire atMost(const Wires& bits, std::int64_t number) {
        Wire result = high;
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            const Wire clear = inverted(bits[bit]);
            result = (number >> bit & 1) != 0 ? either(clear, result) : both(clear, result);
        }
        return number < 0 ? low : result;
    }

    std::string text(Wire output, const std::string& comment) const {
        return fmt::format("aig {} {} {} 1 {}\n{}\n{}\n{}{}o0 violation\nc\n{}\n", variables(), inputs_, next_.size(),
                           gateCount_, fmt::join(next_, "\n"), output, gates_, symbols_, comment);
    }

private:
    Wire variables() const { return inputs_ + static_cast<Wire>(next_.size()) + gateCount_; }
    void appendNumber(Wire number) {
        constexpr Wire more = 0x80;
        for (; number >= more; number /= more) {
            gates_.push_back(static_cast<char>(number % more + more));
        }
        gates_.push_back(static_cast<char>(number));
    }

    Wire inputs_ = 0;
    Wires next_;
    Wire gateCount_ = 0;
    std::string gates_;
    std::string symbols_;
};

/// The gates of some formulas, given for each variable the bits of its distance from its lowest value.
Wires build(Graph& graph, const logic::Formulas& formulas, const std::vector<Formula>& roots,
            const std::vector<Wires>& bits, const Budget& budget) {
    Wires ofNode(formulas.size(), high);
    const auto wiresOf = [&](std::span<const Formula> parts) {
        Wires wires;
        for (const Formula part : parts) {
            wires.push_back(inverted(ofNode[part.node()], part.negated()));
        }
        return wires;
    };
    for (const Formula node : formulas.cone(roots)) {
        budget.tick(10);
        if (formulas.isAtom(node)) {
            const auto [variable, values] = formulas.atom(node);
            const std::int64_t lowest = formulas.domains()[variable].low;
            const Wire below = graph.atMost(bits[variable], values.low - lowest - 1);
            ofNode[node.node()] = graph.both(inverted(below), graph.atMost(bits[variable], values.high - lowest));
        } else {
            ofNode[node.node()] = graph.all(wiresOf(formulas.operands(node)));
        }
    }
    return wiresOf(roots);
}

class AigerWriter {
public:
    AigerWriter(const api::Question& question, const logic::Formulas& formulas)
        : question_(question), formulas_(formulas), budget_(question.scope.space().budget()),
          bits_(formulas.variableCount()) {
        for (logic::VariableId id = 0; id < question.model.decisions.size(); ++id) {
            Wires& bits = chosen_.emplace_back();
            for (auto rest = formulas.domains()[id].size() - 1; rest > 0; rest /= 2) {
                bits.push_back(graph_.input(
                    fmt::format("decision {} bit {}", jsonString(question.model.decisions[id].name), bits.size())));
            }
        }
    }

    void addInputs(const encode::Circuit& circuit) {
        std::vector<std::string> names(bits_.size(), "choice");
        for (const encode::Circuit::Latch& latch : circuit.latches) {
            names[circuit.variableOf(latch.bit)].clear();
        }
        for (model::ActionId action = 0; action < circuit.fires.size(); ++action) {
            budget_.tick(50);
            if (circuit.fires[action] != logic::never) {
                names[circuit.variableOf(circuit.fires[action])] =
                    "action " + jsonString(question_.task.network().actions[action].label());
            }
        }
        for (std::size_t id = chosen_.size(); id < bits_.size(); ++id) {
            budget_.tick(20);
            if (!names[id].empty()) {
                bits_[id] = {graph_.input(names[id])};
            }
        }
    }

    std::string write(std::span<const encode::Circuit::Latch> latches, Formula stepRules, Formula bad,
                      const std::string& title) {
        const Wire started = graph_.latch();
        const Wire spoilt = graph_.latch();
        for (std::size_t id = 0; id < chosen_.size(); ++id) {
            std::generate_n(std::back_inserter(bits_[id]), chosen_[id].size(), [&] { return graph_.latch(); });
        }
        std::vector<Formula> initial;
        std::vector<Formula> next;
        for (const encode::Circuit::Latch& latch : latches) {
            // A bit that starts at 1 is stored inverted, so that the state before the first tick is well formed too.
            bitsOf(latch) = {inverted(graph_.latch(), latch.initial == logic::always)};
            initial.push_back(latch.initial);
            next.push_back(latch.next);
        }
        next.insert(next.end(), {stepRules, bad});
        const Wires first = build(graph_, formulas_, initial, chosen_, budget_);
        const Wires later = build(graph_, formulas_, next, bits_, budget_);

        graph_.drive(started, high);
        for (std::size_t id = 0; id < chosen_.size(); ++id) {
            for (std::size_t bit = 0; bit < chosen_[id].size(); ++bit) {
                graph_.drive(bits_[id][bit], graph_.choose(started, bits_[id][bit], chosen_[id][bit]));
            }
        }
        for (std::size_t index = 0; index < latches.size(); ++index) {
            graph_.drive(bitsOf(latches[index])[0], graph_.choose(started, later[index], first[index]));
        }
        const Wire allowed = graph_.choose(started, later[latches.size()], isDesign());
        graph_.drive(spoilt, graph_.either(spoilt, inverted(allowed)));
        return graph_.text(graph_.all({started, inverted(spoilt), later.back()}), title);
    }

private:
    Wires& bitsOf(const encode::Circuit::Latch& latch) { return bits_[formulas_.atom(latch.bit).variable]; }

    Wire isDesign() {
        std::vector<Formula> constraints;
        std::ranges::transform(question_.model.constraints, std::back_inserter(constraints), &model::Constraint::holds);
        Wires conditions = build(graph_, formulas_, constraints, chosen_, budget_);
        for (std::size_t id = 0; id < chosen_.size(); ++id) {
            conditions.push_back(graph_.atMost(chosen_[id], formulas_.domains()[id].size() - 1));
        }
        return graph_.all(conditions);
    }

    const api::Question& question_;
    const logic::Formulas& formulas_;
    const Budget& budget_;
    Graph graph_;
    /// For each decision, its inputs.
    std::vector<Wires> chosen_;
    /// For each variable, its latches or its input.
    std::vector<Wires> bits_;
};

} // namespace

std::string writeAiger(api::Question& question, const std::string& title) {
    logic::Formulas formulas = question.task.network().formulas;
    if (const std::optional<Formula> failing = question.inconsistency(formulas)) {
        return AigerWriter(question, formulas).write({}, logic::always, *failing, title);
    }
    encode::Circuit circuit(question.task, question.scope);
    const Formula bad = circuit.bad();
    AigerWriter writer(question, circuit.formulas);
    writer.addInputs(circuit);
    return writer.write(circuit.latches, circuit.stepRules, bad, title);
}

} // namespace partialmodel::exporting
