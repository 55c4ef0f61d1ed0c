#include "workspace/symbols/indexer.hpp"

#include <unordered_set>

namespace partialmodel::symbols {
namespace {

constexpr std::string_view fspModifiers = " property minimal deterministic compose ";
constexpr std::string_view fspOpenings =
    " const range set decision fluent assert possible progress constraint ltl_property import menu animation ";

class FspIndexer : Indexer {
public:
    using Indexer::Indexer;

    void read() {
        for (std::size_t first = 0, end = 0; first < tokens_.size(); first = end) {
            for (end = first + 1; end < tokens_.size() && !startsDeclaration(end);) {
                ++end;
            }
            owner_ = none;
            firstSymbol_ = index_.symbols.size();
            readDeclaration(first, end);
        }
    }

private:
    enum class Part : std::uint8_t { Values, Formula, Primitive, Composite };

    /// As in `P =`, `P[i:R] =` and `P(N=1) =`.
    bool isDefined(std::size_t at) const {
        if (!tokens_[at].isCapitalised()) {
            return false;
        }
        const std::size_t next = tokens_.pastIndices(at + 1);
        return tokens_[tokens_[next].is("(") ? tokens_.after(next) : next].is("=");
    }

    bool startsRequirement(std::size_t at) const {
        while (tokens_[at].is("forall")) {
            at = tokens_.pastIndices(at + 1);
        }
        const Token& next = tokens_[at + 1];
        return (tokens_[at].is("require") || tokens_[at].is("cost")) &&
               (next.kind != Token::Kind::Symbol || next.isIn(" ( ! "));
    }

    bool startsDeclaration(std::size_t at) const {
        const Token& token = tokens_[at];
        const Token& previous = tokens_[at - 1];
        const Token& next = tokens_[at + 1];
        if (token.isCapitalised()) {
            return isDefined(at) && !previous.isIn(" , ( || ") && !previous.isIn(fspOpenings) &&
                   !previous.isIn(fspModifiers);
        }
        if (!token.isWord()) {
            return token.is("||") && isDefined(at + 1) && !previous.isIn(fspModifiers);
        }
        if (next.isCapitalised() || next.is("||") || (next.isWord() && next.isIn(fspModifiers))) {
            if (token.isIn(fspOpenings) || (token.isIn(fspModifiers) && !previous.isIn(fspModifiers))) {
                return true;
            }
        }
        // The `require` after a `forall` starts nothing new.
        return startsRequirement(at) && !(previous.is("]") && startsRequirement(tokens_.nameBefore(at)));
    }

    void readDeclaration(std::size_t first, std::size_t end) {
        const Span extent = tokens_.spanOf(first, end);
        std::size_t at = first;
        while (at + 1 < end && tokens_[at].isIn(fspModifiers)) {
            ++at;
        }
        const Token& keyword = tokens_[at];
        at += keyword.isCapitalised() ? 0 : 1;
        if (keyword.isIn(" menu animation ")) {
            return;
        }
        if (at >= end || !tokens_[at].isCapitalised() || keyword.isIn(" require cost ")) {
            readNames(at, end, end, Part::Values);
            return;
        }
        const Kind kind = kindAfter(keyword).value_or(Process);
        const Part part = keyword.is("||") ? Part::Composite
                          : kind == Fluent || kind == Property || keyword.isIn(" constraint ltl_property ")
                              ? Part::Formula
                          : kind == Process ? Part::Primitive
                                            : Part::Values;
        enter(at, kind, extent);
        if (kind == Process && !tokens_[first].isIn(" property constraint ltl_property ")) {
            index_.rank = std::max(index_.rank, part == Part::Composite ? Rank::System : Rank::Processes);
        }
        if (keyword.is("import") && tokens_[at + 2].kind == Token::Kind::Quoted) {
            index_.imports.emplace_back(tokens_[at + 2].text.substr(1, tokens_[at + 2].text.size() - 2));
            return;
        }
        if (kind == Decision) {
            declareValues(at, end);
        }
        readNames(at + 1, declareParameters(at, extent), end, part);
    }

    void readNames(std::size_t first, std::size_t body, std::size_t end, Part part) {
        // Up to these places, names stand in an expression and in a set of labels.
        std::size_t expressionEnd = part == Part::Values ? end : body;
        std::size_t setEnd = 0;
        std::optional<std::size_t> local;
        for (std::size_t at = first; at < end; ++at) {
            const Token& token = tokens_[at];
            const bool inExpression = at < expressionEnd;
            if (token.opens()) {
                const bool holdsValues =
                    token.is("[") ||
                    (token.is("(") && (tokens_[at - 1].isCapitalised() || tokens_[at - 1].isIn(" when if rigid ")));
                expressionEnd = holdsValues ? std::max(expressionEnd, token.partner) : expressionEnd;
                setEnd = token.is("{") ? std::max(setEnd, token.partner) : setEnd;
                if (bindsVariable(at)) {
                    declareVariable(at, end, part == Part::Primitive ? " | , " : at < setEnd ? " , " : " ");
                }
            } else if (token.kind == Token::Kind::Symbol || token.kind == Token::Kind::Number || isRead(at)) {
                continue;
            } else if (part == Part::Primitive && tokens_[at - 1].is(",") && isDefined(at)) {
                if (local) {
                    index_.symbols[*local].extent.end = tokens_[at - 2].span.end;
                }
                // `P = P[0], P[i:R] = ...` has one name for both.
                if (token.text == index_.symbols[owner_].name) {
                    local.reset();
                    use(at, Process);
                } else {
                    local = index_.symbols.size();
                    declare(at, State, index_.symbols[owner_].extent).extent = tokens_.spanOf(at, end);
                }
            } else if (part == Part::Composite && token.is("if")) {
                for (expressionEnd = at; expressionEnd < end && !tokens_[expressionEnd].is("then");) {
                    ++expressionEnd;
                }
            } else if (token.isCapitalised()) {
                readCapitalised(at, inExpression || at < setEnd ? Part::Values : part);
            } else if (token.isWord()) {
                readLowerCase(at, part);
            } else if (inExpression || (part == Part::Primitive && tokens_[at - 1].isIn(" when if ! && || "))) {
                use(at, Decision);
            }
        }
    }

    void readCapitalised(std::size_t at, Part part) {
        const Token& token = tokens_[at];
        const Token& previous = tokens_[at - 1];
        const Token& next = tokens_[tokens_.pastIndices(at + 1)];
        if (token.isIn(" STOP END ERROR ")) {
            return;
        }
        if (part == Part::Formula) {
            const std::size_t sign = tokens_[at + 1].is("(") ? tokens_.after(at + 1) : at + 1;
            if (tokens_[sign].is("@")) {
                use(at, Process);
            } else if (previous.is("@")) {
                use(at, State | Process, false, useBefore(at - 1));
            } else if (!token.isIn(" X U W ")) {
                use(at, Fluent | Property | Process | valueKinds);
            }
        } else if (part == Part::Composite) {
            use(at, next.isIn(" : :: ") || previous.isIn(" \\ @ << >> ") ? valueKinds : Process);
        } else if (part == Part::Primitive && previous.isIn(" -> = then else ; ") && !next.isIn(" -> \\ ")) {
            // A local process that is not defined is ERROR, so no other file is asked for it. In `S.a` it is a set.
            const bool isCall = next.isIn(" ; ( ");
            use(at, isCall ? Process : State | Process | Collection, isCall);
        } else if (part == Part::Primitive && next.is("\\")) {
            use(at, State | Process | Collection, false);
        } else {
            use(at, valueKinds);
        }
    }

    bool isVariable(const Token& token) const {
        for (std::size_t number = index_.symbols.size(); number-- > firstSymbol_;) {
            const Symbol& symbol = index_.symbols[number];
            if (symbol.kind == Variable && symbol.name == token.text && symbol.scope->touches(token.span.begin)) {
                return true;
            }
        }
        return false;
    }

    void readLowerCase(std::size_t at, Part part) {
        const Token& token = tokens_[at];
        const Token& previous = tokens_[at - 1];
        const Token& next = tokens_[at + 1];
        const bool isLabel = previous.isIn(" . ' ") || next.is(".") || (part == Part::Primitive && next.is("->"));
        if (!isLabel && (token.isIn(" when if then else forall exists initially rigid ") ||
                         (part == Part::Values && token.isIn(" require sum ")))) {
            return;
        }
        if (!isLabel && isVariable(token)) {
            use(at, Variable, false);
        } else if (!isLabel && (previous.isIn(" == != ") || next.isIn(" == != "))) {
            use(at, Value | Action, false);
        } else if ((part == Part::Primitive || part == Part::Composite) && actions_.insert(token.text).second) {
            declare(at, Action).parent = none;
        } else {
            use(at, Action, part == Part::Formula);
        }
    }

    /// Of the declaration in hand.
    std::size_t firstSymbol_ = 0;
    std::unordered_set<std::string_view> actions_;
};

} // namespace

void indexFsp(Index& index) {
    FspIndexer(index).read();
}

} // namespace partialmodel::symbols
