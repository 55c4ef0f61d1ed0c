#include "archface/loaded.hpp"

#include "archface/load.hpp"
#include "support/oracle.hpp"

namespace partialmodel::testing {

Loaded::Loaded(const Names& files, const LoadOptions& options) {
    model::Sources sources;
    for (const std::string& text : files) {
        sources.add("file" + std::to_string(sources.size()) + ".arch", text);
    }
    model = archface::load(std::move(sources), options, Budget());
    model::validate(model.network);
}

std::size_t Loaded::designs() const {
    return listDesigns(model).size();
}

std::size_t Loaded::holdsIn(const std::string& property) const {
    const std::size_t index =
        std::ranges::find(model.properties, property, &model::Property::name) - model.properties.begin();
    return std::ranges::count_if(listDesigns(model), [&](const logic::Valuation& design) {
        return Oracle(model.network, design).holds(model.properties.at(index));
    });
}

Names Loaded::decisions() const {
    Names names;
    for (const model::Decision& decision : model.decisions) {
        names.push_back(decision.name);
    }
    return names;
}

Names Loaded::processes(model::Role role) const {
    Names names;
    for (const model::Process& process : model.network.processes) {
        if (process.role == role) {
            names.push_back(process.name);
        }
    }
    return names;
}

Names Loaded::defaultProperties() const {
    Names names;
    for (const model::Property& property : model.properties) {
        if (property.byDefault) {
            names.push_back(property.name);
        }
    }
    return names;
}

Names Loaded::messages(Severity severity) const {
    Names found;
    for (const Diagnostic& diagnostic : model.diagnostics) {
        if (diagnostic.severity == severity) {
            found.push_back(diagnostic.message);
        }
    }
    return found;
}

std::set<std::string> Loaded::runs(std::size_t length) const {
    EXPECT_EQ(designs(), 1U);
    const Oracle oracle(model.network, listDesigns(model).at(0));
    std::set<std::string> found;
    const std::function<void(std::size_t, std::size_t, const std::string&)> extend =
        [&](std::size_t at, std::size_t left, const std::string& run) {
            const Oracle::State& state = oracle.states()[at];
            if (left == 0) {
                found.insert(run.substr(0, run.size() - 1));
            } else if (state.edges.empty()) {
                found.insert(run + (state.error ? "ERROR" : state.finished ? "END" : "STUCK"));
            } else {
                for (const Oracle::Edge& edge : state.edges) {
                    extend(edge.to, left - 1, run + model.network.actions[edge.action].label() + ' ');
                }
            }
        };
    extend(0, length, "");
    return found;
}

std::string errorOf(const std::string& text, const LoadOptions& options) {
    try {
        return "accepted as " + Loaded(text, options).model.system;
    } catch (const InputError& error) {
        const Diagnostic& first = error.diagnostics().at(0);
        return std::to_string(first.position.line) + ':' + std::to_string(first.position.column) + ": " + first.message;
    }
}

std::string connectorOf(const std::string& definitions) {
    return "interface component C { void x(); void y(); void z(); } interface connector S (C a, C b) {\n" +
           definitions + "\n}";
}

} // namespace partialmodel::testing
