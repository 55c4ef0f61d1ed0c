#include "model/program/code.hpp"

namespace partialmodel::program {

class Code::Compiler {
public:
    Compiler(const Program& program, Code& code, const Budget& budget)
        : program_(program), terms_(program.terms), code_(code), list_(code.instructions_), budget_(budget) {}

    void run() {
        layOut();
        for (const Command& command : program_.commands) {
            Compiled& compiled = code_.commands.emplace_back();
            if (program_.runs(command.process)) {
                compileGuard(command.guard, compiled);
                compileBody(command, compiled);
            }
        }
        for (const TermId proposition : program_.propositions) {
            code_.propositions.push_back(compileTest({&proposition, 1}));
        }
    }

private:
    /// The jumps whose address is still to be filled in.
    using Exits = std::vector<Address>;

    /// A cell goes into one of the last few words that has room, which keeps a process's cells together.
    void layOut() {
        constexpr std::size_t wordsTried = 4;
        std::vector<unsigned> used{0};
        std::uint32_t slots = 0;
        for (const Cell& cell : program_.cells) {
            const unsigned width = cell.isDropped ? 0 : widthOf(cell.range);
            Field& field = code_.fields.emplace_back();
            field.mask = static_cast<std::uint32_t>((Word{1} << width) - 1);
            field.bias = static_cast<std::uint32_t>(cell.isDropped ? cell.initial : cell.range.low);
            if (cell.role == Cell::Role::Transient) {
                slots = std::max(slots, width > 0 ? cell.slot + 1 : 0);
            } else if (width > 0) {
                std::size_t word = used.size() - std::min(used.size(), wordsTried);
                while (word < used.size() && used[word] + width > 64) {
                    ++word;
                }
                used.resize(std::max(used.size(), word + 1));
                field.word = word;
                field.shift = used[word];
                used[word] += width;
            }
        }
        code_.stateWords = used.size();
        code_.frameWords = code_.wordsWithTransients = used.size() + slots;
        for (CellId id = 0; id < program_.cells.size(); ++id) {
            if (program_.cells[id].role == Cell::Role::Transient && code_.fields[id].mask != 0) {
                code_.fields[id].word = used.size() + program_.cells[id].slot;
            }
        }
    }

    Address here() const { return static_cast<Address>(list_.size()); }
    Address emit(const Instruction& instruction) {
        budget_.tick(4);
        list_.push_back(instruction);
        return here() - 1;
    }
    void land(const Exits& exits) {
        for (const Address jump : exits) {
            list_[jump].number = here();
        }
    }
    static Field constant(Integer value) { return {.bias = static_cast<std::uint32_t>(value)}; }
    Field scratch(std::size_t depth) {
        code_.frameWords = std::max(code_.frameWords, code_.wordsWithTransients + depth + 1);
        return {.mask = ~0U, .word = static_cast<std::uint32_t>(code_.wordsWithTransients + depth)};
    }

    /// Where a term's value can be read. It uses the scratch words from `depth` on.
    Field operand(TermId id, std::size_t depth) {
        const Term term = terms_[id];
        if (term.isConstant()) {
            return constant(term.value);
        }
        if (term.kind == Term::Kind::Cell) {
            code_.readsTimeout = code_.readsTimeout || term.cell() == program_.timeout;
            return code_.fields[term.cell()];
        }
        if (term.is(Operation::Add) && terms_[term.operands[1]].isConstant()) {
            Field field = operand(term.operands[0], depth);
            field.bias += static_cast<std::uint32_t>(terms_[term.operands[1]].value);
            return field;
        }
        computeInto(scratch(depth), id, depth);
        return scratch(depth);
    }

    void computeInto(Field result, TermId id, std::size_t depth) {
        const Term term = terms_[id];
        if (term.kind == Term::Kind::Element) {
            emit({Op::Load, term.cell(), term.size, operand(term.operands[0], depth), {}, result});
        } else if (term.kind != Term::Kind::Apply) {
            emit({.op = Op::Move, .a = operand(id, depth), .result = result});
        } else if (const bool chooses = term.op == Operation::Choose;
                   chooses || term.op == Operation::Not || term.op == Operation::And || term.op == Operation::Or) {
            Exits otherwise;
            jumpIf(chooses ? term.operands[0] : id, false, otherwise, depth);
            computeInto(result, chooses ? term.operands[1] : trueTerm, depth);
            const Address jump = emit({Op::Jump});
            land(otherwise);
            computeInto(result, chooses ? term.operands[2] : falseTerm, depth);
            land({jump});
        } else {
            const Op op = term.op == Operation::Add        ? Op::Add
                          : term.op == Operation::Subtract ? Op::Subtract
                                                           : Op::Compute;
            emit({op, static_cast<std::uint32_t>(term.op), 0, operand(term.operands[0], depth),
                  operand(term.operands[1], depth + 1), result});
        }
    }

    /// Jumps if the term's truth is `wanted`, and else falls through.
    void jumpIf(TermId id, bool wanted, Exits& exits, std::size_t depth) {
        const Term term = terms_[id];
        const auto [a, b, unused] = term.operands;
        if (term.is(Operation::Not)) {
            jumpIf(a, !wanted, exits, depth);
        } else if (term.is(wanted ? Operation::Or : Operation::And)) {
            jumpIf(a, wanted, exits, depth);
            jumpIf(b, wanted, exits, depth);
        } else if (term.is(Operation::And) || term.is(Operation::Or)) {
            Exits past;
            jumpIf(a, !wanted, past, depth);
            jumpIf(b, wanted, exits, depth);
            land(past);
        } else if (term.is(Operation::Equal) || term.is(Operation::Less) || term.is(Operation::Below)) {
            const Op op = term.op == Operation::Equal  ? (wanted ? Op::IfEqual : Op::IfNotEqual)
                          : term.op == Operation::Less ? (wanted ? Op::IfLess : Op::IfNotLess)
                                                       : (wanted ? Op::IfBelow : Op::IfNotBelow);
            exits.push_back(emit({op, 0, 0, operand(a, depth), operand(b, depth + 1)}));
        } else {
            exits.push_back(emit({wanted ? Op::IfNotEqual : Op::IfEqual, 0, 0, operand(id, depth)}));
        }
    }

    Address compileTest(std::span<const TermId> conjuncts) {
        const Address start = conjuncts.empty() ? nothing : here();
        for (const TermId conjunct : conjuncts) {
            // A jump that is not filled in goes to address 0.
            Exits failing;
            jumpIf(conjunct, false, failing, 0);
        }
        if (!conjuncts.empty()) {
            emit({Op::Return, 1});
        }
        return start;
    }

    static Pattern patternOf(Field field, Integer value) {
        const std::uint32_t bits = (static_cast<std::uint32_t>(value) - field.bias) & field.mask;
        return {Word{field.mask} << field.shift, Word{bits} << field.shift, field.word};
    }

    /// If a conjunct says that a cell has one value, then its bits.
    std::optional<Pattern> asPattern(TermId id) const {
        const Term term = terms_[id];
        const bool isBare = term.kind == Term::Kind::Cell;
        const Term subject = isBare ? term : terms_[term.operands[0]];
        const Term other = isBare ? terms_[trueTerm] : terms_[term.operands[1]];
        if (subject.kind != Term::Kind::Cell || subject.cell() == program_.timeout || !other.isConstant()) {
            return std::nullopt;
        }
        const logic::Interval range = program_.cells[subject.cell()].range;
        const bool isEquality =
            isBare ? range == logic::Interval{0, 1} : term.is(Operation::Equal) || term.is(Operation::Not);
        return isEquality && range.contains(other.value)
                   ? std::optional(patternOf(code_.fields[subject.cell()], other.value))
                   : std::nullopt;
    }

    void compileGuard(TermId guard, Compiled& compiled) {
        std::vector<TermId> conjuncts;
        terms_.listConjuncts(guard, conjuncts);
        Pattern& quick = compiled.quickTest;
        std::vector<TermId> rest;
        for (const TermId conjunct : conjuncts) {
            const std::optional<Pattern> pattern = asPattern(conjunct);
            if (pattern && (quick.mask == 0 || (quick.word == pattern->word && (quick.mask & pattern->mask) == 0))) {
                quick = {quick.mask | pattern->mask, quick.bits | pattern->bits, pattern->word};
            } else {
                rest.push_back(conjunct);
            }
        }
        compiled.guard = compileTest(rest);
    }

    void compileStatement(const Statement& statement) {
        const Term target = terms_[statement.target];
        if (statement.isCheck()) {
            Exits passing;
            jumpIf(statement.value, true, passing, 0);
            const bool goesOn = program_.faults[statement.fault].kind == Fault::Kind::Assertion;
            emit({goesOn ? Op::FailAssertion : Op::Return, statement.fault + (goesOn ? 0 : 2)});
            land(passing);
        } else if (target.kind == Term::Kind::Element) {
            emit({Op::Store, target.cell(), target.size, operand(target.operands[0], 0), operand(statement.value, 1)});
        } else {
            computeInto(code_.fields[target.cell()], statement.value, 0);
        }
    }

    void compileBody(const Command& command, Compiled& compiled) {
        std::span<const Statement> body = command.body;
        while (!body.empty() && terms_[body.back().target].kind == Term::Kind::Cell &&
               terms_[body.back().value].isConstant()) {
            body = body.first(body.size() - 1);
        }
        if (!body.empty()) {
            compiled.body = here();
            std::ranges::for_each(body, [&](const Statement& statement) { compileStatement(statement); });
            emit({Op::Return, 1});
        }
        std::vector<Pattern>& patches = code_.patches;
        compiled.firstPatch = patches.size();
        const auto patch = [&](CellId cell, Integer value) {
            const Pattern next = patternOf(code_.fields[cell], value);
            const auto same = std::find_if(patches.begin() + compiled.firstPatch, patches.end(),
                                           [&](const Pattern& other) { return other.word == next.word; });
            if (same != patches.end()) {
                *same = {same->mask | next.mask, (same->bits & ~next.mask) | next.bits, next.word};
            } else if (next.mask != 0) {
                patches.push_back(next);
            }
        };
        for (const Statement& statement : std::span(command.body).subspan(body.size())) {
            patch(terms_[statement.target].cell(), terms_[statement.value].value);
        }
        for (const CellId cell : command.dead) {
            patch(cell, program_.cells[cell].initial);
        }
        patch(program_.processes[command.process].place, static_cast<Integer>(command.to));
        compiled.lastPatch = patches.size();
    }

    const Program& program_;
    const Terms& terms_;
    Code& code_;
    std::vector<Instruction>& list_;
    const Budget& budget_;
};

Code::Code(const Program& program, const Budget& budget) {
    Compiler(program, *this, budget).run();
}

std::uint32_t Code::run(Address start, Word* frame, FaultId& assertion) const {
    const Instruction* const first = instructions_.data();
    for (const Instruction* next = first + start;;) {
        const Instruction& now = *next++;
        const auto a = [&] { return now.a.read(frame); };
        const auto b = [&] { return now.b.read(frame); };
        const auto index = [&] { return static_cast<std::uint32_t>(a()); };
        bool jumps = true;
        switch (now.op) {
        case Op::Return:
            return now.number;
        case Op::Jump:
            break;
        case Op::IfEqual:
            jumps = a() == b();
            break;
        case Op::IfNotEqual:
            jumps = a() != b();
            break;
        case Op::IfLess:
            jumps = a() < b();
            break;
        case Op::IfNotLess:
            jumps = a() >= b();
            break;
        case Op::IfBelow:
            jumps = index() < static_cast<std::uint32_t>(b());
            break;
        case Op::IfNotBelow:
            jumps = index() >= static_cast<std::uint32_t>(b());
            break;
        case Op::Move:
            now.result.write(frame, a());
            continue;
        case Op::Add:
            now.result.write(frame, static_cast<Integer>(std::int64_t{a()} + b()));
            continue;
        case Op::Subtract:
            now.result.write(frame, static_cast<Integer>(std::int64_t{a()} - b()));
            continue;
        case Op::Compute:
            now.result.write(frame, model::compute(static_cast<Operation>(now.number), std::array{a(), b()}));
            continue;
        case Op::Load:
            now.result.write(frame, index() < now.size ? fields[now.number + index()].read(frame) : 0);
            continue;
        case Op::Store:
            if (index() < now.size) {
                fields[now.number + index()].write(frame, b());
            }
            continue;
        case Op::FailAssertion:
            assertion = assertion == none ? now.number : assertion;
            continue;
        }
        if (jumps) {
            if (now.number == 0) {
                return 0;
            }
            next = first + now.number;
        }
    }
}

} // namespace partialmodel::program
