#include "lts/grouping.hpp"
#include "lts/reduce.hpp"
#include "lts/set_table.hpp"

#include <cmath>
#include <queue>
#include <set>

namespace partialmodel::lts {
namespace {

using model::ActionId;

/// Each action proposes the parts that have it, for composing them hides it. The smallest proposals go first.
class Grouper {
public:
    Grouper(Grouping& grouping, logic::Scope& scope, logic::Formulas& formulas, const Tuning::Groups& tuning)
        : tuning_(tuning), grouping_(grouping), scope_(scope), budget_(scope.space().budget()), formulas_(formulas),
          owners_(grouping.original->participants()), isDead_(owners_.size()), localOf_(owners_.size()),
          isMerged_(grouping.size()) {}

    void run() {
        for (const std::vector<PartId>& owners : owners_) {
            propose(owners);
        }
        while (!proposals_.empty()) {
            const std::vector<PartId> members = proposals_.top().second;
            proposals_.pop();
            if (std::ranges::none_of(members, [&](PartId member) { return isMerged_[member]; })) {
                if (std::optional<Group> group = merge(members)) {
                    adopt(std::move(*group));
                }
            }
        }
    }

private:
    void propose(const std::vector<PartId>& members) {
        budget_.tick(16);
        if (members.empty() || members.size() > tuning_.mostMembers || !proposed_.insert(members).second) {
            return;
        }
        double bits = 0;
        for (const PartId member : members) {
            bits += std::log2(grouping_.process(member).states.size());
        }
        proposals_.emplace(bits, members);
    }

    /// The members alone, with `alphabet`'s positions for actions, so that the cost does not grow with the network.
    model::Network networkOf(const std::vector<PartId>& members, const std::vector<ActionId>& alphabet) {
        model::Network network{.actions = std::vector<model::Action>(alphabet.size())};
        for (ActionId local = 0; local < alphabet.size(); ++local) {
            localOf_[alphabet[local]] = local;
        }
        for (const PartId member : members) {
            const model::Process& source = grouping_.process(member);
            budget_.tick(100 + 8 * source.alphabet.size() + 2 * source.states.size() + source.transitions.size());
            model::Process copy{.starts = source.starts, .mustFinish = source.mustFinish};
            for (const ActionId action : source.alphabet) {
                copy.alphabet.push_back(localOf_[action]);
            }
            for (const model::LocalState& state : source.states) {
                copy.states.push_back({.finished = state.finished});
            }
            for (const model::Transition& t : source.transitions) {
                if (!isDead_[t.action]) {
                    copy.transitions.push_back({t.from, localOf_[t.action], t.to, t.guard});
                }
            }
            network.canFinish = network.canFinish || (source.mustFinish && grouping_.original->canFinish);
            network.processes.push_back(std::move(copy));
        }
        return network;
    }

    std::optional<Group> merge(const std::vector<PartId>& members) {
        Group group{.members = members};
        std::vector<ActionId> alphabet;
        std::size_t sizeLimit = tuning_.productAllowance;
        for (const PartId member : members) {
            const model::Process& process = grouping_.process(member);
            alphabet.insert(alphabet.end(), process.alphabet.begin(), process.alphabet.end());
            sizeLimit += 2 * (process.states.size() + process.transitions.size());
        }
        makeSet(alphabet);
        std::ranges::copy_if(alphabet, std::back_inserter(group.hidden),
                             [&](ActionId action) { return std::ranges::includes(members, owners_[action]); });

        const model::Network network = networkOf(members, alphabet);
        std::optional<Product> whole = product(network, scope_, formulas_, sizeLimit);
        // An END offers nothing, so no process can say that it has finished and yet serves others.
        const auto isHidden = [&](ActionId local) { return group.hides(alphabet[local]); };
        if (!whole || !std::ranges::all_of(whole->afterFinishing, isHidden)) {
            return std::nullopt;
        }
        for (model::Transition& transition : whole->process.transitions) {
            transition.action = alphabet[transition.action];
        }
        whole->process.alphabet = std::move(alphabet);
        whole->process.mustFinish = network.canFinish;
        group.product = std::move(*whole);
        minimise(group, formulas_, budget_);
        return group;
    }

    void adopt(Group made) {
        const PartId part = grouping_.size();
        const Group& group = grouping_.groups.emplace_back(std::move(made));
        isMerged_.push_back(false);
        for (const PartId member : group.members) {
            isMerged_[member] = true;
        }
        for (const ActionId action : group.result.alphabet) {
            isDead_[action] = true;
        }
        for (const model::Transition& transition : group.result.transitions) {
            isDead_[transition.action] = false;
        }
        for (const ActionId action : group.result.alphabet) {
            std::vector<PartId>& owners = owners_[action];
            budget_.tick(owners.size() / 4);
            std::erase_if(owners, [&](PartId owner) { return isMerged_[owner]; });
            owners.push_back(part);
            if (owners.size() > 1) {
                propose(owners);
            }
        }
    }

    const Tuning::Groups& tuning_;
    Grouping& grouping_;
    logic::Scope& scope_;
    const Budget& budget_;
    logic::Formulas& formulas_;
    /// For each action, the parts not yet merged that have it, ascending.
    std::vector<std::vector<PartId>> owners_;
    /// Whether a group has the action and never offers it.
    std::vector<bool> isDead_;
    std::vector<ActionId> localOf_;
    std::vector<bool> isMerged_;
    std::set<std::vector<PartId>> proposed_;
    using Proposal = std::pair<double, std::vector<PartId>>;
    std::priority_queue<Proposal, std::vector<Proposal>, std::greater<>> proposals_;
};

/// The outermost groups that shrank, and the processes in none of them.
std::vector<PartId> partsToKeep(const Grouping& grouping, double worthwhileShare) {
    std::vector<PartId> kept;
    std::vector<bool> isCovered(grouping.size());
    for (PartId part = grouping.size(); part-- > 0;) {
        bool keep = !isCovered[part];
        if (grouping.isGroup(part)) {
            const Group& group = grouping.group(part);
            keep = keep && static_cast<double>(group.result.states.size()) <=
                               worthwhileShare * static_cast<double>(group.classOf.size());
            for (const PartId member : group.members) {
                isCovered[member] = isCovered[part] || keep;
            }
        }
        if (keep) {
            kept.push_back(part);
        }
    }
    std::ranges::reverse(kept);
    return kept;
}

} // namespace

bool allowsGroups(const model::Network& network, const model::Property& property) {
    return !network.hasPriority() && !network.hasVariables() &&
           (property.as<model::DeadlockFreedom>() != nullptr || property.as<model::Safety>() != nullptr);
}

MergedGroups::MergedGroups(const model::Network& original, const logic::Scope& scope, const Budget& budget,
                           const Tuning::Groups& tuning)
    : original_(&original) {
    if (original.hasPriority()) {
        throw std::logic_error("a network with priority cannot be minimised in parts");
    }
    model::Network smaller{original.formulas, original.actions, {}, original.canFinish};
    Grouping grouping{&original};
    struct WorkDone {};
    try {
        const Budget limited =
            budget.withHook([left = std::make_shared<std::size_t>(tuning.work / Budget::workBetweenChecks)] {
                if ((*left)-- == 0) {
                    throw WorkDone();
                }
            });
        logic::DesignSpace space(smaller.formulas, scope.space().order(), limited);
        logic::Scope within(space, space.copy(scope.space(), scope.designs()));
        Grouper(grouping, within, smaller.formulas, tuning).run();
    } catch (const WorkDone&) {
        budget.check();
    }

    grouping.kept = partsToKeep(grouping, tuning.worthwhileShare);
    if (grouping.kept.empty() || !grouping.isGroup(grouping.kept.back())) {
        return;
    }
    for (const PartId part : grouping.kept) {
        smaller.processes.push_back(grouping.process(part));
    }
    // Every action must be in some alphabet. Those that were hidden stay there unused.
    const auto participants = smaller.participants();
    for (ActionId action = 0; action < participants.size(); ++action) {
        if (participants[action].empty()) {
            smaller.processes.back().alphabet.push_back(action);
        }
    }
    makeSet(smaller.processes.back().alphabet);
    smaller_ = std::move(smaller);
    grouping_ = std::make_shared<const Grouping>(std::move(grouping));
}

} // namespace partialmodel::lts
