#include "api/model_data.hpp"
#include "session/workbench.hpp"
#include "support/temporary_budget.hpp"

#include <partialmodel/session.hpp>

#include <ostream>

namespace partialmodel {

struct Session::State {
    State(Model loaded, const CheckOptions& options, const Control& control)
        : model(std::move(loaded)), bench(model.data().model, options, control), space(bench.designs().space) {
        // The operations on sets take no control, and the session may grow for as long as it lives.
        bench.budget() = Budget({.memoryLimit = ~std::size_t{0}});
    }

    logic::DesignSet assumed() {
        logic::DesignSet all = logic::allDesigns;
        for (const auto& entry : assumptions) {
            all = space.both(all, entry.second);
        }
        return all;
    }

    TemporaryBudget under(const Control& control) { return {bench.budget(), Budget(control)}; }

    Model model;
    session::Workbench bench;
    logic::DesignSpace& space;
    std::map<Assumption, logic::DesignSet> assumptions;
    std::size_t assumptionsMade = 0;
};

namespace {

std::uint32_t nodeOfSet(logic::DesignSet set) {
    return static_cast<std::uint32_t>(set);
}

} // namespace

Choices choose(const Model& model, const ChooseOptions& wanted, const CheckOptions& options, const Control& control) {
    try {
        return session::Workbench(model.data().model, options, control).choose(logic::allDesigns, wanted);
    } catch (const Interrupted& interruption) {
        return {.reason = interruption.what()};
    }
}

Session::Session(Model model, CheckOptions options, const Control& control) {
    options.keepEvidence = false;
    state_ = std::make_shared<State>(std::move(model), options, control);
}

Session::Assumption Session::assume(const std::string& expression) {
    return assume(SetOfDesigns(state_, nodeOfSet(state_->bench.reader().condition("assumption", expression))));
}

Session::Assumption Session::assume(const SetOfDesigns& designs) {
    return state_->assumptions.emplace(Assumption{state_->assumptionsMade++}, logic::DesignSet{designs.nodeIn(*state_)})
        .first->first;
}

void Session::retract(Assumption assumption) {
    if (state_->assumptions.erase(assumption) == 0) {
        throw InputError("this assumption is not in force");
    }
}

Results Session::check(const Control& control) {
    const logic::DesignSet within = state_->assumed();
    const TemporaryBudget limited = state_->under(control);
    return state_->bench.answer(within, verdict::Depth::Table);
}

Results Session::explain(const Control& control) {
    const logic::DesignSet within = state_->assumed();
    const TemporaryBudget limited = state_->under(control);
    return state_->bench.answer(within, verdict::Depth::Exact);
}

Choices Session::choose(const ChooseOptions& wanted, const Control& control) {
    const logic::DesignSet within = state_->assumed();
    const TemporaryBudget limited = state_->under(control);
    try {
        return state_->bench.choose(within, wanted);
    } catch (const Interrupted& interruption) {
        return {.reason = interruption.what()};
    }
}

SetOfDesigns Session::designs() const {
    return {state_, nodeOfSet(state_->assumed())};
}

SetOfDesigns Session::where(const std::string& expression) {
    return designs() & SetOfDesigns(state_, nodeOfSet(state_->bench.reader().condition("expression", expression)));
}

SetOfDesigns Session::holding(const std::string& property, const Control& control) {
    const TemporaryBudget limited = state_->under(control);
    return {state_, nodeOfSet(state_->bench.holding(state_->assumed(), property))};
}

SetOfDesigns Session::failing(const std::string& property, const Control& control) {
    return designs() - holding(property, control);
}

std::uint32_t SetOfDesigns::nodeIn(const Session::State& state) const {
    if (state_.get() != &state) {
        throw InputError("this set of designs belongs to another session");
    }
    return node_;
}

SetOfDesigns SetOfDesigns::operator&(const SetOfDesigns& other) const {
    return {state_, nodeOfSet(state_->space.both(logic::DesignSet{node_}, logic::DesignSet{other.nodeIn(*state_)}))};
}

SetOfDesigns SetOfDesigns::operator|(const SetOfDesigns& other) const {
    return {state_, nodeOfSet(state_->space.either(logic::DesignSet{node_}, logic::DesignSet{other.nodeIn(*state_)}))};
}

SetOfDesigns SetOfDesigns::operator-(const SetOfDesigns& other) const {
    return {state_, nodeOfSet(state_->space.minus(logic::DesignSet{node_}, logic::DesignSet{other.nodeIn(*state_)}))};
}

bool SetOfDesigns::operator==(const SetOfDesigns& other) const {
    return (*this - other).empty() && (other - *this).empty();
}

bool SetOfDesigns::empty() const {
    return !state_->bench.designs().meets(logic::DesignSet{node_});
}

bool SetOfDesigns::contains(const Design& design) const {
    logic::Valuation values;
    for (const model::Decision& decision : state_->model.data().model.decisions) {
        const auto value = design.find(decision.name);
        if (value == design.end() || !state_->space.domain(values.size()).contains(value->second)) {
            return false;
        }
        values.push_back(value->second);
    }
    return values.size() == design.size() && state_->space.contains(logic::DesignSet{node_}, values) &&
           state_->bench.designs().meets(state_->space.only(values));
}

std::string SetOfDesigns::count(const Control& control) const {
    const TemporaryBudget limited = state_->under(control);
    return state_->bench.count(logic::DesignSet{node_});
}

std::optional<Design> SetOfDesigns::sample(std::uint64_t seed) const {
    const std::optional<logic::Valuation> design = state_->bench.queries().sample(logic::DesignSet{node_}, seed);
    return design ? std::optional(model::named(state_->model.data().model, *design)) : std::nullopt;
}

std::optional<std::string> SetOfDesigns::expression(const Control& control) const {
    const TemporaryBudget limited = state_->under(control);
    return state_->bench.queries().describe(logic::DesignSet{node_});
}

std::ostream& operator<<(std::ostream& stream, const SetOfDesigns& designs) {
    if (const std::optional<std::string> expression = designs.expression()) {
        return stream << *expression;
    }
    const std::string count = designs.count();
    return stream << (count.empty() ? "uncounted" : count) << " designs";
}

} // namespace partialmodel
