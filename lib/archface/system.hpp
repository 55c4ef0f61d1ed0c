#pragma once

#include "archface/receivers.hpp"

namespace partialmodel::archface {

/// The chosen connector, with what it inherits and what stands outside any connector. It points into the tree.
struct System {
    /// From the base to the connector itself.
    std::vector<const Connector*> lineage;
    std::vector<const Parameter*> parameters;
    std::vector<const ValueDefinition*> values;
    std::vector<const Requirement*> requirements;
    std::vector<const syntax::FluentDefinition*> fluents;
    std::vector<const syntax::AssertDefinition*> asserts;
    std::vector<const syntax::PossibleDefinition*> possibles;
    std::vector<const syntax::DecisionDefinition*> decisions;
    std::vector<const syntax::CostDefinition*> costs;
    std::vector<Name> locks;
    std::string program;
};

/// The connector of this name or, if it is empty, the last that nothing extends.
System chooseSystem(const Tree& tree, const std::string& name, Reporter reporter);

/// The definitions that have one name and one number of indices.
struct Rule {
    /// With the base's name for a component.
    std::string head;
    std::string name;
    const Connector* definedIn = nullptr;
    std::vector<const Definition*> clauses;

    std::size_t arity() const { return clauses.front()->indices.parts.size(); }
    const Path& path() const { return clauses.front()->path; }
};

/// A system's definitions, and what each name in their steps may stand for.
class Rules {
public:
    struct Meaning {
        std::optional<Receivers::Target> call;
        /// With a `call` too, it is meant only within the thread that its head names.
        std::optional<std::size_t> rule;
        /// A component's name, in a connector without parameters: as a last step, it starts the behaviour again.
        bool restarts = false;
    };

    /// Throws at a name that stands for nothing.
    Rules(const System& system, Receivers& receivers, Reporter reporter, const Budget& budget);

    const std::vector<Rule>& all() const { return rules_; }
    const Meaning& meaningOf(const Step& named) const { return meanings_.at(&named); }
    /// Whether a definition of another name has it as a step.
    bool isReferredTo(std::size_t rule) const { return referredTo_[rule]; }
    [[noreturn]] void failOnName(const Step& named) const;

private:
    std::string nameOf(const Path& path) const;
    std::optional<std::size_t> find(const std::string& name, std::size_t arity) const;
    void resolve(const Step& named, const Rule& within);

    Receivers& receivers_;
    Reporter reporter_;
    std::vector<Rule> rules_;
    std::map<std::pair<std::string, std::size_t>, std::size_t> ruleNamed_;
    std::vector<bool> referredTo_;
    std::unordered_map<const Step*, Meaning> meanings_;
};

} // namespace partialmodel::archface
