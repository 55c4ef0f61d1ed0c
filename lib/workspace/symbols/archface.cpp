#include "workspace/symbols/indexer.hpp"

namespace partialmodel::symbols {
namespace {

constexpr std::string_view archfaceOpenings =
    " const range set decision fluent assert possible require cost lock program ";

class ArchfaceIndexer : Indexer {
public:
    using Indexer::Indexer;

    void read() {
        for (std::size_t first = 0, end = 0; first < tokens_.size(); first = end) {
            for (end = first + 1; end < tokens_.size() && !startsBlock(end);) {
                ++end;
            }
            const std::size_t rest = startsBlock(first) ? readBlock(first, end) : first;
            owner_ = none;
            readStatements(rest, end);
        }
    }

private:
    bool startsBlock(std::size_t at) const {
        return tokens_[at].isIn(" interface uncertain ") && tokens_[at + 1].isIn(" component connector dflow ");
    }

    /// Returns the place after it. One whose braces do not pair up goes on to `limit`.
    std::size_t readBlock(std::size_t first, std::size_t limit) {
        std::size_t open = first;
        while (open < limit && !tokens_[open].is("{")) {
            ++open;
        }
        const std::size_t close = tokens_[open].partner > open ? std::min(tokens_[open].partner, limit) : limit;
        const std::size_t end = std::min(close + 1, limit);
        const bool isComponent = tokens_[first + 1].is("component");
        if (tokens_[first + 1].is("dflow") || first + 2 >= open || !tokens_[first + 2].isWord()) {
            return end;
        }
        const Kind kind = isComponent ? Component : Connector;
        enter(first + 2, kind, tokens_.spanOf(first, end));
        for (std::size_t at = first + 3; at < open; ++at) {
            if (!tokens_[at].isWord() || isRead(at) || tokens_[at].is("extends")) {
                continue;
            }
            const bool isBase = tokens_[at - 1].is("extends");
            const bool isType = tokens_[at - 1].isIn(" ( , ");
            use(at, isBase ? kind : isType ? Component : valueKinds);
            if (isBase) {
                index_.symbols[owner_].type = tokens_[at].text;
            } else if (isType && at + 1 < open && tokens_[at + 1].isWord()) {
                declare(at + 1, Instance).type = tokens_[at].text;
            }
        }
        if (isComponent) {
            readMethods(open + 1, close);
        } else {
            index_.rank = Rank::System;
            readStatements(open + 1, close);
        }
        return end;
    }

    void readMethods(std::size_t first, std::size_t end) {
        for (std::size_t at = first; at < end; at = tokens_[at].is("(") ? tokens_.after(at) : at + 1) {
            if (tokens_[at].isWord() && tokens_[at + 1].is("(") && !tokens_[at - 1].isIn(" @ . ")) {
                declare(at, Method).extent = tokens_.spanOf(at, std::min(tokens_.after(at + 1), end));
            }
        }
    }

    bool isKeyword(std::size_t at) const {
        return tokens_[at].isIn(archfaceOpenings) && !tokens_[at - 1].isIn(" . : ") &&
               (tokens_[at + 1].kind != Token::Kind::Symbol || tokens_[at + 1].isIn(" ( ! "));
    }

    /// The place of the `=`, if a definition starts here.
    std::optional<std::size_t> headEnd(std::size_t at) const {
        std::size_t next = tokens_.pastIndices(at + 1);
        if (tokens_[next].is(".") && tokens_[next + 1].isWord()) {
            next = tokens_.pastIndices(next + 2);
        }
        return tokens_[at].isWord() && tokens_[next].is("=") ? std::optional(next) : std::nullopt;
    }

    bool startsStatement(std::size_t at) const {
        const Token& previous = tokens_[at - 1];
        return previous.is(";") ||
               (tokens_[at].isWord() &&
                (isKeyword(at) ? !previous.is("]") : headEnd(at) && !previous.isIn(" . , ( ") && !isKeyword(at - 1)));
    }

    void readStatements(std::size_t first, std::size_t limit) {
        for (std::size_t end = 0; first < limit; first = end) {
            for (end = first + 1; end < limit && !startsStatement(end);) {
                ++end;
            }
            readStatement(first, end);
        }
    }

    void readStatement(std::size_t first, std::size_t end) {
        const Span extent = tokens_.spanOf(first, end);
        const bool hasKeyword = isKeyword(first);
        const std::optional<Kind> kind = hasKeyword ? kindAfter(tokens_[first]) : std::nullopt;
        const std::size_t firstUse = index_.uses.size();
        const std::optional<std::size_t> equals = hasKeyword ? std::nullopt : headEnd(first);
        if (kind && first + 1 < end && tokens_[first + 1].isWord()) {
            declare(first + 1, *kind).extent = extent;
            declareValues(first + 1, end);
            declareParameters(first + 1, extent);
        } else if (equals) {
            const Span head = tokens_.spanOf(first, *equals);
            Symbol& definition = declare(first, Definition);
            definition.extent = extent;
            definition.title = index_.text.substr(head.begin, head.end - head.begin);
            index_.uses.back().kinds = Definition | Instance | Component;
            index_.rank = Rank::System;
        }
        readNames(first + (hasKeyword ? 1 : 0), end, equals.has_value(), kind == Property);
        for (std::size_t number = firstUse + 1; equals && number < index_.uses.size(); ++number) {
            index_.uses[number].behaviour = static_cast<int>(firstUse);
        }
    }

    void readNames(std::size_t first, std::size_t end, bool areSteps, bool isFormula) {
        for (std::size_t at = first; at < end; ++at) {
            const Token& token = tokens_[at];
            const Token& previous = tokens_[at - 1];
            if (bindsVariable(at) && (previous.isWord() || previous.is("]"))) {
                declareVariable(at, end, " ");
            } else if (isRead(at) || token.kind == Token::Kind::Symbol || token.kind == Token::Kind::Number) {
                continue;
            } else if (previous.is("(") && tokens_[at - 2].is("Label") && tokens_[at - 3].is("@")) {
                const bool namesBracket = tokens_[at + 2].isIn(" [ { ");
                declare(at, namesBracket ? Decision : Value);
            } else if (previous.is(".")) {
                use(at, Method | Instance | Component | Definition, false, useBefore(at - 1));
            } else if (!previous.is("@") && !(areSteps && previous.is(":") && !bindsVariable(at - 3)) &&
                       !token.isIn(" null when forall exists initially rigid require sum ") &&
                       !(isFormula && token.isIn(" X U W "))) {
                use(at, anyKind & ~Connector, token.isWord());
            }
        }
    }
};

} // namespace

void indexArchface(Index& index) {
    ArchfaceIndexer(index).read();
}

} // namespace partialmodel::symbols
