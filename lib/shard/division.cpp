#include "shard/division.hpp"

#include "shard/reach.hpp"

#include <cmath>

namespace partialmodel::shard {
namespace {

using logic::VariableId;

/// Divides a region into two with work in a given ratio.
///
/// It splits a box on the decision that most affects the behaviour. The side that loses the behaviour has little work,
/// and often other decisions no longer matter in it. So the largest box is split until the boxes can be dealt evenly,
/// and the deal whose larger side is least is kept.
class DesignDivider {
public:
    DesignDivider(const model::PartialModel& model, const Budget& budget)
        : designs_(model, budget, model::Holder::Either), reach_(model.network, budget) {
        const std::vector<bool> isMentioned = model::mentionedDecisions(model.network, model.properties);
        for (VariableId decision = 0; decision < isMentioned.size(); ++decision) {
            if (isMentioned[decision]) {
                mentioned_.push_back(decision);
            }
        }
        const std::vector<std::size_t> tests = reach_.of({}).tests;
        weighed_ = mentioned_;
        std::ranges::stable_sort(weighed_, std::greater(), [&](VariableId decision) { return tests[decision]; });
        weighed_.resize(std::min(weighed_.size(), tuning_.mostCandidates));
    }

    bool hasDesigns() const { return designs_.all != logic::noDesigns; }

    std::array<Region, 2> divide(const Region& region, const Fork& fork) {
        std::vector<Piece> pieces;
        for (const Box& box : region) {
            pieces.push_back(pieceOf(box));
        }
        std::array<Region, 2> best;
        double least = HUGE_VAL;
        for (std::size_t splits = 0;; ++splits) {
            std::ranges::stable_sort(pieces, std::greater(), &Piece::work);
            const std::array shares{static_cast<double>(fork.firstShare), static_cast<double>(fork.secondShare)};
            std::array<Region, 2> sides;
            std::array<double, 2> loads{};
            for (const Piece& piece : pieces) {
                const std::size_t side = loads[0] <= loads[1] ? 0 : 1;
                sides.at(side).push_back(piece.box);
                loads.at(side) += piece.work / shares.at(side);
            }
            if (const double larger = sides[1].empty() ? HUGE_VAL : std::max(loads[0], loads[1]);
                larger < least || splits == 0) {
                least = larger;
                best = std::move(sides);
            }
            const bool isEven = std::abs(loads[0] - loads[1]) <= tuning_.tolerance * (loads[0] + loads[1]) / 2;
            if (isEven || splits == tuning_.mostSplits || !splitLargest(pieces)) {
                return best;
            }
        }
    }

private:
    struct Piece {
        Box box;
        Reach::Estimate estimate;
        double work = 0;
    };

    logic::Interval valuesIn(const Box& box, VariableId decision) const {
        return box.contains(decision) ? box.at(decision) : designs_.space.domain(decision);
    }

    /// The work is taken to grow with the transitions and with the designs. Designs share work, so each split adds
    /// some: a decision counts with the power 3/4 of its values. One that no longer seems to matter still counts with
    /// 1/4, since that is a guess. Square roots, unlike powers, are rounded alike on all machines.
    Piece pieceOf(Box box) const {
        Piece piece{std::move(box)};
        piece.estimate = reach_.of(piece.box);
        piece.work = static_cast<double>(1 + piece.estimate.transitions);
        for (const VariableId decision : weighed_) {
            const double root = std::sqrt(std::sqrt(static_cast<double>(valuesIn(piece.box, decision).size())));
            piece.work *= piece.estimate.tests[decision] > 0 ? root * root * root : root;
        }
        return piece;
    }

    /// Nothing, unless there are designs on both sides of some value.
    std::optional<std::array<Box, 2>> splitOn(const Box& box, VariableId decision) {
        for (logic::Interval values = valuesIn(box, decision); values.size() > 1;) {
            const auto middle = static_cast<int>(values.low + (values.size() - 1) / 2);
            std::array halves{box, box};
            halves[0][decision] = {values.low, middle};
            halves[1][decision] = {middle + 1, values.high};
            if (!designs_.meets(setOf(designs_.space, halves[0]))) {
                values.low = middle + 1;
            } else if (!designs_.meets(setOf(designs_.space, halves[1]))) {
                values.high = middle;
            } else {
                return halves;
            }
        }
        return std::nullopt;
    }

    std::optional<std::array<Piece, 2>> bestSplit(const Piece& piece) {
        const std::vector<std::size_t>& tests = piece.estimate.tests;
        std::vector<VariableId> candidates = mentioned_;
        std::ranges::stable_sort(candidates, std::greater(), [&](VariableId decision) { return tests[decision]; });
        std::size_t triesLeft =
            std::clamp<std::size_t>(tuning_.transitionsPerSplit / (2 * reach_.size()), 1, tuning_.mostCandidates);
        std::optional<std::array<Piece, 2>> best;
        const auto kept = [](const std::array<Piece, 2>& halves) {
            return halves[0].estimate.transitions + halves[1].estimate.transitions;
        };
        for (const VariableId decision : candidates) {
            if (best && (triesLeft == 0 || tests[decision] == 0)) {
                break;
            }
            if (const std::optional<std::array<Box, 2>> boxes = splitOn(piece.box, decision)) {
                --triesLeft;
                std::array halves{pieceOf((*boxes)[0]), pieceOf((*boxes)[1])};
                if (!best || kept(halves) < kept(*best)) {
                    best = std::move(halves);
                }
            }
        }
        return best;
    }

    bool splitLargest(std::vector<Piece>& pieces) {
        for (Piece& piece : pieces) {
            if (std::optional<std::array<Piece, 2>> halves = bestSplit(piece)) {
                piece = std::move((*halves)[0]);
                pieces.push_back(std::move((*halves)[1]));
                return true;
            }
        }
        return false;
    }

    const Tuning::Shards& tuning_ = usualTuning.shards;
    model::Designs designs_;
    Reach reach_;
    std::vector<VariableId> mentioned_;
    /// The decisions that count towards the work. Their product must not overflow.
    std::vector<VariableId> weighed_;
};

} // namespace

Part partOf(const model::PartialModel& model, const std::vector<const model::Property*>& selected, Shard shard,
            const Budget& budget) {
    Share share(model, selected);
    std::optional<DesignDivider> divider;
    const auto sidesOf = [&](const Region& region, const Fork& fork) {
        if (!divider) {
            divider.emplace(model, budget);
        }
        return divider->hasDesigns() ? divider->divide(region, fork) : std::array{region, region};
    };
    Part part{.region = {Box()}};
    for (const Fork& fork : pathTo(shard)) {
        if (!share.divide(fork)) {
            part.region = sidesOf(part.region, fork).at(fork.takesSecond ? 1 : 0);
        }
    }
    part.properties = share.properties();
    constexpr Fork halving{1, 1, true};
    part.isDivisible = share.divide(halving) || !sidesOf(part.region, halving)[1].empty();
    part.region = joined(std::move(part.region), model.network.formulas.domains());
    return part;
}

} // namespace partialmodel::shard
