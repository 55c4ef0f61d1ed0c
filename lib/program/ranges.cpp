// An abstract interpretation with one interval for each cell (Cousot and Cousot, 1977). A local scalar has one for each
// place of its process. Within a command, the guard and the checks narrow the intervals.

#include "program/ranges.hpp"

#include "support/tuning.hpp"

#include <algorithm>
#include <bit>
#include <climits>

namespace partialmodel::program {
namespace {

using logic::Interval;

constexpr Interval anyInteger{INT_MIN, INT_MAX};

Interval spanning(std::initializer_list<std::int64_t> values) {
    const auto [low, high] = std::minmax(values);
    return low < INT_MIN || high > INT_MAX ? anyInteger : Interval{static_cast<int>(low), static_cast<int>(high)};
}

Interval hull(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

bool covers(Interval whole, Interval part) {
    return whole.low <= part.low && part.high <= whole.high;
}

Interval truthValues(bool always, bool never) {
    return {always ? 1 : 0, never ? 0 : 1};
}

std::int64_t allOnesUpTo(std::int64_t value) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value) + 1)) - 1;
}

Interval combine(Operation op, Interval a, Interval b) {
    constexpr Interval zero{0, 0};
    const std::int64_t low = a.low;
    const std::int64_t high = a.high;
    const bool areNatural = a.low >= 0 && b.low >= 0;
    const bool isShort = a.low >= 0 && covers({0, 31}, b);
    switch (op) {
    case Operation::Not:
        return truthValues(a == zero, !a.contains(0));
    case Operation::And:
        return truthValues(!a.contains(0) && !b.contains(0), a == zero || b == zero);
    case Operation::Or:
        return truthValues(!a.contains(0) || !b.contains(0), a == zero && b == zero);
    case Operation::Equal:
        return truthValues(a.size() == 1 && a == b, a.high < b.low || b.high < a.low);
    case Operation::Less:
        return truthValues(a.high < b.low, a.low >= b.high);
    case Operation::Below:
        return truthValues(areNatural && a.high < b.low, b.low >= 0 && (a.low >= b.high || a.high < 0));
    case Operation::Add:
        return spanning({low + b.low, high + b.high});
    case Operation::Subtract:
        return spanning({low - b.high, high - b.low});
    case Operation::Multiply:
        return spanning({low * b.low, low * b.high, high * b.low, high * b.high});
    case Operation::Divide:
        return b.low > 0    ? spanning({low / b.low, low / b.high, high / b.low, high / b.high})
               : areNatural ? Interval{0, a.high}
                            : anyInteger;
    case Operation::Remainder:
        return b.low > 0 ? Interval{std::clamp(a.low, 1 - b.high, 0), std::clamp(a.high, 0, b.high - 1)}
                         : hull(a, zero);
    case Operation::BitAnd:
        return areNatural ? Interval{0, std::min(a.high, b.high)} : b.low >= 0 ? Interval{0, b.high} : anyInteger;
    case Operation::BitOr:
    case Operation::BitXor:
        return areNatural ? spanning({0, allOnesUpTo(std::max(a.high, b.high))}) : anyInteger;
    case Operation::ShiftLeft:
        return isShort ? spanning({low << b.low, high << b.high}) : anyInteger;
    case Operation::ShiftRight:
        return isShort ? Interval{a.low >> b.high, a.high >> b.low} : hull(a, {-1, 0});
    case Operation::Choose:
        break;
    }
    return anyInteger;
}

class RangeFinder {
public:
    RangeFinder(const Program& program, const Budget& budget)
        : program_(program), terms_(program.terms), budget_(budget), growths_(program.cells.size()) {
        for (const Cell& cell : program.cells) {
            Interval& first = known_.emplace_back(Interval{cell.initial, cell.initial});
            for (const auto& start : cell.starts) {
                first = hull(first, {start.first, start.first});
            }
        }
        for (const CellId cell : {program.timeout, program.hasStarted}) {
            known_[cell] = program.cells[cell].range;
        }
        for (const Process& process : program.processes) {
            known_[process.place] = program.cells[process.place].range;
        }
        now_ = known_;
        chooseLocals();
    }

    /// With `asDeclared`, the cells have their whole ranges from the start.
    std::vector<Interval> run(bool asDeclared) {
        for (CellId cell = 0; asDeclared && cell < known_.size(); ++cell) {
            now_[cell] = known_[cell] = program_.cells[cell].range;
        }
        while (std::exchange(hasGrown_, false)) {
            for (const Command& command : program_.commands) {
                budget_.tick(8 + 8 * command.body.size());
                if (enter(command) && execute(command)) {
                    leave(command);
                }
                for (const CellId cell : touched_) {
                    now_[cell] = known_[cell];
                }
                touched_.clear();
            }
        }
        return known_;
    }

    std::vector<RangeAtPlace> listPlaces() const {
        std::vector<RangeAtPlace> list;
        for (ProcessId id = 0; id < locals_.size(); ++id) {
            const Locals& own = locals_[id];
            for (PlaceId place = firstLaterPlace; place < own.at.size(); ++place) {
                if (own.at[place].empty()) {
                    list.push_back({id, place, none});
                }
                for (std::size_t index = 0; index < own.at[place].size(); ++index) {
                    if (own.at[place][index] != program_.cells[own.cells[index]].range) {
                        list.push_back({id, place, own.cells[index], own.at[place][index]});
                    }
                }
            }
        }
        return list;
    }

private:
    /// At the places before it, a local variable is taken to have any of its values.
    static constexpr PlaceId firstLaterPlace = 2;

    struct Locals {
        std::vector<CellId> cells;
        /// By place, and empty until that is reached. There are no places if there are no cells.
        std::vector<std::vector<Interval>> at;
    };

    void chooseLocals() {
        std::vector<bool> isExcluded(program_.cells.size());
        for (const Command& command : program_.commands) {
            program_.forEachWrite(command, [&](const Term& target) {
                const ProcessId owner = program_.cells[target.cell()].owner;
                if (target.kind == Term::Kind::Element || (owner != command.process && owner != command.starts)) {
                    std::fill_n(isExcluded.begin() + target.cell(), target.size, true);
                }
            });
        }
        locals_.resize(program_.processes.size());
        for (CellId id = 0; id < isExcluded.size(); ++id) {
            const Cell& cell = program_.cells[id];
            if (!isExcluded[id] && cell.owner != none && cell.role == Cell::Role::Variable && cell.type.bits > 1 &&
                locals_[cell.owner].cells.size() < usualTuning.programs.mostLocalsByPlace) {
                locals_[cell.owner].cells.push_back(id);
                locals_[cell.owner].at.resize(program_.processes[cell.owner].places.size());
            }
        }
    }

    /// Returns false if the command's place has not been reached.
    bool enter(const Command& command) {
        const Locals& own = locals_[command.process];
        if (own.cells.empty() || command.from < firstLaterPlace) {
            return true;
        }
        budget_.tick(own.cells.size());
        for (std::size_t index = 0; index < own.at[command.from].size(); ++index) {
            now_[own.cells[index]] = own.at[command.from][index];
            touched_.push_back(own.cells[index]);
        }
        return !own.at[command.from].empty();
    }

    void leave(const Command& command) {
        Locals& own = locals_[command.process];
        if (own.cells.empty() || command.to < firstLaterPlace) {
            return;
        }
        std::vector<Interval>& there = own.at[command.to];
        for (std::size_t index = 0; index < own.cells.size(); ++index) {
            const CellId cell = own.cells[index];

            const Interval values = now_[cell];
            if (index == there.size()) {
                there.push_back(values);
                hasGrown_ = true;
            } else if (!covers(there[index], values)) {
                const bool isWidened = command.closesLoop && ++loopGrowths_[{program_.idOf(command), cell}] >
                                                                 usualTuning.programs.exactGrowths;
                there[index] = isWidened ? known_[cell] : hull(there[index], values);
                hasGrown_ = true;
            }
        }
    }

    Interval values(TermId term) const { return valuesOf(terms_, term, ofCell_); }

    void limit(TermId id, std::int64_t low, std::int64_t high) {
        if (const Term term = terms_[id]; term.kind == Term::Kind::Cell) {
            const Interval before = now_[term.cell()];
            low = std::max<std::int64_t>(low, before.low);
            high = std::min<std::int64_t>(high, before.high);
            now_[term.cell()] = low <= high ? spanning({low, high}) : before;
            touched_.push_back(term.cell());
        }
    }

    /// Returns false if the condition cannot hold.
    bool assume(TermId condition) {
        conjuncts_.clear();
        terms_.listConjuncts(condition, conjuncts_);
        for (const TermId conjunct : conjuncts_) {
            if (values(conjunct) == Interval{0, 0}) {
                return false;
            }
            const bool isNegated = terms_[conjunct].is(Operation::Not);
            const Term test = terms_[isNegated ? terms_[conjunct].operands[0] : conjunct];
            const auto [a, b, unused] = test.operands;
            if (test.is(Operation::Less)) {
                limit(isNegated ? b : a, INT_MIN, values(isNegated ? a : b).high - (isNegated ? 0LL : 1LL));
                limit(isNegated ? a : b, values(isNegated ? b : a).low + (isNegated ? 0LL : 1LL), INT_MAX);
            } else if (test.is(Operation::Equal) && !isNegated) {
                limit(a, values(b).low, values(b).high);
            } else if (test.is(Operation::Below) && !isNegated && values(b).low >= 0) {
                limit(a, 0, values(b).high - 1LL);
            }
        }
        return true;
    }

    /// Returns false if it cannot get to its end.
    bool execute(const Command& command) {
        if (!assume(command.guard)) {
            return false;
        }
        for (const Statement& statement : command.body) {
            if (statement.isCheck()) {
                if (program_.faults[statement.fault].kind != Fault::Kind::Assertion && !assume(statement.value)) {
                    return false;
                }
                continue;
            }
            const Term target = terms_[statement.target];
            const Interval index = values(target.operands[0]);
            const Interval value = values(statement.value);
            for (std::int64_t at = std::max(index.low, 0); at <= std::min<std::int64_t>(index.high, target.size - 1);
                 ++at) {
                const auto cell = static_cast<CellId>(target.cell() + at);
                const Interval stored = store(cell, value);
                now_[cell] = target.kind == Term::Kind::Cell ? stored : hull(now_[cell], stored);
                touched_.push_back(cell);
            }
        }
        return true;
    }

    /// A cell's range at the start is its type's, or one that the front end vouches for.
    Interval store(CellId id, Interval value) {
        const Cell& cell = program_.cells[id];
        if (value.size() == 1) {
            value.low = value.high = cell.type.wrap(value.low);
        }
        value = covers(cell.range, value) ? value : cell.range;
        if (Interval& known = known_[id]; !covers(known, value)) {
            hasGrown_ = true;
            const Interval grown = hull(known, value);
            const std::size_t count = ++growths_[id];
            const Tuning::Programs& tuning = usualTuning.programs;
            known = count <= tuning.exactGrowths ? grown
                    : count > 2 * tuning.exactGrowths || grown.low < known.low
                        ? cell.range
                        : spanning({grown.low,
                                    std::min<std::int64_t>(allOnesUpTo(std::max(grown.high, 0)), cell.range.high)});
        }
        return value;
    }

    const Program& program_;
    const Terms& terms_;
    const Budget& budget_;
    std::vector<Interval> known_;
    /// Within the command in hand.
    std::vector<Interval> now_;
    std::function<Interval(CellId)> ofCell_ = [this](CellId cell) { return now_[cell]; };
    std::vector<Locals> locals_;
    std::map<std::pair<CommandId, CellId>, int> loopGrowths_;
    std::vector<CellId> touched_;
    std::vector<std::size_t> growths_;
    std::vector<TermId> conjuncts_;
    bool hasGrown_ = true;
};

} // namespace

Interval valuesOf(const Terms& terms, TermId id, const std::function<Interval(CellId)>& ofCell) {
    const Term term = terms[id];
    if (term.arity() == 0) {
        return term.isConstant() ? Interval{term.value, term.value} : ofCell(term.cell());
    }
    const Interval a = valuesOf(terms, term.operands[0], ofCell);
    if (term.kind == Term::Kind::Element) {
        const Interval inside{0, static_cast<int>(term.size) - 1};
        Interval result = covers(inside, a) ? ofCell(term.cell() + a.low) : Interval{0, 0};
        for (int at = std::max(a.low, 0); at <= std::min(a.high, inside.high); ++at) {
            result = hull(result, ofCell(term.cell() + at));
        }
        return result;
    }
    const Interval b = valuesOf(terms, term.operands[1], ofCell);
    return term.op == Operation::Choose ? hull(b, valuesOf(terms, term.operands[2], ofCell)) : combine(term.op, a, b);
}

void rewrite(const Program& program, Command& command, Rewriter& rewriter, Terms& terms) {
    command.guard = terms.truth(rewriter(command.guard));
    for (TermId& field : command.message) {
        field = rewriter(field);
    }
    for (Statement& statement : command.body) {
        statement.value = statement.isCheck() ? terms.truth(rewriter(statement.value)) : rewriter(statement.value);
        if (const Term target = terms[statement.target]; target.kind == Term::Kind::Element) {
            statement.target = terms.element(target.cell(), target.size, rewriter(target.operands[0]));
        }
    }
    std::erase_if(command.body, [&](const Statement& statement) {
        const Term target = terms[statement.target];
        return statement.isCheck()
                   ? statement.value == trueTerm
                   : target.size == 0 || statement.target == statement.value ||
                         (target.kind == Term::Kind::Cell && program.cells[target.cell()].range.size() == 1);
    });
}

std::vector<RangeAtPlace> rangesAtPlaces(const Program& program, const Budget& budget) {
    RangeFinder finder(program, budget);
    finder.run(true);
    return finder.listPlaces();
}

void narrowRanges(Program& program, const Budget& budget) {
    const std::vector<Interval> ranges = RangeFinder(program, budget).run(false);
    for (CellId cell = 0; cell < ranges.size(); ++cell) {
        program.cells[cell].range = ranges[cell];
    }
    Terms& terms = program.terms;
    const std::function<Interval(CellId)> ofCell = [&](CellId cell) { return program.cells[cell].range; };
    Rewriter folder(terms, [&](TermId id) {
        budget.tick(8);
        const Term term = terms[id];
        if (term.is(Operation::And) || term.is(Operation::Or) || term.is(Operation::Not)) {
            return id;
        }
        const Interval values = valuesOf(terms, id, ofCell);
        // A mask that keeps every bit which the value can have.
        if (const Term mask = terms[term.operands[1]];
            term.is(Operation::BitAnd) && mask.isConstant() && mask.value >= 0 &&
            mask.value == allOnesUpTo(mask.value) &&
            covers({0, mask.value}, valuesOf(terms, term.operands[0], ofCell))) {
            return term.operands[0];
        }
        return values.size() == 1 ? terms.constant(values.low) : id;
    });
    for (Command& command : program.commands) {
        rewrite(program, command, folder, terms);
    }
    arrange(program);
}

} // namespace partialmodel::program
