#include "program/variants.hpp"

#include "program/ranges.hpp"
#include "support/tuning.hpp"

#include <set>

namespace partialmodel::program {
namespace {

/// Gives one cell one value.
class Fixer {
public:
    explicit Fixer(Terms& terms)
        : rewriter_(terms, [this](TermId id) { return id == cell_ ? value_ : id; }), terms_(terms) {}

    Rewriter& with(CellId cell, Integer value) {
        cell_ = terms_.cell(cell);
        value_ = terms_.constant(value);
        rewriter_.forget();
        return rewriter_;
    }

private:
    Rewriter rewriter_;
    Terms& terms_;
    TermId cell_ = falseTerm;
    TermId value_ = falseTerm;
};

/// Variants that have become equal are one.
std::vector<Command> variantsOn(CellId cell, const std::vector<Command>& commands, Program& program, Fixer& fixer,
                                logic::Formulas& formulas) {
    std::vector<Command> result;
    std::map<std::tuple<TermId, std::vector<Statement>, std::vector<TermId>>, std::size_t> known;
    for (const Command& command : commands) {
        std::map<std::size_t, std::vector<logic::Formula>> values;
        for (const auto& [value, when] : program.cells[cell].starts) {
            Command variant = command;
            rewrite(program, variant, fixer.with(cell, value), program.terms);
            if (variant.guard != falseTerm) {
                const auto [entry, isNew] =
                    known.try_emplace({variant.guard, variant.body, variant.message}, result.size());
                if (isNew) {
                    result.emplace_back(std::move(variant)).designs = logic::never;
                }
                values[entry->second].push_back(when);
            }
        }
        for (const auto& [index, ways] : values) {
            const bool isEveryWay = ways.size() == program.cells[cell].starts.size();
            const logic::Formula designs =
                formulas.both(command.designs, isEveryWay ? logic::always : formulas.any(ways));
            result[index].designs = formulas.either(result[index].designs, designs);
        }
    }
    return result;
}

} // namespace

void splitOnDecisions(Program& program, logic::Formulas& formulas, const Budget& budget) {
    const Tuning::Programs& tuning = usualTuning.programs;
    std::vector<bool> isDecision;
    for (const Cell& cell : program.cells) {
        isDecision.push_back(!cell.starts.empty() && cell.starts.size() <= tuning.mostVariants);
    }
    for (const Command& command : program.commands) {
        program.forEachWrite(
            command, [&](const Term& target) { std::fill_n(isDecision.begin() + target.cell(), target.size, false); });
    }
    Fixer fixer(program.terms);
    for (Command& command : std::exchange(program.commands, {})) {
        std::set<CellId> read;
        program.forEachRead(command, [&](const Term& term) {
            if (term.kind == Term::Kind::Cell && isDecision[term.cell()]) {
                read.insert(term.cell());
            }
        });
        std::vector<Command> variants;
        variants.push_back(std::move(command));
        for (const CellId cell : read) {
            budget.tick(100 * variants.size() * program.cells[cell].starts.size());
            if (std::vector<Command> more = variantsOn(cell, variants, program, fixer, formulas);
                more.size() <= tuning.mostVariants) {
                variants = std::move(more);
            }
        }
        std::ranges::move(variants, std::back_inserter(program.commands));
    }
    arrange(program);
}

bool initialise(Program& program, CellId id, TermId term, logic::Formulas& formulas, const Budget& budget) {
    constexpr std::size_t mostCases = 65'536;
    Terms& terms = program.terms;
    if (terms[term].isConstant()) {
        program.cells[id].initial = program.cells[id].type.wrap(terms[term].value);
        return true;
    }
    std::set<CellId> read;
    terms.forEachRead(term, [&](const Term& source) {
        for (CellId cell = source.cell(); cell < source.cell() + source.size; ++cell) {
            if (!program.cells[cell].starts.empty()) {
                read.insert(cell);
            }
        }
    });
    std::vector<std::pair<std::map<CellId, Integer>, logic::Formula>> cases(1);
    for (const CellId cell : read) {
        if (cases.size() * program.cells[cell].starts.size() > mostCases) {
            return false;
        }
        for (const auto& [values, designs] : std::exchange(cases, {})) {
            for (const auto& [value, when] : program.cells[cell].starts) {
                budget.tick(20);
                cases.emplace_back(values, formulas.both(designs, when)).first[cell] = value;
            }
        }
    }
    std::map<Integer, std::vector<logic::Formula>> outcomes;
    for (const auto& one : cases) {
        const auto valueOf = [&](CellId cell) {
            return read.contains(cell) ? one.first.at(cell) : program.cells[cell].initial;
        };
        outcomes[program.cells[id].type.wrap(terms.evaluate(term, valueOf))].push_back(one.second);
    }
    program.cells[id].initial = outcomes.begin()->first;
    for (const auto& [value, ways] : outcomes) {
        if (outcomes.size() > 1) {
            program.cells[id].starts.emplace_back(value, formulas.any(ways));
        }
    }
    return true;
}

void fuseAtomicSequences(Program& program, const Budget& budget) {
    constexpr std::size_t longestText = 160;
    std::map<std::pair<ProcessId, PlaceId>, std::size_t> arrivals;
    for (const Command& command : program.commands) {
        ++arrivals[{command.process, command.to}];
    }
    const auto follower = [&](const Command& command) -> const Command* {
        const std::span<const Command> next = program.leaving(command.process, command.to);
        const bool isCertain = command.keepsControl && !command.closesLoop && command.kind != Command::Kind::Offer &&
                               next.size() == 1 && next[0].guard == trueTerm && next[0].kind == Command::Kind::Plain &&
                               next[0].starts == none && command.starts == none;
        return isCertain && (arrivals[{command.process, command.to}] == 1 ||
                             next[0].body.size() <= usualTuning.programs.longestCopiedBody)
                   ? next.data()
                   : nullptr;
    };
    // A command that is only ever reached through the one before it goes away, so its own chain is not built.
    std::vector<bool> isAbsorbed(program.commands.size());
    for (const Command& command : program.commands) {
        if (const Command* next = follower(command); next != nullptr && command.to != 1) {
            isAbsorbed[program.idOf(*next)] = arrivals[{command.process, command.to}] == 1;
        }
    }
    std::vector<Command> fused = program.commands;
    for (std::size_t index = 0; index < fused.size(); ++index) {
        Command& command = fused[index];
        while (const Command* next = isAbsorbed[index] ? nullptr : follower(command)) {
            budget.tick(8 + next->body.size());
            command.body.insert(command.body.end(), next->body.begin(), next->body.end());
            command.to = next->to;
            command.keepsControl = next->keepsControl;
            command.closesLoop = next->closesLoop;
            command.inspectsChannels = command.inspectsChannels || next->inspectsChannels;
            command.text += command.text.ends_with("...")       ? ""
                            : command.text.size() < longestText ? "; " + next->text
                                                                : "; ...";
        }
    }
    program.commands = std::move(fused);
    arrange(program);
}

} // namespace partialmodel::program
