#pragma once

#include "model/program/program.hpp"
#include "model/state_store.hpp"

namespace partialmodel::program {

using model::Word;

/// Some bits of a packed state, plus a number. Without bits it is a constant.
struct Field {
    std::uint32_t mask = 0;
    std::uint32_t bias = 0;
    std::uint32_t word : 24 = 0;
    std::uint32_t shift : 8 = 0;

    Integer read(const Word* state) const {
        return static_cast<Integer>((static_cast<std::uint32_t>(state[word] >> shift) & mask) + bias);
    }
    /// A cell that can overflow has every bit of its type, so this wraps as the type does.
    void write(Word* state, Integer value) const {
        const std::uint32_t bits = (static_cast<std::uint32_t>(value) - bias) & mask;
        state[word] = (state[word] & ~(Word{mask} << shift)) | Word{bits} << shift;
    }
};

/// A program's guards, bodies and propositions, compiled to instructions that work on packed states.
///
/// They run in a frame: a state, then the transient cells, then scratch words.
class Code {
public:
    using Address = std::uint32_t;
    /// Some bits of one word, and their values.
    struct Pattern {
        Word mask = 0;
        Word bits = 0;
        std::uint32_t word = 0;
    };
    struct Compiled {
        /// The guard is this test, and then the instructions if there are any.
        Pattern quickTest;
        Address guard = nothing;
        Address body = nothing;
        /// The constants that it writes last, in `patches`.
        std::uint32_t firstPatch = 0;
        std::uint32_t lastPatch = 0;
    };
    static constexpr Address nothing = 1;

    Code(const Program& program, const Budget& budget);

    /// What a guard or a proposition returns is its truth. A body returns 1, or 2 more than the fault that ends it.
    /// It sets `assertion` to the first that fails, unless that is set.
    std::uint32_t run(Address start, Word* frame, FaultId& assertion) const;

    std::size_t stateWords = 1;
    std::size_t wordsWithTransients = 1;
    std::size_t frameWords = 1;
    /// By cell.
    std::vector<Field> fields;
    std::vector<Compiled> commands;
    std::vector<Pattern> patches;
    std::vector<Address> propositions;
    bool readsTimeout = false;

private:
    enum class Op : std::uint8_t {
        Return,
        Jump,
        IfEqual,
        IfNotEqual,
        IfLess,
        IfNotLess,
        IfBelow,
        IfNotBelow,
        Move,
        Add,
        Subtract,
        /// Any other `Operation`, which `number` holds.
        Compute,
        /// The array has `size` cells from `number` on, and `a` is the index.
        Load,
        Store,
        FailAssertion,
    };
    struct Instruction {
        Op op = Op::Return;
        /// The address to go to, the result, the first cell or the fault.
        std::uint32_t number = 0;
        std::uint32_t size = 0;
        Field a;
        Field b;
        Field result;
    };
    class Compiler;

    /// Address 0 returns 0, and address 1 returns 1.
    std::vector<Instruction> instructions_{{Op::Return, 0}, {Op::Return, 1}};
};

} // namespace partialmodel::program
