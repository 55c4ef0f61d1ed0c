#include "edit/reload.hpp"
#include "edit/resolve/rewriter.hpp"
#include "edit/resolve/variants.hpp"

#include <algorithm>

namespace partialmodel::edit {
namespace {

using archface::Member;
using archface::Outline;
using archface::Step;

/// Edits the definition of one variant.
class StepEditor {
public:
    StepEditor(const archface::Lowering& lowering, const Variants& variants, const Simplifier& simplifier,
               const Fixed& fixed, const Outline& outline, TextEdits& edits)
        : lowering_(lowering), variants_(variants), simplifier_(simplifier), fixed_(fixed), outline_(outline),
          edits_(edits) {}

    void edit(Outline::SiteId id) {
        const Outline::Site& site = outline_.sites[id];
        const Step& step = *site.step;
        if (site.use == Outline::Site::Use::Enter) {
            const std::string& name = variants_.nameOf({&outline_, site.inner});
            if (name != lowering_.rules.all()[outline_.copies[site.inner].rule].name) {
                edits_.replace(step.path.span, name);
                usesNewName = true;
            }
        } else if (step.isBracket() && fixed_[site.decision]) {
            takeBranch(site);
        } else if (step.kind == Step::Kind::Sequence) {
            editSequence(site);
        } else {
            if (step.isBracket() && variants_.needsLabel(site.decision)) {
                const model::Location bracket =
                    step.annotations.empty() ? step.span.begin
                                             : edits_.scanner().tokenFrom(endOf(step.annotations.back().span)).begin;
                edits_.insert(bracket, fmt::format("@Label(\"{}\") ", lowering_.model.decisions[site.decision].name));
            }
            for (std::uint32_t part = 0; part < step.parts.size(); ++part) {
                edit(site.inner + part);
            }
        }
    }

    bool usesNewName = false;

private:
    /// Where a bracket's own text begins: an earlier label names the branch that it lies in.
    static model::Location beginOf(const Step& bracket) {
        const auto labels = std::ranges::count_if(
            bracket.annotations, [](const archface::Annotation& annotation) { return annotation.label.has_value(); });
        return labels > 1 ? bracket.label->span.begin : bracket.span.begin;
    }

    void takeBranch(const Outline::Site& site) {
        const Step& bracket = *site.step;
        const int value = *fixed_[site.decision];
        if (value == 0) {
            edits_.replace({beginOf(bracket), bracket.span.end}, "null");
            return;
        }
        const Step& branch = bracket.parts[value - 1];
        const bool isBare = branch.parts.size() == 1 && branch.parts[0].guard.empty();
        edits_.replace(between(beginOf(bracket), branch.span.begin), isBare ? "" : "(");
        if (branch.label) {
            edits_.erase(
                between(branch.label->span.begin, edits_.scanner().tokenFrom(endOf(branch.label->span)).begin));
        }
        edit(site.inner + value - 1);
        edits_.replace({endOf(branch.span), bracket.span.end}, isBare ? "" : ")");
    }

    void editSequence(const Outline::Site& site) {
        const Step& sequence = *site.step;
        for (const syntax::Expression& guard : sequence.guard) {
            simplifier_.rewriteCondition(guard, edits_);
        }
        std::vector<bool> dropped;
        const Step* lastKept = nullptr;
        for (const Step& part : sequence.parts) {
            const bool isAbsent = part.kind == Step::Kind::Optional && beginOf(part) == part.span.begin &&
                                  fixed_[outline_.sites[site.inner + dropped.size()].decision] == 0;
            dropped.push_back(isAbsent);
            lastKept = isAbsent ? lastKept : &part;
        }
        // Without a `null` to return to, a name would come last, and its copy could become one with another.
        if (dropped.back() && (lastKept == nullptr || (mayEndInName(*lastKept) && variants_.hasOpenInnerDecision()))) {
            dropped.back() = false;
        }
        edits_.eraseItems(spansOf(sequence.parts), dropped);
        for (std::uint32_t part = 0; part < dropped.size(); ++part) {
            if (!dropped[part]) {
                edit(site.inner + part);
            }
        }
    }

    bool mayEndInName(const Step& step) const {
        return step.kind == Step::Kind::Named
                   ? lowering_.rules.meaningOf(step).rule.has_value()
                   : std::ranges::any_of(step.parts, [&](const Step& part) { return mayEndInName(part); });
    }

    const archface::Lowering& lowering_;
    const Variants& variants_;
    const Simplifier& simplifier_;
    const Fixed& fixed_;
    const Outline& outline_;
    TextEdits& edits_;
};

class ArchfaceRewriter : public Rewriter {
public:
    ArchfaceRewriter(const Model::Data& data, Scanner& scanner, const Budget& budget)
        : data_(data), scanner_(scanner), budget_(budget),
          lowering_(data.model.sources, data.fileCount, data.options, budget),
          connector_(*lowering_.system.lineage.back()) {
        const model::Sources files = filesOf(data.model.sources, data.fileCount);
        for (const std::string& system : data.model.systems) {
            if (system != data.model.system && loads(files, system)) {
                otherSystems_.push_back(system);
            }
        }
    }

    void takeOut(Fixed& fixed, TextEdits& edits) override {
        takeOutMethods(fixed, edits);
        const Simplifier simplifier(data_.model, fixed, budget_);
        const Variants variants(lowering_, fixed, budget_);
        std::vector<bool> wasUsed(lowering_.rules.all().size());
        for (const Outline& outline : lowering_.outlines) {
            for (const Outline::Copy& copy : outline.copies) {
                wasUsed[copy.rule] = true;
            }
        }
        for (std::size_t rule = 0; rule < wasUsed.size(); ++rule) {
            if (wasUsed[rule]) {
                editRule(rule, variants, simplifier, fixed, edits);
            }
        }
        for (const archface::Requirement* requirement : lowering_.system.requirements) {
            simplifier.rewriteRequirement(requirement->condition, requirement->span, edits);
        }
        for (const syntax::FluentDefinition* fluent : lowering_.system.fluents) {
            simplifier.rewrite(*fluent, edits);
        }
        for (const syntax::AssertDefinition* assertion : lowering_.system.asserts) {
            simplifier.rewrite(assertion->formula, edits);
        }
        for (const syntax::PossibleDefinition* possible : lowering_.system.possibles) {
            simplifier.rewrite(possible->goal, edits);
        }
        for (const syntax::CostDefinition* cost : lowering_.system.costs) {
            simplifier.rewrite(*cost, edits);
        }
    }

    void require(const std::string& condition, TextEdits& edits) const override {
        addToSystem("require " + condition + ';', edits);
    }

    bool keepsTheRest(const model::PartialModel& edited) override {
        const auto threads = [](const model::PartialModel& model) {
            return std::ranges::count(model.network.processes, model::Role::Thread, &model::Process::role);
        };
        const model::Sources files = filesOf(edited.sources, data_.fileCount);
        return threads(edited) == threads(data_.model) &&
               std::ranges::all_of(otherSystems_, [&](const std::string& system) { return loads(files, system); });
    }

private:
    bool loads(const model::Sources& files, const std::string& system) const {
        try {
            reload(model::Notation::Archface, files, {.system = system}, budget_);
            return true;
        } catch (const InputError&) {
            return false;
        }
    }

    void takeOutMethods(Fixed& fixed, TextEdits& edits) const {
        std::map<model::Location, logic::VariableId> decisionAt;
        const logic::Formulas& formulas = lowering_.model.network.formulas;
        for (const archface::Architecture::Component& component : lowering_.architecture.components) {
            for (const archface::Architecture::Method& method : component.methods) {
                for (const archface::Signature& overload : method.overloads) {
                    if (method.exists != logic::always) {
                        decisionAt.emplace(overload.where, formulas.atom(method.exists).variable);
                    }
                }
            }
        }
        for (const archface::ComponentDeclaration& component : lowering_.tree.components) {
            for (const Member& member : component.members) {
                std::vector<std::optional<int>*> values;
                for (const archface::MethodDeclaration& method : member.methods) {
                    if (const auto found = decisionAt.find(method.where); found != decisionAt.end()) {
                        values.push_back(&fixed[found->second]);
                    }
                }
                if (values.size() == member.methods.size()) {
                    editMember(member, values, edits);
                }
            }
        }
    }

    static void editMember(const Member& member, const std::vector<std::optional<int>*>& values, TextEdits& edits) {
        std::vector<bool> absent;
        absent.reserve(values.size());
        for (const std::optional<int>* value : values) {
            absent.push_back(*value == 0);
        }
        const auto left = std::count(absent.begin(), absent.end(), false);
        const std::size_t first = std::find(absent.begin(), absent.end(), false) - absent.begin();
        if (left == 0) {
            edits.erase(member.span);
        } else if (left == 1 && *values[first] == 1) {
            edits.erase(between(member.span.begin, member.methods[first].span.begin));
            edits.erase({endOf(member.methods[first].span), member.span.end});
        } else {
            edits.eraseItems(spansOf(member.methods), absent);
            for (std::optional<int>* value : values) {
                *value = *value == 1 ? std::nullopt : *value;
            }
        }
    }

    void editRule(std::size_t id, const Variants& variants, const Simplifier& simplifier, const Fixed& fixed,
                  TextEdits& edits) const {
        const archface::Rule& rule = lowering_.rules.all()[id];
        const std::vector<Variants::Variant> needed = variants.of(id);
        if (needed.empty()) {
            for (const archface::Definition* clause : rule.clauses) {
                edits.erase(clause->span);
            }
        }
        const bool isInherited = rule.definedIn != &connector_;
        for (const Variants::Variant& variant : needed) {
            for (const archface::Definition* clause : rule.clauses) {
                budget_.tick(clause->span.end - clause->span.begin.offset);
            }
            const auto editInto = [&](TextEdits& target) {
                StepEditor editor(lowering_, variants, simplifier, fixed, *variant.example.outline, target);
                for (std::uint32_t clause = 0; clause < rule.clauses.size(); ++clause) {
                    editor.edit(variant.example.outline->copies[variant.example.id].bodies + clause);
                }
                return editor.usesNewName;
            };
            TextEdits apart(scanner_);
            // A base connector does not see the definitions that are added to the system, so the system overrides it.
            const bool overrides = editInto(apart) && isInherited;
            if (variant.name == rule.name && !overrides) {
                editInto(edits);
                continue;
            }
            for (const archface::Definition* clause : rule.clauses) {
                apart.replace(clause->path.span, variant.name);
                if (isInherited) {
                    addToSystem(apart.apply(clause->span), edits);
                } else {
                    edits.addLine(endOf(clause->span), scanner_.indentAt(clause->span.begin),
                                  apart.apply(clause->span));
                }
            }
        }
    }

    void addToSystem(const std::string& text, TextEdits& edits) const {
        if (connector_.definitions.empty()) {
            edits.insert({connector_.span.begin.file, connector_.span.end - 1},
                         fmt::format("  {}{}", text, scanner_.lineEnding(connector_.span.begin.file)));
        } else {
            const Span last = connector_.definitions.back().span;
            edits.addLine(endOf(last), scanner_.indentAt(last.begin), text);
        }
    }

    const Model::Data& data_;
    Scanner& scanner_;
    const Budget& budget_;
    archface::Lowering lowering_;
    const archface::Connector& connector_;
    std::vector<std::string> otherSystems_;
};

} // namespace

std::unique_ptr<Rewriter> archfaceRewriter(const Model::Data& data, Scanner& scanner, const Budget& budget) {
    return std::make_unique<ArchfaceRewriter>(data, scanner, budget);
}

} // namespace partialmodel::edit
