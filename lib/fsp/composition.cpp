#include "fsp/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

std::string nameOf(const std::vector<std::string>& sharers) {
    if (sharers.size() > 4) {
        return fmt::format("{{{},...,{}}}", sharers.front(), sharers.back());
    }
    std::string list;
    for (const std::string& sharer : sharers) {
        list += (list.empty() ? "" : ",") + sharer;
    }
    return '{' + list + '}';
}

} // namespace

Members Definitions::membersOf(const ProcessDefinition& composite, const Scope& parameters) {
    Operands operands;
    lower(*composite.composition, parameters, operands);
    Members members;
    for (Members& operand : operands) {
        std::ranges::move(operand, std::back_inserter(members));
    }
    return members;
}

Urgency Definitions::urgencyOf(const ProcessDefinition& composite, const Scope& parameters) const {
    if (composite.priority.parts.empty()) {
        return nullptr;
    }
    return [this, &composite, listed = PrefixSet(composite.priority, parameters, context_.evaluator)](ActionId action) {
        return (!context_.isInternal(action) && listed.contains(context_.nameOf(action))) == composite.priorityIsHigh;
    };
}

void Definitions::lower(const Composition& composition, const Scope& scope, Operands& result) {
    const Descent descent(*this, composition.span);
    context_.grow(1, composition.span);
    if (composition.kind == Composition::Kind::Conditional) {
        const std::size_t taken = context_.evaluator.integer(composition.condition, scope) != 0 ? 0 : 1;
        if (taken < composition.operands.size()) {
            lower(composition.operands[taken], scope, result);
        }
    } else if (composition.kind == Composition::Kind::Forall) {
        for (const auto& [index, inner] : context_.evaluator.instances(composition.ranges, scope)) {
            lower(composition.operands.front(), inner, result);
        }
    } else {
        lowerLabelled(composition, scope, result);
    }
}

void Definitions::lowerLabelled(const Composition& composition, const Scope& scope, Operands& result) {
    const auto prefixFrom = [&](std::size_t first, std::span<const std::string> prefixes, const std::string& shown) {
        for (Members& operand : std::span(result).subspan(first)) {
            for (Member& member : operand) {
                addPrefixes(member.process, prefixes, composition.span, context_);
                member.process.name.insert(0, shown);
            }
        }
    };
    const std::size_t first = result.size();
    for (const auto& [prefix, inner] : context_.evaluator.instances(composition.prefix, scope)) {
        const std::size_t firstOfCopy = result.size();
        const std::size_t outerLength = prefix_.size();
        prefix_ += context_.maybes != nullptr && !prefix.empty() ? prefix + '.' : "";
        if (composition.kind == Composition::Kind::Call) {
            result.push_back(instantiate(composition.call, inner));
        }
        for (const Composition& operand : composition.operands) {
            lower(operand, inner, result);
        }
        prefix_.resize(outerLength);
        if (!prefix.empty()) {
            prefixFrom(firstOfCopy, {&prefix, 1}, prefix + ':');
        }
    }
    if (!composition.sharing.parts.empty()) {
        if (const auto sharers = context_.evaluator.labels(composition.sharing, scope); !sharers.empty()) {
            prefixFrom(first, sharers, nameOf(sharers) + "::");
        }
    }
    if (!composition.relabellings.empty()) {
        const Relation relation(composition.relabellings, scope, context_.evaluator);
        for (Members& operand : std::span(result).subspan(first)) {
            relabel(operand, relation, composition);
        }
    }
}

/// As in LTSA, a named composite is renamed as a whole, so two of its actions that get one label do not synchronise.
void Definitions::relabel(Members& members, const Relation& relation, const Composition& composition) {
    const std::optional<bool> clash = members.size() > 1 ? wouldSynchronise(members, relation, context_) : std::nullopt;
    if (clash == true) {
        const std::string name = composition.kind == Composition::Kind::Call
                                     ? composition.call.name.text
                                     : "(" + members.front().process.name + " || ...)";
        Process product = compose(std::move(members), nullptr, {name, composition.span}, context_);
        members = {{std::move(product)}};
    } else if (clash) {
        seal(members, context_);
    }
    for (Member& member : members) {
        rename(member.process, std::cref(relation), composition.span, context_);
    }
}

} // namespace partialmodel::fsp
