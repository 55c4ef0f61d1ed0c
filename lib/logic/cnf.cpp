#include "logic/cnf.hpp"

namespace partialmodel::logic {
namespace {

/// A disjunction this short is written out where it is used, which is cheaper than a variable of its own.
constexpr std::size_t longestInlined = 3;

} // namespace

void ClauseSink::add(std::span<const Literal> clause) {
    open_.clear();
    for (const Literal literal : clause) {
        if (literal == trueLiteral) {
            return;
        }
        if (literal != -trueLiteral) {
            open_.push_back(literal);
        }
    }
    ++clauses_;
    store(open_);
}

OrderEncoding::OrderEncoding(ClauseSink& sink, std::span<const Interval> domains)
    : sink_(sink), domains_(domains.begin(), domains.end()) {
    for (const Interval& domain : domains) {
        first_.push_back(sink.variableCount() + 1);
        for (std::int64_t step = 1; step < domain.size(); ++step) {
            const Literal reached = sink.newVariable();
            sink.add({-reached, step == 1 ? trueLiteral : reached - 1});
        }
    }
}

Literal OrderEncoding::atLeast(VariableId variable, std::int64_t value) const {
    const Interval domain = domains_[variable];
    if (value <= domain.low || value > domain.high) {
        return value <= domain.low ? trueLiteral : -trueLiteral;
    }
    return first_[variable] + static_cast<int>(value - domain.low - 1);
}

Literal OrderEncoding::literal(const Atom& atom) {
    const Literal reached = atLeast(atom.variable, atom.values.low);
    const Literal passed = atLeast(atom.variable, std::int64_t{atom.values.high} + 1);
    if (passed == -trueLiteral) {
        return reached;
    }
    const Literal between = sink_.newVariable();
    sink_.add({-between, reached});
    sink_.add({-between, -passed});
    sink_.add({between, -reached, passed});
    return between;
}

Valuation OrderEncoding::decode(const std::function<bool(Literal)>& isTrue) const {
    Valuation values;
    for (VariableId variable = 0; variable < domains_.size(); ++variable) {
        int value = domains_[variable].low;
        while (value < domains_[variable].high && isTrue(atLeast(variable, value + 1))) {
            ++value;
        }
        values.push_back(value);
    }
    return values;
}

Translator::Translator(const Formulas& formulas, ClauseSink& sink, std::function<Literal(const Atom&)> atoms)
    : formulas_(formulas), sink_(sink), atoms_(std::move(atoms)) {}

Formula Translator::foldedOf(Formula formula) const {
    const Formula folded = entries_[formula.node()].folded;
    return formula.negated() ? !folded : folded;
}

Formula Translator::foldNode(Formula node) {
    if (formulas_.isAtom(node)) {
        const Literal literal = entries_[node.node()].literal = atoms_(formulas_.atom(node));
        return std::abs(literal) == trueLiteral ? Formula::constant(literal > 0) : node;
    }
    Formula result = always;
    for (const Formula operand : formulas_.operands(node)) {
        const Formula folded = foldedOf(operand);
        if (folded == never) {
            return never;
        }
        if (folded != always) {
            result = result == always ? folded : node;
        }
    }
    return result;
}

Formula Translator::fold(Formula formula) {
    entries_.resize(formulas_.size());
    for (unfolded_.push_back(formula); !unfolded_.empty();) {
        const Formula node = Formula::ofNode(unfolded_.back().node());
        const std::size_t height = unfolded_.size();
        if (!entries_[node.node()].visited) {
            for (const Formula operand : formulas_.operands(node)) {
                if (!entries_[operand.node()].visited) {
                    unfolded_.push_back(operand);
                }
            }
            if (unfolded_.size() > height) {
                continue;
            }
            entries_[node.node()].folded = foldNode(node);
            entries_[node.node()].visited = true;
        }
        unfolded_.pop_back();
    }
    return foldedOf(formula);
}

Literal Translator::request(Formula folded) {
    if (folded.node() == always.node()) {
        return folded == always ? trueLiteral : -trueLiteral;
    }
    Entry& entry = entries_[folded.node()];
    if (entry.literal == 0) {
        entry.literal = sink_.newVariable();
    }
    const Literal literal = folded.negated() ? -entry.literal : entry.literal;
    bool& defined = folded.negated() ? entry.definedFalse : entry.definedTrue;
    if (!defined && !formulas_.isAtom(folded)) {
        defined = true;
        undefined_.emplace_back(literal, folded);
    }
    return literal;
}

void Translator::addClause(Literal condition, Formula folded) {
    clause_.assign(1, -condition);
    if (folded.negated() && !formulas_.isAtom(folded)) {
        for (const Formula operand : formulas_.operands(folded)) {
            clause_.push_back(request(!foldedOf(operand)));
        }
    } else {
        clause_.push_back(request(folded));
    }
    sink_.add(clause_);
}

void Translator::define() {
    while (!undefined_.empty()) {
        const auto [condition, formula] = undefined_.back();
        undefined_.pop_back();
        if (formula.negated() || formulas_.isAtom(formula)) {
            addClause(condition, formula);
            continue;
        }
        for (const Formula operand : formulas_.operands(formula)) {
            const Formula part = foldedOf(operand);
            Entry& entry = entries_[part.node()];
            if (condition == trueLiteral && !part.negated() && entry.literal == 0) {
                // A conjunction that always holds needs no variable.
                entry.literal = trueLiteral;
                entry.definedFalse = true;
                request(part);
            } else if (entry.literal == 0 &&
                       (condition == trueLiteral || formulas_.operands(part).size() <= longestInlined)) {
                addClause(condition, part);
            } else {
                sink_.add({-condition, request(part)});
            }
        }
    }
}

Literal Translator::implying(Formula formula) {
    const Literal literal = request(fold(formula));
    define();
    return literal;
}

Literal Translator::equivalent(Formula formula) {
    implying(!formula);
    return implying(formula);
}

void Translator::require(Formula formula, Literal condition) {
    undefined_.emplace_back(condition, fold(formula));
    define();
}

} // namespace partialmodel::logic
