#include "fsp/text.hpp"

#include <partialmodel/lts.hpp>

#include <fmt/format.h>

#include <set>

namespace partialmodel::testing {
namespace {

std::string describe(const Diagnostic& diagnostic) {
    return fmt::format("{}:{}: {}", diagnostic.position.line, diagnostic.position.column, diagnostic.message);
}

} // namespace

Model loadFsp(const std::string& text, const LoadOptions& options) {
    Model model = Model::parse({{"model.fsp", text}}, options);
    validate(model.data().model.network);
    return model;
}

std::string sizeOf(const std::string& text, const LoadOptions& options) {
    const StateSpace space = measure(loadFsp(text, options));
    return fmt::format("{}/{}{}{}", space.states, space.transitions, space.deadlock ? " deadlock" : "",
                       space.error ? " error" : "");
}

std::string alphabetOf(const std::string& text, const LoadOptions& options) {
    const Model model = loadFsp(text, options);
    std::set<std::string> names;
    for (const model::Action& action : model.data().model.network.actions) {
        if (action.visibility == model::Visibility::Visible) {
            names.insert(action.name);
        }
    }
    std::string list;
    for (const std::string& name : names) {
        list += (list.empty() ? "" : " ") + name;
    }
    return list;
}

::testing::AssertionResult behaveAlike(const std::string& text, const std::string& plain, const LoadOptions& options) {
    const Comparison result = compare(loadFsp(text, options), loadFsp(plain), Relation::Strong);
    return ::testing::AssertionResult(result.equivalent) << result.explanation;
}

std::string errorOf(const std::string& text, const LoadOptions& options) {
    try {
        loadFsp(text, options);
    } catch (const InputError& error) {
        return describe(error.diagnostics().front());
    }
    return "no error";
}

std::vector<std::string> warningsOf(const std::string& text) {
    const Model model = loadFsp(text);
    std::vector<std::string> warnings;
    for (const Diagnostic& diagnostic : model.diagnostics()) {
        if (diagnostic.severity == Severity::Warning) {
            warnings.push_back(describe(diagnostic));
        }
    }
    return warnings;
}

} // namespace partialmodel::testing
