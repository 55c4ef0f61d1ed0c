#include "program/state_space.hpp"

#include "program/accesses.hpp"
#include "program/memory.hpp"
#include "program/prepare.hpp"

#include <fmt/format.h>

namespace partialmodel::program {
namespace {

class Unfolding {
public:
    Unfolding(const Program& program, const logic::Evaluation& design, lts::Labels& labels, const Budget& budget)
        : program_(program), labels_(labels), budget_(budget), machine_(program, design, budget),
          store_(machine_.words() + 1) {}

    void watchProcesses() {
        const Accesses accesses(program_);
        for (const Process& process : program_.processes) {
            shares_.push_back({{process.place}});
        }
        for (CellId cell = 0; cell < program_.cells.size(); ++cell) {
            if (accesses.soleUser(cell) != none) {
                shares_[accesses.soleUser(cell)].cells.push_back(cell);
            }
        }
    }

    void run(StateSpace& space) {
        machine_.forEachStart(logic::allDesigns, [&](const Word* state, DesignSet) {
            std::vector<Word> start(state, state + machine_.words());
            machine_.canonicalise(start.data());
            number(start.data(), lts::tau);
        });
        for (lts::State from = 0; from < store_.size(); ++from) {
            const auto mark = static_cast<lts::Label>(store_[from][machine_.words()]);
            if (mark != lts::tau) {
                space.whole.add(mark, from);
            } else {
                expand(from, space.whole);
            }
            space.whole.closeState();
            budget_.report([&] { return fmt::format("{} states", from); });
        }
        for (ProcessId id = 0; id < shares_.size(); ++id) {
            if (!shares_[id].numbers.empty()) {
                lts::Lts& own = space.processes.emplace_back(program_.processes[id].name, lts::Lts()).second;
                for (const std::set<lts::Edge>& edges : shares_[id].edges) {
                    std::ranges::for_each(edges, [&](lts::Edge edge) { own.add(edge.label, edge.to); });
                    own.closeState();
                }
            }
        }
    }

private:
    struct Share {
        std::vector<CellId> cells;
        std::map<std::vector<Integer>, lts::State> numbers;
        std::vector<std::set<lts::Edge>> edges;
    };

    /// A state has one more word, for its mark. A marked state has nothing else.
    lts::State number(const Word* state, lts::Label mark) {
        draft_.assign(machine_.words() + 1, 0);
        if (mark == lts::tau && machine_.finished(state) && probe_.expand(state, logic::allDesigns).empty()) {
            mark = lts::endMark;
        }
        std::copy_n(state, mark == lts::tau ? machine_.words() : 0, draft_.begin());
        draft_.back() = mark;
        return store_.add(draft_.data()).index;
    }

    lts::State numberIn(Share& share, const Word* state) {
        std::vector<Integer> values;
        std::ranges::transform(share.cells, std::back_inserter(values),
                               [&](CellId cell) { return machine_.value(state, cell); });
        const lts::State found = share.numbers.try_emplace(std::move(values), share.numbers.size()).first->second;
        share.edges.resize(share.numbers.size());
        return found;
    }

    lts::Label labelOf(const Word* state, const std::vector<model::Move>& moves) {
        const auto isShown = [&](const model::Move& move) {
            const Command& command = program_.commands[move.effect - 1];
            return command.channel != none && command.kind != Command::Kind::Accept &&
                   program_.channels[command.channel].isGlobal;
        };
        if (std::ranges::none_of(moves, isShown)) {
            return lts::tau;
        }
        Memory memory(program_, machine_, state);
        std::string name;
        for (const model::Move& move : moves) {
            const Command& command = program_.commands[move.effect - 1];
            if (isShown(move)) {
                name += fmt::format("{}{}{}{}", name.empty() ? "" : "; ", program_.channels[command.channel].name,
                                    command.kind == Command::Kind::Receive ? '?' : '!', memory.message(command));
            }
            memory.perform(command);
        }
        return labels_.of({name});
    }

    void expand(lts::State from, lts::Lts& whole) {
        const Word* state = store_[from];
        const std::span<const model::Successor> successors = machine_.expand(state, logic::allDesigns);
        for (std::size_t index = 0; index < successors.size(); ++index) {
            const std::vector<model::Move> moves = machine_.moves(index);
            const lts::Label label = labelOf(state, moves);
            whole.add(label, number(machine_.target(index), successors[index].failing ? lts::errorMark : lts::tau));
            for (ProcessId id = 0; id < shares_.size() && !successors[index].failing; ++id) {
                if (machine_.involves(index, id)) {
                    const lts::State source = numberIn(shares_[id], state);
                    const lts::State target = numberIn(shares_[id], machine_.target(index));
                    shares_[id].edges[source].insert({label, target});
                }
            }
        }
        if (successors.empty() && machine_.moving() != logic::noDesigns) {
            whole.add(lts::tau, from);
        }
    }

    const Program& program_;
    lts::Labels& labels_;
    const Budget& budget_;
    Machine machine_;
    Machine probe_ = machine_;
    model::StateStore store_;
    std::vector<Word> draft_;
    std::vector<Share> shares_;
};

} // namespace

StateSpace stateSpaceOf(const model::Network& network, const logic::Valuation& design, lts::Labels& labels,
                        bool withProcesses, const Budget& budget) {
    const Purpose purpose{.showsMessages = true, .workForDeadCells = usualTuning.programs.workForThoroughAnalysis};
    StateSpace space{.program = prepare(*network.program, purpose, budget)};
    Unfolding unfolding(*space.program, logic::Evaluation(network.formulas, design), labels, budget);
    if (withProcesses) {
        unfolding.watchProcesses();
    }
    unfolding.run(space);
    return space;
}

} // namespace partialmodel::program
