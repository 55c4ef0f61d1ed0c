#pragma once

#include "support/budget.hpp"

#include <utility>

namespace partialmodel {

/// Gives a budget another value until the end of a block.
class TemporaryBudget {
public:
    TemporaryBudget(Budget& budget, Budget temporary)
        : budget_(budget), saved_(std::exchange(budget, std::move(temporary))) {}
    TemporaryBudget(const TemporaryBudget&) = delete;
    TemporaryBudget& operator=(const TemporaryBudget&) = delete;
    ~TemporaryBudget() { budget_ = std::move(saved_); }

private:
    Budget& budget_;
    Budget saved_;
};

} // namespace partialmodel
