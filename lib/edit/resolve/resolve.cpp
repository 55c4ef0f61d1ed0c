#include "constraints/reasons.hpp"
#include "edit/reload.hpp"
#include "edit/resolve/feature_model.hpp"
#include "edit/resolve/rewriter.hpp"
#include "features/files.hpp"
#include "logic/design_queries.hpp"
#include "model/designs.hpp"
#include "syntax/parse.hpp"
#include "verdict/explanation.hpp"

#include <partialmodel/edit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel {
namespace {

using edit::Fixed;

/// The most edits that are tried in the search for the decisions that can go. Those not yet tried then stay.
constexpr int maxAttempts = 64;

/// The assumptions that say nothing beyond the source's stated constraints and the assumptions that stay.
std::set<model::FileId> findNeedless(const Model::Data& data, const Budget& budget) {
    std::vector<logic::Formula> stated;
    std::vector<model::FileId> files;
    std::vector<bool> assumed;
    for (const model::Constraint& constraint : data.model.constraints) {
        if (constraint.stated) {
            stated.push_back(constraint.holds);
            assumed.push_back(data.model.sources.name(files.emplace_back(constraint.where.file)) == "--assume");
        }
    }
    std::set<model::FileId> needless;
    if (std::find(assumed.begin(), assumed.end(), true) != assumed.end()) {
        constraints::findImplied(
            data.model.network.formulas, stated, assumed, [&](std::size_t at) { needless.insert(files[at]); }, budget);
    }
    return needless;
}

std::vector<syntax::Expression> assumptionsOf(const Model::Data& data, const Budget& budget) {
    std::vector<syntax::Expression> assumptions;
    std::vector<Diagnostic> repeated;
    const std::set<model::FileId> needless = findNeedless(data, budget);
    for (model::FileId file = data.fileCount; file < data.model.sources.size(); ++file) {
        if (data.model.sources.name(file) == "--assume" && !needless.contains(file)) {
            assumptions.push_back(syntax::readExpression({data.model.sources, file, repeated, budget}));
        }
    }
    return assumptions;
}

std::string bracketed(const std::string& condition) {
    int depth = 0;
    const auto closing = std::ranges::find_if(condition, [&](char next) {
        return (depth += next == '(' ? 1 : next == ')' ? -1 : 0) == 0;
    });
    return condition.starts_with('(') && closing + 1 == condition.end() ? condition : '(' + condition + ')';
}

bool isFeatureModel(const model::Sources& sources, model::FileId file) {
    return features::formatOf(sources.name(file)) != features::Format::None;
}

/// Proposes edits, and keeps only one that it has read back and found to mean the same.
class Resolver {
public:
    Resolver(const Model::Data& data, const Budget& budget)
        : data_(data), budget_(budget), designs_(data.model, budget, model::Holder::Either),
          scanner_(data.model.sources, budget), assumptions_(assumptionsOf(data, budget)),
          rewriter_(data.model.notation == model::Notation::Fsp ? edit::fspRewriter(data, budget)
                                                                : edit::archfaceRewriter(data, scanner_, budget)) {}

    Resolution run() {
        model::requireConsistent(data_.model, designs_);
        const std::vector<logic::ValueSet> values = designs_.possibleValues();
        const std::vector<bool> mentioned = model::mentionedDecisions(data_.model.network, data_.model.properties);
        Fixed made(values.size());
        std::vector<logic::VariableId> pending;
        for (logic::VariableId id = 0; id < values.size(); ++id) {
            if (values[id].size() == 1 && values[id][0].size() == 1 &&
                (mentioned[id] || !data_.model.decisions[id].isFeature)) {
                made[id] = values[id][0].low;
                pending.push_back(id);
            }
        }
        // One decision may be able to go only once another has, so those that are refused get a second round.
        Fixed accepted(values.size());
        accept(accept(pending, made, accepted), made, accepted);
        if (!best_ && !attempt(accepted)) {
            throw InputError("the constraints cannot be written into the source without changing what it means");
        }
        return describe(made);
    }

private:
    struct Edited {
        model::Sources files;
        Fixed takenOut;
    };

    /// Tries the decisions all together, and halves each group that is refused. Returns those that stay.
    std::vector<logic::VariableId> accept(const std::vector<logic::VariableId>& decisions, const Fixed& made,
                                          Fixed& accepted) {
        std::vector<logic::VariableId> refused;
        std::deque<std::span<const logic::VariableId>> groups{decisions};
        for (; !decisions.empty() && !groups.empty() && attempts_ < maxAttempts; groups.pop_front(), ++attempts_) {
            const auto group = groups.front();
            Fixed trial = accepted;
            for (const logic::VariableId id : group) {
                trial[id] = made[id];
            }
            if (attempt(trial)) {
                accepted = std::move(trial);
            } else if (group.size() == 1) {
                refused.push_back(group.front());
            } else {
                groups.push_back(group.first(group.size() / 2));
                groups.push_back(group.subspan(group.size() / 2));
            }
        }
        return refused;
    }

    bool attempt(Fixed fixed) {
        try {
            edit::TextEdits edits(scanner_);
            rewriter_->takeOut(fixed, edits);
            addAssumptions(edit::withoutFeatures(data_.model, fixed), edits);
            return confirm(fixed, edits, true);
        } catch (const InputError&) {
            return false;
        }
    }

    void addAssumptions(const Fixed& fixed, edit::TextEdits& edits) {
        const edit::Simplifier simplifier(data_.model, fixed, budget_);
        for (const syntax::Expression& assumption : assumptions_) {
            if (simplifier.evaluate(assumption).hasOpen) {
                edit::TextEdits simplified(scanner_);
                simplifier.rewriteCondition(assumption, simplified);
                rewriter_->require(bracketed(simplified.apply(assumption.span)), edits);
            }
        }
    }

    /// A decision may take a rule of Φ_M away with it, and then a `require` has to say what is lost.
    bool confirm(const Fixed& fixed, edit::TextEdits& edits, bool mayConstrain) {
        model::Sources files = edits.applyToFiles(data_.fileCount);
        const model::PartialModel edited =
            edit::reload(data_.model.notation, files,
                         {.system = data_.options.system, .constants = data_.options.constants}, budget_);
        edit::Likeness likeness(data_.model, edit::withoutFeatures(data_.model, fixed), edited, budget_,
                                designs_.solver() != nullptr ? &designs_ : nullptr);
        if (!likeness.sameDecisions()) {
            return false;
        }
        const logic::DesignSet wanted = likeness.designsOfFirst();
        if (const logic::DesignSet found = likeness.designsOfSecond(); found != wanted) {
            if (!mayConstrain || !likeness.space().includes(found, wanted)) {
                return false;
            }
            const auto lost =
                verdict::findFix(data_.model, likeness.space(), wanted, likeness.space().minus(found, wanted));
            if (lost) {
                rewriter_->require(bracketed(*lost), edits);
            }
            return lost && confirm(fixed, edits, false);
        }
        if (!likeness.sameBehaviour() || !likeness.sameConsistency() || !rewriter_->keepsTheRest(edited)) {
            return false;
        }
        best_ = {std::move(files), fixed};
        return true;
    }

    Resolution describe(const Fixed& made) {
        Resolution result;
        std::optional<model::FileId> last;
        for (model::FileId file = 0; file < data_.fileCount; ++file) {
            if (best_->files.text(file) != data_.model.sources.text(file)) {
                result.changed.push_back({best_->files.name(file), best_->files.text(file)});
            }
            if (isFeatureModel(best_->files, file)) {
                result.diagnostics.push_back(
                    {Severity::Note,
                     {},
                     fmt::format("{} stays as it is, and the result needs it", best_->files.name(file))});
                continue;
            }
            if (last) {
                result.text += scanner_.endsInOpenComment(*last) ? " */" : "";
                result.text += result.text.ends_with('\n') ? "" : scanner_.lineEnding(*last);
            }
            last = file;
            result.text += best_->files.text(file);
        }
        std::vector<const model::Decision*> staying;
        for (logic::VariableId id = 0; id < made.size(); ++id) {
            if (best_->takenOut[id]) {
                result.takenOut[data_.model.decisions[id].name] = *made[id];
            } else if (made[id]) {
                staying.push_back(&data_.model.decisions[id]);
            }
        }
        if (!staying.empty()) {
            result.diagnostics.push_back(data_.model.sources.diagnostic(
                Severity::Note, staying.front()->where,
                fmt::format("{}{} decided, but kept under a constraint: taking a decision out must not change a "
                            "protocol, an alphabet, an END or a verdict, nor split an indexed decision",
                            staying.front()->name,
                            staying.size() == 1 ? " is" : fmt::format(" and {} more are", staying.size() - 1))));
        }
        return result;
    }

    const Model::Data& data_;
    const Budget& budget_;
    model::Designs designs_;
    edit::Scanner scanner_;
    std::vector<syntax::Expression> assumptions_;
    std::unique_ptr<edit::Rewriter> rewriter_;
    int attempts_ = 0;
    std::optional<Edited> best_;
};

Resolution rewrite(const Model::Data& data, const Budget& budget) {
    const bool isAlone = data.fileCount == 1 && isFeatureModel(data.model.sources, 0);
    return isAlone ? edit::constrainFeatureModel(data, budget) : Resolver(data, budget).run();
}

} // namespace

Resolution resolve(const Model& model, const ResolveOptions& options, const Control& control) {
    const Model::Data& data = model.data();
    if (data.fileCount == 0) {
        throw InputError("a model that was built in code has no source to rewrite");
    }
    if (model.notation() == Notation::Promela) {
        throw InputError("resolve cannot rewrite Promela; settle its decisions with --assume");
    }
    const Budget budget(control);
    if (options.toHold.empty()) {
        return rewrite(data, budget);
    }
    Model::Data narrowed{.fileCount = data.fileCount, .options = data.options};
    Results results = explain(model,
                              {.properties = options.toHold,
                               .fairness = options.fairness,
                               .countAllowance = std::chrono::seconds(0),
                               .together = true},
                              control);
    const auto isObstacle = [](const Result& result) {
        return result.verdict == Verdict::False || (result.verdict != Verdict::Inconsistent && !result.explanation);
    };
    if (const auto alone = std::ranges::find_if(results.results, isObstacle); alone != results.results.end()) {
        return {.obstacle = std::move(*alone)};
    }
    Result& joint = results.overall->result;
    if (isObstacle(joint)) {
        return {.obstacle = std::move(joint), .conflict = std::move(results.overall->conflict)};
    }
    // One constraint for all repeats nothing. Where that is too long, each property may still have a short one.
    for (const Result& result : joint.verdict == Verdict::Maybe && joint.explanation->fix
                                    ? std::span(&joint, 1)
                                    : std::span(results.results)) {
        if (result.verdict == Verdict::Maybe && !result.explanation->fix) {
            throw InputError(fmt::format(
                "--to-hold {} needs a constraint that is too long to write; make some decisions with --assume first",
                result.property));
        }
        if (result.verdict == Verdict::Maybe) {
            narrowed.options.assumptions.push_back(*result.explanation->fix);
        }
    }
    narrowed.model =
        edit::reload(data.model.notation, edit::filesOf(data.model.sources, data.fileCount), narrowed.options, budget);
    return rewrite(narrowed, budget);
}

} // namespace partialmodel
