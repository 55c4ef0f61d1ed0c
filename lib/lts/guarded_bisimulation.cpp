#include "lts/guarded_bisimulation.hpp"

#include "support/hash.hpp"

#include <array>
#include <queue>
#include <unordered_map>

namespace partialmodel::lts {
namespace {

/// The bisimulation game, for all designs at once. In a design, two states differ if one has a step that the other
/// can answer only by going where they differ again. That is a least fixpoint, over the pairs that play can reach.
class BisimulationGame {
public:
    using DesignSet = logic::DesignSet;
    using Places = GuardedGraph::Places;

    BisimulationGame(const GuardedGraph& graph, Relation relation)
        : graph_(graph), space_(graph.space()), isWeak_(relation == Relation::Weak) {}

    DesignSet run(const Places& first, const Places& second) {
        std::vector<Answer> starts;
        for (const auto& [one, designsOfOne] : first) {
            for (const auto& [other, designsOfOther] : second) {
                if (const DesignSet designs = space_.both(designsOfOne, designsOfOther);
                    graph_.scope().meets(designs)) {
                    starts.push_back({pairOf({one, other}), designs});
                }
            }
        }
        for (std::uint32_t pair = 0; pair < pairs_.size(); ++pair) {
            expand(pair);
        }
        solve();
        DesignSet differing = logic::noDesigns;
        for (const Answer& start : starts) {
            differing = space_.either(differing, space_.both(start.designs, pairs_[start.pair].differing));
        }
        return differing;
    }

private:
    using States = std::array<State, 2>;
    struct Answer {
        std::uint32_t pair;
        DesignSet designs;
    };
    /// A step of one state of a pair.
    struct Challenge {
        std::uint32_t pair;
        DesignSet designs;
        std::vector<Answer> answers;
    };
    struct Pair {
        States states;
        DesignSet differing = logic::noDesigns;
        /// The challenges that have an answer which leads here.
        std::vector<std::uint32_t> leadingHere;
    };

    std::uint32_t pairOf(States states) {
        const auto fresh = static_cast<std::uint32_t>(pairs_.size());
        const std::uint32_t pair = table_.findOrAdd(mix(mix(0, states[0]), states[1]), fresh, [&](std::uint32_t other) {
            return pairs_[other].states == states;
        });
        if (pair == fresh) {
            pairs_.push_back({states});
        }
        return pair;
    }

    const Places& answers(State state, Label label) {
        const auto [entry, isNew] = answers_.try_emplace(std::uint64_t{state} << 32U | label);
        if (isNew) {
            const Places here{{state, logic::allDesigns}};
            entry->second = !isWeak_       ? graph_.after(here, label)
                            : label == tau ? graph_.afterTaus(here)
                                           : graph_.afterTaus(graph_.after(graph_.afterTaus(here), label));
        }
        return entry->second;
    }

    void expand(std::uint32_t pair) {
        const States states = pairs_[pair].states;
        // Most pairs differ in what they offer, and then play need not go on from them.
        DesignSet sameOffers = logic::allDesigns;
        for (const int side : {0, 1}) {
            for (const GuardedGraph::Edge& edge : graph_.leaving(states[side])) {
                DesignSet unanswered = edge.designs;
                for (const auto& [to, designs] : answers(states[1 - side], edge.label)) {
                    space_.budget().tick(2);
                    unanswered = space_.minus(unanswered, designs);
                }
                sameOffers = space_.minus(sameOffers, unanswered);
            }
        }
        pairs_[pair].differing = space_.complement(sameOffers);
        for (const int side : {0, 1}) {
            for (const GuardedGraph::Edge& edge : graph_.leaving(states[side])) {
                if (graph_.scope().meets(space_.both(sameOffers, edge.designs))) {
                    addChallenge(pair, side, edge);
                }
            }
        }
    }

    void addChallenge(std::uint32_t pair, int side, const GuardedGraph::Edge& edge) {
        Challenge challenge{pair, edge.designs};
        for (const auto& [to, designs] : answers(pairs_[pair].states[1 - side], edge.label)) {
            space_.budget().tick(10);
            if (space_.both(edge.designs, designs) != logic::noDesigns) {
                const std::uint32_t next = pairOf(side == 0 ? States{edge.to, to} : States{to, edge.to});
                pairs_[next].leadingHere.push_back(static_cast<std::uint32_t>(challenges_.size()));
                challenge.answers.push_back({next, designs});
            }
        }
        challenges_.push_back(std::move(challenge));
    }

    /// Sweeps from the pairs found last towards the start, until no set grows.
    void solve() {
        std::vector<bool> isDue(challenges_.size(), true);
        std::priority_queue<std::uint32_t> due;
        for (std::uint32_t index = 0; index < challenges_.size(); ++index) {
            due.push(index);
        }
        while (!due.empty()) {
            const Challenge& challenge = challenges_[due.top()];
            isDue[due.top()] = false;
            due.pop();
            Pair& pair = pairs_[challenge.pair];
            DesignSet won = space_.minus(challenge.designs, pair.differing);
            for (auto answer = challenge.answers.begin(); answer != challenge.answers.end() && won != logic::noDesigns;
                 ++answer) {
                space_.budget().tick(4);
                won = space_.minus(won, space_.minus(answer->designs, pairs_[answer->pair].differing));
            }
            if (won == logic::noDesigns) {
                continue;
            }
            pair.differing = space_.either(pair.differing, won);
            for (const std::uint32_t earlier : pair.leadingHere) {
                if (!isDue[earlier]) {
                    isDue[earlier] = true;
                    due.push(earlier);
                }
            }
        }
    }

    const GuardedGraph& graph_;
    logic::DesignSpace& space_;
    bool isWeak_;
    std::unordered_map<std::uint64_t, Places> answers_;
    std::vector<Pair> pairs_;
    IndexTable table_;
    std::vector<Challenge> challenges_;
};

} // namespace

logic::DesignSet designsWithoutBisimulation(const GuardedGraph& graph, const GuardedGraph::Places& first,
                                            const GuardedGraph::Places& second, Relation relation) {
    return BisimulationGame(graph, relation).run(first, second);
}

} // namespace partialmodel::lts
