#include "fsp/skipping.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

using syntax::Input;
using syntax::Iterator;
using syntax::Token;
using Words = std::initializer_list<std::string_view>;

bool isOneOf(Token token, Words words) {
    return std::ranges::find(words, token.text) != words.end();
}

bool isLtsaModifier(Token token) {
    return isOneOf(token, {"property", "minimal", "deterministic", "compose"});
}

/// These start a declaration that ends with a block in braces.
bool startsMtsaBlock(Token token) {
    return isOneOf(token, {"controllerSpec", "updatingController", "graphUpdate", "exploration", "controlstack",
                           "distribution", "eTS", "uTS"});
}

/// These stand before a process or a composite.
bool isMtsaOperator(Token token) {
    return isOneOf(token, {"controller", "gr", "rtc", "rtcAnalysis", "heuristic", "monolithicDirector", "plant",
                           "checkCompatibility", "controlled_det", "starenv", "component", "optimistic", "pessimistic",
                           "closure", "abstract", "probabilistic", "mdp"});
}

Token after(Input& input, Token token) {
    return input.scan(token.text.end());
}

int depthChange(Token token) {
    return isOneOf(token, {"(", "[", "{"}) ? 1 : isOneOf(token, {")", "]", "}"}) ? -1 : 0;
}

/// Whether this is a capitalised name that is being defined, as in `P =`, `P[i:R] =` and `P(N=1) =`.
bool isDefined(Input& input, Token name) {
    constexpr int longestHeading = 200;
    if (!syntax::startsWithCapital(name.text)) {
        return false;
    }
    Token next = after(input, name);
    for (int depth = 0, length = 0; length < longestHeading && (depth > 0 || isOneOf(next, {"(", "["})); ++length) {
        depth += depthChange(next);
        next = after(input, next);
    }
    return next.text == "=";
}

bool startsDeclaration(Input& input, Token previous, Token token) {
    const Token next = after(input, token);
    if (isLtsaModifier(token) || startsMtsaBlock(token) || isMtsaOperator(token) ||
        isOneOf(token, {"const", "range", "set", "fluent", "assert", "constraint", "ltl_property", "import", "progress",
                        "decision", "possible", "menu", "animation"})) {
        return syntax::startsWithCapital(next.text) || next.text == "||";
    }
    if (isOneOf(token, {"require", "cost"})) {
        return next.text == "(" && previous.text != "]";
    }
    return token.text == "||" ? isDefined(input, next) : !isOneOf(previous, {",", "("}) && isDefined(input, token);
}

} // namespace

bool skipSynthesis(Input& input, Iterator& at, Skipped& result) {
    Token token = input.peek(at);
    while (isLtsaModifier(token)) {
        token = after(input, token);
    }
    const Token keyword = token;
    const bool isBlock = startsMtsaBlock(keyword);
    if (!isBlock && !isMtsaOperator(keyword)) {
        return false;
    }
    do {
        token = after(input, token);
    } while (isLtsaModifier(token) || isMtsaOperator(token) || token.text == "||");
    if (!syntax::startsWithCapital(token.text)) {
        return false;
    }
    result.keyword = keyword.text;
    result.name = {std::string(token.text), input.span(token.text.begin(), token.text.end())};
    bool inBody = false;
    for (int depth = 0; token.kind != Token::Kind::End; token = input.peek(token.text.end())) {
        depth += depthChange(token);
        inBody = inBody || (depth == 0 && token.text == "=");
        // A full stop within a label has the next part right after it.
        const Token next = after(input, token);
        const bool continuesLabel = next.text.begin() == token.text.end() && next.kind == Token::Kind::Word &&
                                    !startsDeclaration(input, token, next);
        if (inBody && depth == 0 && (isBlock ? token.text == "}" : token.text == "." && !continuesLabel)) {
            input.warn(keyword.text.begin(), fmt::format("{} is skipped, since MTSA's '{}' is not supported",
                                                         result.name.text, keyword.text));
            at = token.text.end();
            return true;
        }
    }
    input.fail(keyword.text.begin(), fmt::format("this declaration has no closing '{}'", isBlock ? '}' : '.'));
}

Iterator resumeAfterError(Input& input, Iterator start) {
    Token previous = input.scan(start);
    for (Token token = after(input, previous); token.kind != Token::Kind::End; token = after(input, token)) {
        const bool startsLocal = token.text == "," && isOneOf(previous, {")", "]", "STOP", "END", "ERROR"}) &&
                                 isDefined(input, after(input, token));
        if (token.text.begin() >= input.failedAt() && (startsLocal || startsDeclaration(input, previous, token))) {
            return previous.text.end();
        }
        previous = token;
    }
    return input.end();
}

} // namespace partialmodel::fsp
