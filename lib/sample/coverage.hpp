#pragma once

#include "sample/draft.hpp"

namespace partialmodel::sample {

/// Which of some rows have each combination. It keeps a set of rows for each setting, and no table of combinations.
class Coverage {
public:
    static constexpr std::size_t noRow = ~std::size_t{0};
    /// Gets a combination and the first row that has it, or `noRow`.
    using Visitor = std::function<void(Combination, std::size_t row)>;

    /// The draft must be blank. It and the budget must outlive this.
    Coverage(Draft& draft, const std::vector<Row>& rows, const Budget& budget);

    /// Visits the combinations of `strength` of these decisions, but for those that propagation refutes and those that
    /// a row before `firstRow` has. The visitor may raise `firstRow`.
    void visit(std::span<const std::size_t> decisions, std::size_t strength, const std::size_t& firstRow,
               const Visitor& visitor);

private:
    void extend(std::span<const std::size_t> decisions, std::size_t depth);
    void visitLast(std::span<const std::size_t> decisions, const std::uint64_t* common);

    Draft& draft_;
    const Budget& budget_;
    std::size_t words_;
    std::vector<std::uint64_t> rowsWith_;
    /// For each length of a prefix of `combination_`, the rows that have it.
    std::vector<std::uint64_t> rowsWithPrefix_;
    std::vector<Setting> combination_;
    const std::size_t* firstRow_ = nullptr;
    const Visitor* visitor_ = nullptr;
};

} // namespace partialmodel::sample
