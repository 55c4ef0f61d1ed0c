#include "logic/design_space.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace partialmodel::logic {
namespace {

constexpr std::size_t largestCache = std::size_t{1} << 22U;

std::uint32_t indexOf(DesignSet set) {
    return static_cast<std::uint32_t>(set);
}

} // namespace

DesignSpace::DesignSpace(const Formulas& formulas, std::vector<VariableId> order, const Budget& budget)
    : formulas_(&formulas), budget_(&budget), order_(std::move(order)), levelOf_(formulas.variableCount()),
      cache_(1024) {
    if (order_.empty()) {
        order_.resize(levelOf_.size());
        std::iota(order_.begin(), order_.end(), 0);
    }
    for (std::uint32_t level = 0; level < order_.size(); ++level) {
        levelOf_[order_[level]] = level;
    }
    nodes_.assign(2, {static_cast<std::uint32_t>(order_.size()), 0, 0});
}

DesignSet DesignSpace::under(const Budget& budget, const std::function<DesignSet()>& build) {
    const auto restore = [this](const Budget* whole) { budget_ = whole; };
    const std::unique_ptr<const Budget, decltype(restore)> saved(std::exchange(budget_, &budget), restore);
    return build();
}

std::optional<DesignSet> DesignSpace::attempt(std::size_t work, const std::function<DesignSet()>& build) {
    try {
        return under(budget_->withWorkLimit(work), build);
    } catch (const Interrupted&) {
        budget_->check();
        return std::nullopt;
    }
}

DesignSet DesignSpace::make(std::uint32_t level, std::span<const Edge> edges) {
    const std::size_t first = edges_.size();
    for (const Edge& edge : edges) {
        if (edges_.size() > first && edges_.back().child == edge.child) {
            edges_.back().high = edge.high;
        } else {
            edges_.push_back(edge);
        }
    }
    const auto merged = std::span(edges_).subspan(first);
    DesignSet result = merged[0].child;
    if (merged.size() > 1) {
        std::uint64_t hash = level;
        for (const Edge& edge : merged) {
            hash = mix(hash, static_cast<std::uint64_t>(edge.high) << 32U | indexOf(edge.child));
        }
        const auto fresh = static_cast<std::uint32_t>(nodes_.size());
        result = DesignSet{table_.findOrAdd(hash, fresh, [&](std::uint32_t other) {
            return nodes_[other].level == level && std::ranges::equal(this->edges(DesignSet{other}), merged);
        })};
        if (indexOf(result) == fresh) {
            nodes_.push_back({level, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(merged.size())});
            return result;
        }
    }
    edges_.resize(first);
    return result;
}

DesignSet DesignSpace::within(VariableId variable, Interval values) {
    const Interval whole = domain(variable);
    values = {std::max(values.low, whole.low), std::min(values.high, whole.high)};
    if (values.low > values.high) {
        return noDesigns;
    }
    std::vector<Edge> edges;
    if (values.low > whole.low) {
        edges.push_back({values.low - 1, noDesigns});
    }
    edges.push_back({values.high, allDesigns});
    if (values.high < whole.high) {
        edges.push_back({whole.high, noDesigns});
    }
    return make(levelOf_[variable], edges);
}

DesignSet DesignSpace::only(const Valuation& design) {
    DesignSet set = allDesigns;
    for (auto variable = order_.rbegin(); variable != order_.rend(); ++variable) {
        set = both(within(*variable, {design[*variable], design[*variable]}), set);
    }
    return set;
}

DesignSet DesignSpace::of(Formula formula) {
    if (formula.code() < ofFormula_.size() && ofFormula_[formula.code()]) {
        return *ofFormula_[formula.code()];
    }
    ofFormula_.resize(2 * formulas_->size());
    std::vector<Formula> stack{formula};
    while (!stack.empty()) {
        const Formula next = stack.back();
        if (ofFormula_[next.code()]) {
            stack.pop_back();
        } else if (formulas_->isAtom(next)) {
            const DesignSet set = within(formulas_->atom(next).variable, formulas_->atom(next).values);
            ofFormula_[next.code()] = next.negated() ? complement(set) : set;
        } else {
            // Negations go down to the atoms, so that no large diagram is complemented.
            std::vector<DesignSet> parts;
            for (const Formula operand : formulas_->operands(next)) {
                const Formula part = next.negated() ? !operand : operand;
                if (ofFormula_[part.code()]) {
                    parts.push_back(*ofFormula_[part.code()]);
                } else {
                    stack.push_back(part);
                }
            }
            if (parts.size() == formulas_->operands(next).size()) {
                ofFormula_[next.code()] = next.negated() ? any(std::move(parts)) : all(std::move(parts));
            }
        }
    }
    return *ofFormula_[formula.code()];
}

DesignSpace::Remembered& DesignSpace::slotFor(Op op, DesignSet a, DesignSet b) {
    const std::uint64_t hash =
        mix(static_cast<std::uint64_t>(op) << 62U, std::uint64_t{indexOf(a)} << 30U ^ indexOf(b));
    return cache_[hash & (cache_.size() - 1)];
}

std::optional<DesignSet> DesignSpace::known(Op op, DesignSet a, DesignSet b) {
    if (op == Op::Minus) {
        if (a == noDesigns || b == allDesigns || a == b) {
            return noDesigns;
        }
        if (b == noDesigns) {
            return a;
        }
    } else {
        const DesignSet neutral = op == Op::Both ? allDesigns : noDesigns;
        if (a == neutral || a == b) {
            return b;
        }
        if (b == neutral) {
            return a;
        }
        if (isConstant(a) || isConstant(b)) {
            return std::min(a, b);
        }
    }
    const Remembered& slot = slotFor(op, a, b);
    return slot.a == a && slot.b == b && slot.op == op ? std::optional(slot.result) : std::nullopt;
}

DesignSpace::Edge DesignSpace::edgeAt(DesignSet set, std::uint32_t level, std::uint32_t index) const {
    return node(set).level == level ? edges_[node(set).first + index] : Edge{domain(order_[level]).high, set};
}

DesignSet DesignSpace::apply(Op op, DesignSet a, DesignSet b) {
    if (const auto result = known(op, a, b)) {
        return *result;
    }
    const auto postpone = [&](DesignSet left, DesignSet right) {
        pending_.push_back(
            {left, right, std::min(level(left), level(right)), static_cast<std::uint32_t>(results_.size())});
    };
    pending_.clear();
    results_.clear();
    postpone(a, b);
    while (true) {
        budget_->tick();
        Pending& top = pending_.back();
        if (results_.size() > top.firstEdge && results_.back().high == domain(order_[top.level]).high) {
            const DesignSet result = make(top.level, std::span(results_).subspan(top.firstEdge));
            if (nodes_.size() > cache_.size() && cache_.size() < largestCache) {
                cache_.assign(4 * cache_.size(), {});
            }
            slotFor(op, top.a, top.b) = {top.a, top.b, op, result};
            results_.resize(top.firstEdge);
            pending_.pop_back();
            if (pending_.empty()) {
                return result;
            }
            results_.back().child = result;
            continue;
        }
        const Edge left = edgeAt(top.a, top.level, top.edgeOfA);
        const Edge right = edgeAt(top.b, top.level, top.edgeOfB);
        const int high = std::min(left.high, right.high);
        top.edgeOfA += left.high == high ? 1 : 0;
        top.edgeOfB += right.high == high ? 1 : 0;
        const auto result = known(op, left.child, right.child);
        results_.push_back({high, result.value_or(noDesigns)});
        if (!result) {
            postpone(left.child, right.child);
        }
    }
}

DesignSet DesignSpace::reduce(Op op, std::vector<DesignSet> sets, DesignSet neutral) {
    // Neighbours in the order are joined first, pair by pair, which keeps the partial results small.
    std::erase(sets, neutral);
    std::ranges::sort(sets, {}, [&](DesignSet set) { return std::pair(level(set), set); });
    while (sets.size() > 1) {
        for (std::size_t i = 0; i < sets.size(); i += 2) {
            sets[i / 2] = i + 1 < sets.size() ? apply(op, sets[i], sets[i + 1]) : sets[i];
        }
        sets.resize((sets.size() + 1) / 2);
    }
    return sets.empty() ? neutral : sets[0];
}

DesignSet DesignSpace::child(DesignSet set, int value) const {
    return std::ranges::lower_bound(edges(set), value, {}, &Edge::high)->child;
}

bool DesignSpace::contains(DesignSet set, const Valuation& design) const {
    while (!isConstant(set)) {
        set = child(set, design[variable(set)]);
    }
    return set == allDesigns;
}

std::vector<DesignSet> DesignSpace::nodesUnder(DesignSet set) const {
    std::vector<DesignSet> found;
    std::priority_queue<DesignSet> pending;
    for (pending.push(set); !pending.empty() && !isConstant(pending.top());) {
        const DesignSet next = pending.top();
        pending.pop();
        if (found.empty() || found.back() != next) {
            found.push_back(next);
            for (const Edge& edge : edges(next)) {
                pending.push(edge.child);
            }
        }
    }
    std::ranges::reverse(found);
    return found;
}

template <class Combine>
DesignSet DesignSpace::rebuild(const DesignSpace& from, DesignSet set, Combine combine) {
    std::unordered_map<DesignSet, DesignSet> image{{noDesigns, noDesigns}, {allDesigns, allDesigns}};
    std::vector<Edge> mapped;
    for (const DesignSet original : from.nodesUnder(set)) {
        budget_->tick();
        mapped.clear();
        for (const Edge& edge : from.edges(original)) {
            mapped.push_back({edge.high, image.at(edge.child)});
        }
        image[original] = combine(from.level(original), mapped);
    }
    return image.at(set);
}

DesignSet DesignSpace::forget(DesignSet set, const std::vector<bool>& variables) {
    return rebuild(*this, set, [&](std::uint32_t level, const std::vector<Edge>& edges) {
        if (!variables[order_[level]]) {
            return make(level, edges);
        }
        DesignSet joined = noDesigns;
        for (const Edge& edge : edges) {
            joined = either(joined, edge.child);
        }
        return joined;
    });
}

DesignSet DesignSpace::copy(const DesignSpace& other, DesignSet set) {
    return rebuild(other, set, [&](std::uint32_t level, const std::vector<Edge>& edges) { return make(level, edges); });
}

Formula DesignSpace::toFormula(DesignSet set, Formulas& formulas) const {
    std::unordered_map<DesignSet, Formula> image{{noDesigns, never}, {allDesigns, always}};
    for (const DesignSet inner : nodesUnder(set)) {
        const VariableId tested = variable(inner);
        std::vector<Formula> cases;
        std::int64_t low = domain(tested).low;
        for (const Edge& edge : edges(inner)) {
            const Formula values = formulas.within(tested, {static_cast<int>(low), edge.high});
            cases.push_back(formulas.implies(values, image.at(edge.child)));
            low = std::int64_t{edge.high} + 1;
        }
        image[inner] = formulas.all(cases);
    }
    return image.at(set);
}

} // namespace partialmodel::logic
