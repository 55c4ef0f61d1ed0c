#pragma once

#include "export/condition_text.hpp"
#include "model/designs.hpp"

#include <functional>

namespace partialmodel::exporting {

/// Draws processes for Graphviz: solid what every design has, dashed what only some have, and nothing else.
class DotWriter {
public:
    /// Gives the class of a dashed state or arrow, which Graphviz copies into SVG. Within Φ_M, the argument is the
    /// designs that have that part.
    using ClassOf = std::function<std::string(logic::DesignSet)>;

    /// The model must have a design. It and its designs must outlive the writer.
    DotWriter(const model::PartialModel& model, model::Designs& designs);
    DotWriter(const DotWriter&) = delete;
    DotWriter& operator=(const DotWriter&) = delete;

    /// A whole graph of one process, without a title.
    std::string process(model::ProcessId id, const ClassOf& classOf);
    /// A whole graph with a box for each process.
    std::string network();

private:
    std::string body(model::ProcessId id, const ClassOf& classOf, bool spreadsLoops);
    std::string look(logic::DesignSet designs, const ClassOf& classOf);
    std::string guardLine(logic::Formula guard, logic::DesignSet given, std::string_view word);

    const model::PartialModel& model_;
    logic::Scope scope_;
    ConditionText conditions_;
};

/// One graph, with a box for each process.
std::string writeDot(const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::exporting
