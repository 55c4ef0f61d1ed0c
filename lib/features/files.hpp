#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <array>

namespace partialmodel::features {

inline constexpr std::size_t maxFeatures = 1'000'000;

enum class Format : std::uint8_t { None, Uvl, Dimacs };

/// What a file's extension says.
Format formatOf(const std::string& fileName);

/// The children of a feature that one rule chooses among.
struct Group {
    enum class Kind : std::uint8_t { Mandatory, Optional, Or, Alternative, Cardinality };
    Kind kind = Kind::Optional;
    /// For `Cardinality`: how many are chosen. No `most` stands for `*`.
    std::size_t fewest = 0;
    std::optional<std::size_t> most;
    std::vector<std::uint32_t> members;
    model::Location where;
};

/// In the order of `Group::Kind`.
inline constexpr std::array<std::string_view, 4> groupKeywords{"mandatory", "optional", "or", "alternative"};

struct Feature {
    std::string name;
    /// The source of each, such as `abstract true`. Constraints are not among them.
    std::vector<std::string> attributes;
    std::vector<Group> groups;
    model::Location where;
};

/// Feature `i` is decision `i`. A variable of a DIMACS file is a feature without groups, and no root.
struct Forest {
    std::vector<Feature> features;
    std::vector<std::uint32_t> roots;
};

/// Adds the decisions and constraints of the model's UVL and DIMACS sources, before it has any others. Files that
/// those import join the sources. Throws `InputError` or `Interrupted`.
Forest read(model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::features
