#include "fsp/alphabet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace partialmodel::fsp {
namespace {

using Slot = std::optional<std::size_t>;

/// Shows, if it can do so in a few steps, that a piece of a definition has only known actions throughout a box.
class Exhausted {
public:
    Exhausted(const std::unordered_set<ActionId>& alphabet, const Context& context, Box box)
        : alphabet_(alphabet), context_(context), box_(std::move(box)) {}

    bool operator()(const Body& body) {
        if (!body.sequence.empty()) {
            return false;
        }
        for (const Arm& arm : body.arms) {
            const std::optional<bool> taken = truth(arm.condition);
            if (taken != false && !(*this)(arm.body)) {
                return false;
            }
            if (taken == true) {
                break;
            }
        }
        return std::ranges::all_of(
            body.branches, [&](const Branch& branch) { return truth(branch.guard) == false || from(branch, 0); });
    }

    bool from(const Branch& branch, std::size_t action) {
        if (action == branch.actions.size()) {
            return (*this)(branch.next);
        }
        // The guard spares the search of a branch that is just one action, as in `when (s & 7) tell[s & 7] -> P[s]`.
        const Label& label = branch.actions[action];
        const bool isLone =
            branch.actions.size() == 1 && !branch.next.target.text.empty() &&
            std::ranges::all_of(label.parts, [](const syntax::LabelPart& part) { return part.variable().empty(); });
        return known(label.parts, "", isLone && branch.guard ? &*branch.guard : nullptr,
                     [&] { return from(branch, action + 1); });
    }

private:
    std::optional<bool> truth(const std::optional<Expression>& condition) const {
        return condition ? truthOf(*condition, box_, context_.evaluator) : true;
    }

    /// Holds every value that the part takes within the box.
    std::optional<syntax::Domain> hull(const syntax::LabelPart& part) const {
        if (!openIn(std::span(&part, 1), box_)) {
            try {
                return context_.evaluator.domain(part, box_.scope);
            } catch (const InputError&) {
                // A guard may keep the fault from being met. If none does, the exact search reports it.
                return std::nullopt;
            }
        }
        if (part.bounds.empty()) {
            return std::nullopt;
        }
        const auto low = boundsOf(part.bounds.front(), box_, context_.evaluator);
        const auto high = boundsOf(part.bounds.back(), box_, context_.evaluator);
        return low && high ? std::optional(logic::Interval{low->low, high->high}) : std::nullopt;
    }

    bool known(std::span<const syntax::LabelPart> parts, const std::string& prefix, const Expression* guard,
               const std::function<bool()>& rest) {
        if (parts.empty()) {
            const std::optional<ActionId> action = context_.findAction(prefix);
            return action && alphabet_.contains(*action) && rest();
        }
        const std::optional<syntax::Domain> domain = hull(parts.front());
        steps_ -= domain ? syntax::sizeOf(*domain) : 0;
        if (!domain || steps_ < 0) {
            return false;
        }
        bool result = true;
        for (std::int64_t at = 0; result && at < syntax::sizeOf(*domain); ++at) {
            context_.budget.tick(10);
            const auto* range = std::get_if<logic::Interval>(&*domain);
            if (guard != nullptr && range != nullptr && parts.front().bounds.size() == 1 &&
                openIn(parts.front().bounds, box_) &&
                rulesOut(*guard, parts.front().bounds[0], static_cast<int>(range->low + at), box_,
                         context_.evaluator)) {
                continue;
            }
            const std::string word = syntax::memberOf(*domain, at);
            box_.scope.push_back({parts.front().variable(), syntax::valueOfLabel(word)});
            result = known(parts.subspan(1), syntax::dotted(prefix, word), guard, rest);
            box_.scope.pop_back();
        }
        return result;
    }

    const std::unordered_set<ActionId>& alphabet_;
    const Context& context_;
    Box box_;
    std::int64_t steps_ = 500;
};

class Search {
public:
    Search(std::unordered_set<ActionId>& alphabet, const SequentialLookup& sequential, Context& context)
        : alphabet_(alphabet), sequential_(sequential), context_(context) {}

    void run(const LocalProcesses::Family& family) {
        where_ = family.definition->name.span;
        pending_.push_back({.body = &family.definition->body, .box = family.box});
        while (!pending_.empty()) {
            context_.budget.tick(20);
            Task task = std::move(pending_.back());
            pending_.pop_back();
            if (task.body != nullptr) {
                scanBody(task);
            } else {
                scanBranch(task);
            }
        }
    }

private:
    /// A body, or else a branch: from its guard, or past it from one of its actions.
    struct Task {
        const Body* body = nullptr;
        const Branch* branch = nullptr;
        std::optional<std::size_t> action;
        Box box;
        Formula given;
    };

    void scanBody(const Task& task) {
        const Body& body = *task.body;
        for (const Branch& branch : body.branches) {
            pending_.push_back({.branch = &branch, .box = task.box, .given = task.given});
        }
        for (const Call& call : body.sequence) {
            if (split(task, openIn(call.arguments, task.box))) {
                return;
            }
            for (const ActionId action : sequential_(call, task.box.scope).alphabet) {
                alphabet_.insert(action);
            }
        }
        for (const Arm& arm : body.arms) {
            if (split(task, undecidedIn(arm.condition, task.box))) {
                return;
            }
        }
        if (!body.arms.empty()) {
            context_.forEachArm(body, task.box.scope, task.given, [&](const Body* arm, Formula guard) {
                if (arm != nullptr) {
                    pending_.push_back(
                        {.body = arm, .box = task.box, .given = context_.formulas.both(task.given, guard)});
                }
            });
        }
    }

    void scanBranch(Task& task) {
        const Branch& branch = *task.branch;
        if (!task.action) {
            if (split(task, undecidedIn(branch.guard, task.box))) {
                return;
            }
            task.given = context_.formulas.both(task.given, context_.guardOf(branch, task.box.scope, task.given));
            task.action = 0;
        }
        const Label& label = branch.actions[*task.action];
        if (task.given == logic::never || split(task, openIn(label.parts, task.box))) {
            return;
        }
        const bool last = *task.action + 1 == branch.actions.size();
        const Body& next = branch.next;
        if (last && next.sequence.empty() && !next.target.text.empty()) {
            context_.evaluator.expand(label, task.box.scope, [&](const std::string& action) { add(action, label); });
            return;
        }
        const bool binds = std::ranges::any_of(label.parts, [](const auto& part) { return !part.variable().empty(); });
        bool first = true;
        context_.evaluator.expand(label, task.box.scope, [&](const std::string& action) {
            add(action, label);
            const bool isFirst = std::exchange(first, false);
            if (!isFirst && binds) {
                countCase();
            }
            if (isFirst || binds) {
                pending_.push_back({last ? &next : nullptr, &branch, *task.action + 1, task.box, task.given});
            }
        });
    }

    /// An open variable on which the truth of a condition may depend.
    Slot undecidedIn(const std::optional<Expression>& condition, const Box& box) const {
        return condition && !truthOf(*condition, box, context_.evaluator) ? openIn(std::span(&*condition, 1), box)
                                                                          : std::nullopt;
    }

    /// If there is such a variable, replaces the task by its two halves, or by nothing if it can add no action.
    bool split(const Task& task, Slot slot) {
        if (!slot) {
            return false;
        }
        Exhausted exhausted(alphabet_, context_, task.box);
        if (task.body != nullptr ? exhausted(*task.body) : exhausted.from(*task.branch, task.action.value_or(0))) {
            return true;
        }
        countCase();
        const logic::Interval range = task.box.ranges[*slot];
        const int middle = std::midpoint(range.low, range.high);
        for (const logic::Interval half : {logic::Interval{middle + 1, range.high}, {range.low, middle}}) {
            pending_.emplace_back(task).box.narrow(*slot, half);
        }
        return true;
    }

    void add(const std::string& action, const Label& label) {
        context_.grow(1, label.span);
        alphabet_.insert(context_.action(action, label.span));
    }

    void countCase() {
        if (++cases_ > maxIndexCases) {
            context_.evaluator.fail(where_, fmt::format("the alphabet of this process depends on more than the limit "
                                                        "of {} values of its indices",
                                                        maxIndexCases));
        }
    }

    std::unordered_set<ActionId>& alphabet_;
    const SequentialLookup& sequential_;
    Context& context_;
    std::vector<Task> pending_;
    std::size_t cases_ = 0;
    Span where_;
};

} // namespace

void completeAlphabet(std::unordered_set<ActionId>& alphabet, const LocalProcesses& locals,
                      const SequentialLookup& sequential, Context& context) {
    Search search(alphabet, sequential, context);
    for (const LocalProcesses::Family& family : locals.families()) {
        search.run(family);
    }
}

} // namespace partialmodel::fsp
