#include "verdict/scouts.hpp"

#include "verdict/investigation.hpp"

#include <utility>

namespace partialmodel::verdict {
namespace {

/// One branch of a set's diagram. At each fork, the next bit of the number says whether to leave the preferred way.
/// The caller's own questions keep to that way, so each number leads somewhere else.
DesignSet branchOf(logic::DesignSpace& space, DesignSet set, const logic::Valuation& preferred, int number) {
    std::vector<DesignSet> tests{set};
    for (DesignSet node = set; number != 0 && !logic::DesignSpace::isConstant(node);) {
        const logic::VariableId decision = space.variable(node);
        std::vector<std::pair<logic::Interval, DesignSet>> ways;
        std::int64_t low = space.domain(decision).low;
        for (const logic::DesignSpace::Edge& edge : space.edges(node)) {
            if (edge.child != logic::noDesigns) {
                ways.emplace_back(logic::Interval{static_cast<int>(low), edge.high}, edge.child);
            }
            low = std::int64_t{edge.high} + 1;
        }
        std::ranges::stable_partition(ways, [&](const auto& way) { return way.first.contains(preferred[decision]); });
        const auto [values, child] = ways.size() > 1 && number % 2 == 1 ? ways.back() : ways.front();
        number /= ways.size() > 1 ? 2 : 1;
        tests.push_back(space.within(decision, values));
        node = child;
    }
    return space.all(std::move(tests));
}

} // namespace

Scouts::Scouts(const engine::Context& context, DesignSet left, bool asksSingly, Budget::Clock::duration patience)
    : context_(context), asksSingly_(asksSingly), patience_(patience), memoryLimit_(context.budget().memoryLimit()),
      cores_(context), count_(std::min(cores_.spare(), static_cast<int>(context.tuning().threads.mostHelpers))),
      common_(context.task.network().formulas, context.space.order(), unlimited_),
      left_(common_.copy(context.space, left)) {
    try {
        for (int number = 1; number <= count_; ++number) {
            threads_.emplace_back([this, number] { serve(number); });
        }
    } catch (const std::system_error&) {
        // Where the system grants no more threads, fewer scout.
        return;
    }
}

DesignSet Scouts::exchange(DesignSet left) {
    const std::scoped_lock lock(mutex_);
    if (fault_) {
        std::rethrow_exception(fault_);
    }
    left_ = common_.both(left_, common_.copy(context_.space, left));
    return context_.space.copy(common_, std::exchange(found_, logic::noDesigns));
}

std::optional<logic::Valuation> Scouts::promising() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(promising_, std::nullopt);
}

void Scouts::serve(int number) {
    cores_.claim(1);
    try {
        scout(number);
    } catch (const std::logic_error&) {
        const std::scoped_lock lock(mutex_);
        fault_ = std::current_exception();
    } catch (const std::exception&) {
        // A limit has stopped it, and the caller goes on alone.
    }
    cores_.release(1);
}

void Scouts::scout(int number) {
    const Budget own = Budget({.memoryLimit = memoryLimit_ / 4}).withHook([&] {
        // A race of the caller's comes first, and takes the cores of the last scouts.
        while (!recalled_ && cores_.spare() + count_ - number < 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        if (recalled_) {
            throw Interrupted("the scouts were recalled");
        }
    });
    Budget budget = own;
    CheckOptions options = context_.task.options();
    options.threads = 1;
    options.keepEvidence = false;
    const engine::Task task(context_.task.plainNetwork(), context_.task.property(), options);
    logic::DesignSpace space(task.network().formulas, common_.order(), budget);
    const auto fetch = [&](const DesignSet& set) {
        // The budget may wait, which must not happen under the lock.
        const std::scoped_lock lock(mutex_);
        return space.under(unlimited_, [&] { return space.copy(common_, set); });
    };
    const DesignSet universe = fetch(left_);
    if (universe == logic::noDesigns) {
        return;
    }
    Inquiry inquiry({task, space, universe, std::make_shared<engine::Shared>(context_.tuning())});
    const logic::Valuation preferred = inquiry.guess();
    const Tuning::Threads& tuning = context_.tuning().threads;
    Budget::Clock::duration patience = patience_;
    for (int misses = 0; misses < tuning.scoutsMisses;) {
        own.check();
        const DesignSet left = fetch(left_);
        const DesignSet open = space.minus(left, fetch(passed_));
        if (open == logic::noDesigns) {
            return;
        }
        inquiry.exclude(space.minus(universe, left));
        const DesignSet branch = branchOf(space, open, preferred, number);
        const logic::Valuation design = logic::nearest(space, branch, preferred);
        const DesignSet asked = asksSingly_ ? space.only(design) : branch;
        auto kind = engine::Answer::Kind::Unknown;
        const auto start = Budget::Clock::now();
        budget = own.withTimeLimit(patience);
        try {
            kind = inquiry.ask(asked);
        } catch (const Interrupted&) {
            own.check();
        }
        budget = own;
        const std::scoped_lock lock(mutex_);
        if (kind == engine::Answer::Kind::Violated) {
            const DesignSet failing = common_.both(left_, common_.copy(space, inquiry.finding().failing));
            found_ = common_.either(found_, failing);
            left_ = common_.minus(left_, failing);
            patience = std::max(patience, tuning.scoutsPatience * (Budget::Clock::now() - start));
            misses = 0;
        } else if (asksSingly_ && kind != engine::Answer::Kind::Unknown) {
            promising_ = design;
            return;
        } else {
            passed_ = common_.either(passed_, common_.copy(space, asked));
            ++misses;
        }
    }
}

} // namespace partialmodel::verdict
