#include "workspace/symbols/indexer.hpp"

namespace partialmodel::symbols {
namespace {

constexpr std::string_view promelaTypes = " bit bool byte short int unsigned pid chan mtype ";
constexpr std::string_view promelaUnits = " proctype D_proctype init never trace notrace inline typedef ltl ";

class PromelaIndexer : Indexer {
public:
    using Indexer::Indexer;

    void read() {
        for (std::size_t at = 0; at < tokens_.size();) {
            at = tokens_[at].isIn(promelaUnits) ? readUnit(at) : readToken(at);
        }
    }

private:
    bool isName(std::size_t at) const {
        return tokens_[at].isWord() && !tokens_[at].isIn(keywordsOf(Language::Promela));
    }

    void declareAll(std::size_t open, Kind kind, std::optional<Span> scope) {
        for (std::size_t at = open + 1; tokens_[at].is(",") || isName(at); ++at) {
            if (tokens_[at].isWord()) {
                declare(at, kind, scope);
            }
        }
    }

    /// A proctype, an inline, a type or a claim. One whose braces do not pair up goes on to the next.
    std::size_t readUnit(std::size_t first) {
        const Token& keyword = tokens_[first];
        std::size_t end = first + 1;
        for (std::size_t close = tokens_.size();
             end <= close && end < tokens_.size() && !tokens_[end].isIn(promelaUnits); ++end) {
            close = tokens_[end].is("{") && close == tokens_.size() && tokens_[end].partner > end ? tokens_[end].partner
                                                                                                  : close;
        }
        const Span extent = tokens_.spanOf(first, end);
        const Kind kind = keyword.is("inline")                        ? Macro
                          : keyword.is("typedef")                     ? Type
                          : keyword.isIn(" ltl never trace notrace ") ? Property
                                                                      : Process;
        enter(isName(first + 1) ? first + 1 : first, kind, extent);
        index_.rank = kind == Process ? Rank::System : index_.rank;
        if (kind == Macro && tokens_[first + 2].is("(")) {
            declareAll(first + 2, Variable, extent);
        }
        blockEnds_ = {end - 1};
        for (std::size_t at = first + 1; at < end;) {
            at = readToken(at);
        }
        owner_ = none;
        return end;
    }

    std::size_t readDirective(std::size_t first) {
        std::size_t end = first + 1;
        while (!tokens_[end].startsLine) {
            ++end;
        }
        const std::size_t name = first + 2;
        const int outer = owner_;
        if (name < end && tokens_[first + 1].is("include") && tokens_[name].kind == Token::Kind::Quoted) {
            index_.imports.emplace_back(tokens_[name].text.substr(1, tokens_[name].text.size() - 2));
        } else if (name < end && tokens_[first + 1].is("define") && tokens_[name].isWord()) {
            owner_ = none;
            enter(name, Macro, tokens_.spanOf(first, end));
            if (tokens_[name + 1].is("(") && tokens_[name + 1].span.begin == tokens_[name].span.end) {
                declareAll(name + 1, Variable, tokens_.spanOf(first, end));
            }
        }
        for (std::size_t at = name; at < end; ++at) {
            if (isName(at) && !isRead(at)) {
                readUse(at);
            }
        }
        owner_ = outer;
        return end;
    }

    /// Returns the next place to read.
    std::size_t readToken(std::size_t at) {
        const Token& token = tokens_[at];
        while (blockEnds_.size() > 1 && blockEnds_.back() < at) {
            blockEnds_.pop_back();
        }
        if (token.is("#") && token.startsLine) {
            return readDirective(at);
        }
        if (token.is("{") && token.partner > at) {
            blockEnds_.push_back(token.partner);
        }
        bracketEnd_ = token.isIn(" ( [ ") ? std::max(bracketEnd_, token.partner) : bracketEnd_;
        if (!token.isWord() || isRead(at)) {
            return at + 1;
        }
        if (token.is("mtype")) {
            readMtype(at);
        } else if (token.isIn(promelaTypes)) {
            readDeclarators(at + 1, token);
        } else if (isName(at)) {
            readName(at);
        }
        return at + 1;
    }

    void readName(std::size_t at) {
        const Token& previous = tokens_[at - 1];
        const bool startsStatement = tokens_[at].startsLine || previous.isIn(" ; -> :: : { } ( hidden show local ");
        const bool inFormula = owner_ != none && index_.symbols[owner_].kind == Property;
        if (startsStatement && !inFormula && isName(at + 1) && !tokens_[at + 1].startsLine &&
            !tokens_[at + 1].is("in")) {
            use(at, Type | Macro, false);
            readDeclarators(at + 1, tokens_[at]);
        } else if (startsStatement && owner_ != none && at > bracketEnd_ && tokens_[at + 1].is(":")) {
            declare(at, State, index_.symbols[owner_].extent);
        } else {
            readUse(at);
        }
    }

    void readUse(std::size_t at) {
        const Token& previous = tokens_[at - 1];
        const int before = previous.isIn(" . @ : ") ? useBefore(at - 1) : none;
        // `P[0]:x` is a variable of a process, but in `(a -> b : c)` and after a label the colon means something else.
        const bool isRemote = previous.is(":") && before != none && index_.uses[before].declares == none &&
                              previous.span.end == tokens_[at].span.begin;
        // A macro can put its argument after a dot.
        const Kinds parameter = owner_ != none && index_.symbols[owner_].kind == Macro ? Kinds{Variable} : 0;
        const bool isArgument = previous.isIn(" ( , ") && tokens_[at + 1].isIn(" ) , ");
        const Kinds kinds = previous.is(".")            ? Field | Macro | parameter
                            : previous.isIn(" @ goto ") ? State | Macro | parameter
                            : isArgument                ? anyKind
                                                        : anyKind & ~(Field | State);
        use(at, kinds, false, previous.is(":") && !isRemote ? none : before);
    }

    void readMtype(std::size_t at) {
        const bool hasSubtype = tokens_[at + 1].is(":") && isName(at + 2);
        std::size_t next = at + (hasSubtype ? 3 : 1);
        next += tokens_[next].is("=") ? 1 : 0;
        if (tokens_[next].is("{")) {
            if (hasSubtype) {
                declare(at + 2, Type);
            }
            declareAll(next, Value, std::nullopt);
            return;
        }
        if (hasSubtype) {
            use(at + 2, Type, false);
        }
        readDeclarators(next, tokens_[at]);
    }

    /// As in `a, b[3] = 1, c`. Their sizes and values are read later, like any other expression.
    void readDeclarators(std::size_t at, const Token& type) {
        const bool isField = owner_ != none && index_.symbols[owner_].kind == Type;
        while (isName(at) && !isRead(at)) {
            const std::optional<Span> scope =
                owner_ == none ? std::nullopt : std::optional(tokens_.spanOf(at, blockEnds_.back() + 1));
            declare(at, isField ? Field : type.is("chan") ? Channel : Variable, scope).type = type.text;
            for (++at; !tokens_[at].startsLine && !tokens_[at].closes() && !tokens_[at].isIn(" , ; -> :: ");) {
                at = tokens_.after(at);
            }
            if (!tokens_[at++].is(",")) {
                return;
            }
        }
    }

    /// The last token of each block that is open, from the unit's own inwards.
    std::vector<std::size_t> blockEnds_;
    std::size_t bracketEnd_ = 0;
};

} // namespace

void indexPromela(Index& index) {
    PromelaIndexer(index).read();
}

} // namespace partialmodel::symbols
