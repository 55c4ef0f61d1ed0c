#include "engine/program/family_search.hpp"

namespace partialmodel::engine {

FamilySearch::FamilySearch(const Context& context, DesignSet designs)
    : task_(context.task), space_(context.space), scope_(space_, designs),
      machine_(
          *task_.network().program, [&](logic::Formula guard) { return scope_.of(guard); }, &space_, space_.budget()),
      ample_(task_.options().reduce
                 ? std::optional<program::AmpleSets>(std::in_place, *task_.network().program, false, space_.budget())
                 : std::nullopt),
      chains_(machine_, ample_ ? &*ample_ : nullptr),
      review_(*task_.network().program, context.tuning().programs, task_.options().reduce), store_(machine_.words()),
      covered_(designs), open_(designs) {
    machine_.reportsLimits = true;
}

void FamilySearch::start() {
    machine_.tables = review_.tables();
    store_ = model::StateStore(machine_.words());
    nodes_.clear();
    edges_.clear();
    waiting_ = cursor_ = 0;
    machine_.forEachStart(open_, [&](const model::Word* state, DesignSet starting) {
        const std::uint32_t number = store_.add(state).index;
        nodes_.resize(store_.size());
        arrive(number, starting);
    });
    hasStarted_ = true;
}

void FamilySearch::narrow(DesignSet designs) {
    open_ = space_.both(open_, designs);
    covered_ = space_.either(designs, failing_);
}

void FamilySearch::proceed(std::size_t states) {
    if (!hasStarted_) {
        start();
    }
    for (; states > 0 && !finished(); --states, ++explored_) {
        while (cursor_ == nodes_.size() || nodes_[cursor_].isWaiting == 0) {
            cursor_ = cursor_ == nodes_.size() ? 0 : cursor_ + 1;
        }
        if (const DesignSet designs = space_.both(nodes_[cursor_].reached, open_); designs != logic::noDesigns) {
            if (nodes_[cursor_].firstEdge == program::none) {
                expand(cursor_);
            }
            passOn(cursor_, designs);
        }
        nodes_[cursor_].isWaiting = 0;
        --waiting_;
    }
    if (!finished() && review_.isDue(store_.size()) &&
        review_.review(store_.size(), store_, machine_, space_.budget())) {
        hasStarted_ = false;
    }
}

void FamilySearch::arrive(std::uint32_t state, DesignSet designs) {
    Node& node = nodes_[state];
    if (const DesignSet all = space_.either(node.reached, designs); all != node.reached) {
        node.reached = all;
        waiting_ += 1 - node.isWaiting;
        node.isWaiting = 1;
    }
}

void FamilySearch::passOn(std::uint32_t state, DesignSet designs) {
    auto edge = edges_.begin() + nodes_[state].firstEdge;
    for (; edge->to != last; ++edge) {
        space_.budget().tick(2);
        if (const DesignSet taking = space_.both(designs, edge->designs); edge->to != pastLimit) {
            arrive(edge->to, taking);
        } else if (taking != logic::noDesigns) {
            throw Interrupted(task_.network().program->faults[limit_].text);
        }
    }
    if (edge->designs != logic::noDesigns) {
        failing_ = space_.either(failing_, space_.both(designs, edge->designs));
        open_ = space_.minus(open_, failing_);
    }
}

/// Returns false if some target has too low a level.
bool FamilySearch::addEdges(std::span<const model::Successor> successors, std::uint32_t level) {
    chains_.follow(successors, level > 0);
    const std::vector<StepChains::Link>& links = chains_.links();
    hashes_.resize(links.size());
    for (std::size_t index = 0; index < links.size(); ++index) {
        if (links[index].isEnd) {
            store_.prefetch(hashes_[index] = store_.hash(chains_.state(index)));
        }
    }
    bool climbs = true;
    for (std::size_t index = 0; index < links.size(); ++index) {
        if (links[index].isEnd) {
            const std::uint32_t target = store_.add(chains_.state(index), hashes_[index]).index;
            nodes_.resize(store_.size(), {.level = level});
            climbs = climbs && (level == 0 || nodes_[target].level >= level);
            edges_.push_back({target, links[index].designs});
        }
    }
    return climbs;
}

void FamilySearch::expand(std::uint32_t number) {
    const model::Word* state = store_[number];
    const auto first = static_cast<std::uint32_t>(edges_.size());
    std::span<const model::Successor> successors;
    DesignSet failing = logic::noDesigns;
    const program::ProcessId alone =
        ample_ ? ample_->expand(machine_, state, logic::allDesigns, successors) : program::none;
    if (alone == program::none || !addEdges(successors, nodes_[number].level + 1)) {
        edges_.resize(first);
        successors = machine_.expand(state, logic::allDesigns);

        for (const model::Successor& successor : successors) {
            if (const program::FaultId fault = machine_.fault(&successor - successors.data()); fault != program::none) {
                const bool isLimit = task_.network().program->faults[fault].kind == program::Fault::Kind::Limit;
                if (isLimit) {
                    edges_.push_back({pastLimit, successor.designs});
                    limit_ = fault;
                } else if (task_.isSafety()) {
                    failing = space_.either(failing, successor.designs);
                }
            }
        }
        if (task_.isDeadlock() && machine_.moving() != logic::allDesigns && !machine_.finished(state)) {
            failing = space_.complement(machine_.moving());
        }
        addEdges(successors, 0);
    }
    edges_.push_back({last, failing});
    nodes_[number].firstEdge = first;
}

} // namespace partialmodel::engine
