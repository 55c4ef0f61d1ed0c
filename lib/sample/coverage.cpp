#include "sample/coverage.hpp"

#include <bit>

namespace partialmodel::sample {
namespace {

constexpr std::size_t rowsPerWord = 64;

} // namespace

Coverage::Coverage(Draft& draft, const std::vector<Row>& rows, const Budget& budget)
    : draft_(draft), budget_(budget), words_((rows.size() + rowsPerWord - 1) / rowsPerWord),
      rowsWith_(words_ * draft.settingCount()) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
        budget.tick(rows[row].size());
        for (const Setting setting : rows[row]) {
            rowsWith_[setting * words_ + row / rowsPerWord] |= std::uint64_t{1} << (row % rowsPerWord);
        }
    }
}

void Coverage::visit(std::span<const std::size_t> decisions, std::size_t strength, const std::size_t& firstRow,
                     const Visitor& visitor) {
    combination_.assign(strength, 0);
    rowsWithPrefix_.assign(strength * words_, ~std::uint64_t{0});
    firstRow_ = &firstRow;
    visitor_ = &visitor;
    extend(decisions, 0);
}

void Coverage::extend(std::span<const std::size_t> decisions, std::size_t depth) {
    std::uint64_t* const common = rowsWithPrefix_.data() + depth * words_;
    const std::size_t missing = combination_.size() - depth;
    if (missing == 1) {
        visitLast(decisions, common);
        return;
    }
    const Draft::Mark before = draft_.mark();
    for (; decisions.size() >= missing; decisions = decisions.subspan(1)) {
        for (Setting setting = draft_.firstOf(decisions[0]); setting < draft_.firstOf(decisions[0] + 1); ++setting) {
            if (!draft_.take({&setting, 1})) {
                continue;
            }
            combination_[depth] = setting;
            for (std::size_t word = 0; word < words_; ++word) {
                common[words_ + word] = common[word] & rowsWith_[setting * words_ + word];
            }
            extend(decisions.subspan(1), depth + 1);
            draft_.undo(before);
        }
    }
}

void Coverage::visitLast(std::span<const std::size_t> decisions, const std::uint64_t* common) {
    budget_.tick(decisions.size());
    for (const std::size_t decision : decisions) {
        for (Setting setting = draft_.firstOf(decision); setting < draft_.firstOf(decision + 1); ++setting) {
            if (draft_.excludes(setting)) {
                continue;
            }
            std::size_t row = noRow;
            for (std::size_t word = 0; word < words_ && row == noRow; ++word) {
                if (const std::uint64_t both = common[word] & rowsWith_[setting * words_ + word]; both != 0) {
                    row = word * rowsPerWord + static_cast<std::size_t>(std::countr_zero(both));
                }
            }
            if (row >= *firstRow_) {
                combination_.back() = setting;
                (*visitor_)(combination_, row);
            }
        }
    }
}

} // namespace partialmodel::sample
