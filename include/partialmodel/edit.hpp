// Edits to a model's source: take out the decisions that have been made, or make one partial model of several certain
// ones. Link to partialmodel::edit.
//
//     const Model model = Model::load({"copier.arch"}, {.assumptions = {"P.copy.GET == 1"}});
//     std::cout << resolve(model).text;
//
//     std::cout << merge({Model::load({"draft.fsp"}), Model::load({"final.fsp"})}).text;

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct ResolveOptions {
    /// Properties that are to become True, by the constraint that `explain` gives as their joint `fix`.
    std::vector<std::string> toHold;
    Fairness fairness = Fairness::Choice;
};

struct Resolution {
    /// The whole model, as one file.
    std::string text;
    /// The new text of each file that changes.
    std::vector<SourceText> changed;
    /// The decisions that are gone, with the values that they were given.
    Design takenOut;
    /// A property of `toHold` that is False or Unknown. If there is one, the other fields are empty.
    std::optional<Result> obstacle;
    std::vector<Diagnostic> diagnostics;
    /// If the obstacle is that no design meets several of them together, those.
    std::vector<std::string> conflict;
};

/// Rewrites the source so that it has exactly the designs that the model has under its assumptions. A decision that has
/// one value in all of them is taken out, unless the model would then mean something else. The others keep their names
/// and values, and comments and layout stay. Throws `InputError` or `Interrupted`.
Resolution resolve(const Model& model, const ResolveOptions& options = {}, const Control& control = {});

/// Replaces the files of a model that was loaded from disk: all that change, or none. Throws `InputError` if one cannot
/// be written, or has been edited since it was loaded.
void replaceSources(const Model& model, const Resolution& resolution);

struct Merger {
    /// A model in the notation of the inputs.
    std::string text;
    /// The decision whose values 1, 2, ... select the inputs.
    std::string decision;
    std::vector<Diagnostic> diagnostics;
};

/// One partial model whose designs behave as the given ones, with what they have in common written once. There must be
/// two or more, in one notation, with one design each. Throws `InputError` or `Interrupted`.
Merger merge(const std::vector<Model>& models, const Control& control = {});

} // namespace partialmodel
