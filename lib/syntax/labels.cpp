#include "support/suggest.hpp"
#include "syntax/evaluator.hpp"
#include "syntax/input.hpp"
#include "syntax/word_table.hpp"

#include <fmt/format.h>

namespace partialmodel::syntax {
namespace {

using Kind = LabelPart::Kind;

/// Stands for `?` in the members of a set. No token holds it, whereas a label in quotes may hold a `?`.
constexpr char maybeMark = '\n';

std::string unmarked(std::string label) {
    std::erase(label, maybeMark);
    return label;
}

} // namespace

std::int64_t sizeOf(const Domain& domain) {
    const auto* range = std::get_if<logic::Interval>(&domain);
    return range != nullptr ? std::max<std::int64_t>(range->size(), 0) : std::ssize(std::get<1>(domain));
}

std::string memberOf(const Domain& domain, std::int64_t position) {
    const auto* range = std::get_if<logic::Interval>(&domain);
    return range != nullptr ? std::to_string(range->low + position) : std::get<1>(domain)[position];
}

void Evaluator::define(const RangeDefinition& range) {
    define(range.name, logic::Interval{integer(range.low, {}), integer(range.high, {})});
}

void Evaluator::define(const SetDefinition& set) {
    WordTable members;
    Scope scope;
    expandMarked(set.members, scope, [&](const std::string& member) { members.add(member); });
    define(set.name, std::move(members.words));
}

void Evaluator::define(const Name& name, Domain members) {
    const bool isRange = std::holds_alternative<logic::Interval>(members);
    if (!(isRange ? ranges_ : sets_).emplace(name.text, Collection{std::move(members), name.span.begin}).second) {
        fail(name.span, fmt::format("the {} {} is defined twice", isRange ? "range" : "set", name.text));
    }
}

/// The range or set that `[NAME]` names. Values, ranges and sets may share a name; an earlier range or set wins.
const Evaluator::Collection* Evaluator::collectionIn(const LabelPart& part, const Scope& scope) const {
    const Expression& inside = part.bounds.front();
    if (part.bounds.size() > 1 || inside.kind != Expression::Kind::Name || !startsWithCapital(inside.name)) {
        return nullptr;
    }
    const Collection* later = nullptr;
    for (const auto* table : {&sets_, &ranges_}) {
        if (const auto found = table->find(inside.name); found != table->end()) {
            if (found->second.where < part.span.begin) {
                return &found->second;
            }
            later = &found->second;
        }
    }
    return find(inside.name, scope) == nullptr ? later : nullptr;
}

Domain Evaluator::domain(const LabelPart& part, const Scope& scope) const {
    if (const bool isBare = part.kind == Kind::Word; isBare || part.kind == Kind::Quoted) {
        if (part.name.empty()) {
            fail(part.span, "a label cannot be empty");
        }
        if (const auto set = sets_.find(part.name); isBare && set != sets_.end()) {
            return set->second.members;
        }
        if (isBare && model_.notation == model::Notation::Fsp && startsWithCapital(part.name)) {
            std::vector<std::string> known;
            known.reserve(sets_.size());
            for (const auto& set : sets_) {
                known.push_back(set.first);
            }
            fail(part.span, fmt::format("{} is not a set, and an action starts with a small letter{}", part.name,
                                        didYouMean(part.name, known)));
        }
        if (part.name == "tau") {
            fail(part.span, "'tau' cannot be written as an action; hide an action with \\{...} instead");
        }
        return std::vector{part.name};
    }
    if (part.kind != Kind::Index) {
        WordTable result;
        std::span<const Label> members = part.members;
        if (part.kind == Kind::Difference) {
            for (const std::string& excluded : labels(members.back(), scope)) {
                result.add(excluded);
                result.add(excluded + maybeMark);
            }
            members = members.first(1);
        }
        const auto excluded = std::ssize(result.words);
        Scope inner = scope;
        for (const Label& member : members) {
            expandMarked(member, inner, [&](const std::string& label) { result.add(label); });
            if (std::ssize(result.words) > maxExpansion) {
                fail(part.span, fmt::format("this set has more than the limit of {} labels", maxExpansion));
            }
        }
        result.words.erase(result.words.begin(), result.words.begin() + excluded);
        return std::move(result.words);
    }
    Domain result;
    if (const Collection* named = collectionIn(part, scope)) {
        result = named->members;
    } else if (part.bounds.size() == 2) {
        result = logic::Interval{integer(part.bounds[0], scope), integer(part.bounds[1], scope)};
    } else if (const Value single = value(part.bounds[0], scope); !part.name.empty()) {
        fail(part.bounds[0].span, "expected a range or a set, but this is one value");
    } else if (const int* number = std::get_if<int>(&single)) {
        result = logic::Interval{*number, *number};
    } else {
        result = std::vector{toString(single)};
    }
    if (const auto* range = std::get_if<logic::Interval>(&result); range != nullptr && range->size() <= 0) {
        fail(part.span, fmt::format("the range {}..{} is empty", range->low, range->high));
    }
    return result;
}

void Evaluator::expand(const Label& label, Scope& scope, const std::function<void(const std::string&)>& visit) const {
    expandMarked(label, scope, [&](const std::string& member) {
        member.ends_with(maybeMark) ? visit(unmarked(member)) : visit(member);
    });
}

void Evaluator::expandModal(const Label& label, Scope& scope,
                            const std::function<void(const std::string&, bool)>& visit) const {
    expandMarked(label, scope, [&](const std::string& member) {
        member.ends_with(maybeMark) ? visit(unmarked(member), true) : visit(member, false);
    });
}

void Evaluator::expandMarked(const Label& label, Scope& scope,
                             const std::function<void(const std::string&)>& visit) const {
    if (label.parts.size() > maxNesting) {
        fail(label.span, fmt::format("this label has more than the limit of {} parts", maxNesting));
    }
    std::string prefix;
    expandFrom(label.parts, scope, prefix, 1, visit);
}

/// `siblings` is the product of the sizes of the earlier parts, so that a huge product is refused before it is begun.
void Evaluator::expandFrom(std::span<const LabelPart> parts, Scope& scope, std::string& prefix, std::int64_t siblings,
                           const std::function<void(const std::string&)>& visit) const {
    budget_.tick(10);
    if (parts.empty()) {
        prefix.find(maybeMark) == std::string::npos ? visit(prefix) : visit(unmarked(prefix) + maybeMark);
        return;
    }
    const LabelPart& part = parts.front();
    const Domain members = domain(part, scope);
    const std::int64_t size = sizeOf(members);
    if (size * siblings > maxExpansion) {
        fail(part.span, fmt::format("this stands for more than the limit of {} labels or indices", maxExpansion));
    }
    const bool binds = !part.variable().empty();
    const std::size_t length = prefix.size();
    for (std::int64_t at = 0; at < size; ++at) {
        const std::string word = memberOf(members, at);
        prefix.append(length == 0 ? "" : ".").append(word).append(part.isMaybe ? 1 : 0, maybeMark);
        if (prefix.size() > maxLabelLength) {
            fail(part.span, fmt::format("this label is longer than the limit of {} bytes", maxLabelLength));
        }
        if (binds) {
            scope.push_back({part.name, valueOfLabel(word.ends_with(maybeMark) ? unmarked(word) : word)});
        }
        expandFrom(parts.subspan(1), scope, prefix, size * siblings, visit);
        if (binds) {
            scope.pop_back();
        }
        prefix.resize(length);
    }
}

std::vector<std::pair<std::string, Scope>> Evaluator::instances(const Label& label, Scope scope) const {
    std::vector<std::pair<std::string, Scope>> result;
    expand(label, scope, [&](const std::string& member) { result.emplace_back(member, scope); });
    return result;
}

std::vector<std::string> Evaluator::labels(const Label& label, const Scope& scope) const {
    WordTable result;
    Scope inner = scope;
    expand(label, inner, [&](const std::string& member) { result.add(member); });
    return std::move(result.words);
}

} // namespace partialmodel::syntax
