#include "features/feature_table.hpp"

#include <fmt/format.h>

namespace partialmodel::features {
namespace {

using logic::Formula;

/// The most members times the larger bound of one group's cardinality.
constexpr std::size_t maxCountingSteps = 2'000'000;

/// That some holds, and that no two do. Halving keeps the formula linear in size, and shallow.
Formula someAndNoTwo(logic::Formulas& formulas, std::span<const Formula> members, std::vector<Formula>& noTwo) {
    if (members.size() == 1) {
        return members[0];
    }
    const Formula early = someAndNoTwo(formulas, members.first(members.size() / 2), noTwo);
    const Formula late = someAndNoTwo(formulas, members.subspan(members.size() / 2), noTwo);
    noTwo.push_back(!formulas.both(early, late));
    return formulas.either(early, late);
}

Formula withinCardinality(const Group& group, std::span<const Formula> members, FeatureTable& table) {
    if (group.fewest > members.size()) {
        return logic::never;
    }
    const bool isCapped = group.most && *group.most < members.size();
    const std::size_t highest = isCapped ? *group.most + 1 : group.fewest;
    if (highest * members.size() > maxCountingSteps) {
        table.model.sources.fail(group.where, fmt::format("this group's size times its cardinality is more than the "
                                                          "limit of {}",
                                                          maxCountingSteps));
    }
    std::vector<Formula> atLeast(highest + 1, logic::never);
    atLeast[0] = logic::always;
    // From the last member up, as a diagram in their order is built.
    for (auto member = members.rbegin(); member != members.rend(); ++member) {
        table.budget.tick(10 * highest);
        for (std::size_t count = highest; count > 0; --count) {
            atLeast[count] = table.formulas.either(atLeast[count], table.formulas.both(*member, atLeast[count - 1]));
        }
    }
    return table.formulas.both(atLeast[group.fewest], isCapped ? !atLeast[highest] : logic::always);
}

} // namespace

void requireGroup(logic::VariableId parent, const Group& group, FeatureTable& table) {
    logic::Formulas& formulas = table.formulas;
    const Formula present = table.chosen(parent);
    const std::string& name = table.name(parent);
    const auto require = [&](Formula holds, const std::string& rule, model::Location where) {
        table.model.constraints.push_back({holds, "the rule that " + rule, where});
    };
    std::vector<Formula> members;
    for (const logic::VariableId member : group.members) {
        const Feature& child = table.forest.features[member];
        members.push_back(table.chosen(member));
        require(formulas.implies(members.back(), present), fmt::format("{} needs its parent {}", child.name, name),
                child.where);
        if (group.kind == Group::Kind::Mandatory) {
            require(formulas.implies(present, members.back()), fmt::format("{} is mandatory in {}", child.name, name),
                    child.where);
        }
    }
    if (group.kind == Group::Kind::Or || group.kind == Group::Kind::Alternative) {
        std::vector<Formula> ways = members;
        ways.push_back(!present);
        require(formulas.any(ways), name + " needs a feature of this group", group.where);
    }
    if (group.kind == Group::Kind::Alternative && members.size() > 1) {
        std::vector<Formula> noTwo;
        someAndNoTwo(formulas, members, noTwo);
        require(formulas.all(noTwo), name + " has at most one of these alternatives", group.where);
    }
    if (group.kind == Group::Kind::Cardinality) {
        require(formulas.implies(present, withinCardinality(group, members, table)),
                fmt::format("{} has {}..{} features of this group", name, group.fewest,
                            group.most ? std::to_string(*group.most) : "*"),
                group.where);
    }
}

} // namespace partialmodel::features
