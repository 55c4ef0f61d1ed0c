// Weighted MaxSAT by the OLL algorithm, with stratification. The solver is asked to avoid every penalty. Where some
// cannot all be avoided, one of them is paid, and a new penalty falls on paying more than one of them.

#include "constraints/clause_form.hpp"
#include "constraints/repairing_solver.hpp"
#include "session/optimiser.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace partialmodel::session {
namespace {

using logic::Literal;

/// Counts true literals in unary, no further than it is asked to.
class Totalizer {
public:
    explicit Totalizer(std::span<const Literal> inputs) : size_(inputs.size()) {
        if (size_ == 1) {
            outputs_ = {inputs[0]};
        } else {
            halves_.emplace_back(inputs.first(size_ / 2));
            halves_.emplace_back(inputs.subspan(size_ / 2));
        }
    }

    std::size_t size() const { return size_; }

    /// A literal that is true if at least so many inputs are.
    Literal atLeast(std::size_t count, logic::ClauseSink& sink) {
        while (outputs_.size() < count) {
            const std::size_t total = outputs_.size() + 1;
            const Literal output = outputs_.emplace_back(sink.newVariable());
            for (std::size_t left = total - std::min(total, halves_[1].size_);
                 left <= std::min(total, halves_[0].size_); ++left) {
                sink.add({-halves_[0].atLeast(left, sink), -halves_[1].atLeast(total - left, sink), output});
            }
        }
        return count == 0 ? logic::trueLiteral : outputs_[count - 1];
    }

private:
    std::size_t size_;
    std::vector<Totalizer> halves_;
    std::vector<Literal> outputs_;
};

class MaxSat final : public Optimiser {
public:
    MaxSat(const model::PartialModel& model, logic::DesignSpace& space, const Prices& prices)
        : space_(space), solver_(logic::makeSolver(SatSolver::CaDiCaL, logic::Workload::ManyEasyCalls, space.budget())),
          form_(model.network.formulas, *solver_, space.budget()) {
        form_.require(model::constraintsOf(model));
        std::map<Literal, std::int64_t> weights;
        const auto add = [&](Literal literal, std::int64_t weight) {
            weights[std::abs(literal)] += literal > 0 ? weight : -weight;
        };
        for (logic::VariableId id = 0; id < prices.ofValues.size(); ++id) {
            const std::vector<std::int64_t>& own = prices.ofValues[id];
            for (std::int64_t offset = 1; offset < std::ssize(own); ++offset) {
                add(form_.decisions().atLeast(id, space.domain(id).low + offset), own[offset] - own[offset - 1]);
            }
        }
        for (const auto& [set, weight] : prices.combined) {
            add(form_.literal(space, set), weight);
        }
        for (const auto& [variable, weight] : weights) {
            if (weight != 0) {
                penalties_[weight > 0 ? variable : -variable] = std::abs(weight);
            }
        }
        lowerStratum();
    }

    std::optional<logic::Valuation> cheapest(logic::DesignSet within) override {
        solver_->add({form_.literal(space_, within)});
        while (true) {
            std::vector<Literal> avoided;
            space_.budget().tick(2 * penalties_.size());
            for (const auto& [literal, weight] : penalties_) {
                if (weight >= stratum_) {
                    avoided.push_back(-literal);
                }
            }
            if (!solver_->solve(avoided)) {
                std::erase_if(avoided, [&](Literal literal) { return !solver_->needed(literal); });
                if (avoided.size() > 1 && avoided.size() <= usualTuning.whole.largestMinimisedCore) {
                    avoided = constraints::minimalCore(*solver_, {}, std::move(avoided));
                }
                if (avoided.empty()) {
                    return std::nullopt;
                }
                pay(avoided);
            } else if (!postponed_.empty()) {
                for (const auto& [excess, weight] : std::exchange(postponed_, {})) {
                    const Literal literal = excess.sum->atLeast(excess.count, *solver_);
                    penalties_[literal] += weight;
                    excesses_.emplace(literal, excess);
                }
            } else if (!lowerStratum()) {
                return form_.decisions().decode([&](Literal literal) { return solver_->value(literal); });
            }
        }
    }

    void exclude(const logic::Valuation& design) override {
        std::vector<Literal> differs;
        for (logic::VariableId id = 0; id < design.size(); ++id) {
            differs.push_back(-form_.decisions().atLeast(id, design[id]));
            differs.push_back(form_.decisions().atLeast(id, std::int64_t{design[id]} + 1));
        }
        solver_->add(differs);
    }

private:
    /// That at least so many penalties of one core are paid.
    struct Excess {
        Totalizer* sum;
        std::size_t count;
    };

    /// The new penalties wait until the old ones can be avoided, which gives smaller cores that do not overlap.
    void pay(const std::vector<Literal>& core) {
        std::vector<Literal> paid;
        std::int64_t least = std::numeric_limits<std::int64_t>::max();
        for (const Literal avoided : core) {
            least = std::min(least, penalties_.at(paid.emplace_back(-avoided)));
        }
        for (const Literal literal : paid) {
            penalties_.at(literal) -= least;
            if (penalties_.at(literal) == 0) {
                penalties_.erase(literal);
            }
            if (const auto known = excesses_.find(literal);
                known != excesses_.end() && known->second.count < known->second.sum->size()) {
                postponed_.push_back({{known->second.sum, known->second.count + 1}, least});
            }
        }
        solver_->add(paid);
        if (paid.size() > 1) {
            postponed_.push_back({{&sums_.emplace_back(paid), 2}, least});
        }
    }

    /// Takes in the next heaviest penalties. False if there are no more.
    bool lowerStratum() {
        std::int64_t heaviest = 0;
        for (const auto& [literal, weight] : penalties_) {
            heaviest = weight < stratum_ ? std::max(heaviest, weight) : heaviest;
        }
        stratum_ = heaviest / 2 + 1;
        return heaviest > 0;
    }

    logic::DesignSpace& space_;
    std::unique_ptr<logic::Solver> solver_;
    constraints::ClauseForm form_;
    /// What is still to be paid if a literal is true.
    std::map<Literal, std::int64_t> penalties_;
    /// Lighter penalties are left out for now.
    std::int64_t stratum_ = std::numeric_limits<std::int64_t>::max();
    std::deque<Totalizer> sums_;
    std::map<Literal, Excess> excesses_;
    std::vector<std::pair<Excess, std::int64_t>> postponed_;
};

} // namespace

std::unique_ptr<Optimiser> makeMaxSat(const model::PartialModel& model, logic::DesignSpace& space,
                                      const Prices& prices) {
    return std::make_unique<MaxSat>(model, space, prices);
}

} // namespace partialmodel::session
