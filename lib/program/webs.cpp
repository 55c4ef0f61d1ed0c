#include "program/webs.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>

namespace partialmodel::program {
namespace {

struct ScalarUse {
    const Command* command;
    bool readsFirst = false;
    bool writes = false;
    bool touchesCells = false;
};

ScalarUse useOf(const Program& program, const Command& command, CellId scalar, const std::vector<CellId>& cells) {
    ScalarUse use{&command};
    const auto touch = [&](const Term& term) {
        const auto first = std::ranges::lower_bound(cells, term.cell());
        use.touchesCells = use.touchesCells || (first != cells.end() && *first < term.cell() + term.size);
    };
    const std::function<void(const Term&)> read = [&](const Term& term) {
        use.readsFirst = use.readsFirst || (term.cell() == scalar && !use.writes);
        touch(term);
    };
    program.terms.forEachRead(command.guard, read);
    std::ranges::for_each(command.message, [&](TermId field) { program.terms.forEachRead(field, read); });
    for (const Statement& statement : command.body) {
        program.forEachRead(statement, read);
        const Term target = program.terms[statement.target];
        touch(target);
        use.writes = use.writes || (target.kind == Term::Kind::Cell && target.cell() == scalar);
    }
    return use;
}

} // namespace

std::set<CommandId> websApartFrom(const Program& program, ProcessId process, CellId scalar,
                                  const std::vector<CellId>& cells, const Budget& budget) {
    const std::size_t places = program.processes[process].places.size();
    std::vector<ScalarUse> uses;
    for (PlaceId place = 0; place < places; ++place) {
        for (const Command& command : program.leaving(process, place)) {
            budget.tick(10 + 5 * command.body.size());
            uses.push_back(useOf(program, command, scalar, cells));
        }
    }
    std::vector<bool> isLive(places);
    const auto needs = [&](const ScalarUse& use) { return use.readsFirst || (!use.writes && isLive[use.command->to]); };
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        budget.tick(uses.size());
        for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
            if (needs(*use) && !isLive[use->command->from]) {
                isLive[use->command->from] = hasGrown = true;
            }
        }
    }
    // The places come first, and then the uses.
    boost::disjoint_sets_with_storage<> webs(places + uses.size());
    for (std::size_t index = 0; index < uses.size(); ++index) {
        if (needs(uses[index])) {
            webs.union_set(places + index, std::size_t{uses[index].command->from});
        }
        if (isLive[uses[index].command->to]) {
            webs.union_set(places + index, std::size_t{uses[index].command->to});
        }
    }
    // The first value comes from outside, so its web is never apart.
    std::set<std::size_t> involved{webs.find_set(std::size_t{1})};
    for (std::size_t index = 0; index < uses.size(); ++index) {
        if (uses[index].touchesCells) {
            involved.insert(webs.find_set(places + index));
        }
    }
    std::set<CommandId> apart;
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const ScalarUse& use = uses[index];
        if ((needs(use) || use.writes) && !involved.contains(webs.find_set(places + index))) {
            apart.insert(program.idOf(*use.command));
        }
    }
    return apart;
}

} // namespace partialmodel::program
