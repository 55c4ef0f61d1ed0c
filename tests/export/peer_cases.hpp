#pragma once

#include "support/oracle.hpp"

#include <partialmodel/export.hpp>

namespace partialmodel::testing {

/// A question for another checker, with its answer.
struct PeerCase {
    Model model;
    std::string property;
    bool fails = false;
    std::string description;
};

/// For each property of a random model that a run can refute, without fairness: the model cut down to the designs that
/// hold, and to those and one that fails. Left whole, nearly every model would fail somewhere, and prove little.
std::vector<PeerCase> randomCases(std::uint64_t seed);

/// Written models with what the random ones lack: keywords and markup as names, wide and negative decisions, long
/// guards, irregular processes, and Archface-U.
std::vector<PeerCase> writtenCases();

} // namespace partialmodel::testing
