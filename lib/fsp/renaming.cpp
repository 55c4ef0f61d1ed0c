#include "fsp/renaming.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

/// The entry of a table for the longest prefix of a label that has one.
auto findLongestPrefix(const auto& table, std::string label) {
    auto found = table.find(label);
    for (std::size_t dot = 0; found == table.end() && (dot = label.rfind('.')) != std::string::npos;) {
        label.resize(dot);
        found = table.find(label);
    }
    return found;
}

/// Replaces each action by those that `replace(action, result)` appends.
void substitute(Process& process, Span where, Context& context, const auto& replace) {
    std::vector<ActionId> alphabet;
    std::vector<std::size_t> first{0};
    for (const ActionId action : process.alphabet) {
        replace(action, alphabet);
        first.push_back(alphabet.size());
    }
    if (alphabet == process.alphabet) {
        return;
    }
    // Sorting the new transitions needs a copy too.
    context.budget.reserveIfLarge(2 * process.transitions.size() * sizeof(model::Transition));
    std::vector<model::Transition> transitions;
    transitions.reserve(process.transitions.size());
    for (model::Transition transition : process.transitions) {
        const auto letter = std::ranges::lower_bound(process.alphabet, transition.action) - process.alphabet.begin();
        context.budget.tick(10);
        context.grow(first[letter + 1] - first[letter] - 1, where);
        for (std::size_t at = first[letter]; at < first[letter + 1]; ++at) {
            transition.action = alphabet[at];
            transitions.push_back(transition);
        }
    }
    process.alphabet = std::move(alphabet);
    process.transitions = std::move(transitions);
    normalise(process, context.formulas);
}

} // namespace

PrefixSet::PrefixSet(const Label& labels, const Scope& scope, const syntax::Evaluator& evaluator) {
    for (std::string& label : evaluator.labels(labels, scope)) {
        prefixes_.insert(std::move(label));
    }
}

bool PrefixSet::contains(const std::string& label) const {
    return findLongestPrefix(prefixes_, label) != prefixes_.end();
}

Relation::Relation(const std::vector<Relabelling>& pairs, Scope scope, const syntax::Evaluator& evaluator) {
    add(pairs, scope, evaluator);
}

void Relation::add(const std::vector<Relabelling>& pairs, Scope& scope, const syntax::Evaluator& evaluator) {
    for (const Relabelling& pair : pairs) {
        if (!pair.inner.empty()) {
            for (auto& [index, inner] : evaluator.instances(pair.ranges, scope)) {
                add(pair.inner, inner, evaluator);
            }
            continue;
        }
        evaluator.expand(pair.fresh, scope, [&](const std::string& fresh) {
            evaluator.expand(pair.old, scope, [&](const std::string& old) {
                if (++size_ > syntax::maxExpansion) {
                    evaluator.fail(pair.fresh.span, fmt::format("this relabelling has more than the limit of {} pairs",
                                                                syntax::maxExpansion));
                }
                fresh_[old].push_back(fresh);
            });
        });
    }
}

std::vector<std::string> Relation::operator()(const std::string& label) const {
    const auto found = findLongestPrefix(fresh_, label);
    if (found == fresh_.end()) {
        return {label};
    }
    std::vector<std::string> labels = found->second;
    for (std::string& fresh : labels) {
        fresh.append(label, found->first.size());
    }
    return labels;
}

void rename(Process& process, const Renaming& renaming, Span where, Context& context) {
    substitute(process, where, context, [&](ActionId action, std::vector<ActionId>& result) {
        if (context.isInternal(action)) {
            result.push_back(action);
            return;
        }
        const std::vector<std::string> labels = renaming(context.nameOf(action));
        context.grow(labels.size() - 1, where);
        for (const std::string& label : labels) {
            result.push_back(context.action(label, where));
        }
    });
}

void addPrefixes(Process& process, std::span<const std::string> prefixes, Span where, Context& context) {
    const auto prefixed = [&](const std::string& label) {
        std::vector<std::string> labels(prefixes.begin(), prefixes.end());
        for (std::string& prefix : labels) {
            prefix.append(".").append(label);
        }
        return labels;
    };
    rename(process, prefixed, where, context);
}

Hider::Hider(const ProcessDefinition& definition, const Scope& parameters, Context& context)
    : context_(context), listed_(std::in_place, definition.hiding, parameters, context.evaluator),
      isInterface_(definition.isInterface) {}

bool Hider::hides(ActionId action) const {
    return listed_ ? !context_.isInternal(action) && listed_->contains(context_.nameOf(action)) != isInterface_
                   : context_.isInternal(action);
}

void Hider::operator()(Process& process) {
    substitute(process, spanAt(process.where), context_, [&](ActionId action, std::vector<ActionId>& result) {
        if (hides(action) && !hidden_.contains(action)) {
            hidden_[action] = context_.internalAction(context_.nameOf(action));
        }
        const auto found = hidden_.find(action);
        result.push_back(found == hidden_.end() ? action : found->second);
    });
}

} // namespace partialmodel::fsp
