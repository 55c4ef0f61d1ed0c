#pragma once

#include "promela/tree.hpp"

namespace partialmodel::promela {

/// A recursive descent. An inline is expanded token by token, and a line end can separate statements, so it works on
/// tokens and resolves names as it goes.
class Parser {
public:
    Parser(const model::Sources& sources, const Budget& budget) : sources_(sources), budget_(budget) {}

    Tree run(const Preprocessed& input);

private:
    /// The error has been recorded, and reading goes on further down.
    struct Skip {};
    struct Inline {
        std::vector<std::string> parameters;
        Tokens body;
    };
    /// Where reading stands, and what a line end means there.
    struct Cursor {
        const Tokens* tokens = nullptr;
        std::size_t at = 0;
        unsigned brackets = 0;
        bool isInFormula = false;
        /// In an inline that is called as `variable = name(...)`.
        const Expression* result = nullptr;
        bool isInInline = false;
    };
    class Nested;
    using Sequence = std::vector<Step>;

    // Tokens and errors, in "parser.cpp".
    const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    bool sees(std::string_view text, std::size_t ahead = 0) const;
    bool accept(std::string_view text);
    void expect(std::string_view text);
    const Token& expectName();
    bool lineEnds() const;
    std::string textSince(std::size_t first) const;
    Tokens takeBraces();
    void complain(Location where, std::string message);
    [[noreturn]] void fail(Location where, std::string message);
    [[noreturn]] void failExpecting(std::string_view what);
    void refuseEmbeddedCode();
    void read(const Tokens& tokens, const std::function<void()>& rule);

    // Declarations, in "parse_declarations.cpp".
    void unit();
    void symbols();
    void record();
    void inlineDefinition();
    void proctype();
    void body(Proctype& process);
    bool startsDeclaration() const;
    Variable baseType();
    Variable& declarator(const Variable& base);
    void channelType(Variable& variable);
    void declare(Variable& variable);
    Integer constant();
    Integer valueOf(const Expression& expression);

    // Statements, in "parse_statements.cpp".
    Sequence sequence();
    Sequence braces();
    void step(Sequence& steps);
    void localDeclaration(Sequence& steps);
    void statement(Sequence& steps);
    Step simpleStatement();
    Step transfer(Expression channel);
    Step options(Step::Kind kind, std::string_view closer);
    Step inlineCall(const Expression* result);
    void forLoop(Sequence& steps);
    void select(Sequence& steps);

    // Expressions, in "parse_expressions.cpp".
    Expression node(Expression made);
    Expression applied(model::Operation op, std::vector<Expression> operands, Location where);
    Expression expression() { return binary(0); }
    Expression binary(int lowest);
    Expression temporal(const std::string& word, Expression left, Expression right, Location where);
    Expression unary();
    Expression primary();
    Expression builtin();
    Expression remote();
    Expression reference();
    Expression selectors(Expression base);
    Expression channelReference();
    std::vector<Expression> arguments();
    void patterns(std::vector<Expression>& list);
    Variable* find(const std::string& name) const;
    static void mark(Variable& variable, bool Variable::*flag);

    const model::Sources& sources_;
    const Budget& budget_;
    Tree tree_;
    Cursor cursor_;
    std::vector<Diagnostic> errors_;
    unsigned nesting_ = 0;
    std::size_t expandedTokens_ = 0;

    std::set<std::string> proctypeNames_;
    std::map<std::string, const Record*> records_;
    std::map<std::string, Inline> inlines_;
    std::map<std::string, Integer> symbolValues_;
    std::map<std::string, std::uint32_t> symbolSets_;
    /// The global scope comes first.
    std::vector<std::map<std::string, Variable*>> scopes_{1};
    std::set<std::string> expanding_;
    /// Formulas and claims can name all of the program, so they are read last.
    std::vector<std::pair<Token, Tokens>> formulas_;
    std::vector<std::pair<Token, Tokens>> claims_;

    Proctype* process_ = nullptr;
    std::uint32_t block_ = 0;
    /// After a process's first statement, a declaration is a statement too.
    bool isPastDeclarations_ = false;
};

/// Counts one level of nesting for as long as it lives.
class Parser::Nested {
public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.nesting_; }

private:
    Parser& parser_;
};

} // namespace partialmodel::promela
