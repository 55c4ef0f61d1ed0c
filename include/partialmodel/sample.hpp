// A few designs to test, which together have every pair of decision values that some design has.
//
//     const Sample pairwise = sampleDesigns(Model::load({"shop.uvl"}));
//     for (std::size_t index = 0; index < pairwise.values.size(); ++index) {
//         runTests(pairwise.design(index));
//     }

#pragma once

#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>

#include <cstdint>

namespace partialmodel {

struct SampleOptions {
    /// How many decisions a combination has. With 1, each value occurs; with 2, each pair of values.
    unsigned strength = 2;
    /// If given, only the designs count in which all the properties that it selects hold.
    std::optional<CheckOptions> holding;
    /// The same model, options and seed give the same sample.
    std::uint64_t seed = 0;
};

struct Sample {
    /// In the order of the source.
    std::vector<std::string> decisions;
    /// For each design, the value of each decision. It is empty only if no design holds.
    std::vector<std::vector<int>> values;

    Design design(std::size_t index) const;
};

/// The sample is small, but need not be the smallest. Throws `InputError`, also if the model has no design, or
/// `Interrupted` if it is stopped before every combination is covered.
Sample sampleDesigns(const Model& model, const SampleOptions& options = {}, const Control& control = {});

} // namespace partialmodel
