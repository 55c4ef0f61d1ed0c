#include "promela/parser.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::promela {
namespace {

using model::Operation;
using TemporalOp = model::Temporal::Op;

/// Walks over an expression recurse, and a long chain of operators is deep.
constexpr unsigned maxExpressionDepth = 1000;

struct Infix {
    int precedence;
    Operation op = Operation::Not;
    bool isSwapped = false;
    bool isNegated = false;
};
constexpr int implicationPrecedence = 0;
constexpr int untilPrecedence = 3;

const Infix* infixNamed(const std::string& text) {
    using enum Operation;
    static const std::map<std::string, Infix> table{{"->", {implicationPrecedence}},
                                                    {"implies", {implicationPrecedence}},
                                                    {"<->", {implicationPrecedence}},
                                                    {"equivalent", {implicationPrecedence}},
                                                    {"||", {1, Or}},
                                                    {"\\/", {1, Or}},
                                                    {"&&", {2, And}},
                                                    {"/\\", {2, And}},
                                                    {"U", {untilPrecedence}},
                                                    {"until", {untilPrecedence}},
                                                    {"stronguntil", {untilPrecedence}},
                                                    {"W", {untilPrecedence}},
                                                    {"weakuntil", {untilPrecedence}},
                                                    {"V", {untilPrecedence}},
                                                    {"release", {untilPrecedence}},
                                                    {"|", {4, BitOr}},
                                                    {"^", {5, BitXor}},
                                                    {"&", {6, BitAnd}},
                                                    {"==", {7, Equal}},
                                                    {"!=", {7, Equal, false, true}},
                                                    {"<", {8, Less}},
                                                    {">", {8, Less, true}},
                                                    {"<=", {8, Less, true, true}},
                                                    {">=", {8, Less, false, true}},
                                                    {"<<", {9, ShiftLeft}},
                                                    {">>", {9, ShiftRight}},
                                                    {"+", {10, Add}},
                                                    {"-", {10, Subtract}},
                                                    {"*", {11, Multiply}},
                                                    {"/", {11, Divide}},
                                                    {"%", {11, Remainder}}};
    const auto found = table.find(text);
    return found == table.end() ? nullptr : &found->second;
}

/// An initializer list would copy the trees.
template <class... Parts>
std::vector<Expression> listOf(Parts&&... parts) {
    std::vector<Expression> list;
    (list.push_back(std::forward<Parts>(parts)), ...);
    return list;
}

} // namespace

Expression Parser::node(Expression made) {
    for (const Expression& operand : made.operands) {
        made.depth = std::max(made.depth, operand.depth + 1);
        made.hasTemporal = made.hasTemporal || operand.hasTemporal;
    }
    const bool isConnective = made.kind == Expression::Kind::Apply && made.op <= Operation::Or;
    if (made.hasTemporal && made.kind != Expression::Kind::Temporal && !isConnective) {
        fail(made.where, "a temporal formula has no value to compute with");
    }
    if (made.depth > maxExpressionDepth) {
        sources_.fail(made.where,
                      fmt::format("this expression is deeper than the limit of {} operators", maxExpressionDepth));
    }
    return made;
}

Expression Parser::applied(Operation op, std::vector<Expression> operands, Location where) {
    return node({Expression::Kind::Apply, where, 0, std::move(operands), op});
}

Expression Parser::temporal(const std::string& word, Expression left, Expression right, Location where) {
    const auto negation = [&](Expression operand) {
        return applied(Operation::Not, listOf(std::move(operand)), where);
    };
    const bool releases = word == "V" || word == "release";
    const TemporalOp op = word == "->" || word == "implies"       ? TemporalOp::Implies
                          : word == "<->" || word == "equivalent" ? TemporalOp::Iff
                          : word == "W" || word == "weakuntil"    ? TemporalOp::WeakUntil
                                                                  : TemporalOp::Until;
    Expression made = node({.kind = Expression::Kind::Temporal,
                            .where = where,
                            .operands = releases ? listOf(negation(std::move(left)), negation(std::move(right)))
                                                 : listOf(std::move(left), std::move(right)),
                            .temporal = op,
                            .hasTemporal = op >= TemporalOp::Next});
    return releases ? negation(std::move(made)) : made;
}

Expression Parser::binary(int lowest) {
    Expression left = unary();
    while (true) {
        const bool isEquivalence = cursor_.isInFormula && sees("<") && sees("->", 1);
        const std::string word = isEquivalence ? "<->" : peek().text;
        const Infix* infix = infixNamed(word);
        const bool isTemporal = infix != nullptr && infix->op == Operation::Not;
        if (infix == nullptr || infix->precedence < lowest || (isTemporal && !cursor_.isInFormula) ||
            (word == "-" && lineEnds())) {
            return left;
        }
        const Location where = take().where;
        accept(isEquivalence ? "->" : "\n");
        Expression right = binary(infix->precedence + 1);
        if (isTemporal) {
            left = temporal(word, std::move(left), std::move(right), where);
            continue;
        }
        if (infix->isSwapped) {
            std::swap(left, right);
        }
        left = applied(infix->op, listOf(std::move(left), std::move(right)), where);
        if (infix->isNegated) {
            left = applied(Operation::Not, listOf(std::move(left)), where);
        }
    }
}

Expression Parser::unary() {
    const Nested nested(*this);
    const Location where = peek().where;
    if (cursor_.isInFormula) {
        const bool isPair = (sees("[") && sees("]", 1)) || (sees("<") && sees(">", 1));
        const TemporalOp op = sees("[") || sees("always")       ? TemporalOp::Always
                              : sees("<") || sees("eventually") ? TemporalOp::Eventually
                                                                : TemporalOp::Next;
        if (isPair || sees("always") || sees("eventually") || sees("X") || sees("next")) {
            cursor_.at += isPair ? 2 : 1;
            return node({.kind = Expression::Kind::Temporal,
                         .where = where,
                         .operands = listOf(binary(untilPrecedence + 1)),
                         .temporal = op,
                         .hasTemporal = true});
        }
    }
    if (sees("!") || sees("!!")) {
        const bool isDoubled = take().text == "!!";
        Expression negated = applied(Operation::Not, listOf(unary()), where);
        return isDoubled ? applied(Operation::Not, listOf(std::move(negated)), where) : negated;
    }
    if (sees("-") || sees("~")) {
        const bool isMinus = take().text == "-";
        return applied(Operation::Subtract, listOf(Expression{.where = where, .value = isMinus ? 0 : -1}, unary()),
                       where);
    }
    return primary();
}

Expression Parser::primary() {
    refuseEmbeddedCode();
    const Token& first = peek();
    if (accept("(")) {
        Expression inner = expression();
        // SNIP takes a semicolon for the arrow here too.
        if (accept("->") || accept(";")) {
            inner = {.operands = listOf(std::move(inner), expression())};
        } else if (!sees(":") || inner.kind != Expression::Kind::Temporal || inner.temporal != TemporalOp::Implies) {
            expect(")");
            return inner;
        }
        expect(":");
        inner.operands.push_back(expression());
        expect(")");
        return applied(Operation::Choose, std::move(inner.operands), first.where);
    }
    if (first.kind == Token::Kind::Number || sees("true") || sees("skip") || sees("false") ||
        symbolValues_.contains(first.text)) {
        take();
        return {.where = first.where,
                .value = first.kind == Token::Kind::Number    ? first.value
                         : symbolValues_.contains(first.text) ? symbolValues_[first.text]
                         : first.text != "false"              ? 1
                                                              : 0};
    }
    if (first.kind != Token::Kind::Word) {
        failExpecting("an expression");
    }
    if (find(first.text) == nullptr) {
        return proctypeNames_.contains(first.text) || sees("init") ? remote() : builtin();
    }
    Expression named = reference();
    if ((sees("?") || sees("??")) && sees("[", 1)) {
        Expression poll{Expression::Kind::Poll, first.where, take().text == "??" ? 1 : 0, listOf(std::move(named))};
        take();
        patterns(poll.operands);
        expect("]");
        return node(std::move(poll));
    }
    if (!sees("?") && !sees("??") && ((!sees("!") && !sees("!!")) || lineEnds())) {
        mark(*named.variable, &Variable::isPassed);
    }
    return named;
}

Expression Parser::builtin() {
    static const std::set<std::string> bare{"timeout", "np_", "_pid", "_nr_pr", "_last", "_priority"};
    static const std::set<std::string> ofChannel{"len", "empty", "nempty", "full", "nfull"};
    Expression made{.kind = Expression::Kind::Builtin, .where = peek().where, .word = peek().text};
    if (accept("run")) {
        made.kind = Expression::Kind::Run;
        const Token& name = expectName();
        if (made.word = name.text; !proctypeNames_.contains(made.word)) {
            complain(name.where, fmt::format("there is no proctype '{}'{}", name.text,
                                             didYouMean(name.text, {proctypeNames_.begin(), proctypeNames_.end()})));
        }
        expect("(");
        made.operands = sees(")") ? listOf() : arguments();
        expect(")");
        if (accept("priority")) {
            tree_.uses.insert("priority");
            made.value = valueOf(primary());
        }
        return node(std::move(made));
    }
    if (sees("pc_value")) {
        fail(made.where, "pc_value is not supported; test a label instead, as in P@label");
    }
    if (!bare.contains(made.word) && !ofChannel.contains(made.word) && !sees("enabled") && !sees("get_priority")) {
        return reference();
    }
    take();
    tree_.uses.insert(made.word.ends_with("priority") ? "priority" : made.word);
    if (made.word == "_nr_pr") {
        tree_.processCountUse = tree_.processCountUse.value_or(made.where);
    }
    if (made.word == "_pid" && process_ != nullptr) {
        process_->readsPid = true;
    }
    if (!bare.contains(made.word)) {
        expect("(");
        made.operands.push_back(ofChannel.contains(made.word) ? channelReference() : expression());
        expect(")");
    }
    return node(std::move(made));
}

Expression Parser::remote() {
    Expression made{.kind = Expression::Kind::AtLabel, .where = peek().where, .word = take().text};
    if (accept("[")) {
        made.operands.push_back(expression());
        expect("]");
    }
    if (accept("@")) {
        made.label = expectName().text;
        tree_.uses.insert("@");
        tree_.watchedLabels.emplace(made.word, made.label);
        return node(std::move(made));
    }
    if (!accept(":") && !accept(".")) {
        failExpecting("'@' or ':' after the name of a proctype");
    }
    const Token& name = expectName();
    const std::size_t index = tree_.indexOf(made.word);
    if (index == tree_.proctypes.size()) {
        fail(made.where, fmt::format("{} must be defined before its variables are named", made.word));
    }
    const std::vector<Variable*>& locals = tree_.proctypes[index].locals;
    const auto found = std::ranges::find(locals, name.text, &Variable::name);
    if (found == locals.end() && name.text != "_pid") {
        fail(name.where, fmt::format("{} has no variable '{}'", made.word, name.text));
    }
    tree_.uses.insert("remote");
    made.kind = Expression::Kind::Remote;
    made.operands.insert(made.operands.begin(),
                         found == locals.end()
                             ? Expression{.kind = Expression::Kind::Builtin, .word = "_pid"}
                             : selectors({.kind = Expression::Kind::Name, .where = name.where, .variable = *found}));
    return node(std::move(made));
}

/// A name from a block that has ended is still found, if nothing else has it.
Variable* Parser::find(const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->find(name); found != scope->end()) {
            return found->second;
        }
    }
    for (std::size_t index = process_ != nullptr ? process_->locals.size() : 0; index-- > 0;) {
        if (process_->locals[index]->name == name) {
            return process_->locals[index];
        }
    }
    return nullptr;
}

Expression Parser::reference() {
    const Token& name = expectName();
    Variable* variable = find(name.text);
    if (variable == nullptr) {
        std::vector<std::string> known;
        for (const auto& scope : scopes_) {
            std::ranges::transform(scope, std::back_inserter(known), [](const auto& entry) { return entry.first; });
        }
        std::ranges::transform(symbolValues_, std::back_inserter(known), [](const auto& entry) { return entry.first; });
        fail(name.where, fmt::format("'{}' is not declared{}", name.text, didYouMean(name.text, known)));
    }
    return selectors({.kind = Expression::Kind::Name, .where = name.where, .variable = variable});
}

Expression Parser::selectors(Expression base) {
    while (true) {
        const Location where = base.where;
        Variable* const variable = base.variable;
        const bool isArray = variable->length > 0 && base.kind != Expression::Kind::Index;
        if (sees("[") && !sees("]", 1)) {
            take();
            Expression index = expression();
            expect("]");
            // SPIN reads a scalar as an array of one element.
            if (base.kind == Expression::Kind::Index) {
                fail(where, fmt::format("'{}' has only one index", variable->name));
            }
            base = node({.kind = Expression::Kind::Index,
                         .where = where,
                         .operands = listOf(std::move(base), std::move(index)),
                         .variable = variable});
        } else if (accept(".")) {
            const Token& name = expectName();
            if (variable->record == nullptr || isArray) {
                fail(where, fmt::format(fmt::runtime(isArray ? "the array '{}' needs an index" : "'{}' has no fields"),
                                        variable->name));
            }
            const auto field = std::ranges::find(variable->record->fields, name.text, &Variable::name);
            if (field == variable->record->fields.end()) {
                fail(name.where, fmt::format("the typedef {} has no field '{}'", variable->record->name, name.text));
            }
            base = node({.kind = Expression::Kind::Field,
                         .where = where,
                         .value = static_cast<Integer>(field - variable->record->fields.begin()),
                         .operands = listOf(std::move(base)),
                         .variable = *field});
        } else {
            return base;
        }
    }
}

Expression Parser::channelReference() {
    Expression channel = reference();
    if (!channel.variable->isChannel) {
        fail(channel.where, fmt::format("'{}' is not a channel", channel.variable->name));
    }
    return channel;
}

std::vector<Expression> Parser::arguments() {
    std::vector<Expression> list = listOf(expression());
    while (accept(",")) {
        list.push_back(expression());
    }
    return list;
}

void Parser::patterns(std::vector<Expression>& list) {
    const Nested nested(*this);
    do {
        const Location where = peek().where;
        if (accept("(")) {
            patterns(list);
            expect(")");
            continue;
        }
        if (accept("_")) {
            list.push_back({Expression::Kind::Discard, where});
        } else if (accept("eval") || peek().kind != Token::Kind::Word || symbolValues_.contains(peek().text) ||
                   sees("true") || sees("false")) {
            list.push_back(node({Expression::Kind::Match, where, 0, listOf(unary())}));
        } else {
            mark(*list.emplace_back(reference()).variable, &Variable::isWritten);
        }
        if (!lineEnds() && accept("(")) {
            patterns(list);
            expect(")");
        }
    } while (accept(","));
}

void Parser::mark(Variable& variable, bool Variable::*flag) {
    if (!std::exchange(variable.*flag, true) && variable.record != nullptr) {
        std::ranges::for_each(variable.record->fields, [&](Variable* field) { mark(*field, flag); });
    }
}

} // namespace partialmodel::promela
