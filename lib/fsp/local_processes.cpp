#include "fsp/local_processes.hpp"

#include <fmt/format.h>

namespace partialmodel::fsp {

LocalProcesses::LocalProcesses(const ProcessDefinition& process, const Scope& parameters, syntax::Evaluator& evaluator)
    : evaluator_(evaluator), parameters_(parameters) {
    for (const LocalDefinition& local : process.locals) {
        const std::string& name = local.name.text;
        Namesakes& namesakes = names_[name];
        if (local.accepting) {
            evaluator.fail(local.name.span, "accepting states (@) are not supported; write an assert instead");
        }
        if (local.indices.parts.empty() && (name == "STOP" || name == "END" || name == "ERROR")) {
            evaluator.fail(local.name.span, fmt::format("{} is built in, and cannot be defined", name));
        }
        if (std::optional<Box> box = boxOf(local.indices)) {
            namesakes.ranged.push_back(families_.size());
            families_.push_back({&local, std::move(*box)});
            continue;
        }
        namesakes.hasListed = true;
        Scope scope = parameters;
        evaluator.expand(local.indices, scope, [&](const std::string& index) {
            if (!listed_.emplace(syntax::dotted(name, index), families_.size()).second) {
                failOnRepeat(local);
            }
            families_.push_back({&local, {scope}});
        });
    }
}

/// The indices as a box, if they are ranges of numbers that do not depend on each other, and not all single values.
std::optional<Box> LocalProcesses::boxOf(const Label& indices) const {
    if (indices.parts.empty()) {
        return std::nullopt;
    }
    Box box{parameters_, std::vector(parameters_.size(), logic::Interval{0, 0})};
    bool several = false;
    for (const syntax::LabelPart& part : indices.parts) {
        if (part.kind != syntax::LabelPart::Kind::Index || openIn(part.bounds, box)) {
            return std::nullopt;
        }
        const syntax::Domain domain = evaluator_.domain(part, box.scope);
        const auto* range = std::get_if<logic::Interval>(&domain);
        if (range == nullptr) {
            return std::nullopt;
        }
        several = several || range->size() > 1;
        box.scope.push_back({part.name, range->low});
        box.ranges.push_back(*range);
    }
    return several ? std::optional(std::move(box)) : std::nullopt;
}

std::string LocalProcesses::keyOf(const std::string& name, std::span<const syntax::Value> indices) {
    std::string key = name;
    for (const syntax::Value& index : indices) {
        key += '.';
        key += syntax::toString(index);
    }
    return key;
}

const LocalDefinition* LocalProcesses::find(const std::string& name, std::span<const syntax::Value> indices,
                                            Scope& scope) const {
    const auto namesakes = names_.find(name);
    if (namesakes == names_.end()) {
        return nullptr;
    }
    const LocalDefinition* result = nullptr;
    if (const auto listed = namesakes->second.hasListed ? listed_.find(keyOf(name, indices)) : listed_.end();
        listed != listed_.end()) {
        result = families_[listed->second].definition;
        scope = families_[listed->second].box.scope;
    }
    for (const std::size_t position : namesakes->second.ranged) {
        evaluator_.budget().tick();
        const Family& family = families_[position];
        const auto ranges = std::span(family.box.ranges).subspan(parameters_.size());
        if (!std::ranges::equal(ranges, indices, [](logic::Interval range, const syntax::Value& index) {
                return std::holds_alternative<int>(index) && range.contains(std::get<int>(index));
            })) {
            continue;
        }
        if (result != nullptr) {
            failOnRepeat(*std::max(result, family.definition));
        }
        result = family.definition;
        scope = family.box.scope;
        for (std::size_t at = 0; at < indices.size(); ++at) {
            scope[parameters_.size() + at].value = indices[at];
        }
    }
    return result;
}

void LocalProcesses::failOnRepeat(const LocalDefinition& definition) const {
    evaluator_.fail(definition.name.span, fmt::format("the local process {} is defined twice", definition.name.text));
}

} // namespace partialmodel::fsp
