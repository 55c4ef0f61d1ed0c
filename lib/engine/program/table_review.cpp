#include "engine/program/table_review.hpp"

#include "program/dead_cells.hpp"

#include <algorithm>

namespace partialmodel::engine {

TableReview::TableReview(const program::Program& program, const Tuning::Programs& tuning, bool reduces)
    : program_(program), tuning_(tuning), next_(reduces ? tuning.statesBeforeReview : ~std::size_t{0}) {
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

bool TableReview::adoptIfUseful(program::Table table, std::vector<const program::Table*>& list,
                                const std::vector<const model::Word*>& sample, program::Machine& machine) {
    const auto inUse = std::exchange(machine.tables, {{&table}});
    const auto kept = std::ranges::count_if(sample, [&](const model::Word* state) {
        std::vector<model::Word> replaced(state, state + machine.words());
        machine.canonicalise(replaced.data());
        return std::equal(replaced.begin(), replaced.end(), state);
    });
    machine.tables = inUse;

    const bool isUseful = static_cast<double>(kept) <= tuning_.worthwhileShare * static_cast<double>(sample.size());
    if (isUseful) {
        list.push_back(&found_.emplace_back(std::move(table)));
    }
    return isUseful;
}

bool TableReview::review(std::size_t states, const model::StateStore& store, program::Machine& machine,
                         const Budget& budget) {
    const std::size_t work = tuning_.workForPartsPerState * states + tuning_.leastWorkForParts;
    std::vector<program::Table> dead = program::tablesOfDeadCells(program_, false, work, budget);
    std::vector<program::Part> parts;
    if (maySplit_) {
        parts = program::findParts(program_, false, tuning_.partsPerDeadCells * work, budget);
    }
    next_ = tuning_.reviewGrowth * states;

    std::vector<const model::Word*> sample;
    for (std::size_t index = 0; index < store.size(); index += store.size() / tuning_.statesInSample + 1) {
        sample.push_back(store[index]);
    }
    bool hasNews = false;
    for (program::Table& table : dead) {
        hasNews = adoptIfUseful(std::move(table), ofDeadCells_, sample, machine) || hasNews;
    }
    for (program::Part& part : parts) {
        if (!splitGroups_.contains(part.group) && part.minimalStates < part.states &&
            adoptIfUseful(std::move(part.table), ofParts_, sample, machine)) {
            splitGroups_.insert(part.group);
            hasNews = true;
        }
    }
    return hasNews;
}

bool TableReview::giveUpParts() {
    maySplit_ = maySplit_ && ofParts_.empty();
    return !std::exchange(ofParts_, {}).empty();
}

} // namespace partialmodel::engine
