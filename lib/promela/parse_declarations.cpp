#include "promela/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::promela {
namespace {

constexpr Integer maxLength = 65'535;

std::optional<model::IntegerType> typeNamed(const std::string& word) {
    static const std::map<std::string, model::IntegerType> types{
        {"bit", {1}},   {"bool", {1}},     {"byte", {8}},         {"pid", {8}},       {"mtype", {8}},
        {"chan", {16}}, {"unsigned", {0}}, {"short", {16, true}}, {"int", {32, true}}};
    const auto found = types.find(word);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

void Parser::unit() {
    refuseEmbeddedCode();
    const Token& first = peek();
    if (accept(";") || accept("->")) {
        return;
    }
    if (sees("active") || sees("proctype") || sees("D_proctype") || sees("init")) {
        proctype();
    } else if (sees("typedef")) {
        record();
    } else if (sees("inline")) {
        inlineDefinition();
    } else if (sees("mtype") && (sees("=", 1) || sees("{", 1) || (sees(":", 1) && (sees("=", 3) || sees("{", 3))))) {
        symbols();
    } else if (accept("ltl")) {
        const auto isUnnamed = [](const auto& formula) { return formula.first.kind == Token::Kind::End; };
        const Token name = sees("{") ? Token{.text = fmt::format("ltl_{}", std::ranges::count_if(formulas_, isUnnamed)),
                                             .where = first.where}
                                     : expectName();
        formulas_.emplace_back(name, takeBraces());
    } else if (accept("never")) {
        const Token name =
            sees("{") ? Token{.text = fmt::format("never_{}", claims_.size()), .where = first.where} : expectName();
        claims_.emplace_back(name, takeBraces());
    } else if (accept("trace") || accept("notrace")) {
        tree_.traces.push_back({first.text, 0, first.where});
        takeBraces();
    } else if (startsDeclaration()) {
        const Variable base = baseType();
        do {
            declare(declarator(base));
        } while (accept(","));
    } else {
        failExpecting("a declaration, a proctype, 'init', 'inline', 'ltl' or 'never'");
    }
}

/// As in SPIN, the last name of a declaration gets the lowest value.
void Parser::symbols() {
    take();
    const std::string set = accept(":") ? expectName().text : "";
    accept("=");
    expect("{");
    std::vector<Token> names;
    while (!accept("}")) {
        names.push_back(expectName());
        accept(",");
    }
    const std::uint32_t number = symbolSets_.try_emplace(set, symbolSets_.size()).first->second;
    tree_.symbols.resize(symbolSets_.size());
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        const auto value = static_cast<Integer>(tree_.symbols[number].size() + 1);
        if (!symbolValues_.emplace(name->text, value).second || scopes_[0].contains(name->text)) {
            complain(name->where, fmt::format("'{}' is declared twice", name->text));
        } else if (value > 255) {
            fail(name->where, "an mtype has at most the limit of 255 names");
        }
        tree_.symbols[number][value] = name->text;
    }
}

void Parser::record() {
    take();
    const Token& name = expectName();
    Record& made = tree_.records.emplace_back(Record{name.text});
    expect("{");
    while (made.fields.empty() || !accept("}")) {
        const Variable base = baseType();
        do {
            Variable& field = declarator(base);
            if (std::ranges::count(made.fields, field.name, &Variable::name) > 0) {
                complain(field.where, fmt::format("'{}' is declared twice", field.name));
            }
            made.fields.push_back(&field);
        } while (accept(","));
        while (accept(";")) {
        }
    }
    // Walks over a record recurse into its fields.
    if (constexpr std::size_t maxRecords = 1000; tree_.records.size() > maxRecords) {
        sources_.fail(name.where, fmt::format("the program has more than the limit of {} typedefs", maxRecords));
    }
    if (!records_.emplace(name.text, &made).second) {
        complain(name.where, fmt::format("'{}' is declared twice", name.text));
    }
}

void Parser::inlineDefinition() {
    take();
    const Token& name = expectName();
    Inline made;
    expect("(");
    while (!accept(")")) {
        if (!made.parameters.empty()) {
            expect(",");
        }
        made.parameters.push_back(expectName().text);
    }
    made.body = takeBraces();
    if (!inlines_.emplace(name.text, std::move(made)).second) {
        complain(name.where, fmt::format("'{}' is declared twice", name.text));
    }
}

void Parser::proctype() {
    Proctype made{.name = "init", .where = peek().where};
    const bool isInit = accept("init");
    made.active = isInit || accept("active") ? 1 : 0;
    if (!isInit && made.active > 0 && accept("[")) {
        const Integer count = constant();
        if (count < 0 || static_cast<std::size_t>(count) > maxProcesses) {
            complain(made.where, fmt::format("a program can have at most the limit of {} processes", maxProcesses));
        }
        made.active = static_cast<std::size_t>(count);
        expect("]");
    }
    if (!isInit) {
        if (!accept("D_proctype")) {
            expect("proctype");
        }
        made.where = peek().where;
        made.name = expectName().text;
    }
    if (tree_.indexOf(made.name) < tree_.proctypes.size()) {
        complain(made.where, fmt::format("'{}' is declared twice", made.name));
    }
    process_ = &tree_.proctypes.emplace_back(std::move(made));
    scopes_.emplace_back();
    if (!isInit) {
        expect("(");
        while (!accept(")")) {
            const Variable base = baseType();
            do {
                Variable& parameter = declarator(base);
                mark(parameter, &Variable::isWritten);
                declare(parameter);
            } while (accept(",") && !startsDeclaration());
            accept(";");
        }
    }
    process_->parameters = process_->locals.size();
    if (accept("priority")) {
        tree_.uses.insert("priority");
        process_->priority = valueOf(primary());
    }
    if (accept("provided")) {
        process_->provided = primary();
    }
    body(*process_);
}

void Parser::body(Proctype& process) {
    process_ = &process;
    block_ = 0;
    isPastDeclarations_ = false;
    expect("{");
    process.body = sequence();
    process.end = peek().where;
    expect("}");
    scopes_.resize(1);
    process_ = nullptr;
}

bool Parser::startsDeclaration() const {
    const std::size_t ahead = sees("hidden") || sees("show") || sees("local") ? 1 : 0;
    return typeNamed(peek(ahead).text) ||
           (records_.contains(peek(ahead).text) && peek(ahead + 1).kind == Token::Kind::Word);
}

Variable Parser::baseType() {
    if (sees("hidden") || sees("show") || sees("local")) {
        take();
    }
    Variable base{.where = peek().where, .isChannel = sees("chan"), .isBit = sees("bit") || sees("bool")};
    if (const auto named = records_.find(peek().text); named != records_.end()) {
        base.record = named->second;
    } else if (const std::optional<model::IntegerType> type = typeNamed(peek().text)) {
        base.type = *type;
    } else {
        failExpecting("a type");
    }
    if (take().text == "mtype") {
        base.symbols = symbolSets_.try_emplace(accept(":") ? expectName().text : "", symbolSets_.size()).first->second;
        tree_.symbols.resize(symbolSets_.size());
    }
    return base;
}

Variable& Parser::declarator(const Variable& base) {
    Variable& made = tree_.variables.emplace_back(base);
    made.where = peek().where;
    made.name = expectName().text;
    const auto size = [&](Integer low, Integer high, const char* what) {
        const Location where = peek().where;
        const Integer value = constant();
        if (value < low || value > high) {
            complain(where, fmt::format("{} must be from {} to the limit of {}, not {}", what, low, high, value));
        }
        return std::clamp(value, low, high);
    };
    if (made.record == nullptr && made.type.bits == 0) {
        expect(":");
        made.type.bits = static_cast<std::uint8_t>(size(1, 31, "the width of an unsigned"));
    } else if (accept("[")) {
        made.length = size(1, maxLength, "the length of an array");
        expect("]");
        // SPIN's verifier keeps each element of an array of bits in a byte.
        made.type.bits = std::max<std::uint8_t>(made.type.bits, 8);
    }
    if (!accept("=")) {
        return made;
    }
    if (made.isChannel && accept("[")) {
        made.capacity = size(0, maxLength, "the capacity of a channel");
        expect("]");
        channelType(made);
    } else if (made.record != nullptr) {
        expression();
        tree_.surprises.emplace(made.where, "as in SPIN, this value is ignored; the typedef gives the first values");
    } else if (made.length > 0 && accept("{")) {
        made.initial = arguments();
        expect("}");
    } else {
        made.initial.push_back(expression());
    }
    return made;
}

void Parser::channelType(Variable& variable) {
    expect("of");
    expect("{");
    do {
        Variable& field = *variable.messageFields.emplace_back(&tree_.variables.emplace_back(baseType()));
        if (field.record == nullptr && field.type.bits == 0) {
            fail(field.where, "a message cannot have an unsigned field");
        }
    } while (accept(","));
    expect("}");
}

void Parser::declare(Variable& variable) {
    if (!scopes_.back().emplace(variable.name, &variable).second || symbolValues_.contains(variable.name)) {
        complain(variable.where, fmt::format("'{}' is declared twice", variable.name));
    }
    (process_ != nullptr ? process_->locals : tree_.globals).push_back(&variable);
}

Integer Parser::constant() {
    return valueOf(expression());
}

/// As in SPIN, a variable stands for its first value.
Integer Parser::valueOf(const Expression& expression) {
    const Nested nested(*this);
    budget_.tick();
    if (expression.kind == Expression::Kind::Name && expression.variable->initial.size() == 1) {
        tree_.uses.insert("size " + expression.variable->name);
        return valueOf(expression.variable->initial[0]);
    }
    if (expression.kind != Expression::Kind::Apply && expression.kind != Expression::Kind::Number) {
        fail(expression.where, "a constant is needed here");
    }
    std::vector<Integer> values;
    std::ranges::transform(expression.operands, std::back_inserter(values),
                           [&](const Expression& part) { return valueOf(part); });
    if (!values.empty() && values.back() == 0 &&
        (expression.op == model::Operation::Divide || expression.op == model::Operation::Remainder)) {
        fail(expression.where, "this divides by zero");
    }
    return values.empty() ? expression.value : model::compute(expression.op, values);
}

} // namespace partialmodel::promela
