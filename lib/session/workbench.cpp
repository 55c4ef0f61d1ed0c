#include "session/workbench.hpp"

#include "session/cheapest.hpp"
#include "verdict/possibility.hpp"

#include <fmt/format.h>

namespace partialmodel::session {

Workbench::Workbench(const model::PartialModel& model, const CheckOptions& options, const Control& control,
                     const Tuning& tuning)
    : model_(model), selected_(verdict::selectProperties(model, options)), tuning_(tuning.whole),
      checker_(model, options, control, tuning), queries_(model, designs()), reader_(model, designs()) {
    model::requireConsistent(model, designs());
}

Knowledge& Workbench::knowledgeOf(const model::Property* property) {
    return knowledge_.try_emplace(property, model_, checker_, *property, tuning_).first->second;
}

Properties Workbench::select(const std::vector<std::string>& names) {
    Properties properties;
    for (const model::Property* property :
         names.empty() ? selected_ : verdict::selectProperties(model_, {.properties = names})) {
        properties.push_back(&knowledgeOf(property));
    }
    return properties;
}

Budget::Clock::duration Workbench::countAllowance() const {
    return checker_.options().countAllowance.value_or(usualCountAllowance);
}

void Workbench::fill(Result& result, Knowledge& known, DesignSet within, verdict::Depth depth) {
    logic::DesignSpace& space = designs().space;
    const model::Property& property = known.property();
    const bool fails = known.someFails(within);
    if (fails) {
        result.counterexample =
            property.isPossibility
                ? verdict::neverHappens(model_, property,
                                        model::named(model_, *designs().first(space.both(within, known.failing()))))
                : known.violationIn(within).story;
        result.fails = Satisfiable::Sat;
    }
    const std::optional<Valuation> witness = findHolding(designs(), {&known}, within, [&] { return known.guess(); });
    if (witness && !property.doubt.empty()) {
        throw Interrupted(property.doubt);
    }
    if (witness && property.isPossibility) {
        result.example = verdict::asExample(known.violationIn(within).story);
    }
    result.reason = witness ? known.caveat(fails ? space.only(*witness) : within) : "";
    result.witness = result.example ? result.example->design
                     : witness      ? std::optional(model::named(model_, *witness))
                                    : std::nullopt;
    result.fails = fails ? Satisfiable::Sat : Satisfiable::Unsat;
    result.holds = witness ? Satisfiable::Sat : Satisfiable::Unsat;
    result.proved = result.reason.empty();
    result.assumesFairness =
        known.property().as<model::Progress>() != nullptr || (witness && known.fairness() != Fairness::None);
    result.fairness = result.assumesFairness ? known.fairness() : Fairness::None;
    if (depth == verdict::Depth::Exact) {
        known.settle(within);
        const DesignSet holding = space.minus(within, known.failing());
        result.reason = known.caveat(holding);
        if (result.reason.empty()) {
            result.explanation = queries_.explain(within, known.failing());
            if (result.explanation->holdsIn.empty()) {
                result.explanation->holdsIn = count(holding);
            }
        }
    }
}

Result Workbench::resultOf(Knowledge& known, DesignSet within, verdict::Depth depth) {
    const auto start = Budget::Clock::now();
    Result result{.property = known.property().name, .isPossibility = known.property().isPossibility};
    try {
        // A property that cannot be settled must leave some time to the others.
        const auto share = &known.property() == selected_.back() ? anticipation_ : anticipation_ / 2;
        anticipation_ -= std::min(share, known.anticipate(share));
        fill(result, known, within, depth);
    } catch (const Interrupted& interruption) {
        result.reason = interruption.what();
    } catch (const std::bad_alloc&) {
        result.reason = "the machine ran out of memory";
    }
    result.verdict = verdictOf(result.holds, result.fails);
    result.engine = known.engine();
    result.statistics = known.takeStatistics();
    result.statistics.seconds = std::chrono::duration<double>(Budget::Clock::now() - start).count();
    return result;
}

Results Workbench::answer(DesignSet within, verdict::Depth depth) {
    Results results;
    Result unchecked;
    Properties properties;
    try {
        budget().check();
        if (designs().meets(within)) {
            properties = select({});
        } else {
            unchecked = {.verdict = Verdict::Inconsistent,
                         .proved = true,
                         .engine = "static",
                         .holds = Satisfiable::Unsat,
                         .fails = Satisfiable::Unsat};
            results.designs = "0";
            results.clash = {{.message = "the assumptions leave no design"}};
        }
    } catch (const Interrupted& interruption) {
        unchecked.reason = interruption.what();
    }
    for (std::size_t index = 0; index < selected_.size(); ++index) {
        unchecked.property = selected_[index]->name;
        results.results.push_back(properties.empty() ? unchecked : resultOf(*properties[index], within, depth));
    }
    anticipation_ = properties.empty() ? anticipation_ : Budget::Clock::duration();
    const Grounds grounds{model_,   designs(),
                          queries_, [&](std::size_t index) -> Knowledge& { return *properties[index]; },
                          within,   countAllowance()};
    if (!results.results.empty()) {
        results.overall = judgeTogether(results.results, &grounds);
    }
    try {
        const bool isBrief =
            depth != verdict::Depth::Exact && designs().isFeatureModel() && !checker_.options().countAllowance;
        results.designs = properties.empty() ? results.designs
                                             : queries_.count(within, isBrief ? briefCountAllowance : countAllowance());
        results.uncounted = results.designs.empty() ? "the time set aside for it ran out" : "";
    } catch (const Interrupted& interruption) {
        results.uncounted = interruption.what();
    }
    return results;
}

Choices Workbench::choose(DesignSet within, const ChooseOptions& wanted) {
    if (wanted.top < 1 || wanted.top > maxChoices) {
        throw InputError(fmt::format("--top needs a number from 1 to the limit of {}", maxChoices));
    }
    const std::optional<Prices> prices = reader_.prices(wanted);
    if (!designs().meets(within)) {
        throw InputError("the assumptions leave no design");
    }
    Choices choices = findCheapest(model_, designs(), select({}), within,
                                   prices ? *prices : Prices({}, designs().space, nullptr), wanted.top);
    for (Choice& choice : choices.choices) {
        for (logic::VariableId id = 0; wanted.near && id < model_.decisions.size(); ++id) {
            const std::string& name = model_.decisions[id].name;
            if (!prices->ofValues[id].empty() &&
                prices->ofValues[id][choice.design.at(name) - designs().space.domain(id).low] > 0) {
                choice.changed.push_back(name);
            }
        }
    }
    if (!prices && !choices.choices.empty()) {
        choices.diagnostics.push_back(
            {Severity::Note,
             {},
             "there is no cost, so every design costs 0; declare `cost (...)`, or give --cost or --near"});
    }
    return choices;
}

DesignSet Workbench::holding(DesignSet within, const std::string& name) {
    const Properties properties = select(name.empty() ? std::vector<std::string>() : std::vector{name});
    for (Knowledge* known : properties) {
        known->settle(within);
        within = designs().space.minus(within, known->failing());
    }
    for (Knowledge* known : properties) {
        if (const std::string caveat = designs().meets(within) ? known->caveat(within) : ""; !caveat.empty()) {
            throw Interrupted(caveat);
        }
    }
    return within;
}

} // namespace partialmodel::session
