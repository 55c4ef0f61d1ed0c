#pragma once

#include "syntax/parse.hpp"

#include <boost/spirit/home/x3.hpp>

/// Spirit X3 parsers for both grammars. Each skips the spaces and comments before it, so a grammar needs no skipper.
/// Each notes what it missed, so an error reads well whether it comes from `>` or from `>>`. No word is reserved.
/// All grammars are compiled as one unit, so each keeps its rules in a namespace of its own.
///
///     const x3::rule<struct WhenId, When> when;
///     const auto when_def = spanned(token("when") > expression[into(&When::guard)] > *label[onto(&When::labels)]);
///     BOOST_SPIRIT_DEFINE(when)
///     When result = readAll(input, when);
namespace partialmodel::syntax {

namespace x3 = boost::spirit::x3;

Input& inputOf(const auto& context) {
    return x3::get<Input>(context);
}

/// Makes a parser of `bool read(Input&, Iterator&, Attribute&)`.
template <class Attribute, class Read = bool (*)(Input&, Iterator&, Attribute&)>
struct Phrase : x3::parser<Phrase<Attribute, Read>> {
    using attribute_type = Attribute;
    static constexpr bool has_attribute = !std::is_same_v<Attribute, x3::unused_type>;

    constexpr explicit Phrase(Read function) : read(function) {}

    template <class Result>
    bool parse(Iterator& at, Iterator /*last*/, const auto& context, x3::unused_type, Result& result) const {
        if constexpr (std::is_same_v<Result, Attribute>) {
            return read(inputOf(context), at, result);
        } else {
            Attribute value{};
            const bool found = read(inputOf(context), at, value);
            if constexpr (has_attribute) {
                if (found) {
                    x3::traits::move_to(std::move(value), result);
                }
            }
            return found;
        }
    }

    Read read;
};

/// A parser without an attribute, from `bool read(Input&, Iterator&)`.
constexpr auto matcher(auto read) {
    const auto adapted = [read](Input& input, Iterator& at, x3::unused_type) { return read(input, at); };
    return Phrase<x3::unused_type, decltype(adapted)>(adapted);
}

/// Takes the next token if `accepts(token)`, and otherwise notes that `what` was missed.
bool take(Input& input, Iterator& at, std::string_view what, bool literal, auto accepts) {
    const Token next = input.peek(at);
    if (!accepts(next)) {
        input.miss(at, what, literal);
        return false;
    }
    at = next.text.end();
    return true;
}

/// A whole keyword or symbol: `token("|")` does not match the start of `||`.
constexpr auto token(std::string_view text) {
    return matcher([text](Input& input, Iterator& at) {
        return take(input, at, text, true, [&](Token next) { return next.text == text; });
    });
}

/// The start of a symbol, such as one `>` of `List<List<T>>`.
constexpr auto partOfSymbol(std::string_view text) {
    return matcher([text](Input& input, Iterator& at) {
        const std::string_view next = input.peek(at).text;
        if (!next.starts_with(text)) {
            input.miss(at, text, true);
            return false;
        }
        at = next.begin() + text.size();
        return true;
    });
}

/// Matches nothing, where no space or comment comes next.
inline constexpr auto adjacent = matcher([](Input& input, Iterator& at) { return input.peek(at).text.begin() == at; });

inline constexpr auto endOfText = matcher([](Input& input, Iterator& at) {
    return take(input, at, "", false, [](Token next) { return next.kind == Token::Kind::End; });
});

/// Throws an `InputError` at the next token.
constexpr auto refuse(std::string_view message) {
    return matcher([message](Input& input, Iterator& at) -> bool { input.fail(at, std::string(message)); });
}

/// A token of one kind whose text passes a test, as a `Name`. Errors call it `what`.
constexpr auto textOfKind(Token::Kind kind, std::string_view what, bool (*passes)(std::string_view) = nullptr) {
    const auto read = [=](Input& input, Iterator& at, Name& result) {
        const Token found = input.peek(at);
        if (!take(input, at, what, false,
                  [&](Token next) { return next.kind == kind && (passes == nullptr || passes(next.text)); })) {
            return false;
        }
        result = {found.content(), input.span(found.text.begin(), at)};
        return true;
    };
    return Phrase<Name, decltype(read)>(read);
}

inline constexpr auto name = textOfKind(Token::Kind::Word, "a name");
inline constexpr auto upperName = textOfKind(Token::Kind::Word, "a name that starts with a capital", startsWithCapital);
/// The text between double quotes.
inline constexpr auto quoted = textOfKind(Token::Kind::Quoted, "a text in double quotes");

inline constexpr Phrase<int> number([](Input& input, Iterator& at, int& result) {
    const Token next = input.peek(at);
    result = next.kind == Token::Kind::Number ? input.valueOf(next) : 0;
    return take(input, at, "a number", false, [](Token found) { return found.kind == Token::Kind::Number; });
});

/// A directive that calls `around(input, at, ruleAttribute, parseSubject)`.
template <class Subject, class Around>
struct Wrapped : x3::unary_parser<Subject, Wrapped<Subject, Around>> {
    static constexpr bool is_pass_through_unary = true;

    constexpr Wrapped(const Subject& subject, Around function)
        : x3::unary_parser<Subject, Wrapped>(subject), around(function) {}

    bool parse(Iterator& at, Iterator last, const auto& context, auto& value, auto& result) const {
        return around(inputOf(context), at, value,
                      [&] { return this->subject.parse(at, last, context, value, result); });
    }

    Around around;
};

/// Counts towards `maxNesting`. Every cycle in a grammar must pass through one.
constexpr auto nested(const auto& subject) {
    return Wrapped(subject, [](Input& input, Iterator& at, auto& /*value*/, const auto& parse) {
        input.enter(at);
        const bool found = parse();
        input.leave();
        return found;
    });
}

/// An error at the subject's first token says that `what` was expected, or nothing if `what` is empty.
constexpr auto described(std::string_view what, const auto& subject) {
    return Wrapped(subject, [what](Input& input, Iterator& at, auto& /*value*/, const auto& parse) {
        const Iterator start = at;
        const std::size_t before = input.missedAt(start);
        const bool found = parse();
        input.forgetMissed(start, before);
        if (!found) {
            input.miss(start, what, false);
        }
        return found;
    });
}

/// One item of a list that runs up to `closing`, or to the end of the text if that is empty. An error in the item is
/// kept, and reading goes on at `resume(input, startOfItem)`, which must lie further on.
constexpr auto recovering(const auto& subject, std::string_view closing, Iterator (*resume)(Input&, Iterator)) {
    return Wrapped(subject, [=](Input& input, Iterator& at, auto& /*value*/, const auto& parse) {
        const Iterator start = at;
        try {
            try {
                if (parse()) {
                    return true;
                }
                if (const std::string_view next = input.peek(start).text; next.empty() || next == closing) {
                    return false;
                }
                input.miss(start, closing, true);
            } catch (const x3::expectation_failure<Iterator>&) {
                input.failOnMissed();
            }
            input.failOnMissed();
        } catch (const InputError& error) {
            at = resume(input, start);
            input.recover(error, at);
            return true;
        }
    });
}

/// Sets the `span` of the rule's attribute to what the subject read.
constexpr auto spanned(const auto& subject) {
    return Wrapped(subject, [](Input& input, Iterator& at, auto& value, const auto& parse) {
        const Iterator start = at;
        const bool found = parse();
        if (found) {
            value.span = input.span(start, at);
        }
        return found;
    });
}

/// Semantic actions on the rule's attribute: it becomes the parsed value, or takes it into a field or onto a list.
inline constexpr auto become = [](auto& context) { x3::_val(context) = std::move(x3::_attr(context)); };
constexpr auto into(auto field) {
    return [field](auto& context) { x3::_val(context).*field = std::move(x3::_attr(context)); };
}
constexpr auto onto(auto list) {
    return [list](auto& context) { (x3::_val(context).*list).push_back(std::move(x3::_attr(context))); };
}
constexpr auto assign(auto field, auto value) {
    return [field, value](auto& context) { x3::_val(context).*field = value; };
}
/// For a rule whose attribute is itself a list.
inline constexpr auto append = [](auto& context) { x3::_val(context).push_back(std::move(x3::_attr(context))); };

/// Runs a parser from `at`. Throws `InputError` if an expectation fails.
bool run(Input& input, Iterator& at, const auto& parser, auto& result) {
    try {
        return parser.parse(at, input.end(), x3::make_context<Input>(input), x3::unused, result);
    } catch (const x3::expectation_failure<Iterator>&) {
        input.failOnMissed();
    }
}

/// Parses the whole text, or throws `InputError`.
template <class Parser>
typename Parser::attribute_type readAll(Input& input, const Parser& parser) {
    typename Parser::attribute_type result{};
    Iterator at = input.begin();
    if (!run(input, at, parser, result) || !run(input, at, endOfText, x3::unused)) {
        input.failOnMissed();
    }
    input.throwErrors();
    return result;
}

inline constexpr Phrase<Expression> expression(parseExpression);
inline constexpr Phrase<Expression> condition(parseCondition);
inline constexpr Phrase<Expression> arithmetic(parseArithmetic);
inline constexpr Phrase<std::vector<Expression>> arguments(parseArguments);
inline constexpr Phrase<std::vector<Constant>> parameters(parseParameters);
inline constexpr Phrase<Constant> constantDefinition(parseConstant);
inline constexpr Phrase<RangeDefinition> rangeDefinition(parseRange);
inline constexpr Phrase<DecisionDefinition> decisionDefinition(parseDecision);
inline constexpr Phrase<Label> label(parseLabel);
inline constexpr Phrase<Label> labelSet(parseLabelSet);
inline constexpr Phrase<Label> indices(parseIndices);
inline constexpr Phrase<SetDefinition> setDefinition(parseSet);
inline constexpr Phrase<Ltl> ltl(parseLtl);
inline constexpr Phrase<FluentDefinition> fluentDefinition(parseFluent);
inline constexpr Phrase<AssertDefinition> assertDefinition(parseAssert);
inline constexpr Phrase<PossibleDefinition> possibleDefinition(parsePossible);

} // namespace partialmodel::syntax
