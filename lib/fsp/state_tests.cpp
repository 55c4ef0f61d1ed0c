#include "fsp/state_tests.hpp"

#include "support/suggest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace partialmodel::fsp {
namespace {

/// The parts of a name such as `{a,b}::x:w.1:WORKER(1,2)#2`.
struct CopyName {
    explicit CopyName(std::string_view name) {
        const std::size_t open = std::min(name.find('('), name.find('#'));
        if (open != std::string_view::npos && name[open] == '(') {
            arguments = name.substr(open + 1, name.rfind(')') - open - 1);
        }
        name = name.substr(0, open);
        for (std::size_t colon = 0; (colon = name.find(':')) != std::string_view::npos; name.remove_prefix(colon + 1)) {
            prefix = name.starts_with('{') ? prefix : syntax::dotted(prefix, std::string(name.substr(0, colon)));
        }
        definition = name;
    }

    std::string prefix;
    std::string definition;
    std::string arguments;
};

/// `PAY.1.0` for the state `PAY[1][0] after req.1`.
std::string localProcessOf(const model::LocalState& state) {
    std::string local = state.name.substr(0, state.name.find(" after "));
    std::erase_if(local, [](char next) { return next == ']' || next == '\''; });
    std::ranges::replace(local, '[', '.');
    return local;
}

class StateReader {
public:
    explicit StateReader(Context& context) : context_(context), network_(context.evaluator.model().network) {}

    std::vector<model::Fluent> operator()(const syntax::StateTest& test, const Scope& scope) {
        std::vector<std::string> wanted = context_.evaluator.labels(test.indices, scope);
        for (std::string& indices : wanted) {
            indices = syntax::dotted(test.local.text, indices);
        }
        std::vector<model::Fluent> fluents;
        bool isMatched = false;

        for (const model::ProcessId id : processesOf(test, scope)) {
            const Process& process = network_.processes[id];
            const Locals& locals = localsOf(id);
            model::Fluent fluent{.name = fmt::format("{}@{}", process.name, fmt::join(wanted, "|")),
                                 .place = {{id, std::vector<bool>(process.states.size())}}};
            context_.budget.tick(process.states.size());
            for (const std::string& local : wanted) {
                forEachExtension(locals, local, [&](StateId state) {
                    fluent.place->states[state] = true;
                    isMatched = true;
                });
            }
            for (const model::Start& start : process.starts) {
                if (fluent.place->states[start.state]) {
                    fluent.initially = context_.formulas.either(fluent.initially, start.guard);
                }
            }

            fluents.push_back(std::move(fluent));
        }
        if (!isMatched) {
            requireShape(test, fluents);
        }
        return fluents;
    }

private:
    using Locals = std::multimap<std::string, StateId>;

    static void forEachExtension(const Locals& locals, const std::string& start, const auto& visit) {
        // '/' comes right after '.', and before every letter and digit.
        for (auto entry = locals.lower_bound(start), end = locals.lower_bound(start + '/'); entry != end; ++entry) {
            visit(entry->second);
        }
    }

    const Locals& localsOf(model::ProcessId id) {
        const auto [entry, fresh] = locals_.try_emplace(id);
        const std::vector<model::LocalState>& states = network_.processes[id].states;
        for (StateId state = 0; fresh && state < states.size(); ++state) {
            context_.budget.tick(30);
            entry->second.emplace(localProcessOf(states[state]), state);
        }
        return entry->second;
    }

    std::vector<model::ProcessId> processesOf(const syntax::StateTest& test, const Scope& scope) {
        for (auto id = static_cast<model::ProcessId>(names_.size()); id < network_.processes.size(); ++id) {
            names_.emplace_back(network_.processes[id].name);
        }
        const std::vector<std::string> prefixes = context_.evaluator.labels(test.prefix, scope);
        std::string arguments;
        for (const Expression& argument : test.arguments) {
            arguments += (arguments.empty() ? "" : ",") + syntax::toString(context_.evaluator.value(argument, scope));
        }
        std::vector<model::ProcessId> found;
        context_.budget.tick(names_.size());
        for (model::ProcessId id = 0; id < names_.size(); ++id) {
            const CopyName& name = names_[id];
            if (name.definition != test.process.text || (!arguments.empty() && arguments != name.arguments) ||
                (!test.prefix.parts.empty() && std::ranges::count(prefixes, name.prefix) == 0)) {
                continue;
            }
            if (context_.absorbed.contains(network_.processes[id].where)) {
                context_.evaluator.fail(
                    test.process.span,
                    fmt::format(
                        "{} is minimised or composed into one process, so it has no states of its own; use a fluent",
                        test.process.text));
            }
            found.push_back(id);
        }
        if (found.empty()) {
            constexpr std::size_t mostShown = 12;
            std::vector<std::string> known;
            for (const Process& process : std::span(network_.processes).first(std::min(mostShown, names_.size()))) {
                known.push_back(process.name);
            }
            context_.evaluator.fail(test.process.span,
                                    fmt::format("the system has no such process; it has {}{}", fmt::join(known, ", "),
                                                names_.size() > mostShown ? ", ..." : ""));
        }
        return found;
    }

    /// Indices that are never reached are simply false. A name that is never reached is a mistake.
    void requireShape(const syntax::StateTest& test, const std::vector<model::Fluent>& fluents) {
        std::set<std::string> known;
        for (const model::Fluent& fluent : fluents) {
            for (const auto& [local, state] : localsOf(fluent.place->process)) {
                const std::string& name = *known.insert(local.substr(0, local.find('.'))).first;
                if (name == test.local.text &&
                    std::cmp_greater_equal(std::ranges::count(local, '.'), test.indices.parts.size())) {
                    return;
                }
            }
        }
        context_.evaluator.fail(test.local.span,
                                known.contains(test.local.text)
                                    ? fmt::format("{} has fewer indices than this", test.local.text)
                                    : fmt::format("{} is never in a local process {}; one that only stands for "
                                                  "another, as in P = Q[0], is no state{}",
                                                  test.process.text, test.local.text,
                                                  didYouMean(test.local.text, {known.begin(), known.end()})));
    }

    Context& context_;
    const model::Network& network_;
    std::vector<CopyName> names_;
    std::map<model::ProcessId, Locals> locals_;
};

} // namespace

syntax::StateLookup statesIn(Context& context) {
    return StateReader(context);
}

} // namespace partialmodel::fsp
