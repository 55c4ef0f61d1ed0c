#pragma once

#include "archface/outline.hpp"

namespace partialmodel::archface {

/// A model with the stages that led to it. They point into each other, so it stays where it is made.
class Lowering {
public:
    /// Reads the first `fileCount` of the sources. Throws `InputError` or `Interrupted`.
    Lowering(model::Sources sources, std::size_t fileCount, const LoadOptions& options, const Budget& budget);
    Lowering(const Lowering&) = delete;
    Lowering& operator=(const Lowering&) = delete;

    model::PartialModel model;
    Architecture architecture;
    Tree tree;
    System system;
    Receivers receivers;
    Rules rules;
    std::vector<Outline> outlines;

private:
    void declareDecisions(syntax::Evaluator& evaluator);
    void build(syntax::Evaluator& evaluator, const LoadOptions& options);
    void addStandardProperties(model::Consistency consistency);
};

} // namespace partialmodel::archface
