#pragma once

#include "certify/verify/names.hpp"
#include "support/budget.hpp"

namespace partialmodel::proof {

/// Clauses that must have no solution.
struct Obligation {
    /// `start`, `step`, `bad`, `live` or `cover`.
    std::string kind;
    /// What a solution would show, as a sentence without its full stop.
    std::string otherwise;
    /// DIMACS comments that say what the variables stand for.
    std::string legend;
    int variables = 1;
    /// As in DIMACS, each clause ends with 0.
    std::vector<int> literals;
};

/// Adds Tseitin's clauses for a formula. An integer variable has a literal "at least v" for each v that an atom needs.
void encode(const logic::Formulas& formulas, logic::Formula formula, const NameTable& variables, Obligation& obligation,
            const Budget& budget);

std::string toDimacs(const Obligation& obligation, const std::string& fileName);

/// Throws `Refusal` if the clauses have a solution.
void discharge(const Obligation& obligation, const Budget& budget);

} // namespace partialmodel::proof
