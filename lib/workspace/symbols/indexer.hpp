#pragma once

#include "workspace/symbols/index.hpp"

namespace partialmodel::symbols {

void indexFsp(Index& index);
void indexArchface(Index& index);
void indexPromela(Index& index);
void indexUvl(Index& index);
void indexDimacs(Index& index);

/// What the readers of all notations share. Places are the indices of tokens, and ranges of them end before `end`.
class Indexer {
public:
    explicit Indexer(Index& index)
        : index_(index), tokens_(index.tokens), useOf_(tokens_.size(), none), scopeEnds_(tokens_.size()) {}

protected:
    /// Declares the name at `at` within the owner. The symbol is valid until the next is declared.
    Symbol& declare(std::size_t at, Kind kind, std::optional<Span> scope = std::nullopt);
    /// The same for a declaration that others stand in, which becomes the owner.
    Symbol& enter(std::size_t at, Kind kind, Span extent);
    void use(std::size_t at, Kinds kinds, bool isNeeded = true, int qualifier = none);
    bool isRead(std::size_t at) const { return useOf_[at] != none; }
    /// The use that stands before the separator at `at`, with or without indices or arguments.
    int useBefore(std::size_t at) const;

    /// The kind that `const`, `decision`, `assert` and the like declare, in FSP and in Archface-U.
    static std::optional<Kind> kindAfter(const Token& keyword);
    /// Declares the values in `decision NAME : {A, B}`, where `at` is the name.
    void declareValues(std::size_t at, std::size_t end);
    /// Declares the parameters in `NAME(A=1, B=2)`, and returns the place after them.
    std::size_t declareParameters(std::size_t at, Span scope);
    /// Whether `[NAME:` starts here.
    bool bindsVariable(std::size_t at) const {
        return tokens_[at].is("[") && tokens_[at + 1].isWord() && tokens_[at + 2].is(":");
    }
    /// Declares that variable, up to the end of the enclosing bracket or one of the `separators`.
    void declareVariable(std::size_t at, std::size_t end, std::string_view separators);

    Index& index_;
    const Tokens& tokens_;
    int owner_ = none;

private:
    std::vector<int> useOf_;
    /// For the tokens that a scope has been followed through, its end. The next variable of a row then needs no search.
    std::vector<std::size_t> scopeEnds_;
};

} // namespace partialmodel::symbols
