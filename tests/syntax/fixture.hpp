#pragma once

#include "syntax/assertions.hpp"
#include "syntax/parse.hpp"

#include <gmock/gmock.h>

namespace partialmodel::syntax {

class SyntaxTest : public ::testing::Test {
protected:
    Input input(const std::string& text) {
        return {model.sources, model.sources.add("text", text), model.diagnostics, budget};
    }

    template <class Tree>
    Tree read(bool (*parse)(Input&, Iterator&, Tree&), const std::string& text) {
        Input source = input(text);
        Iterator at = source.begin();
        Tree tree;
        EXPECT_TRUE(parse(source, at, tree) && at == source.end()) << text;
        return tree;
    }

    /// `COLUMN: message` of the error that the action throws.
    static std::string errorOf(const std::function<void()>& action) {
        try {
            action();
        } catch (const InputError& error) {
            const Diagnostic& first = error.diagnostics().front();
            return std::to_string(first.position.column) + ": " + first.message;
        }
        return "no error";
    }

    model::PartialModel model;
    Budget budget;
    Evaluator evaluator{model, budget};
    Conditions conditions{evaluator};
};

} // namespace partialmodel::syntax
