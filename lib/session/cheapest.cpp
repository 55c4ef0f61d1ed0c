#include "session/cheapest.hpp"

#include "session/optimiser.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::session {

Choices findCheapest(const model::PartialModel& model, model::Designs& designs, Properties properties, DesignSet within,
                     const Prices& prices, unsigned top) {
    logic::DesignSpace& space = designs.space;
    Choices found;
    for (const Knowledge* property : properties) {
        found.properties.push_back(property->property().name);
    }
    const Properties inOrder = properties;
    std::ranges::stable_partition(
        properties, [](const Knowledge* known) { return known->property().as<model::Progress>() == nullptr; });
    const auto choiceOf = [&](const Valuation& design) {
        for (Knowledge* property : properties) {
            if (const std::string caveat = found.reason.empty() ? property->caveat(space.only(design)) : "";
                !caveat.empty()) {
                found.reason = fmt::format("for {}, {}", property->property().name, caveat);
                found.proved = false;
            }
        }
        return Choice{model::named(model, design), prices.of(space, design)};
    };
    // Any design that will do is worth having, in case the search for the best is cut short.
    std::optional<Choice> anyChoice;
    try {
        const std::optional<Valuation> any =
            findHolding(designs, properties, within, [&] { return prices.cheapestValues(space); });
        if (!any) {
            Conflict conflict = findConflict(designs, inOrder, within);
            found.conflict = std::move(conflict.properties);
            found.reason = std::move(conflict.unfinished);
            return found;
        }
        anyChoice = choiceOf(*any);
        const std::unique_ptr<Optimiser> optimiser = designs.solver() == nullptr && prices.combined.empty()
                                                         ? makeShortestPath(designs, prices)
                                                         : makeMaxSat(model, space, prices);
        while (found.choices.size() < top) {
            const DesignSet candidates = candidatesIn(space, properties, within);
            const std::optional<Valuation> design = optimiser->cheapest(candidates);
            if (!design) {
                break;
            }
            space.budget().report(
                [&] { return fmt::format("trying a design that costs {}", prices.of(space, *design)); });
            if (allHoldIn(properties, *design, candidates)) {
                found.choices.push_back(choiceOf(*design));
                optimiser->exclude(*design);
            }
        }
        found.optimal = found.proved;
        return found;
    } catch (const Interrupted& interruption) {
        found.reason = interruption.what();
    } catch (const std::bad_alloc&) {
        found.reason = "the machine ran out of memory";
    }
    if (anyChoice && found.choices.size() < top &&
        std::ranges::count(found.choices, anyChoice->design, &Choice::design) == 0) {
        found.choices.push_back(std::move(*anyChoice));
    }
    return found;
}

} // namespace partialmodel::session
