#pragma once

#include "fsp/bounds.hpp"

#include <unordered_set>

namespace partialmodel::fsp {

/// Finds the definition of a local process by its name and indices, without listing those of large ranges.
class LocalProcesses {
public:
    /// A definition, with values or ranges for its indices.
    struct Family {
        const LocalDefinition* definition;
        Box box;
    };

    LocalProcesses(const ProcessDefinition& process, const Scope& parameters, syntax::Evaluator& evaluator);

    /// Null if there is none. Otherwise `scope` becomes the parameters and the indices.
    const LocalDefinition* find(const std::string& name, std::span<const syntax::Value> indices, Scope& scope) const;
    /// The name and the indices joined by dots, which is how LTSA matches them.
    static std::string keyOf(const std::string& name, std::span<const syntax::Value> indices);
    bool defines(const std::string& name) const { return names_.contains(name); }
    /// Together they cover every declared index.
    const std::vector<Family>& families() const { return families_; }

private:
    /// The definitions that have one name.
    struct Namesakes {
        /// Positions in `families_`, of those that have ranges.
        std::vector<std::size_t> ranged;
        bool hasListed = false;
    };

    std::optional<Box> boxOf(const Label& indices) const;
    [[noreturn]] void failOnRepeat(const LocalDefinition& definition) const;

    syntax::Evaluator& evaluator_;
    const Scope& parameters_;
    std::unordered_map<std::string_view, Namesakes> names_;
    std::vector<Family> families_;
    /// The positions in `families_` of single local processes, by key.
    std::unordered_map<std::string, std::size_t> listed_;
};

} // namespace partialmodel::fsp
