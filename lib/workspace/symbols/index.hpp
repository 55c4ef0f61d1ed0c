#pragma once

#include "workspace/symbols/tokens.hpp"

#include <optional>
#include <string>
#include <unordered_map>

namespace partialmodel::symbols {

/// Each is a bit, since a use may stand for one of several kinds.
enum Kind : std::uint32_t {
    Process = 1U << 0U,
    /// FSP's local process, or Promela's label.
    State = 1U << 1U,
    Constant = 1U << 2U,
    /// A range or a set.
    Collection = 1U << 3U,
    Decision = 1U << 4U,
    /// A named value of a decision, or of an `mtype`.
    Value = 1U << 5U,
    Fluent = 1U << 6U,
    Property = 1U << 7U,
    Variable = 1U << 8U,
    /// A word of an FSP label. Its first use in a file counts as its declaration.
    Action = 1U << 9U,
    Component = 1U << 10U,
    Connector = 1U << 11U,
    Method = 1U << 12U,
    Instance = 1U << 13U,
    Definition = 1U << 14U,
    /// A `#define` or an `inline`.
    Macro = 1U << 15U,
    Type = 1U << 16U,
    Field = 1U << 17U,
    Channel = 1U << 18U,
};
using Kinds = std::uint32_t;
inline constexpr Kinds anyKind = ~Kinds{0};
/// What an expression of FSP or Archface-U can name.
inline constexpr Kinds valueKinds = Constant | Collection | Decision | Value | Variable;

/// In place of the number of a symbol or a use.
inline constexpr int none = -1;

struct Symbol {
    std::string_view name;
    Kind kind = Process;
    Span at;
    /// The whole declaration.
    Span extent;
    /// Where a local name is visible.
    std::optional<Span> scope;
    /// The process, component, connector or type that it stands in.
    int parent = none;
    /// An instance's component, a variable's `typedef`, or what a component or a connector extends.
    std::string_view type;
    /// What an outline calls it, if that is more than its name.
    std::string_view title;
};

/// A place where a name stands, also in its own declaration.
struct Use {
    std::string_view name;
    Span at;
    Kinds kinds = anyKind;
    /// The use before the dot or the `@`.
    int qualifier = none;
    /// The symbol that it stands in.
    int owner = none;
    /// In Archface-U, the use that names the definition which it stands in.
    int behaviour = none;
    int declares = none;
    /// Whether another file should declare it, if this one does not.
    bool isNeeded = false;
};

/// How much of a model a file holds.
enum class Rank : std::uint8_t { Declarations, Processes, System };

/// The names of one text, which must outlive it.
struct Index {
    Index(std::string_view source, Language notation);

    std::string_view text;
    Language language;
    Tokens tokens;
    std::vector<Symbol> symbols;
    std::vector<Use> uses;
    /// The numbers of the symbols that have each name.
    std::unordered_map<std::string_view, std::vector<int>> named;
    /// The files that it imports or includes, as it spells them.
    std::vector<std::string> imports;
    Rank rank = Rank::Declarations;

    /// Null if the cursor touches no name.
    const Use* useAt(std::size_t offset) const;
};

/// Each with a space before and after it.
std::string_view keywordsOf(Language language);

} // namespace partialmodel::symbols
