#include "lts/state_space.hpp"

#include "lts/minimal.hpp"
#include "lts/set_table.hpp"
#include "model/interpreter.hpp"
#include "model/state_search.hpp"

#include <fmt/format.h>

namespace partialmodel::lts {
namespace {

constexpr std::size_t mostNamedDecisions = 20;

/// Numbers the states that the search finds, with all ENDs as one, and ERROR as one more.
class Numbering {
public:
    Numbering(const model::Network& network, logic::Scope& scope, Labels& labels,
              const std::function<void(std::span<const Edge>)>& visit)
        : budget_(scope.space().budget()), visit_(visit), interpreter_(network, scope),
          search_(scope.space(), interpreter_.words(), model::StateSearch::Mode::OneDesign), store_(search_.store()) {
        for (const model::Action& action : network.actions) {
            labelOf_.push_back(labels.of(action));
        }
    }

    void run() {
        interpreter_.forEachStart(logic::allDesigns,
                                  [&](const model::Word* state, logic::DesignSet all) { search_.arrive(state, all); });
        numberOf(0);
        for (visitMarks(); !search_.finished(); visitMarks()) {
            search_.advance([&](const model::StateSearch::Arrival& arrival) {
                if (numbers_[arrival.state] != end_) {
                    expand(arrival.state);
                }
            });
        }
    }

private:
    /// END and ERROR are visited when their numbers come up.
    void visitMarks() {
        for (; visited_ == end_ || visited_ == error_; ++visited_) {
            visit_(std::array{Edge{visited_ == end_ ? endMark : errorMark, visited_}});
        }
    }

    void expand(std::uint32_t stored) {
        const auto successors = interpreter_.expand(store_[stored], logic::allDesigns);
        hashes_.clear();
        edges_.clear();
        for (std::size_t at = 0; at < successors.size(); ++at) {
            store_.prefetch(hashes_.emplace_back(store_.hash(interpreter_.target(at))));
        }
        for (std::size_t at = 0; at < successors.size(); ++at) {
            edges_.push_back({labelOf_[successors[at].action], noState});
            if (!successors[at].failing) {
                edges_.back().to = store_.add(interpreter_.target(at), hashes_[at]).index;
                search_.arrive(edges_.back().to, logic::allDesigns);
            }
        }
        for (Edge& edge : edges_) {
            edge.to = edge.to == noState ? numberOnce(error_) : numberOf(edge.to);
        }
        makeSet(edges_);
        visit_(edges_);
        if (visited_++ % 4096 == 0) {
            budget_.report([&] { return fmt::format("{} states", visited_); });
        }
    }

    /// Must meet the stored states in their order. It may use the interpreter.
    State numberOf(std::uint32_t index) {
        if (index == numbers_.size()) {
            const bool isEnd = interpreter_.finished(store_[index]) != logic::noDesigns &&
                               interpreter_.expand(store_[index], logic::allDesigns).empty();
            numbers_.push_back(isEnd ? numberOnce(end_) : numbered_++);
        }
        return numbers_[index];
    }

    State numberOnce(State& number) { return number = number == noState ? numbered_++ : number; }

    const Budget& budget_;
    const std::function<void(std::span<const Edge>)>& visit_;
    model::Interpreter interpreter_;
    model::StateSearch search_;
    model::StateStore& store_;
    std::vector<Label> labelOf_;
    /// By index in the store.
    std::vector<State> numbers_;
    State numbered_ = 0;
    State visited_ = 0;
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
    model::Designs designs(model, budget, model::Holder::Either);
    model::requireConsistent(model, designs);
    logic::Valuation design = *designs.first(logic::allDesigns);
    const std::vector<bool> mentioned = model::mentionedDecisions(model.network, model.properties);
    const std::vector<logic::ValueSet> values = designs.possibleValues();
    std::vector<logic::VariableId> open;
    for (logic::VariableId decision = 0; decision < values.size(); ++decision) {
        // A feature model describes more than the behaviour, so only the features that it mentions must be settled.
        const bool matters = mentioned[decision] || !model.decisions[decision].isFeature;
        if (matters && (values[decision].size() > 1 || values[decision].front().size() > 1)) {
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
    const std::string count = designs.count(logic::allDesigns, briefCountAllowance);
    model.sources.fail(first.where,
                       fmt::format("a state space needs one design, but {} has {}; still open: {}. Settle each with "
                                   "an assumption, such as --assume '{} == {}'",
                                   model.system, count.empty() ? "more" : count, names, first.name,
                                   design[open.front()]));
}

void explore(const model::Network& network, const logic::Valuation& design, Labels& labels, const Budget& budget,
             const std::function<void(std::span<const Edge>)>& visit) {
    logic::DesignSpace space(network.formulas, model::decisionOrder(network), budget);
    logic::Scope scope(space, space.only(design));
    Numbering(network, scope, labels, visit).run();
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
