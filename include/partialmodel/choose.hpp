// Which design meets all the properties at the least cost?
//
//     const Choices best = choose(Model::load({"orders.fsp"}), {.cost = "3 * AUDIT + 5 * WORKERS"});
//     for (const auto& [decision, value] : best.choices.at(0).design) {
//         std::cout << decision << " = " << value << '\n';
//     }

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

inline constexpr unsigned maxChoices = 10'000;

struct ChooseOptions {
    /// An expression over the decisions and the features' attributes. Without one, the model's `cost` declarations
    /// count, or else the attribute `cost` or `price`.
    std::optional<std::string> cost;
    /// A design in hand, as in `A=1,B=0`. The cost is then the number of these decisions that have another value.
    std::optional<std::string> near;
    /// How many designs are wanted.
    unsigned top = 1;
};

struct Choice {
    Design design;
    double cost = 0;
    /// With `near`, the decisions that have another value.
    std::vector<std::string> changed;
};

struct Choices {
    /// Designs in which every property holds, the cheapest first.
    std::vector<Choice> choices;
    /// Whether it is proved that they hold, and that no design which is left out is cheaper.
    bool optimal = false;
    /// False if their holding rests on a bound.
    bool proved = true;
    /// Why something is left open.
    std::string reason;
    std::vector<std::string> properties;
    /// If no design will do: properties that none meets together, with none to spare.
    std::vector<std::string> conflict;
    std::vector<Diagnostic> diagnostics;
};

/// Throws `InputError`, also if the model has no design. After a limit or a cancellation it returns what it has found.
Choices choose(const Model& model, const ChooseOptions& wanted = {}, const CheckOptions& options = {},
               const Control& control = {});

} // namespace partialmodel
