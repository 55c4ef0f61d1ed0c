#pragma once

#include "promela/tokens.hpp"

#include <deque>
#include <set>

/// A program with its inlines expanded, its names resolved, and `for` and `select` as loops.
namespace partialmodel::promela {

inline constexpr std::size_t maxProcesses = 255;

struct Variable;

struct Expression {
    enum class Kind : std::uint8_t {
        Number,
        /// These three are references. The last two apply to their first operand.
        Name,
        Index,
        Field,
        Apply,
        /// `word` is `len`, `timeout`, `_pid` or the like.
        Builtin,
        /// A channel, and then patterns. `value` is 1 if any message may match.
        Poll,
        /// `word` is the proctype. `value` is the priority.
        Run,
        /// `word` is the proctype. The last operand, if it has one to spare, is the process's number.
        AtLabel,
        Remote,
        /// In a pattern: a field must equal the operand, or is thrown away.
        Match,
        Discard,
        Temporal,
    };
    Kind kind = Kind::Number;
    Location where;
    Integer value = 0;
    std::vector<Expression> operands;
    model::Operation op = model::Operation::Not;
    model::Temporal::Op temporal = model::Temporal::Op::Not;
    /// What a reference names.
    Variable* variable = nullptr;
    std::string word;
    std::string label;
    unsigned depth = 0;
    bool hasTemporal = false;

    bool isReference() const { return kind == Kind::Name || kind == Kind::Index || kind == Kind::Field; }
};

struct Record {
    std::string name;
    std::vector<Variable*> fields;
};

/// Also a field of a record, or of a message.
struct Variable {
    std::string name;
    Location where;
    model::IntegerType type;
    const Record* record = nullptr;
    /// For an `mtype`, its entry in `Tree::symbols`.
    std::optional<std::uint32_t> symbols;
    bool isChannel = false;
    bool isBit = false;
    /// 0 unless it is an array.
    std::uint32_t length = 0;
    /// The last also serves the rest of an array.
    std::vector<Expression> initial;
    /// If it is given a channel of its own.
    std::optional<std::uint32_t> capacity;
    std::vector<Variable*> messageFields;
    bool isWritten = false;
    /// Whether its value is used as anything but the channel of an operation.
    bool isPassed = false;
};

struct Label {
    std::string name;
    std::uint32_t block = 0;
    Location where;
};

struct Step {
    enum class Kind : std::uint8_t {
        Test,
        /// The value may be a `Run`, which can also stand alone as a `Test`.
        Assign,
        Assert,
        /// It only evaluates its operands.
        Print,
        /// A channel, and then values or patterns.
        Send,
        Receive,
        SetPriority,
        Else,
        Goto,
        Break,
        /// A sequence for each option.
        If,
        Do,
        Block,
        Atomic,
        DStep,
        /// The main sequence, and the escape.
        Unless,
    };
    Kind kind = Kind::Print;
    Location where;
    std::string text;
    std::vector<Expression> operands;
    std::vector<std::vector<Step>> sequences;
    std::vector<Label> labels;
    /// For `Goto`, with the block that it stands in.
    Label target;
    /// `!!` or `??`.
    bool isDoubled = false;
    /// `?<...>`, which leaves the message.
    bool isCopy = false;
};

struct Proctype {
    std::string name;
    Location where;
    Location end;
    /// The parameters come first.
    std::vector<Variable*> locals;
    std::size_t parameters = 0;
    std::vector<Step> body;
    /// For each block, the one around it. Block 0 is the body.
    std::vector<std::uint32_t> enclosing{0};
    std::size_t active = 0;
    Integer priority = 1;
    std::optional<Expression> provided;
    bool isClaim = false;
    bool readsPid = false;
};

struct Formula {
    std::string name;
    Location where;
    Expression body;
};

struct Tree {
    /// The others point into these two.
    std::deque<Variable> variables;
    std::deque<Record> records;
    std::vector<Variable*> globals;
    /// In the order of their declarations, which gives the active ones their numbers. The claims come last.
    std::deque<Proctype> proctypes;
    /// The names of the values of each `mtype`.
    std::vector<std::map<Integer, std::string>> symbols;
    std::vector<Formula> formulas;
    /// Those of the options.
    std::vector<Expression> givenFormulas;
    /// `trace` and `notrace`.
    std::vector<Label> traces;
    /// The builtins that it uses, and `Remote` as "remote", `AtLabel` as "@", and the value of a `run` as "pid".
    std::set<std::string> uses;
    /// Each proctype and label that a reference names.
    std::set<std::pair<std::string, std::string>> watchedLabels;
    /// The first `_nr_pr`.
    std::optional<Location> processCountUse;
    /// Where SPIN's meaning, which is kept, is hardly what the text suggests.
    std::set<std::pair<Location, std::string>> surprises;

    bool hasFormulaOrClaim() const;
    const Record* features() const;
    std::size_t indexOf(const std::string& proctype) const;
};

/// Throws an `InputError` with all the errors that it finds.
Tree parse(const Preprocessed& tokens, const model::Sources& sources, const Budget& budget);

} // namespace partialmodel::promela
