#include "counting/counter.hpp"

#include "constraints/clause_form.hpp"
#include "counting/circuit.hpp"

#include <set>

namespace partialmodel::counting {
namespace {

using logic::DesignSet;
using logic::DesignSpace;

double pathsOf(const DesignSpace& space, DesignSet set) {
    std::unordered_map<DesignSet, double> paths{{logic::noDesigns, 0}, {logic::allDesigns, 1}};
    for (const DesignSet node : space.nodesUnder(set)) {
        double sum = 0;
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            sum += paths.at(edge.child);
        }
        paths[node] = sum;
    }
    return paths.at(set);
}

} // namespace

struct Counter::Compiled {
    Compiled(const logic::Formulas& formulas, Budget whileCompiling)
        : budget(std::move(whileCompiling)), form(formulas, clauses, budget) {}

    void finish(const std::vector<bool>& observed, const Tuning::Counting& tuning) {
        circuit =
            compile(simplify(clauses, form.lastDecisionVariable(), observed, tuning, budget), observed, tuning, budget);
    }

    /// The paths of a diagram are disjoint cubes, and each costs one pass.
    Count countByPaths(const DesignSpace& space, DesignSet set, const Budget& passes) const {
        struct Path {
            DesignSet end;
            std::set<Literal> excluded;
        };
        Count total;
        for (std::vector<Path> paths{{set, {}}}; !paths.empty();) {
            const Path path = std::move(paths.back());
            paths.pop_back();
            if (path.end == logic::allDesigns) {
                total += circuit.count([&](Literal literal) { return path.excluded.contains(literal); }, passes);
            }
            Literal reached = logic::trueLiteral;
            for (const DesignSpace::Edge& edge : space.edges(path.end)) {
                passes.tick(10 * path.excluded.size());
                const Literal passed = form.decisions().atLeast(space.variable(path.end), std::int64_t{edge.high} + 1);
                if (edge.child != logic::noDesigns) {
                    paths.emplace_back(Path{edge.child, path.excluded}).excluded.insert({-reached, passed});
                }
                reached = passed;
            }
        }
        return total;
    }

    Budget budget;
    Clauses clauses;
    constraints::ClauseForm form;
    Circuit circuit;
};

Counter::Counter(const logic::Formulas& formulas, std::vector<logic::Formula> constraints, const DesignSpace& space,
                 const std::vector<bool>& observed, const Tuning::Counting& tuning, const Budget& budget)
    : formulas_(formulas), constraints_(std::move(constraints)), space_(space), tuning_(tuning),
      compiled_(std::make_unique<Compiled>(formulas, budget)) {
    compiled_->form.require(constraints_);
    std::vector<bool> variables(compiled_->clauses.variableCount() + 1);
    for (logic::VariableId decision = 0; decision < observed.size(); ++decision) {
        const auto [low, high] = space.domain(decision);
        for (int value = low; observed[decision] && value < high; ++value) {
            variables[compiled_->form.decisions().atLeast(decision, value + 1)] = true;
        }
    }
    compiled_->finish(variables, tuning);
}

Counter::~Counter() = default;

std::string Counter::count(DesignSet set, const Budget& budget) const {
    const double paths = pathsOf(space_, set);
    const std::size_t visitsPerPath = compiled_->circuit.nodes.size() + space_.order().size() / 64;
    if (paths <= 1 || paths * static_cast<double>(visitsPerPath) <= tuning_.mostVisits) {
        return compiled_->countByPaths(space_, set, budget).str();
    }
    Compiled within(formulas_, budget);
    within.form.require(constraints_);
    within.clauses.add({within.form.literal(space_, set)});
    within.finish({}, tuning_);
    return within.countByPaths(space_, logic::allDesigns, budget).str();
}

} // namespace partialmodel::counting
