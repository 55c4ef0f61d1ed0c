#include "engine/program/state_graph.hpp"
#include "engine/program/runs.hpp"

namespace partialmodel::engine {
namespace {

using logic::allDesigns;
using logic::noDesigns;

std::optional<program::AmpleSets> ampleSetsFor(const Context& context) {
    const Task& task = context.task;
    const program::Program& program = *task.network().program;
    // A never claim may count steps, as X does.
    const bool countsSteps =
        program.claim != program::none || (task.violation() != nullptr && task.violation()->countsSteps());
    if (!task.options().reduce || countsSteps) {
        return std::nullopt;
    }
    return std::optional<program::AmpleSets>(std::in_place, program, task.isFairToThreads(), context.budget());
}

} // namespace

StateGraph::StateGraph(const Context& context, logic::Scope& scope, std::size_t bytesForEdges)
    : program_(*context.task.network().program), space_(context.space), fairness_(context.task.fairness()),
      isFair_(context.task.isFairToThreads()),
      machine_(
          program_, [&](logic::Formula guard) { return scope.of(guard); }, &space_, space_.budget()),
      ample_(ampleSetsFor(context)),
      chains_(machine_, ample_ && !ample_->isHopeless() ? &*ample_ : nullptr, context.tuning().programs, isFair_),
      store_(machine_.words()), bytesForEdges_(bytesForEdges) {
    machine_.reportsLimits = true;
    number({});
}

std::vector<StateGraph::Edge> StateGraph::starts() {
    std::vector<Edge> starts;
    machine_.forEachStart(allDesigns, [&](const model::Word* state, DesignSet designs) {
        starts.push_back({store_.add(state).index, designs, 0});
        records_.resize(store_.size());
    });
    return starts;
}

std::span<const StateGraph::Edge> StateGraph::expand(Node node) {
    if (isExpanded(node)) {
        followChains(node, records_[node].way);
        collectEdges(0);
    } else {
        const Way way = chooseWay(node);
        records_[node].way = way;
        keepEdges(records_[node]);
    }
    return edges_;
}

/// Leaves the edges in `edges_`, and notes the outlook.
StateGraph::Way StateGraph::chooseWay(Node node) {
    const bool looks = chains_.isWorthLooking();
    std::span<const model::Successor> successors;
    if (looks && ample_->expand(machine_, store_[node], allDesigns, successors) != program::none) {
        chains_.follow(successors, true);
        if (collectEdges(records_[node].level + 1)) {
            // Ample steps leave the others as they are. So the next state with all its steps tells who is excused or
            // owed.
            const DesignSet assumed = fairness_ == Fairness::Weak ? allDesigns : noDesigns;
            records_[node].outlook = isFair_ ? number({.canMove = std::vector(program_.processes.size(), assumed)}) : 0;
            return Way::Ample;
        }
    }
    successors = machine_.expand(store_[node], allDesigns);
    Outlook outlook = readOutlook(successors);
    records_[node].outlook = outlook == *outlooks_[0] ? 0 : number(std::move(outlook));
    looks ? chains_.follow(successors, false) : chains_.take(successors);
    collectEdges(0);
    return looks ? Way::Chained : Way::Plain;
}

void StateGraph::followChains(Node node, Way way, model::Run* steps) {
    std::span<const model::Successor> successors;
    if (way == Way::Ample) {
        ample_->expand(machine_, store_[node], allDesigns, successors);
    } else {
        successors = machine_.expand(store_[node], allDesigns);
    }
    way == Way::Plain ? chains_.take(successors, steps) : chains_.follow(successors, way == Way::Ample, steps);
}

/// New states get the level. Returns false if some target has a lower one.
bool StateGraph::collectEdges(std::uint32_t level) {
    const std::vector<StepChains::Link>& links = chains_.links();
    hashes_.resize(links.size());
    for (std::size_t index = 0; index < links.size(); ++index) {
        if (links[index].isEnd) {
            store_.prefetch(hashes_[index] = store_.hash(chains_.state(index)));
        }
    }
    edges_.clear();
    bool climbs = true;
    for (std::size_t index = 0; index < links.size(); ++index) {
        if (links[index].isEnd) {
            const auto [target, isNew] = store_.add(chains_.state(index), hashes_[index]);
            if (isNew) {
                records_.emplace_back().level = level;
            }
            climbs = climbs && (level == 0 || records_[target].level >= level);
            edges_.push_back({target, links[index].designs, isFair_ ? moversOf(index) : 0});
        }
    }
    // An atomic sequence that tests features has many ways to few states.
    const auto keyOf = [](const Edge& edge) { return std::uint64_t{edge.to} << 32U | edge.movers; };
    std::ranges::sort(edges_, {}, keyOf);
    std::size_t kept = 0;
    for (const Edge& edge : edges_) {
        if (kept > 0 && keyOf(edges_[kept - 1]) == keyOf(edge)) {
            edges_[kept - 1].designs = space_.either(edges_[kept - 1].designs, edge.designs);
        } else {
            edges_[kept++] = edge;
        }
    }
    edges_.resize(kept);
    return climbs;
}

StateGraph::Outlook StateGraph::readOutlook(std::span<const model::Successor> successors) {
    Outlook outlook{.stopping = space_.complement(machine_.moving())};
    outlook.canMove.resize(isFair_ ? program_.processes.size() : 0);
    const auto add = [&](DesignSet& set, DesignSet more) { set = space_.either(set, more); };
    for (std::size_t index = 0; index < successors.size(); ++index) {
        const model::Successor& successor = successors[index];
        if (successor.failing) {
            const bool isLimit = program_.faults[machine_.fault(index)].kind == program::Fault::Kind::Limit;
            add(isLimit ? outlook.pastLimit : outlook.faulting, successor.designs);
            limit_ = isLimit ? machine_.fault(index) : limit_;
        }
        if (isFair_ && successor.action < program_.commands.size()) {
            add(outlook.canMove[program_.commands[successor.action].process], successor.designs);
        }
    }
    return outlook;
}

std::uint32_t StateGraph::number(Outlook outlook) {
    const auto [entry, isNew] = outlookNumbers_.try_emplace(std::move(outlook), outlooks_.size());
    if (isNew) {
        outlooks_.push_back(&entry->first);
    }
    return entry->second;
}

std::uint32_t StateGraph::moversOf(std::size_t link) {
    const auto [entry, isNew] = moverNumbers_.try_emplace(chains_.movers(link), moverSets_.size());
    if (isNew) {
        moverSets_.push_back(entry->first);
    }
    return entry->second;
}

void StateGraph::keepEdges(Record& record) {
    if (edgeBytes_ >= bytesForEdges_ || chunks_.size() + 1 >= program::none / edgesInChunk) {
        return;
    }
    if (chunks_.empty() || chunks_.back().size() + edges_.size() >= edgesInChunk) {
        chunks_.emplace_back().reserve(std::max<std::size_t>(edgesInChunk, edges_.size()));
    }
    record.first = (chunks_.size() - 1) * edgesInChunk + chunks_.back().size();
    record.count = edges_.size();
    chunks_.back().insert(chunks_.back().end(), edges_.begin(), edges_.end());
    edgeBytes_ += sizeof(Edge) * edges_.size();
}

void StateGraph::appendSteps(model::Run& run, Node from, Node to, std::uint32_t movers) {
    model::Run steps;
    followChains(from, records_[from].way, &steps);
    const model::Word* target = store_[to];
    for (std::uint32_t link = 0; link < steps.size(); ++link) {
        if (std::equal(target, target + machine_.words(), chains_.state(link)) &&
            (!isFair_ || moversOf(link) == movers)) {
            chains_.appendChain(run, steps, link);
            return;
        }
    }
    throw std::logic_error("an edge of the search is lost");
}

void StateGraph::appendFault(model::Run& run, Node from) {
    appendFailingStep(run, program_, machine_, store_[from]);
}

} // namespace partialmodel::engine
