#pragma once

#include "model/network.hpp"

#include <functional>
#include <optional>
#include <unordered_map>

namespace partialmodel::writers {

/// Any text as an identifier of FSP. Text that is one already, of that case, is unchanged.
std::string upperName(std::string_view text);
std::string lowerName(std::string_view text);

/// Hands out identifiers that differ from each other and from FSP's reserved words.
class NameTable {
public:
    /// These two also keep clear of the capitalised words that mean something there, such as STOP and X.
    static NameTable ofProcesses();
    static NameTable ofProperties();

    /// The identifier itself if it is free, and otherwise with a number after it.
    std::string claim(const std::string& wanted);

private:
    /// For each name that is taken, the last number that was tried after it.
    std::unordered_map<std::string, unsigned> taken_;
};

/// A network's actions as labels that LTSA reads.
class FspLabels {
public:
    /// An internal action of one process alone is hidden in that process, unless `shareInternals`.
    FspLabels(const model::Network& network, bool shareInternals);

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

/// Joins items by a separator, and starts a new line, with `indent`, when one is full.
std::string wrapped(const std::vector<std::string>& items, std::string_view separator, std::string_view indent);
/// Any text as one line of comment.
std::string comment(std::string_view text);

} // namespace partialmodel::writers
