// The unknowns are a weight for each counter, and what each handshake or start passes from one process to another. A
// spanning tree of a process gives the weight of each place in terms of those. Each other command is then an equation.

#include "program/sums.hpp"

#include "support/tuning.hpp"

#include <numeric>

namespace partialmodel::program {
namespace {

using Row = std::map<std::uint32_t, std::int64_t>;

/// `a` times the first, plus `b` times the second.
Row combined(std::int64_t a, Row first, std::int64_t b, const Row& second) {
    constexpr std::int64_t largest = 1 << 24;
    for (auto& entry : first) {
        entry.second *= a;
    }
    for (const auto& [unknown, weight] : second) {
        first[unknown] += b * weight;
    }
    std::erase_if(first, [](const auto& entry) { return entry.second == 0; });
    if (std::ranges::any_of(first, [](const auto& entry) { return std::abs(entry.second) > largest; })) {
        throw std::overflow_error("a weight is too large");
    }
    return first;
}

std::int64_t product(const Row& a, const Row& b) {
    std::int64_t sum = 0;
    for (const auto& [unknown, weight] : a) {
        sum += b.contains(unknown) ? weight * b.at(unknown) : 0;
    }
    return sum;
}

class SumFinder {
public:
    SumFinder(const Program& program, const Budget& budget)
        : program_(program), terms_(program.terms), budget_(budget) {
        for (const Cell& cell : program.cells) {
            isCounter_.push_back(!cell.isDropped && cell.role != Cell::Role::Transient && cell.starts.empty() &&
                                 cell.range.size() > 1);
        }
        isCounter_[program.hasStarted] = false;
        for (const Process& process : program.processes) {
            isCounter_[process.place] = false;
        }
        for (const Command& command : program.commands) {
            for (const Statement& statement : command.body) {
                const Term target = terms_[statement.target];
                const Term value = terms_[statement.value];
                const bool adds = value.is(Operation::Add) && value.operands[0] == statement.target &&
                                  terms_[value.operands[1]].isConstant() && target.kind == Term::Kind::Cell;
                std::fill_n(isCounter_.begin() + target.cell(), adds ? 0 : target.size, false);
            }
        }
    }

    std::vector<Sum> run() {
        for (CellId cell = 0; cell < isCounter_.size(); ++cell) {
            if (isCounter_[cell] && basis_.size() < usualTuning.programs.mostCounters) {
                basis_.push_back({{cell, 1}});
            }
        }
        for (std::uint32_t index = 0; index < program_.channels.size() + program_.processes.size(); ++index) {
            basis_.push_back({{isCounter_.size() + index, 1}});
        }
        for (ProcessId id = 0; id < program_.processes.size(); ++id) {
            weighPlaces(id);
        }
        std::vector<Sum> sums;
        for (const Row& weights : basis_) {
            if (Sum sum = sumOf(weights); sum.bits > 0) {
                sums.push_back(std::move(sum));
            }
        }
        return sums;
    }

private:
    std::uint32_t startOf(ProcessId process) const { return isCounter_.size() + program_.channels.size() + process; }

    /// What a command adds to the sum, apart from its own process's place.
    Row changeBy(const Command& command) const {
        Row row;
        for (const Statement& statement : command.body) {
            if (const Term target = terms_[statement.target]; target.size > 0 && isCounter_[target.cell()]) {
                row[target.cell()] += terms_[terms_[statement.value].operands[1]].value;
            }
        }
        if (command.isHandshake()) {
            row[isCounter_.size() + command.channel] = command.kind == Command::Kind::Offer ? 1 : -1;
        }
        if (command.starts != none) {
            row[startOf(command.starts)] = 1;
        }
        return row;
    }

    void weighPlaces(ProcessId id) {
        std::vector<std::optional<Row>>& weights = places_.emplace_back(program_.processes[id].places.size());
        weights[absent].emplace();
        weights[1] = Row{{startOf(id), 1}};
        for (std::vector<PlaceId> pending{1}; !pending.empty() && program_.runs(id);) {
            const PlaceId from = pending.back();
            pending.pop_back();
            for (const Command& command : program_.leaving(id, from)) {
                Row after = combined(1, *weights[from], -1, changeBy(command));
                budget_.tick(20 + 10 * after.size());
                if (weights[command.to]) {
                    require(combined(1, std::move(after), -1, *weights[command.to]));
                } else {
                    weights[command.to] = std::move(after);
                    pending.push_back(command.to);
                }
            }
        }
    }

    /// Keeps of the basis a basis of the solutions of one more equation.
    void require(const Row& equation) {
        budget_.tick(basis_.size() * equation.size());
        const auto pivot = std::ranges::find_if(basis_, [&](const Row& row) { return product(equation, row) != 0; });
        if (pivot == basis_.end()) {
            return;
        }
        const Row taken = *pivot;
        const std::int64_t own = product(equation, taken);
        basis_.erase(pivot);
        for (Row& row : basis_) {
            if (const std::int64_t other = product(equation, row); other != 0) {
                const std::int64_t common = std::gcd(own, other);
                if (std::max(std::abs(own), std::abs(other)) / common > 1 << 24) {
                    throw std::overflow_error("a weight is too large");
                }
                row = combined(own / common, row, -other / common, taken);
            }
        }
    }

    Sum sumOf(const Row& weights) const {
        Sum sum{.bits = 8};
        std::int64_t total = 0;
        std::size_t parts = 0;
        for (const auto& [cell, weight] : weights) {
            if (cell < isCounter_.size()) {
                const Cell& own = program_.cells[cell];
                sum.counters.emplace_back(cell, static_cast<Integer>(weight));
                sum.bits = own.range == rangeOf(own.type) ? std::min<unsigned>(sum.bits, own.type.bits) : sum.bits;
                total += weight * own.initial;
                ++parts;
            }
        }
        for (ProcessId id = 0; id < places_.size(); ++id) {
            std::vector<Integer>& own = sum.places.emplace_back();
            for (const std::optional<Row>& place : places_[id]) {
                own.push_back(place ? static_cast<Integer>(product(*place, weights)) : 0);
            }
            total += own[program_.cells[program_.processes[id].place].initial];
            parts += std::ranges::any_of(own, [](Integer weight) { return weight != 0; }) ? 1 : 0;
        }
        sum.total = static_cast<Integer>(total);
        // With one process alone, it says no more than that the process is somewhere.
        sum.bits = parts > 1 || !sum.counters.empty() ? sum.bits : 0;
        return sum;
    }

    const Program& program_;
    const Terms& terms_;
    const Budget& budget_;
    std::vector<bool> isCounter_;
    std::vector<Row> basis_;
    std::vector<std::vector<std::optional<Row>>> places_;
};

} // namespace

std::vector<Sum> findSums(const Program& program, const Budget& budget) {
    try {
        return SumFinder(program, budget).run();
    } catch (const std::overflow_error&) {
        return {};
    }
}

} // namespace partialmodel::program
