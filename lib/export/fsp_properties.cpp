#include "export/fsp_layout.hpp"
#include "export/fsp_network.hpp"
#include "export/fsp_parts.hpp"
#include "export/presence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel::exporting {
namespace {

using logic::Formula;
using model::ActionId;
using model::Progress;
using model::Property;
using model::Temporal;
using Op = Temporal::Op;

std::string_view symbolOf(Op op) {
    static const std::map<Op, std::string_view> symbols{
        {Op::Not, "!"},   {Op::And, " && "},  {Op::Or, " || "},       {Op::Implies, " -> "}, {Op::Iff, " <-> "},
        {Op::Next, "X "}, {Op::Always, "[]"}, {Op::Eventually, "<>"}, {Op::Until, " U "},    {Op::WeakUntil, " W "}};
    return symbols.at(op);
}

constexpr std::string_view truth = "rigid(1)";
constexpr std::string_view falsehood = "rigid(0)";

bool isConstant(const std::string& text) {
    return text == truth || text == falsehood;
}

/// Folds the constants that a settled `rigid` leaves behind.
std::string combine(Op op, std::vector<std::string> operands) {
    if (op == Op::And || op == Op::Or) {
        const std::string_view neutral = op == Op::And ? truth : falsehood;
        std::erase(operands, neutral);
        if (const auto decisive = std::ranges::find_if(operands, isConstant); decisive != operands.end()) {
            return *decisive;
        }
        if (operands.size() < 2) {
            return operands.empty() ? std::string(neutral) : operands[0];
        }
    } else if (op == Op::Implies && (isConstant(operands[0]) || operands[1] == truth)) {
        return operands[0] == truth ? operands[1] : std::string(truth);
    } else if (operands.size() == 1 && isConstant(operands[0])) {
        return std::string((operands[0] == truth) != (op == Op::Not) ? truth : falsehood);
    }
    return operands.size() == 1 ? std::string(symbolOf(op)) + operands[0]
                                : '(' + wrapped(operands, symbolOf(op), "    ") + ')';
}

class PropertyWriter {
public:
    PropertyWriter(const FspContext& context, const std::vector<std::string>& systems,
                   std::vector<Diagnostic>& diagnostics)
        : context_(context), model_(context.model), labels_(context.labels), systems_(systems),
          diagnostics_(diagnostics), budget_(context.readings.front().scope.space().budget()) {}

    std::string write() {
        // The properties choose their names before the fluents do, since users ask for them by name.
        std::vector<std::string> names;
        for (const Property& property : model_.properties) {
            const bool builtIn = property.name == "progress" || property.name == "consistency";
            names.push_back(names_.claim(!builtIn                      ? upperName(property.name)
                                         : property.name == "progress" ? "PROGRESS"
                                                                       : "CONSISTENCY"));
        }
        for (std::size_t at = 0; at < names.size(); ++at) {
            property_ = &model_.properties[at];
            if (const auto* progress = property_->as<Progress>()) {
                writeProgress(*progress, names[at]);
            } else if (const auto* formula = property_->as<Temporal>()) {
                writeFormula(*formula, names[at]);
            } else if (const auto* consistency = property_->as<model::Consistency>()) {
                writeConsistency(*consistency, property_->isPossibility ? denial(names[at]) : names[at]);
            }
        }
        return fluentText_ + text_;
    }

private:
    void warn(const std::string& message) {
        if (warned_.insert(message).second) {
            text_ += comment(message);
            diagnostics_.push_back(model_.sources.diagnostic(Severity::Warning, property_->where, message));
        }
    }

    /// Whether it is the check that LTSA makes when no progress property is declared.
    bool isDefault(const Progress& progress) const {
        return property_->name == "progress" && std::ranges::all_of(progress.goals, [](const Progress::Goal& goal) {
                   return goal.actions.size() == 1 && !goal.unlessFinished;
               });
    }

    void writeProgress(const Progress& progress, const std::string& name) {
        if (isDefault(progress)) {
            if (context_.picker != nullptr) {
                text_ += comment("The default progress check fails here, since the picks happen only once.");
            }
            return;
        }
        const auto isInternal = [&](ActionId action) {
            return model_.network.actions[action].visibility == model::Visibility::Internal;
        };
        for (const Progress::Goal& goal : progress.goals) {
            budget_.tick(50 + 10 * goal.actions.size());
            if (std::ranges::any_of(goal.actions, isInternal) || canFinish(goal)) {
                warn(fmt::format("{} is left out for {}: FSP has no progress property that is met by {}",
                                 property_->name, goal.name, canFinish(goal) ? "finishing" : "an internal action"));
                continue;
            }
            text_ += fmt::format("progress {} = {}{}\n",
                                 goal.name == property_->name ? name : names_.claim(upperName(name + '.' + goal.name)),
                                 goal.onlyIf ? fmt::format("if {} then ", labels_.set(*goal.onlyIf)) : "",
                                 labels_.set(goal.actions));
        }
    }

    bool canFinish(const Progress::Goal& goal) const {
        const auto& processes = model_.network.processes;
        return goal.unlessFinished && std::ranges::any_of(context_.readings, [&](Reading& reading) {
                   return *goal.unlessFinished == lostProcess ||
                          Presence(processes[*goal.unlessFinished], reading.scope).hasEnd();
               });
    }

    /// It concerns the design alone, so where each composite is one design a comment can give the answer.
    void writeConsistency(const model::Consistency& consistency, const std::string& name) {
        Temporal formula;
        Temporal::Node all{.op = Op::And};
        std::vector<std::string> failing;
        for (const model::Consistency::Condition& condition : consistency.conditions) {
            all.operands.push_back(static_cast<std::uint32_t>(formula.nodes.size()));
            formula.nodes.push_back({.condition = condition.holds});
        }
        formula.nodes.push_back(std::move(all));
        if (!context_.readings.front().scope.isSingleDesign()) {
            writeAssert(formula, name);
            return;
        }
        for (std::size_t at = 0; at < systems_.size(); ++at) {
            if (std::ranges::any_of(consistency.conditions, [&](const model::Consistency::Condition& condition) {
                    return context_.readings[at].scope.simplify(condition.holds) == logic::never;
                })) {
                failing.push_back(systems_[at]);
            }
        }
        text_ += fmt::format("// {} needs no search: it {}.\n", property_->name,
                             failing.empty() ? "holds" : "fails in " + wrapped(failing, ", ", "// "));
    }

    void writeFormula(const Temporal& formula, const std::string& name) {
        if (!std::ranges::all_of(formula.fluents, [&](const model::Fluent& fluent) { return labelsTell(fluent); })) {
            warn(fmt::format("{} is left out: it speaks of a state that the actions' names do not tell",
                             property_->name));
        } else if (!property_->isPossibility) {
            writeAssert(formula, name);
        } else if (context_.keepsDecisions) {
            text_ += fmt::format("possible {} = {}\n", name, textOf(goalOf(formula), context_.readings.front()));
        } else {
            writeAssert(formula, denial(name));
        }
    }

    std::string denial(const std::string& name) {
        std::string denied = names_.claim("NEVER_" + name);
        warn(fmt::format("LTSA has no 'possible', so {} is written as its denial {}, which fails where it holds",
                         property_->name, denied));
        return denied;
    }

    /// What a possibility's claim says never happens. The claim has no other temporal operator.
    static Temporal goalOf(Temporal claim) {
        const Temporal::Node& always = *std::ranges::find(claim.nodes, Op::Always, &Temporal::Node::op);
        claim.nodes.resize(claim.nodes[always.operands[0]].operands[0] + 1);
        return claim;
    }

    /// A fluent for a state can turn on an internal action, or on one of several actions of one name.
    bool labelsTell(const model::Fluent& fluent) const {
        const std::vector<model::Action>& actions = model_.network.actions;
        const auto isTold = [&](ActionId action) {
            budget_.tick(actions.size());
            return actions[action].visibility != model::Visibility::Internal &&
                   std::ranges::count(actions, actions[action].name, &model::Action::name) == 1;
        };
        return !fluent.place ||
               (std::ranges::all_of(fluent.initiating, isTold) && std::ranges::all_of(fluent.terminating, isTold));
    }

    void writeAssert(const Temporal& formula, const std::string& name) {
        const auto groups = groupAlike(context_.readings, [&](Reading& reading) { return textOf(formula, reading); });
        for (const std::vector<std::size_t>& group : groups) {
            std::string body = textOf(formula, context_.readings[group.front()]);
            if (isConstant(body)) {
                body = constant(body == truth, context_.readings[group.front()]);
            }
            if (context_.picker != nullptr) {
                body = fmt::format("[]({} -> X {})", labels_[context_.picker->start], body);
            }
            if (groups.size() == 1) {
                text_ += fmt::format("assert {} = {}\n", name, body);
                continue;
            }
            std::vector<std::string> systems;
            systems.reserve(group.size());
            for (const std::size_t reading : group) {
                systems.push_back(systems_[reading]);
            }
            text_ += fmt::format("// {} for {}\nassert {} = {}\n", name, wrapped(systems, ", ", "// "),
                                 names_.claim(fmt::format("{}_{}", name, group.front() + 1)), body);
        }
    }

    /// Every part is written so that it can stand as the operand of any operator.
    std::string textOf(const Temporal& formula, Reading& reading) {
        std::vector<std::string> texts;
        for (const Temporal::Node& node : formula.nodes) {
            budget_.tick(20 + 10 * node.actions.size());
            if (node.op == Op::Rigid) {
                texts.push_back(rigid(node.condition, reading));
            } else if (node.op == Op::Fluent) {
                texts.push_back(fluent(formula.fluents[node.fluent], reading));
            } else if (node.op == Op::Actions) {
                texts.push_back(node.actions.empty() ? std::string(falsehood) : labels_.choice(node.actions));
            } else {
                std::vector<std::string> operands;
                operands.reserve(node.operands.size());
                for (const std::uint32_t operand : node.operands) {
                    operands.push_back(checked(texts[operand]));
                }
                texts.push_back(combine(node.op, operands));
            }
        }
        return texts.back();
    }

    /// LTSA crashes on a formula without actions. So a constant is written as the claim that a fluent is true just
    /// after the action that starts it, or as its denial.
    std::string constant(bool value, Reading& reading) {
        std::vector<ActionId> named;
        for (ActionId action = 0; action < model_.network.actions.size() && named.size() < 2; ++action) {
            if (model_.network.actions[action].visibility != model::Visibility::Internal) {
                named.push_back(action);
            }
        }
        if (named.size() < 2) {
            return std::string(value ? truth : falsehood);
        }
        const model::Fluent follows{"JUST_STARTED", {named[0]}, {named[1]}};
        return fmt::format("{}[]({} -> {}) /* always {} */", value ? "" : "!", labels_.choice(follows.initiating),
                           fluent(follows, reading), value);
    }

    const std::string& checked(const std::string& operand) const {
        budget_.tick(operand.size());
        if (operand.size() > maxConditionLength) {
            model_.sources.fail(property_->where, fmt::format("as FSP, {} is longer than the limit of {} characters",
                                                              property_->name, maxConditionLength));
        }
        return operand;
    }

    /// In a lifted system, each test of a decision is a fluent that the picks set.
    std::string rigid(Formula condition, Reading& reading) {
        condition = reading.scope.simplify(condition);
        if (context_.picker == nullptr || condition == logic::always || condition == logic::never) {
            return fmt::format("rigid({})", reading.text(condition));
        }
        const logic::Formulas& formulas = model_.network.formulas;
        std::map<std::uint32_t, std::string> texts;
        const auto written = [&](Formula part) { return (part.negated() ? "!" : "") + texts.at(part.node()); };
        for (const Formula node : formulas.cone(std::array{condition})) {
            std::vector<std::string> operands;
            for (const Formula operand : formulas.operands(node)) {
                operands.push_back(checked(written(operand)));
            }
            texts[node.node()] = formulas.isAtom(node) ? picked(formulas.atom(node)) : combine(Op::And, operands);
        }
        return written(condition);
    }

    std::string picked(const logic::Atom& atom) {
        const logic::Interval domain = model_.network.formulas.domains()[atom.variable];
        model::Fluent test{fmt::format("{} is {}", model_.decisions[atom.variable].name, atom.values.low)};
        if (atom.values.size() > 1) {
            test.name += fmt::format(" to {}", atom.values.high);
        }
        for (int offset = 0; offset < domain.size(); ++offset) {
            (atom.values.contains(domain.low + offset) ? test.initiating : test.terminating)
                .push_back(context_.picker->firstPick[atom.variable] + offset);
        }
        return define(test, "0");
    }

    std::string fluent(const model::Fluent& definition, Reading& reading) {
        const Formula initially = reading.scope.simplify(definition.initially);
        if (context_.picker == nullptr || initially == logic::always || initially == logic::never) {
            return define(definition, reading.text(initially));
        }
        // A fluent that starts true is true whenever the same one that starts false is.
        const std::string startingFalse = define(definition, "0");
        const std::string startingTrue = define(definition, "1");
        return fmt::format("({} || ({} && {}))", startingFalse, rigid(initially, reading), startingTrue);
    }

    std::string define(const model::Fluent& definition, const std::string& initially) {
        budget_.tick(10 * (definition.initiating.size() + definition.terminating.size()));
        const std::string body = fmt::format(
            "<{}, {}>{}",
            definition.initiating.empty() ? labels_.unused() + ".starts" : labels_.choice(definition.initiating),
            labels_.choice(definition.terminating), initially == "0" ? "" : fmt::format(" initially ({})", initially));
        const auto [known, fresh] = fluents_.try_emplace({definition.name, body});
        if (fresh) {
            known->second = names_.claim(upperName(definition.name));
            fluentText_ += fmt::format("fluent {} = {}\n", known->second, body);
        }
        if (definition.initiating.empty() || definition.terminating.empty()) {
            warn(fmt::format("the fluent {} names an action that the system lacks, which LTSA lets happen at any time",
                             definition.name));
        }
        return known->second;
    }

    const FspContext& context_;
    const model::PartialModel& model_;
    const FspLabels& labels_;
    const std::vector<std::string>& systems_;
    std::vector<Diagnostic>& diagnostics_;
    const Budget& budget_;
    const Property* property_ = nullptr;
    NameTable names_ = NameTable::ofProperties();
    /// From a fluent's own name and its definition to the name that it was written under.
    std::map<std::pair<std::string, std::string>, std::string> fluents_;
    std::set<std::string> warned_;
    std::string fluentText_;
    std::string text_;
};

} // namespace

std::string writeProperties(const FspContext& context, const std::vector<std::string>& systems,
                            std::vector<Diagnostic>& diagnostics) {
    return PropertyWriter(context, systems, diagnostics).write();
}

} // namespace partialmodel::exporting
