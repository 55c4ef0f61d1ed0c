#pragma once

#include "model/network.hpp"
#include "support/budget.hpp"

#include <functional>
#include <optional>

namespace partialmodel::exporting {

/// LTSA reads fewer labels than we do, so for it some actions are renamed.
enum class Spelling : std::uint8_t { ForLtsa, Exact };

/// A network's actions as labels of FSP.
class FspLabels {
public:
    /// An internal action of one process alone is hidden in that process, unless `shareInternals`.
    FspLabels(const model::Network& network, bool shareInternals, Spelling spelling, const Budget& budget);

    const std::string& operator[](model::ActionId action) const { return labels_[action]; }
    /// One label as it is, and several in braces, on lines that start with `indent`.
    std::string choice(std::span<const model::ActionId> actions, std::string_view indent = "    ") const;
    /// Always in braces.
    std::string set(std::span<const model::ActionId> actions) const;
    /// A set that matches, by prefix, the chosen actions and no others. It leaves the internal ones to the caller,
    /// unless `withInternals`. Nothing, if a chosen label is the start of another.
    std::optional<std::string> prefixSet(const std::function<bool(const model::Action&)>& chosen,
                                         bool withInternals = false) const;

    bool isPrivate(model::ActionId action) const { return private_[action]; }
    bool hasShared() const { return hasShared_; }
    /// The first parts of the labels of internal actions: those of one process, and those that several share.
    const std::string& privatePrefix() const { return privatePrefix_; }
    const std::string& sharedPrefix() const { return sharedPrefix_; }
    /// A label that no action has.
    const std::string& unused() const { return unused_; }

private:
    const std::vector<model::Action>& actions_;
    std::vector<std::string> labels_;
    std::vector<bool> private_;
    bool hasShared_ = false;
    std::string privatePrefix_;
    std::string sharedPrefix_;
    std::string unused_;
};

} // namespace partialmodel::exporting
