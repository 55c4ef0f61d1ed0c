#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Pieces of Promela. Each expression can stand as an operand without further brackets.
namespace partialmodel::exporting::promela {

using Text = std::string;
using Texts = std::vector<Text>;

/// The start of a name, with `_` for each character that is no ASCII letter or digit, and not among `others`.
Text restricted(const std::string& name, std::string_view others);

/// These fold the constants "true" and "false".
Text all(const Texts& operands);
Text any(const Texts& operands);
Text negation(const Text& operand);
Text conditional(const Text& condition, const Text& then, const Text& otherwise);

Text indented(const Text& lines);
/// Statements one after the other. Empty ones are left out.
Text sequence(const Texts& statements);
/// The same for statements that neither block nor choose, as few steps of the search as SPIN allows.
Text deterministic(const Texts& statements);
/// The same within an `atomic`. SPIN allows only about 2,000 places that follow a `d_step`, so few statements get none.
Text withinAtomic(const Texts& statements);
/// An `if` or a `do`. Only the last option may be an `else`.
Text selection(const Texts& options, bool repeats = false);
/// Ends the run, without an error, unless the condition holds.
Text assume(const Text& condition);
/// Prints a user's name when SPIN replays a trail. `suffix` may have a `%d` for `value`.
Text print(const std::string& name, const Text& suffix = "", const Text& value = "");

/// The label at the end of the process.
inline constexpr std::string_view endLabel = "done";

} // namespace partialmodel::exporting::promela
