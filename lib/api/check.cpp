#include "api/model_data.hpp"
#include "verdict/checker.hpp"

#include <array>
#include <numeric>

namespace partialmodel {
namespace {

Results run(const model::PartialModel& model, const CheckOptions& options, const Control& control,
            const ResultListener& listener, verdict::Depth depth) {
    const std::vector<const model::Property*> properties = verdict::selectProperties(model, options);
    Results results{.results = std::vector<Result>(properties.size())};
    std::optional<verdict::Checker> checker;
    Result unchecked;
    try {
        model::Designs& designs = checker.emplace(model, options, control).designs();
        results.designs = logic::count(designs.space, designs.all);
        if (designs.all == logic::noDesigns) {
            results.clash = model::describeClash(model, designs);
            unchecked = {.verdict = Verdict::Inconsistent,
                         .proved = true,
                         .engine = "static",
                         .holds = Satisfiable::Unsat,
                         .fails = Satisfiable::Unsat};
            checker.reset();
        }
    } catch (const Interrupted& interruption) {
        unchecked.reason = interruption.what();
        checker.reset();
    }

    // Progress can need the whole state space, so nothing else is made to wait for it.
    std::vector<std::size_t> order(properties.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order,
                                  [&](std::size_t i) { return properties[i]->as<model::Progress>() == nullptr; });
    for (const std::size_t index : order) {
        Result& result = results.results[index];
        result = checker ? checker->run(*properties[index], depth).result : unchecked;
        result.property = properties[index]->name;
        if (listener) {
            listener(result, results.designs);
        }
    }
    return results;
}

} // namespace

std::string toString(Verdict verdict) {
    return std::array{"True", "Maybe", "False", "Unknown", "Inconsistent"}.at(static_cast<std::size_t>(verdict));
}

std::string toString(Satisfiable answer) {
    return std::array{"SAT", "UNSAT", "UNKNOWN"}.at(static_cast<std::size_t>(answer));
}

Results check(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener) {
    return run(model.data().model, options, control, listener, verdict::Depth::Table);
}

Results explain(const Model& model, const CheckOptions& options, const Control& control,
                const ResultListener& listener) {
    return run(model.data().model, options, control, listener, verdict::Depth::Exact);
}

} // namespace partialmodel
