#include "counting/circuit.hpp"

#include "counting/components.hpp"
#include "counting/tree_decomposition.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace partialmodel::counting {
namespace {

using NodeId = Circuit::NodeId;

/// The search recurses once for each decision on its path.
constexpr std::size_t deepestSearch = 2000;
constexpr std::size_t mostCacheBytes = std::size_t{1} << 30U;
constexpr std::size_t bytesPerEntry = 128;

class Compiler {
public:
    Compiler(const Simplified& problem, std::vector<bool> observed, const Tuning::Counting& tuning,
             const Budget& budget)
        : problem_(problem), observed_(std::move(observed)), tuning_(tuning), budget_(budget),
          propagator_(problem.clauses, budget), finder_(problem.clauses, propagator_, budget),
          depth_(problem.eliminated.size()), conflicts_(depth_.size()) {
        observed_.resize(depth_.size());
    }

    Circuit run() {
        std::vector<Literal> variables;
        for (Literal variable = logic::trueLiteral + 1; variable <= problem_.clauses.variableCount(); ++variable) {
            if (!problem_.eliminated[variable]) {
                variables.push_back(variable);
            }
        }
        Circuit::Sum whole;
        if (!propagator_.refuted()) {
            whole.push_back(multiply(variables, 0, 0));
        }
        circuit_.nodes.push_back(std::move(whole));
        return std::move(circuit_);
    }

private:
    /// A node if the component has an observed variable and a solution, and else its count.
    struct Compiled {
        Count count;
        std::optional<NodeId> node;
    };

    struct TurnOver : std::exception {};

    /// What the trail from `first` on leaves of these variables.
    Circuit::Product multiply(std::span<const Literal> variables, std::size_t first, std::size_t level) {
        Circuit::Product product;
        std::ranges::copy_if(std::span(propagator_.trail()).subspan(first), std::back_inserter(product.literals),
                             [&](Literal literal) -> bool { return observed_[std::abs(literal)]; });
        std::vector<Literal> free;
        std::vector<Component> components = finder_.split(variables, free);
        // A small component is the soonest found to have no solution.
        std::ranges::sort(components, {}, [](const Component& component) { return component.variables.size(); });
        for (Component& component : components) {
            const Compiled& part = level == 0 ? compileWhole(component) : compile(component, level);
            if (part.node) {
                product.parts.push_back(*part.node);
                continue;
            }
            product.factor *= part.count;
            if (product.factor == 0) {
                return product;
            }
        }
        const std::size_t unobserved = std::erase_if(free, [&](Literal variable) { return !observed_[variable]; });
        product.factor <<= unobserved;
        for (const Literal variable : free) {
            product.parts.push_back(nodeOfFree(variable));
        }
        return product;
    }

    NodeId nodeOfFree(Literal variable) {
        const auto [entry, isNew] = freeNodes_.try_emplace(variable, circuit_.nodes.size());
        if (isNew) {
            circuit_.nodes.push_back({{1, {variable}}, {1, {-variable}}});
        }
        return entry->second;
    }

    const Compiled& compileWhole(Component& component) {
        if (component.variables.size() >= tuning_.smallestDecomposed) {
            const TreeDecomposition tree = decompose(finder_.graphOf(component), tuning_, budget_);
            for (std::size_t at = 0; at < tree.depth.size(); ++at) {
                depth_[component.variables[at]] = tree.depth[at];
            }
        }
        // A narrow decomposition is best followed strictly, and a wide one only as a hint. The cache serves both.
        const std::size_t root = propagator_.trail().size();
        for (std::int64_t turn = tuning_.firstTurn;; turn *= 2) {
            for (const bool strictly : {true, false}) {
                depthWeight_ = strictly ? 1e9 : 0.5;
                turnLeft_ = strictly ? turn : turn / 2;
                try {
                    return compile(component, 1);
                } catch (const TurnOver&) {
                    propagator_.undo(root);
                }
            }
        }
    }

    const Compiled& compile(Component& component, std::size_t level) {
        if (const auto known = cache_.find(component.key); known != cache_.end()) {
            return known->second;
        }
        if (level > deepestSearch || cacheBytes_ > mostCacheBytes) {
            throw Interrupted("the constraints do not fall apart into small enough components");
        }
        turnLeft_ -= std::ssize(component.variables);
        if (turnLeft_ < 0) {
            throw TurnOver();
        }
        const Literal variable = choose(component);
        const std::size_t before = propagator_.trail().size();
        Circuit::Sum sum;
        for (const Literal literal : {variable, -variable}) {
            if (!propagator_.assume(literal)) {
                noteConflict();
            } else if (Circuit::Product product = multiply(component.variables, before, level + 1);
                       product.factor != 0) {
                sum.push_back(std::move(product));
            }
            propagator_.undo(before);
        }
        return remember(std::move(component.key), std::move(sum));
    }

    const Compiled& remember(std::string key, Circuit::Sum sum) {
        Compiled result;
        cacheBytes_ += key.capacity() + bytesPerEntry;
        if (std::ranges::all_of(sum, [](const auto& way) { return way.literals.empty() && way.parts.empty(); })) {
            for (const Circuit::Product& product : sum) {
                result.count += product.factor;
            }
        } else {
            cacheBytes_ += 2 * bytesPerEntry;
            result.node = static_cast<NodeId>(circuit_.nodes.size());
            circuit_.nodes.push_back(std::move(sum));
        }
        budget_.tick(50);
        return cache_.emplace(std::move(key), std::move(result)).first->second;
    }

    Literal choose(const Component& component) const {
        Literal best = 0;
        double highest = 0;
        for (std::size_t at = 0; at < component.variables.size(); ++at) {
            const Literal variable = component.variables[at];
            const double score = component.uses[at] + conflicts_[variable] - depthWeight_ * depth_[variable];
            if (best == 0 || score > highest) {
                best = variable;
                highest = score;
            }
        }
        return best;
    }

    void noteConflict() {
        for (const Literal literal : problem_.clauses[propagator_.conflict()]) {
            ++conflicts_[std::abs(literal)];
        }
        if (++conflictCount_ % tuning_.conflictHalfLife == 0) {
            std::ranges::for_each(conflicts_, [](double& recent) { recent /= 2; });
        }
    }

    const Simplified& problem_;
    std::vector<bool> observed_;
    const Tuning::Counting& tuning_;
    const Budget& budget_;
    constraints::Propagator propagator_;
    ComponentFinder finder_;
    std::vector<std::uint32_t> depth_;
    std::vector<double> conflicts_;
    std::size_t conflictCount_ = 0;
    double depthWeight_ = 0;
    std::int64_t turnLeft_ = 0;
    std::unordered_map<std::string, Compiled> cache_;
    std::size_t cacheBytes_ = 0;
    std::unordered_map<Literal, NodeId> freeNodes_;
    Circuit circuit_;
};

} // namespace

Count Circuit::count(const std::function<bool(Literal)>& excluded, const Budget& budget) const {
    std::vector<Count> counts(nodes.size());
    for (NodeId node = 0; node < nodes.size(); ++node) {
        for (const Product& product : nodes[node]) {
            budget.tick(4 + 4 * product.parts.size());
            if (std::ranges::none_of(product.literals, excluded)) {
                Count solutions = product.factor;
                for (const NodeId part : product.parts) {
                    solutions *= counts[part];
                }
                counts[node] += solutions;
            }
        }
    }
    return counts.back();
}

Circuit compile(const Simplified& problem, const std::vector<bool>& observed, const Tuning::Counting& tuning,
                const Budget& budget) {
    return Compiler(problem, observed, tuning, budget).run();
}

} // namespace partialmodel::counting
