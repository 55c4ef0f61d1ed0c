#pragma once

#include "archface/reporter.hpp"
#include "archface/tree.hpp"
#include "syntax/evaluator.hpp"

#include <unordered_set>

namespace partialmodel::archface {

/// The most bytes that the names of all decisions together may have.
inline constexpr std::size_t maxDecisionNameBytes = 64'000'000;

/// Names the decisions of brackets, and adds them to the model.
class Decisions {
public:
    explicit Decisions(syntax::Evaluator& evaluator)
        : evaluator_(evaluator), model_(evaluator.model()), reporter_(model_) {}

    /// Keeps unlabelled brackets from taking the name of a declared decision, a method's decision, or a label.
    void reserve(std::string name) { reserved_.insert(std::move(name)); }
    void reserveForLabel(std::string name) { taken_.insert(std::move(name)); }

    logic::VariableId labelled(const Step& bracket);
    /// A new decision, with a number after the path if it is not the first there.
    logic::VariableId unlabelled(const Step& bracket, const std::string& path);

private:
    logic::VariableId add(const Step& bracket, std::string name);
    void nameValues(const Step& bracket, logic::VariableId decision);

    syntax::Evaluator& evaluator_;
    model::PartialModel& model_;
    Reporter reporter_;
    std::unordered_set<std::string> reserved_;
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, logic::VariableId> labelled_;
    std::unordered_map<std::string, int> countAt_;
    std::size_t nameBytes_ = 0;
};

/// The first of `path`, `path#2`, ... that comes after the `count` already tried, and is not taken.
std::string nextName(const std::string& path, int& count, const auto& isTaken) {
    std::string name;
    do {
        name = ++count == 1 ? path : fmt::format("{}#{}", path, count);
    } while (isTaken(name));
    return name;
}

/// 0 and 1 for an optional; 1, 2, ... for an alternative.
inline logic::Interval valuesOf(const Step& bracket) {
    return bracket.kind == Step::Kind::Optional ? logic::Interval{0, 1}
                                                : logic::Interval{1, static_cast<int>(bracket.parts.size())};
}

} // namespace partialmodel::archface
