#include "fsp/local_processes.hpp"

#include <fmt/format.h>

namespace partialmodel::fsp {

LocalProcesses::LocalProcesses(const ProcessDefinition& process, const Scope& parameters, syntax::Evaluator& evaluator)
    : evaluator_(evaluator), parameters_(parameters) {
    for (const LocalDefinition& local : process.locals) {
        const std::string& name = local.name.text;
        names_.insert(name);
        if (local.accepting) {
            evaluator.fail(local.name.span, "accepting states (@) are not supported; write an assert instead");
        }
        if (local.indices.parts.empty() && (name == "STOP" || name == "END" || name == "ERROR")) {
            evaluator.fail(local.name.span, fmt::format("{} is built in, and cannot be defined", name));
        }
        if (std::optional<Box> box = boxOf(local.indices)) {
            ranged_.emplace(name, families_.size());
            families_.push_back({&local, std::move(*box)});
            continue;
        }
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

std::optional<LocalProcesses::Instance>
LocalProcesses::find(const std::string& name, std::span<const syntax::Value> indices, const std::string& key) const {
    std::optional<Instance> result;
    if (const auto listed = listed_.find(key); listed != listed_.end()) {
        result = {families_[listed->second].definition, families_[listed->second].box.scope};
    }
    for (auto [entry, last] = ranged_.equal_range(name); entry != last; ++entry) {
        evaluator_.budget().tick();
        const Family& family = families_[entry->second];
        const auto ranges = std::span(family.box.ranges).subspan(parameters_.size());
        if (!std::ranges::equal(ranges, indices, [](logic::Interval range, const syntax::Value& index) {
                return std::holds_alternative<int>(index) && range.contains(std::get<int>(index));
            })) {
            continue;
        }
        if (result) {
            failOnRepeat(*std::max(result->definition, family.definition));
        }
        result = {family.definition, family.box.scope};
        for (std::size_t at = 0; at < indices.size(); ++at) {
            result->scope[parameters_.size() + at].value = indices[at];
        }
    }
    return result;
}

void LocalProcesses::failOnRepeat(const LocalDefinition& definition) const {
    evaluator_.fail(definition.name.span, fmt::format("the local process {} is defined twice", definition.name.text));
}

} // namespace partialmodel::fsp
