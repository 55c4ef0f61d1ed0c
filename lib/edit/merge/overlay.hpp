#pragma once

#include "model/network.hpp"
#include "support/budget.hpp"

#include <map>
#include <set>

namespace partialmodel::edit {

/// Stands for an action in all the networks that are laid over each other.
using Letter = std::uint32_t;

/// One design of a network.
struct Layer {
    std::span<const model::Process> processes;
    logic::Evaluation truth;
    /// For each action.
    std::vector<Letter> letters;
};

/// The processes of one name in all layers, with a state for each set of states that play the same part.
struct Overlay {
    struct Conduct {
        std::set<std::pair<Letter, model::StateId>> moves;
        bool finished = false;
        bool operator==(const Conduct&) const = default;
    };
    struct State {
        /// For each layer that reaches it.
        std::map<std::size_t, Conduct> layers;
    };

    std::string name;
    bool isProtocol = false;
    std::set<Letter> alphabet;
    /// All layers start in the first.
    std::vector<State> states;
};

/// Which processes take part in the actions of others.
enum class Sharing { Protocols, All };

/// A layer that lacks a process has one that has finished. Where a process that shares its actions has a letter only in
/// other layers, it allows that letter in every state, so that it blocks nothing new.
std::vector<Overlay> overlay(const std::vector<Layer>& layers, Sharing sharing, const Budget& budget);

} // namespace partialmodel::edit
