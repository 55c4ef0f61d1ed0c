#pragma once

#include "archface/lowering.hpp"
#include "edit/likeness.hpp"

namespace partialmodel::edit {

/// The definitions that an Archface-U system needs once some of its decisions are fixed.
///
/// Each copy of a definition decides for itself, so copies that were one text may now differ. Those that still read
/// alike are one variant. One variant of a definition keeps its name. A decision that stays open is named by its path,
/// and gets a label wherever that has changed.
class Variants {
public:
    /// A copy of a definition in a behaviour.
    struct Copy {
        const archface::Outline* outline = nullptr;
        std::uint32_t id = 0;
    };
    struct Variant {
        std::string name;
        Copy example;
    };

    /// The arguments must outlive it.
    Variants(const archface::Lowering& lowering, const Fixed& fixed, const Budget& budget);

    /// None if only dropped branches led to the rule. The first has the rule's own name.
    std::vector<Variant> of(std::size_t rule) const;
    const std::string& nameOf(Copy copy) const { return names_[nodeOf(copy).variant]; }
    bool needsLabel(logic::VariableId decision) const { return needsLabel_[decision]; }
    /// Whether a copy that another definition enters has an open decision of its own.
    bool hasOpenInnerDecision() const { return hasOpenInnerDecision_; }

private:
    struct Node {
        Copy copy;
        /// The brackets and names that remain of it, in order.
        std::vector<const archface::Outline::Site*> sites;
        bool remains = false;
        bool leadsToOpenDecision = false;
        /// The copy that now leads to it first.
        std::optional<std::size_t> parent;
        std::size_t variant = 0;
    };

    std::size_t indexOf(Copy copy) const { return firstNode_.at(copy.outline) + copy.id; }
    const Node& nodeOf(Copy copy) const { return nodes_[indexOf(copy)]; }
    std::size_t ruleOf(const Node& node) const { return node.copy.outline->copies[node.copy.id].rule; }
    void walk(const archface::Outline& outline);
    void group();
    std::vector<std::int64_t> signatureOf(const Node& node) const;
    void name();
    /// Says whether it added a label.
    bool labelRenamedDecisions();

    const archface::Lowering& lowering_;
    const Fixed& fixed_;
    const Budget& budget_;
    std::unordered_map<const archface::Outline*, std::size_t> firstNode_;
    std::vector<Node> nodes_;
    /// The open brackets without a label, depth first: each one's copy and decision.
    std::vector<std::pair<std::size_t, logic::VariableId>> unlabelled_;
    bool hasOpenInnerDecision_ = false;
    std::vector<bool> needsLabel_;
    std::vector<std::string> names_;
    /// For each rule, one copy of each variant.
    std::vector<std::vector<std::size_t>> examples_;
};

} // namespace partialmodel::edit
