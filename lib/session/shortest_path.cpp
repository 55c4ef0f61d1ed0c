#include "session/optimiser.hpp"

#include <algorithm>

namespace partialmodel::session {
namespace {

class ShortestPath final : public Optimiser {
public:
    ShortestPath(model::Designs& designs, const Prices& prices)
        : space_(designs.space), prices_(prices), left_(designs.all), cheapest_(prices.cheapestValues(space_)) {}

    std::optional<logic::Valuation> cheapest(logic::DesignSet within) override {
        left_ = space_.both(left_, within);
        if (left_ == logic::noDesigns) {
            return std::nullopt;
        }
        // An edge costs what it lies above its decision's cheapest value, so the decisions that a path skips cost
        // nothing.
        std::unordered_map<logic::DesignSet, Way> best{{logic::allDesigns, {}}};
        for (const logic::DesignSet node : space_.nodesUnder(left_)) {
            std::optional<Way> way;
            std::int64_t low = space_.domain(space_.variable(node)).low;
            for (const logic::DesignSpace::Edge& edge : space_.edges(node)) {
                if (edge.child != logic::noDesigns) {
                    Way next = cheapestIn(space_.variable(node), {static_cast<int>(low), edge.high});
                    next.extra += best.at(edge.child).extra;
                    way = !way || next.extra < way->extra ? next : way;
                }
                low = std::int64_t{edge.high} + 1;
            }
            best.emplace(node, *way);
        }
        logic::Valuation design = cheapest_;
        for (logic::DesignSet node = left_; node != logic::allDesigns; node = space_.child(node, best.at(node).value)) {
            design[space_.variable(node)] = best.at(node).value;
        }
        return design;
    }

    void exclude(const logic::Valuation& design) override { left_ = space_.minus(left_, space_.only(design)); }

private:
    struct Way {
        std::int64_t extra = 0;
        int value = 0;
    };

    Way cheapestIn(logic::VariableId decision, logic::Interval values) const {
        const std::vector<std::int64_t>& prices = prices_.ofValues[decision];
        space_.budget().tick(prices.empty() ? 4 : 4 + values.size());
        if (prices.empty()) {
            return {0, values.low};
        }
        const int lowest = space_.domain(decision).low;
        const auto first = prices.begin() + (values.low - lowest);
        const auto least = std::min_element(first, first + values.size());
        return {*least - prices[cheapest_[decision] - lowest], values.low + static_cast<int>(least - first)};
    }

    logic::DesignSpace& space_;
    const Prices& prices_;
    logic::DesignSet left_;
    logic::Valuation cheapest_;
};

} // namespace

std::unique_ptr<Optimiser> makeShortestPath(model::Designs& designs, const Prices& prices) {
    return std::make_unique<ShortestPath>(designs, prices);
}

} // namespace partialmodel::session
