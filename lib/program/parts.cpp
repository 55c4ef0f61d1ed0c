#include "program/parts.hpp"

#include "lts/bisimulation.hpp"
#include "program/accesses.hpp"
#include "program/dead_cells.hpp"
#include "program/projection.hpp"
#include "program/webs.hpp"

namespace partialmodel::program {
namespace {

class PartFinder {
public:
    PartFinder(const Program& program, bool showsMessages)
        : program_(program), accesses_(program), terms_(program.terms), groups_(groupsOf(program)),
          showsMessages_(showsMessages) {
        for (const Command& command : program.commands) {
            std::vector<TermId> conjuncts;
            terms_.listConjuncts(command.guard, conjuncts);
            std::ranges::for_each(conjuncts, [&](TermId conjunct) { tie({conjunct}); });
            std::ranges::for_each(command.body, [&](const Statement& next) { tie({next.target, next.value}); });
        }
        // A scalar that touches no array belongs wherever its companions do.
        const std::map<CellId, std::set<std::uint32_t>> direct = homes_;
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (const auto& [one, other] : companions_) {
                const std::size_t before = homes_[one].size();
                if (!direct.contains(one)) {
                    homes_[one].insert(homes_[other].begin(), homes_[other].end());
                }
                hasGrown = hasGrown || homes_[one].size() > before;
            }
        }
    }

    std::vector<Part> run(std::size_t work, const Budget& budget, const std::set<std::uint32_t>& known) {
        std::vector<std::pair<std::uint32_t, ProcessId>> candidates;
        for (const auto& [group, cells] : groups_) {
            const ProcessId user = accesses_.soleUser(cells[0]);
            const auto isOwn = [&](CellId cell) { return accesses_.soleUser(cell) == user; };
            if (cells.size() > 1 && user != none && !known.contains(group) && std::ranges::all_of(cells, isOwn)) {
                candidates.emplace_back(group, user);
            }
        }
        std::vector<Part> parts;
        for (const auto& [group, user] : candidates) {
            try {
                parts.push_back(minimise(group, user, budget.withWorkLimit(work / candidates.size())));
            } catch (const Interrupted&) {
                budget.check();
            }
        }
        return parts;
    }

private:
    void tie(std::initializer_list<TermId> together) {
        std::set<CellId> cells;
        std::ranges::for_each(together, [&](TermId term) { addReads(terms_, term, cells); });
        std::set<std::uint32_t> arrays;
        std::vector<CellId> scalars;
        for (const CellId cell : cells) {
            if (const auto group = groups_.find(program_.cells[cell].group);
                group != groups_.end() && accesses_.soleUser(cell) != none) {
                group->second.size() > 1 ? void(arrays.insert(group->first)) : scalars.push_back(cell);
            }
        }
        for (const CellId scalar : scalars) {
            if (!arrays.empty()) {
                homes_[scalar].insert(arrays.begin(), arrays.end());
            }
            for (const CellId other : scalars) {
                if (other != scalar) {
                    companions_.emplace(scalar, other);
                }
            }
        }
    }

    /// Whether nobody can tell that a state has been passed, if it is in the middle of a step.
    bool isSilent(const std::vector<Projection::Edge>& edges) const {
        if (edges.size() != 1) {
            return false;
        }
        const Command& command = program_.commands[edges[0].command];
        return edges[0].guard == trueTerm && edges[0].body.empty() && command.kind == Command::Kind::Plain &&
               command.designs == logic::always && command.starts == none;
    }

    lts::Lts labelled(const Projection& graph, const std::vector<std::size_t>& kept, const Budget& budget) const {
        std::map<std::pair<std::vector<std::uint32_t>, std::vector<Statement>>, lts::Label> labels;
        const auto labelOf = [&](std::vector<std::uint32_t> head, const std::vector<Statement>& body) {
            budget.tick(30);
            return labels.try_emplace({std::move(head), body}, lts::firstAction + labels.size()).first->second;
        };
        lts::Lts result;
        for (std::uint32_t state = 0; state < graph.states.size(); ++state) {
            std::vector<std::uint32_t> mark{none};
            std::ranges::transform(kept, std::back_inserter(mark),
                                   [&](std::size_t at) { return graph.states[state][at]; });
            result.add(labelOf(std::move(mark), {}), state);
            for (const Projection::Edge& edge : graph.edges[state]) {
                const Command& command = program_.commands[edge.command];
                std::uint32_t to = edge.to;
                bool keepsControl = command.keepsControl && command.kind != Command::Kind::Offer;
                for (; keepsControl && to != none && isSilent(graph.edges[to]); to = graph.edges[to][0].to) {
                    budget.tick(2);
                    keepsControl = program_.commands[graph.edges[to][0].command].keepsControl;
                }
                std::vector<std::uint32_t> head{static_cast<std::uint32_t>(command.kind),
                                                command.channel,
                                                command.starts,
                                                command.designs.code(),
                                                edge.guard,
                                                keepsControl ? 1U : 0U};
                head.insert(head.end(), edge.message.begin(),
                            showsMessages_ ? edge.message.end() : edge.message.begin());
                result.add(labelOf(std::move(head), edge.body), to == none ? state : to);
            }
            result.closeState();
        }
        return result;
    }

    Part minimise(std::uint32_t group, ProcessId user, const Budget& budget) {
        const Process& process = program_.processes[user];
        std::set<CellId> cells(groups_[group].begin(), groups_[group].end());
        // What other parts have too must stay as it is.
        std::set<CellId> shared{process.place};
        for (const auto& [scalar, homes] : homes_) {
            if (homes.contains(group) && accesses_.soleUser(scalar) == user) {
                (homes.size() > 1 || !accesses_.changes[scalar] ? shared : cells).insert(scalar);
            }
        }
        std::set<CellId> tracked = cells;
        tracked.insert(shared.begin(), shared.end());
        Projection::Shortcuts shortcuts{.deadCells =
                                            tableOfDeadCells(program_, groups_[group], showsMessages_, budget)};
        for (const CellId scalar : shared) {
            for (const CommandId command : scalar != process.place
                                               ? websApartFrom(program_, user, scalar, groups_[group], budget)
                                               : std::set<CommandId>()) {
                shortcuts.hidden[command].push_back(scalar);
            }
        }
        const Projection graph(program_, terms_, tracked, {user}, budget, std::move(shortcuts));
        std::vector<std::size_t> kept;
        std::ranges::transform(shared, std::back_inserter(kept), [&](CellId cell) { return graph.indexOf(cell); });
        const lts::Classes classes = lts::strongBisimulation(labelled(graph, kept, budget), budget);
        const std::vector<lts::State> first = classes.representatives();

        Part part{process.name + '/' + program_.groups[group], group, 0, 0, {graph.tracked}};
        part.table.writes.resize(classes.count);
        for (std::uint32_t state = 0; state < graph.states.size(); ++state) {
            const lts::State number = classes.of[state];
            const Integer place = graph.states[state][graph.indexOf(process.place)];
            const bool counts = !process.places[place].isInsideStep && place != static_cast<Integer>(absent);
            part.states += counts ? 1 : 0;
            if (first[number] != state) {
                part.table.rows.emplace(graph.keyOf(graph.states[state]), number);
                continue;
            }
            part.minimalStates += counts ? 1 : 0;
            for (const CellId cell : cells) {
                part.table.writes[number].emplace_back(cell, graph.states[state][graph.indexOf(cell)]);
            }
        }
        return part;
    }

    const Program& program_;

    Accesses accesses_;
    Terms terms_;
    std::map<std::uint32_t, std::vector<CellId>> groups_;
    bool showsMessages_;
    /// For each scalar, the arrays that it serves.
    std::map<CellId, std::set<std::uint32_t>> homes_;
    std::set<std::pair<CellId, CellId>> companions_;
};

} // namespace

std::vector<Part> findParts(const Program& program, bool showsMessages, std::size_t work, const Budget& budget,
                            const std::set<std::uint32_t>& known) {
    return PartFinder(program, showsMessages).run(work, budget, known);
}

} // namespace partialmodel::program
