#pragma once

#include "syntax/input.hpp"

/// The phrases that both notations share, each compiled once. A function reads one phrase from `at` and moves past it,
/// or returns false. To use them in a grammar, see "syntax/grammar.hpp".
namespace partialmodel::syntax {

bool parseExpression(Input& input, Iterator& at, Expression& result);
/// An expression that may have `->` and `<->` outside brackets.
bool parseCondition(Input& input, Iterator& at, Expression& result);
/// Whether `NAME =` or `NAME(NAME =` comes next, so that a `||` before it starts a composite.
bool definitionAhead(Input& input, Iterator at);
/// Stops before any operator looser than `<<` outside brackets, so that `const N = 3` can precede `||SYSTEM`.
bool parseArithmetic(Input& input, Iterator& at, Expression& result);
/// `(expression, ...)`
bool parseArguments(Input& input, Iterator& at, std::vector<Expression>& result);
/// `(NAME = expression, ...)`
bool parseParameters(Input& input, Iterator& at, std::vector<Constant>& result);
/// `NAME = arithmetic`, after `const`.
bool parseConstant(Input& input, Iterator& at, Constant& result);
/// `NAME = low..high`, after `range`.
bool parseRange(Input& input, Iterator& at, RangeDefinition& result);

/// What follows `decision`.
bool parseDecision(Input& input, Iterator& at, DecisionDefinition& result);

bool parseLabel(Input& input, Iterator& at, Label& result);
/// `{label, ...}` or the name of a set.
bool parseLabelSet(Input& input, Iterator& at, Label& result);
/// One or more of `[...]`.
bool parseIndices(Input& input, Iterator& at, Label& result);
/// `NAME = label`, after `set`.
bool parseSet(Input& input, Iterator& at, SetDefinition& result);

bool parseLtl(Input& input, Iterator& at, Ltl& result);
/// What follows `fluent`.
bool parseFluent(Input& input, Iterator& at, FluentDefinition& result);
/// What follows `assert` or `constraint`.
bool parseAssert(Input& input, Iterator& at, AssertDefinition& result);

/// What follows `possible`.
bool parsePossible(Input& input, Iterator& at, PossibleDefinition& result);

/// These read the whole of a text, or throw `InputError`.
Expression readExpression(Input input);
/// `name=value, ...`
std::vector<std::pair<Expression, Expression>> readSettings(Input input);
Ltl readLtl(Input input);

} // namespace partialmodel::syntax
