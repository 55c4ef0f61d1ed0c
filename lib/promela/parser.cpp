#include "promela/parser.hpp"

#include "support/text.hpp"
#include "syntax/input.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::promela {

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (++parser.nesting_ > syntax::maxNesting) {
        parser.sources_.fail(parser.peek().where,
                             fmt::format("this nests deeper than the limit of {}", syntax::maxNesting));
    }
}

const Token& Parser::peek(std::size_t ahead) const {
    return (*cursor_.tokens)[std::min(cursor_.at + ahead, cursor_.tokens->size() - 1)];
}

const Token& Parser::take() {
    budget_.tick(4);
    const Token& token = peek();
    cursor_.at += token.kind != Token::Kind::End ? 1 : 0;
    if (token.kind == Token::Kind::Symbol) {
        cursor_.brackets += token.text == "(" ? 1 : 0;
        cursor_.brackets -= token.text == ")" && cursor_.brackets > 0 ? 1 : 0;
    }
    return token;
}

bool Parser::sees(std::string_view text, std::size_t ahead) const {
    return peek(ahead).text == text;
}

bool Parser::accept(std::string_view text) {
    return sees(text) && (take(), true);
}

void Parser::expect(std::string_view text) {
    if (!accept(text)) {
        failExpecting(fmt::format("'{}'", text));
    }
}

const Token& Parser::expectName() {
    static const std::set<std::string_view> keywords{
        "active", "assert", "atomic", "bit",   "bool",     "break",    "byte",   "chan",    "d_step",  "do",
        "else",   "false",  "fi",     "for",   "goto",     "if",       "init",   "inline",  "int",     "len",
        "ltl",    "mtype",  "never",  "od",    "of",       "proctype", "run",    "select",  "short",   "skip",
        "true",   "unless", "eval",   "empty", "provided", "timeout",  "printf", "typedef", "unsigned"};
    if (peek().kind != Token::Kind::Word || keywords.contains(peek().text)) {
        failExpecting("a name");
    }
    return take();
}

bool Parser::lineEnds() const {
    return peek().startsLine && cursor_.brackets == 0 && !cursor_.isInFormula;
}

std::string Parser::textSince(std::size_t first) const {
    constexpr std::size_t longest = 200;
    std::string text;
    for (std::size_t at = first; at < cursor_.at; ++at) {
        const Token& token = (*cursor_.tokens)[at];
        if (text.size() + token.text.size() > longest) {
            return withoutControls(text + " ...");
        }
        text += (at > first && token.followsSpace ? " " : "") + token.text;
    }
    return withoutControls(text);
}

/// From an opening brace to its partner, with both.
Tokens Parser::takeBraces() {
    const Location opening = peek().where;
    Tokens tokens{peek()};
    expect("{");
    for (int depth = 1; depth > 0;) {
        if (peek().kind == Token::Kind::End) {
            fail(opening, "this '{' is never closed");
        }
        depth += sees("{") ? 1 : sees("}") ? -1 : 0;
        tokens.push_back(take());
    }
    tokens.push_back({.where = tokens.back().where, .startsLine = true});
    return tokens;
}

/// A second error on one line mostly follows from the first.
void Parser::complain(Location where, std::string message) {
    Diagnostic error = sources_.diagnostic(Severity::Error, where, std::move(message));
    if (std::ranges::none_of(errors_, [&](const Diagnostic& other) {
            return other.position.line == error.position.line && other.position.file == error.position.file;
        })) {
        errors_.push_back(std::move(error));
    }
    if (errors_.size() == syntax::maxSyntaxErrors) {
        throw InputError(errors_);
    }
}

void Parser::fail(Location where, std::string message) {
    complain(where, std::move(message));
    throw Skip();
}

void Parser::failExpecting(std::string_view what) {
    const Token& found = peek();
    const std::string text = withoutControls(found.text.substr(0, 40));
    if (found.kind == Token::Kind::Invalid) {
        fail(found.where, text == "/*"                        ? "this comment is never closed"
                          : text[0] == '"' || text[0] == '\'' ? "this quotation is not closed, or is no character"
                          : std::isdigit(static_cast<unsigned char>(text[0])) != 0
                              ? fmt::format("'{}' is not a decimal number of at most 32 bits", text)
                              : fmt::format("the character '{}' has no meaning in Promela", text));
    }
    fail(found.where,
         fmt::format("expected {}, not {}", what, found.kind == Token::Kind::End ? "the end" : "'" + text + "'"));
}

void Parser::refuseEmbeddedCode() {
    for (const char* word : {"c_code", "c_expr", "c_decl", "c_state", "c_track"}) {
        if (sees(word)) {
            complain(take().where, fmt::format("embedded C ({}) is not supported", word));
            while (!sees("{") && !peek().startsLine) {
                take();
            }
            if (sees("{")) {
                takeBraces();
            }
            throw Skip();
        }
    }
}

void Parser::read(const Tokens& tokens, const std::function<void()>& rule) {
    cursor_ = {&tokens};
    try {
        rule();
        if (peek().kind != Token::Kind::End) {
            failExpecting("nothing more");
        }
    } catch (const Skip&) {
        scopes_.resize(1);
        process_ = nullptr;
    }
}

Tree Parser::run(const Preprocessed& input) {
    for (std::size_t at = 1; at < input.program.size(); ++at) {
        if (input.program[at - 1].text == "proctype" || input.program[at - 1].text == "D_proctype") {
            proctypeNames_.insert(input.program[at].text);
        }
    }
    for (cursor_ = {&input.program}; peek().kind != Token::Kind::End;) {
        const std::size_t start = cursor_.at;
        try {
            unit();
        } catch (const Skip&) {
            // It goes on at the next line that lies outside all braces.
            const std::size_t failedAt = std::max(cursor_.at, start + 1);
            int depth = 0;
            for (cursor_ = {&input.program, start};
                 peek().kind != Token::Kind::End &&
                 (cursor_.at < failedAt || depth > 0 || !peek().startsLine || sees("{"));
                 take()) {
                depth += sees("{") ? 1 : sees("}") ? -1 : 0;
            }
            cursor_.brackets = 0;
            scopes_.resize(1);
            process_ = nullptr;
        }
    }
    for (const auto& claim : claims_) {
        tree_.proctypes.push_back({.name = claim.first.text, .where = claim.first.where, .isClaim = true});
        read(claim.second, [&] {
            scopes_.emplace_back();
            body(tree_.proctypes.back());
        });
    }
    for (const auto& formula : formulas_) {
        read(formula.second, [&] {
            cursor_.isInFormula = true;
            expect("{");
            tree_.formulas.push_back({formula.first.text, formula.first.where, expression()});
            accept(";");
            expect("}");
        });
    }
    for (const Tokens& formula : input.formulas) {
        read(formula, [&] {
            cursor_.isInFormula = true;
            tree_.givenFormulas.push_back(expression());
        });
    }
    if (!errors_.empty()) {
        throw InputError(errors_);
    }
    if (tree_.processCountUse && tree_.hasFormulaOrClaim()) {
        tree_.surprises.emplace(*tree_.processCountUse,
                                "as in SPIN, _nr_pr is one higher while a formula or a never claim is checked");
    }
    return std::move(tree_);
}

bool Tree::hasFormulaOrClaim() const {
    return !formulas.empty() || !givenFormulas.empty() || std::ranges::any_of(proctypes, &Proctype::isClaim);
}

const Record* Tree::features() const {
    const auto found = std::ranges::find(records, "features", &Record::name);
    return found == records.end() ? nullptr : &*found;
}

std::size_t Tree::indexOf(const std::string& proctype) const {
    return std::ranges::find(proctypes, proctype, &Proctype::name) - proctypes.begin();
}

Tree parse(const Preprocessed& tokens, const model::Sources& sources, const Budget& budget) {
    return Parser(sources, budget).run(tokens);
}

} // namespace partialmodel::promela
