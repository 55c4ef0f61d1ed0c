#include "export/dot.hpp"

#include "export/presence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::exporting {
namespace {

using logic::DesignSet;
using logic::noDesigns;

/// A longer guard is cut short, and further actions on one arrow start another arrow.
constexpr std::size_t longestGuard = 200;
constexpr std::size_t mostActionsOnArrow = 12;

constexpr std::string_view settings = R"(  graph [rankdir=LR, fontname="Helvetica"];
  node [shape=ellipse, margin=0.04, fontname="Helvetica", fontsize=11, width=0.3, height=0.3];
  edge [fontname="Helvetica", fontsize=10];
)";

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\n') {
            quoted += "\\n";
        } else if (c == '&' && !text.substr(at).starts_with("&&") && !text.substr(at).starts_with("& ")) {
            quoted += "&amp;";
        } else {
            quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(static_cast<unsigned char>(c) < ' ' ? ' ' : c);
        }
    }
    return quoted + '"';
}

} // namespace

DotWriter::DotWriter(const model::PartialModel& model, model::Designs& designs)
    : model_(model), scope_(designs.space, designs.all), conditions_(model.decisions, model.network.formulas, scope_) {}

std::string DotWriter::process(model::ProcessId id, const ClassOf& classOf) {
    return fmt::format("digraph {} {{\n{}{}}}\n", quote(model_.network.processes[id].name), settings,
                       body(id, classOf, true));
}

std::string DotWriter::network() {
    std::string text = fmt::format("digraph {} {{\n{}", quote(model_.system), settings);
    for (model::ProcessId id = 0; id < model_.network.processes.size(); ++id) {
        const model::Process& process = model_.network.processes[id];
        const std::string role = process.role == model::Role::Thread     ? ""
                                 : process.role == model::Role::Protocol ? "protocol "
                                                                         : "property ";
        text += fmt::format("  subgraph cluster_{} {{\n    label={};\n    color=gray;\n{}  }}\n", id,
                            quote(role + process.name), body(id, {}, false));
    }
    return text + "}\n";
}

/// The attributes of a part that these designs have.
std::string DotWriter::look(DesignSet designs, const ClassOf& classOf) {
    if (!scope_.meets(scope_.space().complement(designs))) {
        return "";
    }
    return classOf ? ", style=dashed, class=" + quote(classOf(designs)) : ", style=dashed";
}

/// Nothing if the guard holds in all the designs that get to it.
std::string DotWriter::guardLine(logic::Formula guard, DesignSet given, std::string_view word) {
    if (!isOpen(scope_, guard, given)) {
        return "";
    }
    std::string text = conditions_.of(guard).value_or("...");
    if (text.size() > longestGuard) {
        text = text.substr(0, text.rfind(' ', longestGuard)) + " ...";
    }
    return fmt::format("\n{} {}", word, text);
}

std::string DotWriter::body(model::ProcessId id, const ClassOf& classOf, bool spreadsLoops) {
    const model::Process& process = model_.network.processes[id];
    const Presence presence(process, scope_);
    const Budget& budget = scope_.space().budget();
    const auto node = [&](model::StateId state) {
        return state == model::errorState ? fmt::format("p{}_error", id) : fmt::format("p{}_{}", id, state);
    };
    std::string text = fmt::format("    p{}_start [shape=point, width=0.1];\n", id);
    for (model::StateId state = 0; state < process.states.size(); ++state) {
        budget.tick(50);
        if (presence.states[state] == noDesigns) {
            continue;
        }
        const model::LocalState& local = process.states[state];
        const bool ends = presence.ends[state] != noDesigns;
        const std::string label = (isUnnamed(local) ? "" : local.name) +
                                  (ends ? guardLine(local.finished, presence.states[state], "END when") : "");
        text += fmt::format("    {} [label={}{}{}{}];\n", node(state), quote(label),
                            label.empty() ? ", shape=circle, width=0.2, height=0.2" : "", ends ? ", peripheries=2" : "",
                            look(presence.states[state], classOf));
    }
    const auto arrow = [&](const std::string& from, model::StateId to, const std::string& label, DesignSet designs) {
        budget.tick(50 + label.size());
        text += fmt::format("    {} -> {} [label={}{}];\n", from, node(to), quote(label), look(designs, classOf));
    };
    for (std::size_t at = 0; at < process.starts.size(); ++at) {
        if (const model::Start& start = process.starts[at]; presence.starts[at] != noDesigns) {
            arrow(fmt::format("p{}_start", id), start.state, guardLine(start.guard, logic::allDesigns, "when"),
                  presence.starts[at]);
        }
    }
    // Graphviz draws the loops of one state through each other's labels. So each gets a node for its label.
    std::size_t loops = 0;
    const auto loop = [&](model::StateId state, const std::string& label, DesignSet designs) {
        budget.tick(50 + label.size());
        const std::string stop = fmt::format("p{}_loop{}", id, ++loops);
        text += fmt::format("    {0} [shape=plaintext, fontsize=10, label={1}{3}];\n    {2} -> {0} "
                            "[arrowhead=none{3}];\n    {0} -> {2} [label=\"\"{3}];\n",
                            stop, quote(label), node(state), look(designs, classOf));
    };
    DesignSet failing = noDesigns;
    for (model::StateId state = 0; state < process.states.size(); ++state) {
        const std::vector<Bundle> bundles = presence.bundles(process, state, budget);
        const auto ownLoops = std::ranges::count(bundles, state, &Bundle::to);
        for (const Bundle& bundle : bundles) {
            const bool isSpread =
                spreadsLoops && bundle.to == state && (ownLoops > 1 || bundle.actions.size() > mostActionsOnArrow);
            const std::string guard = guardLine(bundle.guard, presence.states[state], "when");
            std::string label;
            for (std::size_t at = 0; at < bundle.actions.size(); ++at) {
                label += (label.empty() ? "" : "\n") + model_.network.actions[bundle.actions[at]].label();
                if (at + 1 == bundle.actions.size() || (at + 1) % mostActionsOnArrow == 0) {
                    label += guard;
                    isSpread ? loop(state, label, bundle.designs)
                             : arrow(node(state), bundle.to, label, bundle.designs);
                    label.clear();
                }
            }
            failing = bundle.to == model::errorState ? scope_.space().either(failing, bundle.designs) : failing;
        }
    }
    if (failing != noDesigns) {
        text += fmt::format("    {} [label=\"ERROR\", color=red, fontcolor=red{}];\n", node(model::errorState),
                            look(failing, classOf));
    }
    return text;
}

std::string writeDot(const model::PartialModel& model, const Budget& budget) {
    model::Designs designs(model, budget, model::Holder::Either);
    model::requireConsistent(model, designs);
    designs.tighten();
    return DotWriter(model, designs).network();
}

} // namespace partialmodel::exporting
