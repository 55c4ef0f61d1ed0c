#include "promela/properties.hpp"

#include <fmt/format.h>

namespace partialmodel::promela {
namespace {

class FormulaBuilder {
public:
    using Op = model::Temporal::Op;

    std::uint32_t add(Op op, std::vector<std::uint32_t> operands, Location where = {}) {
        formula.nodes.push_back({.op = op, .operands = std::move(operands), .where = where});
        return static_cast<std::uint32_t>(formula.nodes.size() - 1);
    }

    std::uint32_t atom(program::TermId term) {
        const auto index = static_cast<std::uint32_t>(
            std::ranges::find(formula.fluents, term, &model::Fluent::proposition) - formula.fluents.begin());
        if (index == formula.fluents.size()) {
            formula.fluents.push_back({.name = fmt::format("proposition {}", term), .proposition = term});
        }
        formula.nodes.push_back({.op = Op::Fluent, .fluent = index});
        return static_cast<std::uint32_t>(formula.nodes.size() - 1);
    }

    /// Each largest part without a temporal operator is one proposition.
    std::uint32_t convert(const Expression& expression, Lowering& lowering) {
        if (!expression.hasTemporal) {
            return atom(lowering.proposition(expression));
        }
        std::vector<std::uint32_t> operands;
        for (const Expression& operand : expression.operands) {
            operands.push_back(convert(operand, lowering));
        }
        const Op op = expression.kind == Expression::Kind::Temporal ? expression.temporal
                      : expression.op == model::Operation::Not      ? Op::Not
                      : expression.op == model::Operation::And      ? Op::And
                                                                    : Op::Or;
        return add(op, std::move(operands), expression.where);
    }

    std::uint32_t recurs(std::uint32_t node) { return add(Op::Always, {add(Op::Eventually, {node})}); }

    model::Temporal formula;
};

class PropertyList {
public:
    using Op = FormulaBuilder::Op;

    PropertyList(Lowering& lowering, model::PartialModel& model, bool hasDefaults)
        : lowering_(lowering), model_(model), hasDefaults_(hasDefaults) {}

    model::Property& add(model::Property property) {
        if (!names_.insert(property.name).second) {
            model_.sources.fail(property.where, fmt::format("there is a property named {} already", property.name));
        }
        property.byDefault = property.byDefault && hasDefaults_;
        return model_.properties.emplace_back(std::move(property));
    }

    /// Makes room for a formula of the options.
    void rename(const std::string& name, const std::string& other) {
        if (names_.erase(name) > 0) {
            std::ranges::find(model_.properties, name, &model::Property::name)->name = other;
        }
    }

    model::Property& addFormula(const std::string& name, Location where, const Expression& body, bool isPossibility) {
        FormulaBuilder builder;
        const std::uint32_t whole = builder.convert(body, lowering_);
        if (isPossibility) {
            builder.add(Op::Always, {builder.add(Op::Not, {whole})});
        }
        return add({.name = name, .claim = std::move(builder.formula), .where = where, .isPossibility = isPossibility});
    }

    void addClaim(const std::string& name, program::ProcessId claim) {
        FormulaBuilder builder;
        const std::uint32_t ends = builder.add(Op::Eventually, {builder.atom(lowering_.isMatched(claim))});
        // A process's accept label counts too, but only while the claim can follow.
        program::Terms& terms = lowering_.program.terms;
        const program::Process& process = lowering_.program.processes[claim];
        const program::TermId isBlocked = terms.holds(process.place, static_cast<Integer>(process.places.size() - 1));
        const program::TermId accepting =
            terms.both(lowering_.someoneAt(&Flow::Place::isAccepting, claim), terms.negation(isBlocked));
        builder.add(Op::Not, {accepting == program::falseTerm
                                  ? ends
                                  : builder.add(Op::Or, {ends, builder.recurs(builder.atom(accepting))})});
        builder.formula.claim = claim;
        add({.name = name, .claim = std::move(builder.formula), .where = lowering_.program.processes[claim].where});
    }

    /// A run that stops is no cycle, so it does not count against progress.
    void addCycleChecks() {
        FormulaBuilder progress;
        progress.formula.nodes.push_back({.op = Op::Actions, .actions = {model::anyAction}});
        const std::uint32_t stopped = progress.add(Op::Not, {0});
        progress.recurs(progress.add(Op::Or, {stopped, progress.atom(lowering_.someoneAt(&Flow::Place::isProgress))}));
        progress.formula.complaint = "no progress label is ever passed again";
        addOnRequest("progress", std::move(progress.formula));
        if (const program::TermId accepting = lowering_.someoneAt(&Flow::Place::isAccepting);
            accepting != program::falseTerm) {
            FormulaBuilder acceptance;
            acceptance.add(Op::Not, {acceptance.recurs(acceptance.atom(accepting))});
            acceptance.formula.complaint = "an accept label is passed for ever";
            addOnRequest("acceptance", std::move(acceptance.formula));
        }
    }

private:
    /// A formula of the user's may have taken the name.
    void addOnRequest(const std::string& name, model::Temporal formula) {
        if (!names_.contains(name)) {
            add({name, std::move(formula), false});
        }
    }

    Lowering& lowering_;
    model::PartialModel& model_;
    bool hasDefaults_;
    std::set<std::string> names_;
};

} // namespace

void addProperties(const Tree& tree, const LoadOptions& options, Lowering& lowering, model::PartialModel& model) {
    PropertyList list(lowering, model, tree.givenFormulas.empty());
    list.add({"deadlock", model::DeadlockFreedom()});
    list.add({"safety", model::Safety()});
    for (const Formula& formula : tree.formulas) {
        // `ltl safety {...}` is common, and must not hide the assertions.
        const bool isTaken = formula.name == "safety" || formula.name == "deadlock";
        list.addFormula(isTaken ? formula.name + ".ltl" : formula.name, formula.where, formula.body, false);
    }
    const std::vector<program::Process>& processes = lowering.program.processes;
    for (program::ProcessId id = 0; id < processes.size(); ++id) {
        if (processes[id].isClaim) {
            list.addClaim(std::ranges::count_if(processes, &program::Process::isClaim) == 1
                              ? "never"
                              : "never." + processes[id].name,
                          id);
        }
    }
    for (std::size_t index = 0; index < tree.givenFormulas.size(); ++index) {
        const bool isPossibility = index >= options.formulas.size();
        const std::string name = isPossibility ? fmt::format("possible{}", index + 1 - options.formulas.size())
                                               : fmt::format("ltl{}", index + 1);
        list.rename(name, name + "_in_file");
        list.addFormula(name, tree.givenFormulas[index].where, tree.givenFormulas[index], isPossibility).byDefault =
            true;
    }
    for (const Label& trace : tree.traces) {
        const std::string refusal = fmt::format("a {} assertion is not supported", trace.name);
        model.diagnostics.push_back(
            model.sources.diagnostic(Severity::Warning, trace.where, refusal + ", so it stays Unknown"));
        list.add({.name = trace.name, .claim = model::Consistency(), .where = trace.where, .doubt = refusal});
    }
    list.addCycleChecks();
}

} // namespace partialmodel::promela
