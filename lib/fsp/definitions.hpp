#pragma once

#include "fsp/load.hpp"
#include "fsp/members.hpp"

namespace partialmodel::fsp {

/// The most copies of definitions that a system may be made from.
inline constexpr std::size_t maxCopies = 500'000;
/// How deep composites and sequential processes may be nested in each other, their brackets included.
inline constexpr int maxDefinitionDepth = 2'000;

/// The definitions that can stand for a process. Only those that the system uses are lowered, as in LTSA.
class Definitions {
public:
    Definitions(const std::vector<Declaration>& declarations, syntax::Assertions& assertions, Context& context,
                std::vector<Expanded>* expanded);

    /// Whether no process is defined, not even one that had to be skipped.
    bool empty() const { return entries_.empty() && skipped_.empty(); }
    /// Sets the model's system, the names of the others, its modifier and its network.
    void lowerSystem(const std::string& requested);

private:
    struct Entry {
        const Name* name;
        const std::vector<syntax::Constant>* parameters;
        const Declaration* declaration;
        /// Null unless it is a composite.
        const ProcessDefinition* composite;
    };
    /// Each is what one name in a composition stands for.
    using Operands = std::vector<Members>;
    /// Counts towards `maxDefinitionDepth` while it lives.
    class Descent {
    public:
        Descent(Definitions& owner, Span where, int levels = 1);
        Descent(const Descent&) = delete;
        Descent& operator=(const Descent&) = delete;
        ~Descent() { depth_ -= levels_; }

    private:
        int& depth_;
        int levels_;
    };

    const Entry& choose(const std::string& requested) const;
    const Entry& find(const Name& name) const;
    void refuseIfSkipped(const Name& name) const;
    Members instantiate(const Call& call, const Scope& scope);
    const Process& sequential(const Call& call, const Scope& scope);
    Process lowerSingle(const Entry& entry, const Scope& parameters, const std::string& name);
    Process lowerPrimitive(const ProcessDefinition& definition, const Scope& parameters, const std::string& name);
    Members membersOf(const ProcessDefinition& composite, const Scope& parameters);
    Urgency urgencyOf(const ProcessDefinition& composite, const Scope& parameters) const;
    void lower(const Composition& composition, const Scope& scope, Operands& result);
    void lowerLabelled(const Composition& composition, const Scope& scope, Operands& result);
    void relabel(Members& members, const Relation& relation, const Composition& composition);

    syntax::Assertions& assertions_;
    Context& context_;
    std::vector<Expanded>* expanded_;
    std::vector<Entry> entries_;
    std::unordered_map<std::string, std::size_t> byName_;
    std::unordered_map<std::string, const Skipped*> skipped_;
    /// In a model with maybe-transitions, the prefixes about the copy in hand, since each copy has decisions of its
    /// own.
    std::string prefix_;
    /// By `prefix_` and names such as `P(1,2)`: those that are one process, and the composites that stand before a `;`.
    std::unordered_map<std::string, Process> singles_;
    std::unordered_map<std::string, Process> sequentials_;
    std::unordered_set<std::string> underWay_;
    std::size_t copies_ = 0;
    int depth_ = 0;
};

} // namespace partialmodel::fsp
