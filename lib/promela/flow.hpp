#pragma once

#include "promela/tree.hpp"

namespace partialmodel::promela {

/// The places at which a proctype can wait, and the statements that lead from one to the next. Place 0 is for a process
/// that is not there, and place 1 is the start.
struct Flow {
    struct Option {
        /// A `goto` or `break` is one only where it opens an option.
        const Step* step;
        std::uint32_t to = 0;
        bool keepsControl = false;
        bool isInDStep = false;
        /// It gives way to the options before `escapesEnd`, and to those from `firstRival` up to itself.
        std::size_t escapesEnd = 0;
        std::size_t firstRival = 0;
    };
    struct Place {
        std::string name;
        Location where;
        /// By its labels.
        bool isEnd = false;
        bool isProgress = false;
        bool isAccepting = false;
        /// After the last statement.
        bool isFinal = false;
        bool isInDStep = false;
        std::vector<Option> options;
    };

    std::vector<Place> places{1};
    /// For each label, the places that have it.
    std::map<std::string, std::vector<std::uint32_t>> labels;
};

Flow flowOf(const Proctype& proctype, const Tree& tree, const model::Sources& sources, const Budget& budget);

} // namespace partialmodel::promela
