#include "workspace/symbols/indexer.hpp"

namespace partialmodel::symbols {

Symbol& Indexer::declare(std::size_t at, Kind kind, std::optional<Span> scope) {
    use(at, kind, false);
    Use& own = index_.uses.back();
    own.declares = static_cast<int>(index_.symbols.size());
    index_.symbols.push_back({own.name, kind, own.at, tokens_[at].span, scope, owner_});
    return index_.symbols.back();
}

Symbol& Indexer::enter(std::size_t at, Kind kind, Span extent) {
    Symbol& symbol = declare(at, kind);
    symbol.extent = extent;
    owner_ = index_.uses.back().declares;
    return symbol;
}

void Indexer::use(std::size_t at, Kinds kinds, bool isNeeded, int qualifier) {
    const Span span = tokens_[at].inner();
    useOf_[at] = static_cast<int>(index_.uses.size());
    index_.uses.push_back({.name = index_.text.substr(span.begin, span.end - span.begin),
                           .at = span,
                           .kinds = kinds,
                           .qualifier = qualifier,
                           .owner = owner_,
                           .isNeeded = isNeeded && qualifier == none});
}

int Indexer::useBefore(std::size_t at) const {
    at = tokens_.nameBefore(at);
    return at < useOf_.size() ? useOf_[at] : none;
}

std::optional<Kind> Indexer::kindAfter(const Token& keyword) {
    return keyword.is("const")                          ? Constant
           : keyword.isIn(" range set ")                ? Collection
           : keyword.is("decision")                     ? Decision
           : keyword.is("fluent")                       ? Fluent
           : keyword.isIn(" assert possible progress ") ? std::optional(Property)
                                                        : std::nullopt;
}

void Indexer::declareValues(std::size_t at, std::size_t end) {
    at = tokens_.pastIndices(at + 1);
    if (tokens_[at].is(":") && tokens_[at + 1].is("{")) {
        for (at += 2; at < end && !tokens_[at].is("}"); ++at) {
            if (tokens_[at].isWord()) {
                declare(at, Value);
            }
        }
    }
}

std::size_t Indexer::declareParameters(std::size_t at, Span scope) {
    at = tokens_.pastIndices(at + 1);
    if (!tokens_[at].is("(")) {
        return at;
    }
    for (std::size_t inner = at + 1; inner < tokens_[at].partner && tokens_[inner].span.end < scope.end; ++inner) {
        if (tokens_[inner].isWord() && tokens_[inner + 1].is("=")) {
            declare(inner, Constant, scope);
        }
    }
    return tokens_.after(at);
}

void Indexer::declareVariable(std::size_t at, std::size_t end, std::string_view separators) {
    std::size_t last = at;
    while (last < end && scopeEnds_[last] == 0 && !tokens_[last].closes() && !tokens_[last].isIn(separators)) {
        last = tokens_.after(last);
    }
    const std::size_t stop = last;
    last = last < end && scopeEnds_[last] != 0 ? scopeEnds_[last] : last;
    for (std::size_t passed = at; passed < stop; passed = tokens_.after(passed)) {
        scopeEnds_[passed] = last;
    }
    declare(at + 1, Variable, Span{tokens_[at].span.begin, tokens_[std::min(last, end)].span.begin});
}

} // namespace partialmodel::symbols
