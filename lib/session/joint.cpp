#include "session/joint.hpp"

#include <algorithm>

namespace partialmodel::session {

DesignSet candidatesIn(logic::DesignSpace& space, const Properties& properties, DesignSet within) {
    for (const Knowledge* property : properties) {
        within = space.minus(within, property->failing());
    }
    return within;
}

bool allHoldIn(Properties& properties, const Valuation& design, DesignSet candidates) {
    for (auto property = properties.begin(); property != properties.end(); ++property) {
        if (!(*property)->holdsIn(design, candidates)) {
            std::rotate(properties.begin(), property, property + 1);
            return false;
        }
    }
    return true;
}

std::optional<Valuation> findHolding(model::Designs& designs, Properties properties, DesignSet within,
                                     const std::function<Valuation()>& preferred) {
    logic::DesignSpace& space = designs.space;
    while (true) {
        const DesignSet candidates = candidatesIn(space, properties, within);
        if (!designs.meets(candidates)) {
            return std::nullopt;
        }
        DesignSet likely = candidates;
        for (const Knowledge* property : properties) {
            const DesignSet narrower = space.both(likely, property->holding());
            likely = designs.meets(narrower) ? narrower : likely;
        }
        Valuation design = *designs.nearest(likely, preferred());
        if (allHoldIn(properties, design, candidates)) {
            return design;
        }
    }
}

Conflict findConflict(model::Designs& designs, Properties properties, DesignSet within) {
    const auto dropSpare = [&](const auto& leaveNone) {
        for (std::size_t at = properties.size(); at-- > 0 && properties.size() > 1;) {
            Properties others = properties;
            others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
            if (leaveNone(others)) {
                properties = std::move(others);
            }
        }
    };
    const auto areKnownTo = [&](const Properties& some) {
        return !designs.meets(candidatesIn(designs.space, some, within));
    };
    Conflict conflict;
    try {
        if (const auto alone = std::ranges::find_if(properties, [&](Knowledge* one) { return areKnownTo({one}); });
            alone != properties.end()) {
            properties = {*alone};
        }
        dropSpare(areKnownTo);
        dropSpare([&](const Properties& some) {
            return !findHolding(designs, some, within, [&] { return some.front()->guess(); });
        });
    } catch (const Interrupted& interruption) {
        conflict.unfinished = std::string("fewer of these properties may be in conflict: ") + interruption.what();
    }
    for (const Knowledge* property : properties) {
        conflict.properties.push_back(property->property().name);
    }
    return conflict;
}

} // namespace partialmodel::session
