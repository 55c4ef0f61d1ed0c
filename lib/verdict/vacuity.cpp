#include "verdict/vacuity.hpp"

#include "verdict/investigation.hpp"

#include <map>
#include <set>

namespace partialmodel::verdict {

using model::Temporal;
using Op = Temporal::Op;

std::vector<model::Location> findVacuous(const model::Network& network, const engine::Context& context,
                                         model::Designs& designs) {
    const Temporal& formula = *context.task.property().as<Temporal>();
    // A node, and whether it matters after the first position. The copies that a quantifier makes share their location.
    using Use = std::pair<std::uint32_t, bool>;
    std::map<model::Location, std::vector<Use>> premises;
    std::set<Use> seen;
    for (std::vector<Use> pending{{formula.nodes.size() - 1, false}}; !pending.empty();) {
        const auto [index, later] = pending.back();
        pending.pop_back();
        const Temporal::Node& node = formula.nodes[index];
        if (!seen.emplace(index, later).second) {
            continue;
        }
        if (node.op == Op::Implies) {
            if (formula.nodes[node.operands[0]].op != Op::Rigid) {
                premises[node.where].emplace_back(node.operands[0], later);
            }
            pending.emplace_back(node.operands[1], later);
        } else if (node.op != Op::Not && node.op != Op::Iff) {
            for (const std::uint32_t operand : node.operands) {
                pending.emplace_back(operand, later || node.op >= Op::Next);
            }
        }
    }

    CheckOptions options = context.task.options();
    options.keepEvidence = false;
    std::vector<model::Location> vacuous;
    for (const auto& [where, uses] : premises) {
        Temporal never = formula;
        const auto add = [&](Op op, std::vector<std::uint32_t> operands) {
            never.nodes.push_back({op, std::move(operands)});
            return static_cast<std::uint32_t>(never.nodes.size() - 1);
        };
        std::vector<std::uint32_t> occasions;
        for (const auto& [premise, later] : uses) {
            occasions.push_back(later ? add(Op::Eventually, {premise}) : premise);
        }
        add(Op::Not, {add(Op::Or, occasions)});
        const model::Property property{context.task.property().name, std::move(never)};
        const engine::Task task(network, property, options);
        if (const Finding finding = investigate(context.with(task), Depth::Refute, &designs); finding.exact) {
            vacuous.push_back(where);
        }
    }
    return vacuous;
}

} // namespace partialmodel::verdict
