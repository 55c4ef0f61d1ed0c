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
    struct Instance {
        const LocalDefinition* definition;
        Scope scope;
    };

    LocalProcesses(const ProcessDefinition& process, const Scope& parameters, syntax::Evaluator& evaluator);

    /// `key` is the name and the indices joined by dots, which is how LTSA matches them.
    std::optional<Instance> find(const std::string& name, std::span<const syntax::Value> indices,
                                 const std::string& key) const;
    bool defines(const std::string& name) const { return names_.contains(name); }
    /// Together they cover every declared index.
    const std::vector<Family>& families() const { return families_; }

private:
    std::optional<Box> boxOf(const Label& indices) const;
    [[noreturn]] void failOnRepeat(const LocalDefinition& definition) const;

    syntax::Evaluator& evaluator_;
    const Scope& parameters_;
    std::unordered_set<std::string_view> names_;
    std::vector<Family> families_;
    /// Positions in `families_`: of single local processes by key, and of the others by name.
    std::unordered_map<std::string, std::size_t> listed_;
    std::unordered_multimap<std::string_view, std::size_t> ranged_;
};

} // namespace partialmodel::fsp
