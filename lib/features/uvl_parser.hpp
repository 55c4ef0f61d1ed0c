#pragma once

#include "features/files.hpp"
#include "features/uvl_lexer.hpp"

namespace partialmodel::features {

struct UvlConstraint {
    struct Step {
        enum class Op : std::uint8_t { Feature, Not, And, Or, Implies, Iff };
        Op op = Op::Feature;
        std::size_t operands = 0;
        /// For `Feature`.
        std::string name;
        model::Location where;
    };
    /// In postfix order.
    std::vector<Step> steps;
    std::string text;
    model::Location where;
};

struct UvlImport {
    /// Relative to the importing file.
    std::string path;
    std::string alias;
    model::Location where;
};

/// One file, with its names as they are written there.
struct UvlFile {
    std::vector<UvlImport> imports;
    /// In the order of the source, so the root is first.
    std::vector<Feature> features;
    std::vector<UvlConstraint> constraints;
    bool hasConstraintSection = false;
};

/// Reads UVL's Boolean level, and refuses what belongs to the others. Throws `InputError` or `Interrupted`.
UvlFile parseUvl(const model::Sources& sources, model::FileId file, const Budget& budget);

/// Names joined by dots, without their quotes. `separator` takes the place of those dots.
std::string parseReference(UvlLexer& lexer, std::string_view expected, char separator = '.');
UvlConstraint parseConstraint(UvlLexer& lexer);
/// Throws an `InputError` that names a construct and its language level.
[[noreturn]] void refuseLevel(const UvlLexer& lexer, const UvlToken& token, std::string_view what,
                              std::string_view level);

} // namespace partialmodel::features
