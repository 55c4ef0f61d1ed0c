#include "engine/ic3/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>

namespace partialmodel::engine::ic3 {
namespace {

using logic::Formula;

Cube intersection(const Cube& a, const Cube& b) {
    Cube common;
    std::ranges::set_intersection(a, b, std::back_inserter(common));
    return common;
}

} // namespace

Search::Search(const Context& context, const encode::Circuit& circuit, DesignSet designs, Formula invariant,
               Levels& levels)
    : context_(context), circuit_(circuit), levels_(levels), queries_(context, circuit, designs, invariant, levels),
      activity_(2 * circuit.formulas.size()) {}

void Search::join(LemmaLog& log, std::size_t number) {
    log_ = &log;
    number_ = number;
}

void Search::readLog() {
    between_();
    if (log_ == nullptr) {
        return;
    }
    for (LemmaLog::Entry& entry : log_->from(lemmasRead_)) {
        levels_.resize(std::max(levels_.size(), entry.level + 1));
        if (entry.author != number_ && !isBlocked(entry.cube, entry.level)) {
            keepLemma(std::move(entry.cube), entry.level);
        }
        ++lemmasRead_;
    }
}

Answer Search::run(Formula goal, std::size_t depth, std::function<void()> between) {
    between_ = std::move(between);
    const std::optional<unsigned> bound = context_.task.options().bound;
    Answer answer{Answer::Kind::NoneWithinBound};
    for (depth_ = depth; answer.kind == Answer::Kind::NoneWithinBound; ++depth_) {
        if (bound && depth_ + circuit_.stepsAfterBad() > *bound) {
            break;
        }
        context_.space.budget().report([&] { return fmt::format("IC3 at frame {}", depth_); });
        levels_.resize(std::max(levels_.size(), depth_ + 2));
        std::optional<Trace> trace;
        for (std::optional<Cube> bad; !trace && (bad = queries_.find(goal, depth_));) {
            trace = block(std::move(*bad), depth_, goal);
        }
        if (trace) {
            answer = Answer::violated(std::move(*trace));
        } else if (propagate()) {
            answer.kind = Answer::Kind::Proved;
        }
    }

    answer.statistics = queries_.statistics();
    return answer;
}

std::optional<Trace> Search::block(Cube bad, std::size_t depth, Formula goal) {
    std::vector<Obligation> obligations{{{std::move(bad)}}};
    // The lowest level first, and there the newest.
    std::priority_queue<std::pair<std::int64_t, std::size_t>> queue;
    const auto enqueue = [&](std::size_t index, std::size_t level) {
        queue.emplace(-static_cast<std::int64_t>(level), index);
    };
    for (enqueue(0, depth); !queue.empty();) {
        readLog();
        const auto level = static_cast<std::size_t>(-queue.top().first);
        const std::size_t index = queue.top().second;
        const Cube cube = obligations[index].states.cube;
        if (const std::optional<logic::Valuation> design = queries_.startIn(cube)) {
            std::vector<const Predecessors*> path;
            for (std::size_t at = index; obligations[at].successor; at = *obligations[at].successor) {
                path.push_back(&obligations[at].states);
            }
            return circuit_.decode(*design, goal, path.size(), [&](std::size_t step, logic::Valuation& values) {
                for (const logic::VariableId input : step > 0 ? path[step - 1]->inputs : path[0]->inputs) {
                    values[input] = 0;
                }
                for (const logic::VariableId input : path[step]->inputs) {
                    values[input] = 1;
                }
            });
        }
        std::size_t blockedUpTo = level;
        if (!isBlocked(cube, level)) {
            if (queries_.canEnter(cube, level - 1)) {
                obligations.push_back({queries_.predecessors(cube), index});
                enqueue(obligations.size() - 1, level - 1);
                continue;
            }
            blockedUpTo = learn(usableCore(cube), level, true);
        }
        queue.pop();
        // Trying again further on finds runs that are longer than the depth, which a bound forbids.
        if (blockedUpTo < depth && !context_.task.options().bound) {
            enqueue(index, blockedUpTo + 1);
        }
    }
    return std::nullopt;
}

bool Search::isBlocked(const Cube& cube, std::size_t level) const {
    for (; level < levels_.size(); ++level) {
        context_.space.budget().tick(levels_[level].size());
        if (std::ranges::any_of(levels_[level],
                                [&](const Cube& lemma) { return std::ranges::includes(cube, lemma); })) {
            return true;
        }
    }
    return false;
}

/// The last query's core, with enough of the cube put back that no design starts in it.
Cube Search::usableCore(const Cube& cube) {
    Cube core = queries_.core(cube);
    if (core.size() == cube.size() || !queries_.startIn(core)) {
        return core;
    }
    const auto excludesStart = std::ranges::find_if(cube, [&](Formula l) { return queries_.neverAtStart(l); });
    if (excludesStart == cube.end()) {
        return cube;
    }
    core.insert(std::ranges::lower_bound(core, *excludesStart), *excludesStart);
    return core;
}

/// Generalises a cube that is blocked at this level, adds it as high as it holds, and returns that level.
std::size_t Search::learn(Cube cube, std::size_t level, bool mayRecurse) {
    cube = generalise(std::move(cube), level, mayRecurse);
    while (level < depth_ && !queries_.canEnter(cube, level)) {
        ++level;
    }
    for (const Formula literal : cube) {
        ++activity_[literal.code()];
    }
    addLemma(std::move(cube), level);
    return level;
}

Cube Search::generalise(Cube cube, std::size_t level, bool mayRecurse) {
    Cube order = cube;
    if (number_ != 0) {
        std::ranges::sort(order, {}, [&](Formula literal) { return mix(number_, literal.code()); });
    }
    std::ranges::stable_sort(order, {}, [&](Formula literal) { return activity_[literal.code()]; });
    Cube kept;
    for (const Formula literal : order) {
        Cube smaller = cube;
        if (std::erase(smaller, literal) == 0) {
            continue;
        }
        if (shrinkToInductive(smaller, level, kept, mayRecurse)) {
            cube = std::move(smaller);
        } else {
            kept.insert(std::ranges::lower_bound(kept, literal), literal);
        }
    }
    return cube;
}

/// A state that keeps a cube from being blocked is first blocked itself, if that is easy, and else taken into the cube
/// (Hassan, Bradley and Somenzi, FMCAD 2013).
bool Search::shrinkToInductive(Cube& cube, std::size_t level, const Cube& kept, bool mayRecurse) {
    for (int obstacles = 0; !queries_.startIn(cube);) {
        if (!queries_.canEnter(cube, level - 1)) {
            cube = usableCore(cube);
            return true;
        }
        if (!mayRecurse) {
            return false;
        }
        const Cube obstacle = queries_.predecessors(cube).cube;
        if (obstacles++ < context_.tuning().ic3.mostObstacles && level > 1 && !queries_.startIn(obstacle) &&
            !queries_.canEnter(obstacle, level - 2)) {
            learn(usableCore(obstacle), level - 1, false);
            continue;
        }
        Cube common = intersection(cube, obstacle);
        if (common.size() == cube.size() || !std::ranges::includes(common, intersection(kept, cube))) {
            return false;
        }
        cube = std::move(common);
    }
    return false;
}

void Search::addLemma(Cube cube, std::size_t level) {
    if (log_ != nullptr) {
        log_->add({cube, level, number_});
    }
    keepLemma(std::move(cube), level);
}

void Search::keepLemma(Cube cube, std::size_t level) {
    queries_.exclude(cube, level);
    for (std::size_t lower = 1; lower <= level; ++lower) {
        std::erase_if(levels_[lower], [&](const Cube& other) { return std::ranges::includes(other, cube); });
    }
    levels_[level].push_back(std::move(cube));
}

/// Moves lemmas up where they still hold. A level that this empties makes two frames equal, and so inductive.
bool Search::propagate() {
    for (std::size_t level = 1; level <= depth_; ++level) {
        std::vector<Cube> cubes = levels_[level];
        // Searches that begin at different lemmas spare each other the moves.
        std::ranges::rotate(cubes,
                            cubes.begin() + (number_ == 0 || cubes.empty() ? 0 : mix(number_, level) % cubes.size()));
        for (const Cube& cube : cubes) {
            readLog();
            if (isBlocked(cube, level + 1)) {
                std::erase(levels_[level], cube);
            } else if (!queries_.canEnter(cube, level)) {
                addLemma(usableCore(cube), level + 1);
            }
        }
        if (levels_[level].empty()) {
            fixpoint_ = level;
            return true;
        }
    }
    return false;
}

Formula Search::lemmas(logic::Formulas& formulas) const {
    std::vector<Formula> clauses;
    for (std::size_t level = fixpoint_; level < levels_.size(); ++level) {
        for (const Cube& cube : levels_[level]) {
            clauses.push_back(!formulas.all(cube));
        }
    }
    return formulas.all(clauses);
}

} // namespace partialmodel::engine::ic3
