#pragma once

#include "logic/flat_diagram.hpp"
#include "model/designs.hpp"

#include <chrono>

namespace partialmodel::page {

using Diagram = logic::FlatDiagram;

/// The most edges that the page's sets of designs may have together.
inline constexpr std::size_t maxDiagramEdges = 1'000'000;

/// A larger picture cannot be read, and Graphviz may take minutes over it.
inline constexpr std::size_t maxDrawnStates = 100;
inline constexpr std::size_t maxDrawnTransitions = 300;
inline constexpr std::size_t maxPictures = 48;
inline constexpr std::chrono::seconds maxDrawingTime{30};

struct Gallery {
    struct Picture {
        model::ProcessId process;
        /// An `<svg>` element.
        std::string svg;
    };
    std::vector<Picture> pictures;
    /// Which processes are not drawn and why, as sentences.
    std::vector<std::string> undrawn;
};

/// Draws the processes with Graphviz, first those that depend on decisions. A part that only some designs have gets
/// the class `setN`, where N is their node in `diagram`.
/// Without a diagram, the pictures do not follow the reader's choices.
Gallery draw(const model::PartialModel& model, model::Designs& designs, Diagram* diagram);

} // namespace partialmodel::page
