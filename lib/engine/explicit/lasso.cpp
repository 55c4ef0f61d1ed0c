#include "engine/explicit/loop_conditions.hpp"
#include "engine/explicit/loops.hpp"

namespace partialmodel::engine {
namespace {

using Step = Product::Step;

/// A breadth-first search of one design from a state. A node is a state, doubled by whether a wanted step led to it.
class RoundTrip {
public:
    RoundTrip(Exploration& search, DesignSet design, std::uint32_t home, const std::function<bool(const Step&)>& wanted)
        : search_(search), design_(design), start_(2 * home), cameFrom_(2 * std::size_t{search.store().size()}) {
        model::StateStore& store = search.store();
        cameFrom_[start_] = Link{start_, 0};
        for (std::deque<std::uint32_t> queue{start_}; !queue.empty() && !cameFrom_[start_ + 1]; queue.pop_front()) {
            const std::uint32_t from = queue.front();
            const std::span<const Step> steps = search.product().expand(store[from / 2], design);
            for (std::uint32_t index = 0; index < steps.size(); ++index) {
                if (steps[index].kind == Step::Kind::Inner) {
                    const std::uint32_t state = store.add(search.product().target(index)).index;
                    const std::uint32_t to = 2 * state + (wanted(steps[index]) ? 1 : from % 2);
                    if (!cameFrom_.at(to)) {
                        cameFrom_[to] = Link{from, index};
                        queue.push_back(to);
                    }
                }
            }
        }
    }

    bool visited(std::uint32_t state) const { return cameFrom_[2 * std::size_t{state}].has_value(); }

    /// Adds the shortest way home that has a wanted step.
    void appendTo(model::Run& run) const {
        std::vector<Link> path;
        for (std::uint32_t node = start_ + 1; node != start_; node = path.back().node) {
            path.push_back(cameFrom_[node].value());
        }
        for (auto link = path.rbegin(); link != path.rend(); ++link) {
            const Word* state = search_.store()[link->node / 2];
            search_.product().expand(state, design_);
            search_.product().appendTo(run, state, link->step);
        }
    }

private:
    struct Link {
        std::uint32_t node;
        std::uint32_t step;
    };

    Exploration& search_;
    DesignSet design_;
    std::uint32_t start_;
    std::vector<std::optional<Link>> cameFrom_;
};

} // namespace

Trace traceLoop(const Task& task, Exploration& search, logic::DesignSpace& space, const BadLoop& loop,
                DesignSet design) {
    if (LoopConditions::applyTo(task)) {
        const auto [state, round] = findFairLoop(task, search, space, design);
        const auto entry =
            std::ranges::find_if(search.arrivals(), [&, home = state](const Exploration::Arrival& arrival) {
                return arrival.state == home && space.includes(arrival.designs, design);
            });
        Trace trace{.run = search.runTo(static_cast<std::uint32_t>(entry - search.arrivals().begin()), design)};
        trace.loopStart = trace.run.size();
        for (std::size_t step = 0; step < round.size(); ++step) {
            trace.run.append(round[step]);
        }
        return trace;
    }
    // A terminal component is all that its states reach, and the loop can start wherever it is first entered.
    std::optional<RoundTrip> component;
    if (task.fairness() == Fairness::Choice) {
        component.emplace(search, design, loop.state, [](const Step& /*step*/) { return false; });
    }
    const auto entry = std::ranges::find_if(search.arrivals(), [&](const Exploration::Arrival& arrival) {
        return (component ? component->visited(arrival.state) : arrival.state == loop.state) &&
               space.includes(arrival.designs, design);
    });
    Trace trace{.run = search.runTo(static_cast<std::uint32_t>(entry - search.arrivals().begin()), design)};
    trace.loopStart = trace.run.size();
    const auto wanted = [&](const Step& step) {
        return loop.goal == nullptr ? step.accepting
                                    : !loop.goal->onlyIf || std::ranges::count(*loop.goal->onlyIf, step.action) > 0;
    };
    RoundTrip(search, design, entry->state, wanted).appendTo(trace.run);
    return trace;
}

} // namespace partialmodel::engine
