#include "edit/reload.hpp"
#include "edit/resolve/rewriter.hpp"
#include "fsp/load.hpp"
#include "fsp/parse.hpp"
#include "syntax/evaluator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using fsp::Body;
using fsp::ProcessDefinition;
using Labels = std::set<std::string>;

/// Drops the branches and arms of one process that the fixed decisions rule out.
class Pruner {
public:
    Pruner(const Simplifier& simplifier, TextEdits& edits) : simplifier_(simplifier), edits_(edits) {}

    void prune(const Body& body) {
        if (!body.branches.empty()) {
            pruneBranches(body);
        } else if (!body.arms.empty()) {
            pruneArms(body);
        }
    }

    /// The source of the labels that some copy of the process may have lost.
    Labels atRisk;

private:
    void pruneBranches(const Body& body) {
        std::vector<bool> dead;
        for (const fsp::Branch& branch : body.branches) {
            const Simplifier::Known guard = branch.guard ? simplifier_.evaluate(*branch.guard) : Simplifier::Known{1};
            dead.push_back(guard.is(false));
            if (guard.hasFixed && !guard.is(true)) {
                noteLabels(branch);
            }
            if (dead.back()) {
                continue;
            }
            if (guard.is(true)) {
                edits_.erase(between(branch.span.begin, branch.actions.front().span.begin));
            } else if (branch.guard) {
                simplifier_.rewriteCondition(*branch.guard, edits_);
            }
            prune(branch.next);
        }
        erase(body, spansOf(body.branches), dead);
    }

    void pruneArms(const Body& body) {
        std::vector<bool> dead;
        bool settled = false;
        bool hasFixed = false;
        for (const fsp::Arm& arm : body.arms) {
            const Simplifier::Known condition =
                arm.condition ? simplifier_.evaluate(*arm.condition) : Simplifier::Known{1};
            dead.push_back(settled || condition.is(false));
            hasFixed = hasFixed || condition.hasFixed;
            if (hasFixed && (settled || !condition.is(true))) {
                noteLabels(arm.body);
            }
            if (dead.back()) {
                continue;
            }
            settled = condition.is(true);
            if (settled) {
                edits_.erase(between(arm.span.begin, arm.body.span.begin));
            } else if (arm.condition) {
                simplifier_.rewriteCondition(*arm.condition, edits_);
            }
            prune(arm.body);
        }
        erase(body, spansOf(body.arms), dead);
    }

    void erase(const Body& body, const std::vector<Span>& parts, const std::vector<bool>& dead) {
        if (std::find(dead.begin(), dead.end(), false) == dead.end()) {
            edits_.replace(body.span, "STOP");
        } else {
            edits_.eraseItems(parts, dead);
        }
    }

    void noteLabels(const fsp::Branch& branch) {
        for (const syntax::Label& label : branch.actions) {
            atRisk.emplace(edits_.scanner().textOf(label.span));
        }
        noteLabels(branch.next);
    }

    void noteLabels(const Body& body) {
        for (const fsp::Branch& branch : body.branches) {
            noteLabels(branch);
        }
        for (const fsp::Arm& arm : body.arms) {
            noteLabels(arm.body);
        }
    }

    const Simplifier& simplifier_;
    TextEdits& edits_;
};

void extendAlphabet(const ProcessDefinition& process, const Labels& labels, TextEdits& edits) {
    const std::string list = fmt::format("{}", fmt::join(labels, ", "));
    const syntax::Label& extension = process.extension;
    if (extension.parts.empty()) {
        edits.insert(endOf(process.locals.back().span), " + {" + list + '}');
    } else if (extension.parts.front().kind == syntax::LabelPart::Kind::Set) {
        edits.insert(endOf(extension.parts.front().members.back().span), ", " + list);
    } else {
        edits.insert(extension.span.begin, "{");
        edits.insert(endOf(extension.span), ", " + list + '}');
    }
}

Labels visibleActions(const model::PartialModel& model) {
    Labels names;
    for (const model::Action& action : model.network.actions) {
        names.insert(action.label());
    }
    names.erase("tau");
    return names;
}

class FspRewriter : public Rewriter {
public:
    FspRewriter(const Model::Data& data, const Budget& budget)
        : data_(data), budget_(budget), files_(filesOf(data.model.sources, data.fileCount)) {
        std::vector<Diagnostic> repeated;
        declarations_ = fsp::parse(files_, repeated, budget);
    }

    void takeOut(Fixed& fixed, TextEdits& edits) override {
        const Labels gone = wholeFamilies(fixed);
        Simplifier simplifier(data_.model, fixed, budget_);
        const Fixed undeclared = withoutFeatures(data_.model, fixed);
        const Simplifier ofRequirements(data_.model, undeclared, budget_);
        std::vector<Pruned> pruned;
        for (const fsp::Declaration& declaration : declarations_) {
            budget_.tick(20);
            simplifier.hide({});
            if (const auto* decision = std::get_if<fsp::DecisionDefinition>(&declaration.what)) {
                if (gone.contains(decision->name.text + (decision->indices.parts.empty() ? "" : "["))) {
                    edits.erase(declaration.span);
                }
            } else if (const auto* requirement = std::get_if<fsp::Requirement>(&declaration.what)) {
                ofRequirements.rewriteRequirement(requirement->condition, declaration.span, edits);
            } else if (const auto* fluent = std::get_if<syntax::FluentDefinition>(&declaration.what)) {
                simplifier.rewrite(*fluent, edits);
            } else if (const auto* cost = std::get_if<syntax::CostDefinition>(&declaration.what)) {
                simplifier.rewrite(*cost, edits);
            } else if (const auto* possible = std::get_if<syntax::PossibleDefinition>(&declaration.what)) {
                simplifier.rewrite(possible->goal, edits);
            } else if (const syntax::AssertDefinition* assertion = formulaOf(declaration)) {
                simplifier.hide(assertion->parameters);
                simplifier.rewrite(assertion->formula, edits);
            } else if (const auto* process = std::get_if<ProcessDefinition>(&declaration.what)) {
                simplifier.hide(process->parameters);
                const std::size_t before = edits.size();
                Pruner pruner(simplifier, edits);
                for (const fsp::LocalDefinition& local : process->locals) {
                    pruner.prune(local.body);
                }
                if (edits.size() > before) {
                    pruned.push_back({process, std::move(pruner.atRisk)});
                }
            }
        }
        if (!pruned.empty()) {
            restoreAlphabets(pruned, edits);
        }
    }

    void require(const std::string& condition, TextEdits& edits) const override {
        const auto isAboutDecisions = [](const fsp::Declaration& declaration) {
            return std::holds_alternative<fsp::DecisionDefinition>(declaration.what) ||
                   std::holds_alternative<fsp::Requirement>(declaration.what);
        };
        if (declarations_.empty()) {
            throw InputError("there is no FSP declaration to put a 'require' beside");
        }
        const auto last = std::find_if(declarations_.rbegin(), declarations_.rend(), isAboutDecisions);
        const Span after = (last == declarations_.rend() ? declarations_.back() : *last).span;
        edits.addLine(endOf(after), edits.scanner().indentAt(after.begin), "require " + condition);
    }

    bool keepsTheRest(const model::PartialModel& edited) override {
        return visibleActions(edited) == visibleActions(data_.model);
    }

private:
    struct Pruned {
        const ProcessDefinition* process;
        Labels atRisk;
    };
    /// By definition, and by its name with arguments.
    using Alphabets = std::map<std::string, std::map<std::string, Labels>>;

    static const syntax::AssertDefinition* formulaOf(const fsp::Declaration& declaration) {
        const auto* constraint = std::get_if<fsp::ConstraintDefinition>(&declaration.what);
        return constraint != nullptr ? &constraint->definition
                                     : std::get_if<syntax::AssertDefinition>(&declaration.what);
    }

    /// One declaration makes all members of an indexed decision, so they go together or not at all.
    Labels wholeFamilies(Fixed& fixed) const {
        Labels open;
        Labels gone;
        for (std::size_t id = 0; id < fixed.size(); ++id) {
            (fixed[id] ? gone : open).insert(familyOf(data_.model.decisions[id].name));
        }
        for (std::size_t id = 0; id < fixed.size(); ++id) {
            if (const std::string family = familyOf(data_.model.decisions[id].name);
                open.contains(family) && !data_.model.decisions[id].isFeature) {
                fixed[id].reset();
                gone.erase(family);
            }
        }
        return gone;
    }

    /// Those of the system's processes, and of the pruned ones with their default arguments.
    Alphabets alphabetsIn(model::Sources files, const std::vector<Pruned>& pruned) const {
        std::string probe = "||ALPHABETS__ = (system:" + data_.model.system;
        for (const Pruned& entry : pruned) {
            probe += fmt::format(" || part[{}]:{}", &entry - pruned.data(), entry.process->name.text);
        }
        files.add("the processes that were edited", probe + ").");
        std::vector<fsp::Expanded> expanded;
        fsp::load(std::move(files), {.constants = data_.options.constants}, budget_, &expanded);
        Alphabets alphabets;
        for (const fsp::Expanded& entry : expanded) {
            alphabets[entry.definition][entry.name].insert(entry.alphabet.begin(), entry.alphabet.end());
        }
        return alphabets;
    }

    void restoreAlphabets(const std::vector<Pruned>& pruned, TextEdits& edits) const {
        Alphabets before = alphabetsIn(files_, pruned);
        Alphabets after = alphabetsIn(edits.applyToFiles(data_.fileCount), pruned);
        for (const Pruned& entry : pruned) {
            const auto& instances = before[entry.process->name.text];
            auto& remaining = after[entry.process->name.text];
            Labels lost;
            for (const auto& [name, alphabet] : instances) {
                if (remaining.contains(name)) {
                    std::ranges::set_difference(alphabet, remaining[name], std::inserter(lost, lost.end()));
                }
            }
            Labels spelt;
            for (const std::string& label : lost) {
                spelt.insert(syntax::toSource(label).substr(1));
            }
            // Labels that depend on the arguments have to be written as the source has them.
            const bool suitsAll = std::ranges::all_of(
                instances, [&](const auto& instance) { return std::ranges::includes(instance.second, lost); });
            if (!lost.empty()) {
                extendAlphabet(*entry.process, suitsAll ? spelt : entry.atRisk, edits);
            }
        }
    }

    const Model::Data& data_;
    const Budget& budget_;
    model::Sources files_;
    std::vector<fsp::Declaration> declarations_;
};

} // namespace

std::unique_ptr<Rewriter> fspRewriter(const Model::Data& data, const Budget& budget) {
    return std::make_unique<FspRewriter>(data, budget);
}

} // namespace partialmodel::edit
