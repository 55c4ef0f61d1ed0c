#pragma once

#include "model/property.hpp"

#include <partialmodel/model.hpp>

#include <map>

namespace partialmodel::syntax {
struct Vocabulary;
}

namespace partialmodel::model {

/// The most values that one decision may have.
inline constexpr int maxDecisionValues = 65'536;

/// Decision `i` is variable `i` of the network's formulas, which has its domain.
struct Decision {
    /// As `require` and `--assume` spell it.
    std::string name;
    /// The names of values, from `{Block, Shed}` or `@Label`.
    std::map<int, std::string> valueNames;
    Location where;
    /// Whether a UVL or DIMACS file declares it. Its name can then be any text.
    bool isFeature = false;
    /// Whether a `decision` line declares it, so that its values are the user's own numbers.
    bool isDeclared = false;
};

struct Constraint {
    logic::Formula holds;
    /// The source of a `require` or an assumption, or the rule that it stands for.
    std::string text;
    Location where;
    /// Whether the user wrote it. The rules of a feature tree, and those of Archface-U, are not.
    bool stated = false;
};

/// A design costs the sum of the weights whose conditions it meets.
struct CostTerm {
    logic::Formula when;
    double weight = 0;
};
using Cost = std::vector<CostTerm>;

/// A place where an index can leave its range, which leads to ERROR.
struct Overflow {
    /// Its warning, among the model's diagnostics.
    std::size_t warning = 0;
    /// The `where` of the processes that have it.
    Location process;
};

using partialmodel::Notation;

/// What the top of an FSP system asks to be done before its size is read off. Properties ignore it.
enum class Modifier : std::uint8_t { None, Minimal, Deterministic, Property };

/// An assert that has an error. It stops only a check that asks for it.
struct BrokenProperty {
    std::string name;
    Diagnostic error;
    bool byDefault = true;
};

struct PartialModel {
    Notation notation = Notation::Fsp;
    Sources sources;
    std::string system;
    std::vector<std::string> systems;
    Modifier modifier = Modifier::None;
    std::vector<Decision> decisions;
    /// Φ_M is their conjunction.
    std::vector<Constraint> constraints;
    Network network;
    std::vector<Property> properties;
    /// Notes and warnings.
    std::vector<Diagnostic> diagnostics;
    std::vector<Overflow> overflows;
    /// The sum of the `cost` declarations, if there are any.
    std::optional<Cost> cost;
    /// For each numeric attribute of a feature model, its total over the chosen features.
    std::map<std::string, Cost> attributes;
    /// The constants, ranges and sets, for expressions that are read later. It may be null.
    std::shared_ptr<const syntax::Vocabulary> vocabulary;
    std::vector<BrokenProperty> brokenProperties;

    logic::VariableId addDecision(Decision decision, logic::Interval values) {
        decisions.push_back(std::move(decision));
        return network.formulas.addVariable(values);
    }
};

} // namespace partialmodel::model
