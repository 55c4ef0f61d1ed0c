#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/model.hpp>

#include <functional>

namespace partialmodel::testing {

/// A small model with guards, constraints, and by turns priority, hidden actions, ERROR, END and guarded starts. Its
/// properties are `deadlock`, `safety`, `progress`, `GOAL`, and the formulas `LTL1` and `LTL2`.
model::PartialModel randomModel(std::uint64_t seed);

/// The same, with a few variables, and with conditions and assignments on some transitions.
model::PartialModel randomModelWithVariables(std::uint64_t seed);

/// A model that seldom stops, with the formulas that people write: two invariants, a response, a recurrence, a
/// persistence and one with fairness premises. It also has `safety`, `progress` and `GOAL`.
model::PartialModel randomLiveModel(std::uint64_t seed);

/// A model whose first process has a twin, with its own copy of each action. The others mostly treat the two alike.
model::PartialModel randomModelWithTwins(std::uint64_t seed);

Model publish(model::PartialModel model);

/// The model as text, for the message of a failed test.
std::string describe(const model::PartialModel& model);

/// Calls `test` with `usualCount` seeds, and stops at the first that fails. The environment variables
/// PARTIALMODEL_SEED and PARTIALMODEL_SEEDS set the first seed and the count. PARTIALMODEL_SEED_PERCENT scales the
/// usual count.
void forEachSeed(std::uint64_t usualCount, const std::function<void(std::uint64_t)>& test);

/// The same for a test of a generated model. A failure is reported on the smallest model that still fails in the same
/// place, which is found by leaving out processes, transitions, guards, effects and constraints.
void forEachModel(std::uint64_t usualCount, const std::function<void(model::PartialModel, std::uint64_t seed)>& test,
                  const std::function<model::PartialModel(std::uint64_t)>& generate = randomModel);

} // namespace partialmodel::testing
