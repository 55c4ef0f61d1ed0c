#include "engine/invariants/linear.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <utility>

namespace partialmodel::engine {
namespace {

using namespace model;

/// Nonzero entries, by ascending index.
using Sparse = std::vector<std::pair<std::uint32_t, std::int64_t>>;

/// Larger weights are useless to a SAT solver, and smaller ones cannot overflow.
constexpr std::int64_t largestWeight = 1 << 24;

Sparse combine(std::int64_t timesA, const Sparse& a, std::int64_t timesB, const Sparse& b) {
    Sparse sum;
    sum.reserve(a.size() + b.size());
    for (auto i = a.begin(), j = b.begin(); i != a.end() || j != b.end();) {
        const std::uint32_t index = j == b.end() || (i != a.end() && i->first < j->first) ? i->first : j->first;
        std::int64_t value = i != a.end() && i->first == index ? timesA * (i++)->second : 0;
        value += j != b.end() && j->first == index ? timesB * (j++)->second : 0;
        if (value != 0) {
            sum.emplace_back(index, value);
        }
    }
    return sum;
}

std::int64_t entry(const Sparse& vector, std::uint32_t index) {
    const auto found = std::ranges::lower_bound(vector, index, {}, &Sparse::value_type::first);
    return found != vector.end() && found->first == index ? found->second : 0;
}

/// Solves homogeneous equations. It starts from one candidate for each unknown, and makes all candidates satisfy one
/// equation after another, cheapest first, by adding multiples of the smallest. Dropping a candidate is always sound.
class Elimination {
public:
    Elimination(std::uint32_t unknowns, const Tuning::Invariants& tuning)
        : candidates_(unknowns), work_(tuning.eliminationWork), workPerTerm_(tuning.eliminationWorkPerTerm) {
        for (std::uint32_t unknown = 0; unknown < unknowns; ++unknown) {
            candidates_[unknown].weights = {{unknown, 1}};
        }
    }

    /// An unknown may come several times.
    void addEquation(const Sparse& terms) {
        const auto row = static_cast<std::uint32_t>(touching_.size());
        touching_.emplace_back();
        for (const auto& [unknown, factor] : terms) {
            Sparse& errors = candidates_[unknown].errors;
            if (errors.empty() || errors.back().first != row) {
                errors.emplace_back(row, 0);
                touching_[row].push_back(unknown);
            }
            errors.back().second += factor;
            if (errors.back().second == 0) {
                errors.pop_back();
            }
        }
        work_ += workPerTerm_ * static_cast<std::int64_t>(terms.size());
    }

    std::vector<Sparse> solve(const Budget& budget) {
        std::priority_queue<std::pair<std::size_t, std::uint32_t>, std::vector<std::pair<std::size_t, std::uint32_t>>,
                            std::greater<>>
            rows;
        for (std::uint32_t row = 0; row < touching_.size(); ++row) {
            rows.emplace(refresh(row), row);
        }
        while (!rows.empty() && work_ > 0) {
            const auto [estimate, row] = rows.top();
            rows.pop();
            const std::size_t cost = refresh(row);
            budget.tick(16 + cost);
            if (cost > estimate + estimate / 4) {
                rows.emplace(cost, row);
            } else {
                work_ -= static_cast<std::int64_t>(cost);
                eliminate(row);
            }
        }
        std::vector<Sparse> basis;
        for (Candidate& candidate : candidates_) {
            if (!candidate.weights.empty() && candidate.errors.empty()) {
                basis.push_back(std::move(candidate.weights));
            }
        }
        return basis;
    }

private:
    struct Candidate {
        Sparse weights;
        /// By how much it misses each equation.
        Sparse errors;
        std::size_t size() const { return weights.size() + errors.size(); }
    };

    /// Leaves the candidates that miss this equation, smallest first, and returns the cost of mending them.
    std::size_t refresh(std::uint32_t row) {
        std::vector<std::uint32_t>& ids = touching_[row];
        std::erase_if(ids, [&](std::uint32_t id) { return entry(candidates_[id].errors, row) == 0; });
        std::ranges::sort(ids, {}, [&](std::uint32_t id) { return std::pair(candidates_[id].size(), id); });
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        std::size_t cost = 0;
        for (std::size_t index = 1; index < ids.size(); ++index) {
            cost += candidates_[ids[0]].size() + candidates_[ids[index]].size();
        }
        return cost;
    }

    void eliminate(std::uint32_t row) {
        const std::vector<std::uint32_t> ids = std::move(touching_[row]);
        const Candidate pivot = ids.empty() ? Candidate{} : std::exchange(candidates_[ids[0]], {});
        for (std::size_t index = 1; index < ids.size(); ++index) {
            Candidate& other = candidates_[ids[index]];
            const std::int64_t timesOther = entry(pivot.errors, row);
            const std::int64_t timesPivot = -entry(other.errors, row);
            other = {combine(timesOther, other.weights, timesPivot, pivot.weights),
                     combine(timesOther, other.errors, timesPivot, pivot.errors)};
            shrink(other);
            for (const auto& [touched, error] : pivot.errors) {
                touching_[touched].push_back(ids[index]);
            }
        }
    }

    static void shrink(Candidate& candidate) {
        std::int64_t divisor = 0;
        for (auto term = candidate.weights.begin(); divisor != 1 && term != candidate.weights.end(); ++term) {
            divisor = std::gcd(divisor, term->second);
        }
        bool tooLarge = false;
        for (Sparse* part : {&candidate.weights, &candidate.errors}) {
            for (auto& [index, value] : *part) {
                value = divisor > 1 ? value / divisor : value;
                tooLarge = tooLarge || std::abs(value) > largestWeight;
            }
        }
        if (tooLarge) {
            candidate = {};
        }
    }

    std::vector<Candidate> candidates_;
    /// For each equation, the candidates that may miss it.
    std::vector<std::vector<std::uint32_t>> touching_;
    std::int64_t work_;
    std::int64_t workPerTerm_;
};

/// A SAT solver is poor at subtracting one long sum from another, so the differences in which many terms cancel are
/// added beforehand.
void addDifferences(std::vector<Sparse>& basis, const Tuning::Invariants& tuning) {
    std::vector<Sparse> longest(std::min(basis.size(), tuning.mostCombined));
    std::ranges::partial_sort_copy(basis, longest, std::greater(), &Sparse::size, &Sparse::size);
    for (std::size_t second = 0; second < longest.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> ratios;
            for (const auto& [unknown, mine] : longest[first]) {
                if (const std::int64_t theirs = entry(longest[second], unknown); theirs != 0) {
                    const std::int64_t divisor = std::gcd(mine, theirs) * (mine < 0 ? -1 : 1);
                    ++ratios[{mine / divisor, theirs / divisor}];
                }
            }
            const auto commonest = std::ranges::max_element(ratios, {}, [](const auto& ratio) { return ratio.second; });
            if (commonest != ratios.end() && commonest->second >= tuning.fewestCancelled &&
                commonest->first.first < 1000 && std::abs(commonest->first.second) < 1000) {
                basis.push_back(
                    combine(commonest->first.second, longest[first], -commonest->first.first, longest[second]));
            }
        }
    }
}

/// The sums over some processes. An action in which all of these take part may be a reset: wherever they were, their
/// weights add up to 0 after it.
std::vector<LinearInvariant> sumsOver(std::span<const ProcessId> processes, const std::vector<bool>& isReset,
                                      const LiveParts& live, const Tuning::Invariants& tuning, const Budget& budget) {
    constexpr std::uint32_t weightless = ~std::uint32_t{0};
    std::vector<LinearInvariant::Term> unknowns;
    std::vector<std::vector<std::uint32_t>> unknownOf(live.processes().size());
    for (const ProcessId id : processes) {
        const LiveProcess& process = live.processes()[id];
        std::vector<std::uint32_t>& own = unknownOf[id];
        own.resize(process.reachedIn.size(), weightless);
        for (StateId state = 0; state < own.size(); ++state) {
            if (process.isLive(state) && std::ranges::count(process.starts, state) == 0) {
                own[state] = static_cast<std::uint32_t>(unknowns.size());
                unknowns.push_back({id, state, 0});
            }
        }
    }

    // All of a process's transitions on an action must change the sum equally, and the participants' changes must
    // cancel.
    Elimination elimination(static_cast<std::uint32_t>(unknowns.size()), tuning);
    std::vector<Sparse> ofAction(live.network().actions.size());
    std::vector<std::pair<ProcessId, const Transition*>> firstOn(ofAction.size());
    Sparse equation;
    for (const ProcessId id : processes) {
        const auto addChange = [&](Sparse& terms, const Transition& t, std::int64_t sign) {
            for (const auto& [state, factor] :
                 {std::pair(t.to, sign), std::pair(t.from, isReset[t.action] ? 0 : -sign)}) {
                if (unknownOf[id][state] != weightless && factor != 0) {
                    terms.emplace_back(unknownOf[id][state], factor);
                }
            }
        };
        // A counter that many threads share has the same equations for each of them.
        std::set<Sparse> known;
        for (const Transition* t : live.processes()[id].transitions) {
            budget.tick(8);
            auto& [owner, first] = firstOn[t->action];
            if (first == nullptr || owner != id) {
                firstOn[t->action] = {id, t};
                addChange(ofAction[t->action], *t, 1);
            } else {
                equation.clear();
                addChange(equation, *t, 1);
                addChange(equation, *first, -1);
                if (known.insert(equation).second) {
                    elimination.addEquation(equation);
                }
            }
        }
    }
    for (const Sparse& terms : ofAction) {
        elimination.addEquation(terms);
    }

    std::vector<Sparse> basis = elimination.solve(budget);
    addDifferences(basis, tuning);
    std::vector<LinearInvariant> invariants;
    for (const Sparse& weights : basis) {
        LinearInvariant& invariant = invariants.emplace_back();
        for (const auto& [unknown, weight] : weights) {
            invariant.terms.push_back({unknowns[unknown].process, unknowns[unknown].state, weight});
        }
    }
    return invariants;
}

/// Whether the action sends each participant to one location, and some of them from several.
bool gathers(ActionId action, const LiveParts& live, const Budget& budget) {
    bool hasSeveralSources = false;
    for (const ProcessId id : live.participants(action)) {
        const Transition* first = nullptr;
        budget.tick(live.processes()[id].transitions.size());
        for (const Transition* t : live.processes()[id].transitions) {
            if (t->action == action && first != nullptr && t->to != first->to) {
                return false;
            }
            hasSeveralSources = hasSeveralSources || (t->action == action && first != nullptr);
            first = t->action == action ? t : first;
        }
    }
    return hasSeveralSources;
}

} // namespace

std::vector<LinearInvariant> findLinearInvariants(const LiveParts& live, const Tuning::Invariants& tuning,
                                                  const Budget& budget) {
    std::vector<ProcessId> everyone(live.processes().size());
    std::iota(everyone.begin(), everyone.end(), 0);
    std::vector<bool> isReset(live.network().actions.size());
    std::vector<LinearInvariant> sums = sumsOver(everyone, isReset, live, tuning, budget);

    // A counter of votes is equal to their number, though the action that ends a round changes both by any amount.
    std::vector<ActionId> wide;
    for (ActionId action = 0; action < isReset.size(); ++action) {
        if (live.participants(action).size() >= tuning.fewestInReset) {
            wide.push_back(action);
        }
    }
    std::ranges::stable_sort(wide, std::greater(), [&](ActionId action) { return live.participants(action).size(); });
    wide.resize(std::min(wide.size(), tuning.mostResets));
    std::erase_if(wide, [&](ActionId action) { return !gathers(action, live, budget); });
    if (!wide.empty()) {
        const std::vector<ProcessId>& gathered = live.participants(wide[0]);
        for (const ActionId action : wide) {
            isReset[action] = live.participants(action) == gathered;
        }
        std::ranges::copy(sumsOver(gathered, isReset, live, tuning, budget), std::back_inserter(sums));
    }
    return sums;
}

} // namespace partialmodel::engine
