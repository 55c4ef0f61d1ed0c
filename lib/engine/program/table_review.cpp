#include "engine/program/table_review.hpp"

#include "program/dead_cells.hpp"

#include <algorithm>

namespace partialmodel::engine {

TableReview::TableReview(const program::Program& program, const Tuning::Programs& tuning, bool reduces)
    : program_(program), tuning_(tuning), next_(reduces ? tuning.workBeforeReview : ~std::size_t{0}) {
    for (const program::Table& table : program.tables) {
        ofDeadCells_.push_back(&table);
    }
}

std::vector<program::Machine::TableUse> TableReview::tables() const {
    std::vector<program::Machine::TableUse> uses;
    for (const auto* list : {&ofDeadCells_, &ofParts_}) {
        std::ranges::for_each(*list, [&](const program::Table* table) { uses.push_back({table}); });
    }
    return uses;
}

/// A table that is adopted changes the sample, since the rows of later ones may rest on it.
bool TableReview::adoptIfUseful(program::Table& table, std::vector<const program::Table*>& list, Sample& sample,
                                program::Machine& machine) {
    Sample replaced = sample;
    const auto inUse = std::exchange(machine.tables, {{&table}});
    std::size_t kept = 0;
    for (std::size_t index = 0; index < sample.size(); ++index) {
        machine.canonicalise(replaced[index].data());
        kept += replaced[index] == sample[index] ? 1 : 0;
    }
    machine.tables = inUse;

    const bool isUseful = static_cast<double>(kept) <= tuning_.worthwhileShare * static_cast<double>(sample.size());
    if (isUseful) {
        list.push_back(&found_.emplace_back(std::move(table)));
        sample = std::move(replaced);
    }
    return isUseful;
}

bool TableReview::review(std::size_t work, const model::StateStore& store, program::Machine& machine,
                         const Budget& budget) {
    const std::size_t allowance = earlierWork_ + work + tuning_.leastWorkForParts;
    std::vector<program::Table> dead =
        program::tablesOfDeadCells(program_, false, allowance / tuning_.partsPerDeadCells, budget);
    // Parts tend to be alike. So once one has gained, the others get another attempt, with its share too.
    for (bool hasGained = maySplit_; std::exchange(hasGained, false);) {
        for (program::Part& part :
             program::findParts(program_, false, allowance / tuning_.searchPerParts, budget, minimisedGroups_)) {
            minimisedGroups_.insert(part.group);
            if (part.minimalStates < part.states) {
                spareParts_.push_back(std::move(part.table));
                hasGained = true;
            }
        }
    }
    next_ = tuning_.reviewGrowth * (earlierWork_ + work);

    Sample sample;
    for (std::size_t index = 0; index < store.size(); index += store.size() / tuning_.statesInSample + 1) {
        sample.emplace_back(store[index], store[index] + machine.words());
    }
    bool hasNews = false;
    for (program::Table& table : dead) {
        hasNews = adoptIfUseful(table, ofDeadCells_, sample, machine) || hasNews;
    }
    for (std::size_t index = spareParts_.size(); maySplit_ && index-- > 0;) {
        if (adoptIfUseful(spareParts_[index], ofParts_, sample, machine)) {
            spareParts_.erase(spareParts_.begin() + index);
            hasNews = true;
        }
    }
    earlierWork_ += hasNews ? work : 0;
    return hasNews;
}

bool TableReview::giveUpParts() {
    maySplit_ = maySplit_ && ofParts_.empty();
    return !std::exchange(ofParts_, {}).empty();
}

} // namespace partialmodel::engine
