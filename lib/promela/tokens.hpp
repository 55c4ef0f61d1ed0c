#pragma once

#include "model/expression.hpp"
#include "model/partial_model.hpp"
#include "support/budget.hpp"

/// Promela, as SPIN 6 reads it, with the features of SNIP's dialect.
namespace partialmodel::promela {

using model::Integer;
using model::Location;

/// After macros and inlines are expanded.
inline constexpr std::size_t maxTokens = 4'000'000;

struct Token {
    enum class Kind : std::uint8_t { End, Word, Number, String, Symbol, Invalid };
    Kind kind = Kind::End;
    std::string text;
    Integer value = 0;
    Location where;
    bool startsLine = false;
    bool followsSpace = false;
};
/// The last is an `End`.
using Tokens = std::vector<Token>;

/// Adds the tokens of a text that has no directive. `locate` gives the place of each, from its offset and its text.
void tokenise(std::string_view text, const std::function<Location(std::size_t, std::string_view)>& locate,
              Tokens& tokens, const Budget& budget);

struct Preprocessed {
    Tokens program;
    /// Of the options' formulas, and then of their possibilities. They can use the program's macros.
    std::vector<Tokens> formulas;
};

/// Runs the C preprocessor on the model's Promela files, as SPIN does. The files that they include join the sources.
Preprocessed preprocess(model::PartialModel& model, const LoadOptions& options, const Budget& budget);

bool isPromela(const std::string& fileName);

} // namespace partialmodel::promela
