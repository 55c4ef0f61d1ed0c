#include "program/dead_cells.hpp"

#include "program/accesses.hpp"
#include "program/projection.hpp"
#include "program/webs.hpp"

#include <boost/dynamic_bitset.hpp>

namespace partialmodel::program {
namespace {

using CellSet = boost::dynamic_bitset<>;

/// Which of some cells are live, in each node of a graph. A value that only flows into dead cells is dead too.
class Liveness {
public:
    struct Edge {
        std::uint32_t from;
        /// `none` if nothing follows.
        std::uint32_t to;
        TermId guard;
        std::span<const Statement> body;
        std::span<const TermId> shown;
    };

    Liveness(const Terms& terms, const std::vector<CellId>& cells, std::size_t nodes, const std::vector<Edge>& edges,
             const Budget& budget)
        : live(nodes, CellSet(cells.size())), terms_(terms), cells_(cells) {
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
                budget.tick(4 + 2 * edge->body.size());
                const CellSet before = liveBefore(*edge);
                hasGrown = hasGrown || !before.is_subset_of(live[edge->from]);
                live[edge->from] |= before;
            }
        }
    }

    /// The cells that may hold a value after an edge, although they are dead there.
    CellSet dying(const Edge& edge) const {
        CellSet set = live[edge.from];
        for (const Statement& statement : edge.body) {
            const auto [first, last] = placesOf(terms_[statement.target]);
            set.set(first, last - first, true);
        }
        return set -= live[edge.to];
    }

    std::vector<CellSet> live;

private:
    std::pair<std::size_t, std::size_t> placesOf(const Term& term) const {
        return {std::ranges::lower_bound(cells_, term.cell()) - cells_.begin(),
                std::ranges::lower_bound(cells_, term.cell() + term.size) - cells_.begin()};
    }

    CellSet liveBefore(const Edge& edge) const {
        CellSet set = edge.to == none ? CellSet(cells_.size()) : live[edge.to];
        const std::function<void(const Term&)> read = [&](const Term& term) {
            const auto [first, last] = placesOf(term);
            set.set(first, last - first, true);
        };
        for (auto statement = edge.body.rbegin(); statement != edge.body.rend(); ++statement) {
            const Term target = terms_[statement->target];
            if (const auto [first, last] = placesOf(target); target.kind == Term::Kind::Cell && first != last) {
                if (!set.test_set(first, false)) {
                    continue;
                }
            }
            terms_.forEachRead(statement->value, read);
            terms_.forEachRead(target.operands[0], read);
        }
        terms_.forEachRead(edge.guard, read);
        std::ranges::for_each(edge.shown, [&](TermId field) { terms_.forEachRead(field, read); });
        return set;
    }

    const Terms& terms_;
    const std::vector<CellId>& cells_;
};

class DeadCellSearch {
public:
    DeadCellSearch(const Program& program, bool showsMessages)
        : program_(program), accesses_(program), terms_(program.terms), showsMessages_(showsMessages) {}

    /// First with all the counters that the users keep, and if that is too much, with just those of the indices.
    std::optional<Table> tableFor(const std::vector<CellId>& cells, std::size_t work, const Budget& budget) {

        for (const bool withAllCounters : {true, false}) {
            try {
                return attempt(cells, withAllCounters, budget.withWorkLimit(work / 2));
            } catch (const Interrupted&) {
                budget.check();
            }
        }
        return std::nullopt;
    }

    std::optional<Table> attempt(std::vector<CellId> cells, bool withAllCounters, const Budget& budget) {
        std::erase_if(cells, [&](CellId cell) { return !accesses_.isFree[cell] || !accesses_.changes[cell]; });
        if (cells.empty()) {
            return std::nullopt;
        }
        std::set<ProcessId> users;
        for (const CellId cell : cells) {
            users.insert(accesses_.users[cell].begin(), accesses_.users[cell].end());
        }
        std::set<CellId> tracked = indexCells(cells, users, budget);
        const std::set<CellId> indices = tracked;
        if (withAllCounters) {
            tracked = counters(users, indices, budget);
        }
        // A record may hold its own indices and length. Those are followed, and the rest is examined.
        std::erase_if(tracked, [&](CellId cell) {
            const Cell& own = program_.cells[cell];
            const bool isExamined =
                std::ranges::binary_search(cells, cell) && (cells.size() == 1 || own.name.ends_with(']'));
            return isExamined || own.role != Cell::Role::Variable || own.isDropped;
        });
        std::erase_if(cells, [&](CellId cell) { return tracked.contains(cell); });
        if (cells.empty() || (tracked.empty() && users.size() == 1)) {
            return std::nullopt;
        }
        for (const CellId cell : tracked) {
            users.insert(accesses_.writers[cell].begin(), accesses_.writers[cell].end());
        }
        for (const ProcessId id : users) {
            tracked.insert(program_.processes[id].place);
        }
        return tabulate(Projection(program_, terms_, tracked, users, budget, {}), cells, budget);
    }

private:
    template <class Visit>
    void forEachCommand(const std::set<ProcessId>& processes, const Budget& budget, Visit visit) const {
        for (const ProcessId id : processes) {
            for (PlaceId place = 0; place < program_.processes[id].places.size(); ++place) {
                for (const Command& command : program_.leaving(id, place)) {
                    budget.tick(10 + 5 * command.body.size());
                    visit(command);
                }
            }
        }
    }

    /// The cells that the indices of the arrays read, and those that are compared with them or flow into them.
    std::set<CellId> indexCells(const std::vector<CellId>& cells, const std::set<ProcessId>& users,
                                const Budget& budget) {
        std::set<CellId> found;
        const auto addIndex = [&](const Term& term) {
            if (term.kind == Term::Kind::Element && term.cell() <= cells.back() &&
                cells.front() < term.cell() + term.size) {
                addReads(terms_, term.operands[0], found);
            }
        };
        std::vector<std::pair<CommandId, std::set<CellId>>> ties;
        forEachCommand(users, budget, [&](const Command& command) {
            program_.forEachRead(command, addIndex);
            program_.forEachWrite(command, addIndex);
            std::vector<TermId> conjuncts;
            terms_.listConjuncts(command.guard, conjuncts);
            std::ranges::for_each(conjuncts, [&](TermId conjunct) {
                addReads(terms_, conjunct, ties.emplace_back(program_.idOf(command), std::set<CellId>()).second);
            });
        });
        std::map<CellId, std::set<CommandId>> apart;
        for (const CellId index : found) {
            if (accesses_.soleUser(index) != none) {
                apart[index] = websApartFrom(program_, accesses_.soleUser(index), index, cells, budget);
            }
        }
        for (const auto& [command, tie] : ties) {
            const auto servesHere = [&, here = command](CellId cell) {
                return found.contains(cell) && !apart[cell].contains(here);
            };
            if (tie.size() == 2 && std::ranges::any_of(tie, servesHere)) {
                found.insert(tie.begin(), tie.end());
            }
        }
        return found;
    }

    /// The cells that only the users write, and only from constants and from each other.
    std::set<CellId> counters(const std::set<ProcessId>& users, const std::set<CellId>& indices, const Budget& budget) {
        std::set<CellId> found;
        std::vector<std::pair<CellId, std::set<CellId>>> flows;
        forEachCommand(users, budget, [&](const Command& command) {
            addReads(terms_, command.guard, found);
            for (const Statement& statement : command.body) {
                const Term target = terms_[statement.target];
                for (CellId cell = target.cell(); cell < target.cell() + target.size; ++cell) {
                    std::set<CellId>& sources = flows.emplace_back(cell, std::set<CellId>()).second;
                    addReads(terms_, statement.value, sources);
                    addReads(terms_, target.operands[0], sources);
                }
            }
        });
        std::erase_if(found, [&](CellId cell) {
            return program_.cells[cell].role != Cell::Role::Variable ||
                   !std::ranges::includes(users, accesses_.writers[cell]);
        });
        found.insert(indices.begin(), indices.end());
        for (std::size_t before = 0; std::exchange(before, found.size()) != found.size();) {
            for (const auto& [cell, sources] : flows) {
                budget.tick(4);
                if (!indices.contains(cell) && !std::ranges::includes(found, sources)) {
                    found.erase(cell);
                }
            }
        }
        return found;
    }

    std::optional<Table> tabulate(const Projection& graph, const std::vector<CellId>& cells, const Budget& budget) {
        std::vector<Liveness::Edge> edges;
        for (std::uint32_t from = 0; from < graph.edges.size(); ++from) {
            for (const Projection::Edge& edge : graph.edges[from]) {
                edges.push_back({from, edge.to, edge.guard, edge.body,
                                 showsMessages_ ? std::span(edge.message) : std::span<const TermId>()});
            }
        }
        const Liveness liveness(terms_, cells, graph.states.size(), edges, budget);
        Table table{graph.tracked};
        std::map<CellSet, std::uint32_t> rows;
        bool isNews = false;
        auto next = edges.begin();
        for (std::uint32_t state = 0; state < graph.states.size(); ++state) {
            for (const Projection::Edge& edge : graph.edges[state]) {
                const CellSet dying = edge.to == none ? CellSet() : liveness.dying(*next);
                for (std::size_t at = dying.find_first(); at != CellSet::npos; at = dying.find_next(at)) {
                    isNews = isNews || std::ranges::count(program_.commands[edge.command].dead, cells[at]) == 0;
                }
                ++next;
            }
            const CellSet dead = ~liveness.live[state];
            const auto [row, isNew] = rows.try_emplace(dead, rows.size());
            table.writes.resize(rows.size());
            for (std::size_t at = isNew ? dead.find_first() : CellSet::npos; at != CellSet::npos;
                 at = dead.find_next(at)) {
                table.writes.back().emplace_back(cells[at], program_.cells[cells[at]].initial);
            }
            if (dead.any()) {
                table.rows.emplace(graph.keyOf(graph.states[state]), row->second);
            }
        }
        return isNews ? std::optional(std::move(table)) : std::nullopt;
    }

    const Program& program_;
    Accesses accesses_;
    Terms terms_;
    bool showsMessages_;
};

} // namespace

void markDeadCells(Program& program, bool showsMessages, const Budget& budget) {
    const Accesses accesses(program);
    std::vector<std::vector<CellId>> own(program.processes.size());
    for (CellId cell = 0; cell < program.cells.size(); ++cell) {
        if (accesses.soleUser(cell) != none) {
            own[accesses.soleUser(cell)].push_back(cell);
        }
    }
    std::vector<std::vector<Liveness::Edge>> edges(own.size());
    std::vector<std::vector<Command*>> commands(own.size());
    for (Command& command : program.commands) {
        edges[command.process].push_back({command.from, command.to, command.guard, command.body,
                                          showsMessages ? std::span(command.message) : std::span<TermId>()});
        commands[command.process].push_back(&command);
        if (command.starts != none) {
            edges[command.starts].push_back({absent, 1, trueTerm, command.body});
            commands[command.starts].push_back(&command);
        }
    }
    for (ProcessId id = 0; id < own.size(); ++id) {
        if (own[id].empty()) {
            continue;
        }
        const Liveness liveness(program.terms, own[id], program.processes[id].places.size(), edges[id], budget);
        for (std::size_t index = 0; index < edges[id].size(); ++index) {
            const CellSet dying = liveness.dying(edges[id][index]);
            for (std::size_t at = dying.find_first(); at != CellSet::npos; at = dying.find_next(at)) {
                commands[id][index]->dead.push_back(own[id][at]);
            }
        }
    }
}

std::optional<Table> tableOfDeadCells(const Program& program, std::vector<CellId> cells, bool showsMessages,
                                      const Budget& budget) {
    return DeadCellSearch(program, showsMessages).attempt(std::move(cells), false, budget);
}

std::vector<Table> tablesOfDeadCells(const Program& program, bool showsMessages, std::size_t work,
                                     const Budget& budget) {
    std::vector<std::vector<CellId>> groups;
    for (auto& entry : groupsOf(program)) {
        groups.push_back(std::move(entry.second));
    }
    // Arrays gain the most, so they come first, and each may take a good share of the work.
    std::ranges::stable_partition(groups, [](const std::vector<CellId>& cells) { return cells.size() > 1; });
    std::vector<Table> tables;
    DeadCellSearch search(program, showsMessages);
    std::size_t left = work;
    const Budget counted = budget.withHook([&] { left -= std::min<std::size_t>(left, Budget::workBetweenChecks); });
    for (std::size_t index = 0; index < groups.size() && left > 0; ++index) {
        if (std::optional<Table> table =
                search.tableFor(groups[index], groups[index].size() > 1 ? left : left / 4, counted)) {
            tables.push_back(std::move(*table));
        }
    }
    return tables;
}

} // namespace partialmodel::program
