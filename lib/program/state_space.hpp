#pragma once

#include "lts/state_space.hpp"
#include "model/program/program.hpp"

namespace partialmodel::program {

/// The state space of one design, without dead data. A step is labelled with the messages that it passes on global
/// channels, such as `pump!start,1`, or else with `tau`. As in `lts::explore`, END and ERROR are one state each.
struct StateSpace {
    lts::Lts whole;
    /// If asked for, each process's name and its own share of it: its place, and the data that it uses alone.
    std::vector<std::pair<std::string, lts::Lts>> processes;
    std::shared_ptr<const Program> program;
};

StateSpace stateSpaceOf(const model::Network& network, const logic::Valuation& design, lts::Labels& labels,
                        bool withProcesses, const Budget& budget);

} // namespace partialmodel::program
