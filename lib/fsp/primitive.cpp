#include "fsp/primitive.hpp"

#include "fsp/aliases.hpp"
#include "fsp/alphabet.hpp"
#include "fsp/draft.hpp"
#include "support/distinct_names.hpp"
#include "support/suggest.hpp"
#include "syntax/word_table.hpp"

#include <fmt/format.h>

#include <deque>

namespace partialmodel::fsp {
namespace {

/// Each suggestion of a name costs a pass over the local processes.
constexpr int mostSuggestions = 20;

/// Builds states on demand, from the start. As in LTSA, each label of a set gets its own copy of what follows it.
class Expansion {
public:
    Expansion(const ProcessDefinition& definition, const Scope& parameters, std::string prefix,
              const SequentialLookup& sequential, Context& context)
        : definition_(definition), parameters_(parameters), prefix_(std::move(prefix)), sequential_(sequential),
          context_(context), locals_(definition, parameters, context.evaluator), aliases_(locals_, context.evaluator),
          draft_(context) {}

    Process run() {
        const StateId start = local(definition_.name, {});
        for (; !pending_.empty(); pending_.pop_front()) {
            Task& task = pending_.front();
            if (task.branch != nullptr) {
                addAction(task, *task.branch, task.action, logic::always);
            } else {
                fill(task);
            }
        }
        if (const Label& extension = definition_.extension; !extension.parts.empty()) {
            for (const std::string& label : context_.evaluator.labels(extension, parameters_)) {
                alphabet_.insert(context_.action(label, extension.span));
            }
        }
        completeAlphabet(alphabet_, locals_, sequential_, context_);
        Process process = draft_.finish(start, definition_.name.span);
        process.alphabet.assign(alphabet_.begin(), alphabet_.end());
        normalise(process, context_.formulas);
        return process;
    }

private:
    /// A state that is to behave as a body, or else as a branch from one of its later actions on.
    struct Task {
        StateId state;
        /// The state of the local process that it is part of.
        StateId owner;
        const Body* body;
        const Branch* branch;
        std::size_t action;
        Scope scope;
        /// The guards that lead to it within that local process.
        Formula given;
    };

    void fill(Task& task) {
        const Body& body = *task.body;
        for (const Branch& branch : body.branches) {
            if (const Formula guard = context_.guardOf(branch, task.scope, task.given); guard != logic::never) {
                addAction(task, branch, 0, guard);
            }
        }
        if (!body.target.text.empty()) {
            draft_.addJump(task.state, reference(body, task.scope), logic::always);
        } else if (!body.arms.empty()) {
            Formula others = logic::never;
            std::vector<model::Start> ways;
            context_.forEachArm(body, task.scope, task.given, [&](const Body* arm, Formula guard) {
                const Formula given = context_.formulas.both(task.given, guard);
                ways.push_back({arm == nullptr ? local({"STOP", body.span}, {}) : enter(*arm, task, given, ""), guard});
            });
            // No design that gets here takes the other arms, so the last way can have them.
            for (const model::Start& way : ways) {
                draft_.addJump(task.state, way.state, &way == &ways.back() ? !others : way.guard);
                others = context_.formulas.either(others, way.guard);
            }
        }
    }

    void addAction(Task& task, const Branch& branch, std::size_t position, Formula guard) {
        const Label& label = branch.actions[position];
        const Formula given = context_.formulas.both(task.given, guard);
        context_.evaluator.expandModal(label, task.scope, [&](const std::string& name, bool isMaybe) {
            const ActionId action = context_.action(name, label.span);
            alphabet_.insert(action);
            StateId to = 0;
            if (position + 1 == branch.actions.size()) {
                to = enter(branch.next, task, given, name);
            } else {
                to = draft_.addState(nameAfter(task, name), branch.actions[position + 1].span);
                pending_.push_back({to, task.owner, nullptr, &branch, position + 1, task.scope, given});
            }
            draft_.addTransition({task.state, action, to,
                                  isMaybe ? context_.formulas.both(guard, keeps(task.state, name, label.span)) : guard,
                                  label.span.begin});
        });
    }

    Formula keeps(StateId from, const std::string& action, Span where) {
        const std::string& process = definition_.name.text;
        return context_.keepsMaybe(maybeNames_(nameOfMaybe(nameOfCopy(prefix_, process, parameters_), process,
                                                           draft_.state(from).name, action)),
                                   where);
    }

    std::string nameAfter(const Task& task, const std::string& action) const {
        return action.empty() ? draft_.state(task.state).name : draft_.state(task.owner).name + " after " + action;
    }

    StateId enter(const Body& body, const Task& from, Formula given, const std::string& action) {
        if (!body.target.text.empty()) {
            return reference(body, from.scope);
        }
        const StateId state = draft_.addState(nameAfter(from, action), body.span);
        pending_.push_back({state, from.owner, &body, nullptr, 0, from.scope, given});
        return state;
    }

    StateId reference(const Body& body, const Scope& scope) {
        const Aliases::Target& target =
            context_.asFirstRelease ? aliases_.written(body, scope) : aliases_.followed(body, scope);
        StateId next = local(*target.name, target.indices);
        for (auto call = body.sequence.rbegin(); call != body.sequence.rend(); ++call) {
            next = draft_.insert(sequential_(*call, scope), next, call->name.span);
        }
        return next;
    }

    StateId local(const Name& name, std::span<const syntax::Value> indices) {
        const std::string key = LocalProcesses::keyOf(name.text, indices);
        if (key == "ERROR") {
            return model::errorState;
        }
        const std::uint32_t number = keys_.add(key);
        states_.resize(keys_.words.size(), model::errorState);
        if (states_[number] != model::errorState) {
            return states_[number];
        }
        std::string shown = name.text;
        for (const syntax::Value& index : indices) {
            shown.append("[").append(syntax::toSource(index)).append("]");
        }
        Scope scope;
        const LocalDefinition* definition = locals_.find(name.text, indices, scope);
        if (definition == nullptr && key != "STOP" && key != "END") {
            warnOfUndefined(name, shown);
            return model::errorState;
        }
        const StateId state =
            draft_.addState(std::move(shown), definition != nullptr ? definition->name.span : name.span,
                            Formula::constant(key == "END"));
        if (definition != nullptr) {
            pending_.push_back({state, state, &definition->body, nullptr, 0, std::move(scope)});
        }
        return states_[number] = state;
    }

    void warnOfUndefined(const Name& name, const std::string& shown) {
        if (context_.evaluator.hasWarned(name.span)) {
            return;
        }
        if (locals_.defines(name.text)) {
            context_.evaluator.warnOfOverflow(
                name.span, fmt::format("{} is outside the indices of {}, so it is ERROR", shown, name.text),
                definition_.name.span.begin);
            return;
        }
        std::vector<std::string> known{"STOP", "END", "ERROR"};
        if (++undefined_ <= mostSuggestions) {
            for (const LocalDefinition& other : definition_.locals) {
                known.push_back(other.name.text);
            }
        }
        context_.evaluator.warn(name.span, fmt::format("{} is not a local process of {}, so it is ERROR{}", shown,
                                                       definition_.name.text, didYouMean(name.text, known)));
    }

    const ProcessDefinition& definition_;
    const Scope& parameters_;
    std::string prefix_;
    const SequentialLookup& sequential_;
    Context& context_;
    LocalProcesses locals_;
    Aliases aliases_;
    Draft draft_;
    /// The local processes that were referred to, and their states.
    syntax::WordTable keys_;
    std::vector<StateId> states_;
    std::unordered_set<ActionId> alphabet_;
    std::deque<Task> pending_;
    int undefined_ = 0;
    DistinctNames maybeNames_;
};

} // namespace

Process expandPrimitive(const ProcessDefinition& definition, const Scope& parameters, const std::string& prefix,
                        const SequentialLookup& sequential, Context& context) {
    return Expansion(definition, parameters, prefix, sequential, context).run();
}

} // namespace partialmodel::fsp
