#pragma once

#include "fsp/context.hpp"

#include <unordered_set>

/// The operators that only change labels. None of them touches a `tau`.
namespace partialmodel::fsp {

/// The labels after `\`, `@`, `<<` or `>>`, each of which also stands for those that extend it by whole parts.
class PrefixSet {
public:
    PrefixSet(const Label& labels, const Scope& scope, const syntax::Evaluator& evaluator);
    bool contains(const std::string& label) const;

private:
    std::unordered_set<std::string> prefixes_;
};

/// `/{new/old, ...}`, where the longest old prefix of a label counts.
class Relation {
public:
    Relation(const std::vector<Relabelling>& pairs, Scope scope, const syntax::Evaluator& evaluator);
    std::vector<std::string> operator()(const std::string& label) const;

private:
    void add(const std::vector<Relabelling>& pairs, Scope& scope, const syntax::Evaluator& evaluator);

    std::unordered_map<std::string, std::vector<std::string>> fresh_;
    std::int64_t size_ = 0;
};

using Renaming = std::function<std::vector<std::string>(const std::string&)>;

/// Offers each transition under each of the new labels of its action.
void rename(Process& process, const Renaming& renaming, Span where, Context& context);
/// `prefix:P` for one prefix, and `{prefixes}::P` for several.
void addPrefixes(Process& process, std::span<const std::string> prefixes, Span where, Context& context);

/// Gives the chosen actions fresh internal ones, the same in all the processes that it is applied to.
class Hider {
public:
    /// Hides what a definition's `\` or `@` says.
    Hider(const ProcessDefinition& definition, const Scope& parameters, Context& context);
    /// Hides again what is hidden, so that a copy of a process does not synchronise with the original.
    explicit Hider(Context& context) : context_(context) {}

    bool hides(ActionId action) const;
    void operator()(Process& process);

private:
    Context& context_;
    std::optional<PrefixSet> listed_;
    bool isInterface_ = false;
    std::unordered_map<ActionId, ActionId> hidden_;
};

} // namespace partialmodel::fsp
