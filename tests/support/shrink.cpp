#include "support/random_model.hpp"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace partialmodel::testing {
namespace {

using model::PartialModel;
using ModelTest = std::function<void(PartialModel, std::uint64_t)>;

/// Where the test first fails, or nothing if it passes. No failure is reported.
std::string placeOfFailure(const ModelTest& test, const PartialModel& model, std::uint64_t seed) {
    using Reporter = ::testing::ScopedFakeTestPartResultReporter;
    ::testing::TestPartResultArray failures;
    {
        const Reporter reporter(Reporter::INTERCEPT_ONLY_CURRENT_THREAD, &failures);
        try {
            test(model, seed);
        } catch (const std::exception& error) {
            return error.what();
        }
    }
    return failures.size() == 0 ? "" : "line " + std::to_string(failures.GetTestPartResult(0).line_number());
}

/// The models that one simplification gives, the boldest first. Numbers stay as they are, since properties use them.
std::vector<PartialModel> simplerThan(const PartialModel& model) {
    std::vector<PartialModel> simpler;
    for (std::size_t id = 0; id < model.network.processes.size(); ++id) {
        const model::Process& process = model.network.processes[id];
        const auto copy = [&]() -> model::Process& { return simpler.emplace_back(model).network.processes[id]; };
        if (process.states.size() > 1) {
            // It now allows everything, and so is as good as absent.
            model::Process& neutral = copy();
            neutral = {.name = process.name, .alphabet = process.alphabet, .states = {{}}};
            for (const model::ActionId action : process.alphabet) {
                neutral.transitions.push_back({0, action, 0});
            }
        }
        for (std::ptrdiff_t at = 0; at < std::ssize(process.transitions); ++at) {
            std::vector<model::Transition>& fewer = copy().transitions;
            fewer.erase(fewer.begin() + at);
            const logic::Formula open = !process.states[process.transitions[at].from].finished;
            if (process.transitions[at].guard != open) {
                copy().transitions[at].guard = open;
            }
            if (process.transitions[at].effect != model::noEffect) {
                model::Process& plainer = copy();
                plainer.transitions[at].effect = model::noEffect;
                normalise(plainer, simpler.back().network.formulas);
            }
        }
        if (process.starts.size() > 1) {
            copy().starts = {{}};
        }
    }
    for (std::ptrdiff_t at = 0; at < std::ssize(model.constraints); ++at) {
        std::vector<model::Constraint>& fewer = simpler.emplace_back(model).constraints;
        fewer.erase(fewer.begin() + at);
    }
    return simpler;
}

} // namespace

void forEachModel(std::uint64_t usualCount, const ModelTest& test,
                  const std::function<PartialModel(std::uint64_t)>& generate) {
    forEachSeed(usualCount, [&](std::uint64_t seed) {
        PartialModel model = generate(seed);
        const std::string place = placeOfFailure(test, model, seed);
        if (place.empty()) {
            return;
        }
        const auto failsThere = [&](const PartialModel& other) { return placeOfFailure(test, other, seed) == place; };
        for (bool shrank = true; shrank;) {
            std::vector<PartialModel> simpler = simplerThan(model);
            const auto failing = std::ranges::find_if(simpler, failsThere);
            shrank = failing != simpler.end();
            if (shrank) {
                model = std::move(*failing);
            }
        }
        ADD_FAILURE() << place << ", in this model:\n" << describe(model);
        test(model, seed);
    });
}

} // namespace partialmodel::testing
