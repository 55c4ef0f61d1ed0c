#include "encode/unrolling.hpp"

namespace partialmodel::encode {

using logic::trueLiteral;

Frame::Frame(const logic::Formulas& formulas, logic::ClauseSink& sink, logic::OrderEncoding& decisions)
    : Translator(formulas, sink,
                 [this, &sink, &decisions](const logic::Atom& atom) {
                     if (atom.variable < firstBit_) {
                         return decisions.literal(atom);
                     }
                     literals_.resize(std::max<std::size_t>(literals_.size(), atom.variable + 1));
                     Literal& literal = literals_[atom.variable];
                     return literal != 0 ? literal : literal = sink.newVariable();
                 }),
      firstBit_(decisions.size()), literals_(formulas.variableCount()) {}

void Frame::read(const logic::Solver& solver, logic::Valuation& values) const {
    for (std::size_t bit = firstBit_; bit < literals_.size(); ++bit) {
        values[bit] = literals_[bit] != 0 && solver.value(literals_[bit]) ? 1 : 0;
    }
}

Unrolling::Unrolling(const Circuit& circuit, logic::ClauseSink& sink, From from)
    : circuit_(circuit), sink_(sink), from_(from), decisions_(sink, circuit.task().network().formulas.domains()) {
    Frame& first = frames_.emplace_back(circuit.formulas, sink, decisions_);
    if (from == From::AnyState) {
        first.require(circuit.stateRules);
        return;
    }
    for (const Circuit::Latch& latch : circuit.latches) {
        first.bind(circuit.variableOf(latch.bit), first.equivalent(latch.initial));
    }
}

Frame& Unrolling::frame(std::size_t index) {
    while (frames_.size() <= index) {
        Frame& last = frames_.back();
        // Near the start most states are out of reach, and their actions fold away.
        for (model::ActionId action = 0; from_ == From::Start && action < circuit_.fires.size(); ++action) {
            if (circuit_.fires[action] != logic::never && last.fold(circuit_.enabled(action)) == logic::never) {
                last.bind(circuit_.variableOf(circuit_.fires[action]), -trueLiteral);
            }
        }
        last.require(circuit_.stepRules);
        Frame& next = frames_.emplace_back(circuit_.formulas, sink_, decisions_);
        for (const Circuit::Latch& latch : circuit_.latches) {
            next.bind(circuit_.variableOf(latch.bit), last.equivalent(latch.next));
        }
        // Implied, but the solver would have to learn it again in every frame.
        next.require(circuit_.stateRules);
    }
    return frames_[index];
}

logic::Valuation Unrolling::design(const logic::Solver& solver) const {
    return decisions_.decode([&](Literal literal) { return solver.value(literal); });
}

Trace Unrolling::trace(const logic::Solver& solver, Formula goal) const {
    return circuit_.decode(design(solver), goal, depth(),
                           [&](std::size_t step, logic::Valuation& values) { frames_[step].read(solver, values); });
}

Literal encodeDesigns(const logic::DesignSpace& space, logic::DesignSet designs, const logic::OrderEncoding& decisions,
                      logic::ClauseSink& sink) {
    std::unordered_map<logic::DesignSet, Literal> literals{{logic::noDesigns, -trueLiteral},
                                                           {logic::allDesigns, trueLiteral}};
    for (const logic::DesignSet node : space.nodesUnder(designs)) {
        const Literal here = literals[node] = sink.newVariable();
        const logic::VariableId variable = space.variable(node);
        std::vector<Literal> someChild{-here};
        Literal reached = trueLiteral;
        for (const logic::DesignSpace::Edge& edge : space.edges(node)) {
            const Literal passed = decisions.atLeast(variable, std::int64_t{edge.high} + 1);
            sink.add({-here, -reached, passed, literals.at(edge.child)});
            someChild.push_back(literals.at(edge.child));
            reached = passed;
        }
        // Redundant, but it lets propagation pass a decision that is still open.
        sink.add(someChild);
    }
    return literals.at(designs);
}

} // namespace partialmodel::encode
