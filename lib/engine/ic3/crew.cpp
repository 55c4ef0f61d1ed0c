#include "engine/ic3/crew.hpp"

#include "engine/cores.hpp"
#include "engine/invariants/invariants.hpp"

#include <list>
#include <thread>

namespace partialmodel::engine::ic3 {
namespace {

/// Ends the first search when a helper has the answer.
struct Overtaken {};

class Crew {
public:
    Crew(const Context& context, encode::Circuit& circuit, DesignSet designs, Levels& levels, logic::Formula goal)
        : context_(context), tuning_(context.tuning().threads), circuit_(circuit), designs_(designs), levels_(levels),
          goal_(goal), given_(context, circuit, designs), cores_(context),
          first_(context, circuit, designs, given_.formula(), levels) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() { dismiss(); }

    Answer run() {
        Answer answer;
        const Search* winner = &first_;
        try {
            answer = first_.run(goal_, 0, [this] { supervise(); });
            dismiss();
        } catch (const Overtaken&) {
            dismiss();
            Helper& helper = *winner_;
            if (helper.fault) {
                std::rethrow_exception(helper.fault);
            }
            answer = std::move(helper.answer);
            winner = &*helper.search;
        }
        // The helpers read the circuit, so only now may it gain formulas.
        attachInvariant(answer, context_.task, [&] { return given_.asEvidence(winner->lemmas(circuit_.formulas)); });
        return answer;
    }

private:
    struct Helper {
        Budget budget{{.memoryLimit = ~std::size_t{0}}};
        std::optional<logic::DesignSpace> space;
        DesignSet designs = logic::noDesigns;
        Levels levels;
        std::optional<Search> search;
        Answer answer;
        std::exception_ptr fault;
        std::jthread thread;
    };

    void supervise() {
        if (winner_ != nullptr) {
            throw Overtaken();
        }
        // Under a bound, the answer would depend on who wins.
        if (++steps_ < tuning_.stepsBeforeCrew || !helpers_.empty() || first_.depth() == 0 ||
            context_.task.options().bound) {
            return;
        }
        const bool races = context_.task.options().engine == EngineKind::Auto;
        const int count = std::min({cores_.spare(), static_cast<int>(tuning_.mostHelpers),
                                    cores_.limit() / (races ? tuning_.crewsPartOfRace : 1)});
        for (int index = 0; index < count; ++index) {
            first_.join(log_, 0);
            hire();
        }
    }

    void hire() {
        Helper& helper = helpers_.emplace_back();
        helper.budget = helper.budget.withHook([this] {
            if (dismissed_) {
                throw Interrupted("another search has ended");
            }
        });
        helper.space.emplace(context_.task.network().formulas, context_.space.order(), helper.budget);
        helper.designs = helper.space->copy(context_.space, designs_);
        helper.levels = levels_;
        try {
            helper.thread = std::jthread(
                [this, &helper, number = helpers_.size(), depth = first_.depth()] { help(helper, number, depth); });
            cores_.claim(1);
        } catch (const std::system_error&) {
            // Where the system grants no more threads, fewer search.
            return;
        }
    }

    void help(Helper& helper, std::size_t number, std::size_t depth) {
        try {
            const Context own{context_.task, *helper.space, helper.designs, context_.shared};
            helper.search.emplace(own, circuit_, helper.designs, given_.formula(), helper.levels).join(log_, number);
            helper.answer = helper.search->run(goal_, depth, [&] { helper.budget.check(); });
        } catch (const Interrupted&) {
            return;
        } catch (...) {
            helper.fault = std::current_exception();
        }
        Helper* none = nullptr;
        winner_.compare_exchange_strong(none, &helper);
    }

    void dismiss() {
        dismissed_ = true;
        for (Helper& helper : helpers_) {
            helper.thread = {};
        }
    }

    const Context& context_;
    const Tuning::Threads& tuning_;
    encode::Circuit& circuit_;
    DesignSet designs_;
    Levels& levels_;
    logic::Formula goal_;
    GivenInvariant given_;
    CoreLease cores_;
    LemmaLog log_;
    Search first_;
    std::size_t steps_ = 0;
    std::atomic<bool> dismissed_ = false;
    std::atomic<Helper*> winner_ = nullptr;
    std::list<Helper> helpers_;
};

} // namespace

Answer searchWithCrew(const Context& context, encode::Circuit& circuit, DesignSet designs, Levels& levels,
                      logic::Formula goal) {
    return Crew(context, circuit, designs, levels, goal).run();
}

} // namespace partialmodel::engine::ic3
