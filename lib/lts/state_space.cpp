#include "lts/state_space.hpp"

#include "lts/minimal.hpp"
#include "lts/set_table.hpp"
#include "model/stepper.hpp"

#include <fmt/format.h>

namespace partialmodel::lts {
namespace {

constexpr std::size_t mostNamedDecisions = 20;

class Explorer {
public:
    Explorer(const model::Network& network, logic::Scope& scope, Labels& labels)
        : budget_(scope.space().budget()), stepper_(network, scope), store_(stepper_.words()) {
        for (const model::Action& action : network.actions) {
            labelOf_.push_back(labels.of(action));
        }
        stepper_.forEachStart(logic::allDesigns,
                              [&](const model::Word* state, logic::DesignSet) { store_.add(state); });
        numberOf(0);
    }

    void run(const std::function<void(std::span<const Edge>)>& visit) {
        for (State state = 0; state < stored_.size(); ++state) {
            edges_.clear();
            if (state == end_ || state == error_) {
                edges_.push_back({state == end_ ? endMark : errorMark, state});
            } else {
                expand(state);
            }
            visit(edges_);
            if (state % 4096 == 0) {
                budget_.report([&] { return fmt::format("{} states", state); });
            }
        }
    }

private:
    void expand(State state) {
        const auto successors = stepper_.expand(store_[stored_[state]], logic::allDesigns);
        hashes_.clear();
        for (std::size_t at = 0; at < successors.size(); ++at) {
            store_.prefetch(hashes_.emplace_back(store_.hash(stepper_.target(at))));
        }
        for (std::size_t at = 0; at < successors.size(); ++at) {
            const State index = successors[at].failing ? noState : store_.add(stepper_.target(at), hashes_[at]).index;
            edges_.push_back({labelOf_[successors[at].action], index});
        }
        for (Edge& edge : edges_) {
            edge.to = edge.to == noState ? numberOnce(error_, noState) : numberOf(edge.to);
        }
        makeSet(edges_);
    }

    /// Must meet the stored states in their order. It may use the stepper.
    State numberOf(std::uint32_t index) {
        if (index == numbers_.size()) {
            const bool isEnd = stepper_.finished(store_[index]) != logic::noDesigns &&
                               stepper_.expand(store_[index], logic::allDesigns).empty();
            State fresh = noState;
            numbers_.push_back(numberOnce(isEnd ? end_ : fresh, index));
        }
        return numbers_[index];
    }

    State numberOnce(State& number, std::uint32_t index) {
        if (number == noState) {
            number = static_cast<State>(stored_.size());
            stored_.push_back(index);
        }
        return number;
    }

    const Budget& budget_;
    model::Stepper stepper_;
    model::StateStore store_;
    std::vector<Label> labelOf_;
    /// From a state's number to its index in the store, and back.
    std::vector<std::uint32_t> stored_;
    std::vector<State> numbers_;
    State end_ = noState;
    State error_ = noState;
    std::vector<std::uint64_t> hashes_;
    std::vector<Edge> edges_;
};

} // namespace

Label Labels::of(const model::Action& action) {
    if (action.visibility != model::Visibility::Visible) {
        return tau;
    }
    const auto [entry, isNew] = labels_.try_emplace(action.name, static_cast<Label>(names_.size()));
    if (isNew) {
        names_.push_back(action.name);
    }
    return entry->second;
}

std::vector<Label> Labels::alphabetOf(const model::Network& network) {
    std::vector<Label> alphabet;
    alphabet.reserve(network.actions.size());
    for (const model::Action& action : network.actions) {
        alphabet.push_back(of(action));
    }
    std::erase(alphabet, tau);
    makeSet(alphabet);
    return alphabet;
}

logic::Valuation onlyDesign(const model::PartialModel& model, const Budget& budget) {
    model::Designs designs(model, budget);
    model::requireConsistent(model, designs);
    logic::Valuation design = logic::first(designs.space, designs.all);
    const std::vector<logic::ValueSet> values = logic::possibleValues(designs.space, designs.all);
    std::vector<logic::VariableId> open;
    for (logic::VariableId decision = 0; decision < values.size(); ++decision) {
        if (values[decision].size() > 1 || values[decision].front().size() > 1) {
            open.push_back(decision);
        }
    }
    if (open.empty()) {
        return design;
    }
    std::string names;
    for (std::size_t at = 0; at < std::min(open.size(), mostNamedDecisions); ++at) {
        names += (at == 0 ? "" : ", ") + model.decisions[open[at]].name;
    }
    if (open.size() > mostNamedDecisions) {
        names += fmt::format(" and {} more", open.size() - mostNamedDecisions);
    }
    const model::Decision& first = model.decisions[open.front()];
    model.sources.fail(first.where,
                       fmt::format("a state space needs one design, but {} has {}; still open: {}. Settle each with "
                                   "an assumption, such as --assume '{} == {}'",
                                   model.system, logic::count(designs.space, designs.all), names, first.name,
                                   design[open.front()]));
}

void explore(const model::Network& network, const logic::Valuation& design, Labels& labels, const Budget& budget,
             const std::function<void(std::span<const Edge>)>& visit) {
    logic::DesignSpace space(network.formulas, model::decisionOrder(network), budget);
    logic::Scope scope(space, space.only(design));
    Explorer(network, scope, labels).run(visit);
}

Lts stateSpace(const model::Network& network, model::Modifier modifier, const logic::Valuation& design, Labels& labels,
               const Budget& budget) {
    Lts lts;
    explore(network, design, labels, budget, [&](std::span<const Edge> edges) {
        for (const Edge& edge : edges) {
            lts.add(edge.label, edge.to);
        }
        lts.closeState();
    });
    switch (modifier) {
    case model::Modifier::Minimal:
        return minimalComposite(lts, budget).lts;
    case model::Modifier::Deterministic:
        return deterministic(lts, budget).lts;
    case model::Modifier::Property:
        return completed(deterministic(lts, budget).lts, labels.alphabetOf(network), budget);
    case model::Modifier::None:
        break;
    }
    return lts;
}

} // namespace partialmodel::lts
