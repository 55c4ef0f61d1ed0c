#pragma once

#include "counting/simplify.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace partialmodel::counting {

using Count = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// Clauses compiled to a decision-DNNF, in which every part without an observed variable is just its count.
struct Circuit {
    using NodeId = std::uint32_t;

    /// The solutions that have all of `literals` and one solution of each of `parts`, each `factor` times.
    struct Product {
        Count factor = 1;
        std::vector<Literal> literals;
        std::vector<NodeId> parts;
    };
    /// Products with no solution in common.
    using Sum = std::vector<Product>;

    /// Parts come before their uses, and the last is the whole.
    std::vector<Sum> nodes;

    /// The number of solutions that have none of the observed literals which `excluded` accepts. It takes one pass.
    Count count(const std::function<bool(Literal)>& excluded, const Budget& budget) const;
};

/// Compiles by a search that splits the clauses into independent components and remembers each, as sharpSAT (Thurley,
/// SAT 2006) and d4 (Lagniez and Marquis, IJCAI 2017) do. May throw `Interrupted`.
Circuit compile(const Simplified& problem, const std::vector<bool>& observed, const Tuning::Counting& tuning,
                const Budget& budget);

} // namespace partialmodel::counting
