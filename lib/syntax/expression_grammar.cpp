#include "syntax/grammar.hpp"

#include <array>

namespace partialmodel::syntax {
namespace {
namespace expression_rules {

using Kind = Expression::Kind;

struct Spelling {
    std::string_view text;
    int precedence;
};

/// In the order of `Operator`.
constexpr std::array<Spelling, 18> spellings{{{"||", 0},
                                              {"&&", 1},
                                              {"|", 2},
                                              {"^", 3},
                                              {"&", 4},
                                              {"==", 5},
                                              {"!=", 5},
                                              {"<", 6},
                                              {"<=", 6},
                                              {">", 6},
                                              {">=", 6},
                                              {"<<", 7},
                                              {">>", 7},
                                              {"+", 8},
                                              {"-", 8},
                                              {"*", 9},
                                              {"/", 9},
                                              {"%", 9}}};

constexpr int precedenceOf(Operator op) {
    return spellings[static_cast<std::size_t>(op)].precedence;
}

/// Any operator that binds at least as tightly as `loosest`. Errors do not offer it.
constexpr auto operatorFrom(Operator loosest) {
    const auto read = [loosest](Input& input, Iterator& at, Operator& result) {
        const std::string_view text = input.peek(at).text;
        const auto* found = std::ranges::find(spellings, text, &Spelling::text);
        if (found == spellings.end() || found->precedence < precedenceOf(loosest) ||
            (text == "||" && definitionAhead(input, text.end()))) {
            return false;
        }
        result = static_cast<Operator>(found - spellings.begin());
        at = text.end();
        return true;
    };
    return Phrase<Operator, decltype(read)>(read);
}

/// Groups a flat list of operands by precedence. Chains stay flat, so a long one makes no deep tree.
Expression group(std::span<Expression> operands) {
    if (operands.size() == 1) {
        return std::move(operands.front());
    }
    const auto binding = [](const Expression& operand) { return precedenceOf(operand.joinedBy); };
    const int loosest = binding(*std::ranges::min_element(operands.subspan(1), {}, binding));
    Expression chain{.kind = Kind::Chain,
                     .joinedBy = operands.front().joinedBy,
                     .span = {operands.front().span.begin, operands.back().span.end}};
    for (auto first = operands.begin(); first != operands.end();) {
        const auto last = std::ranges::find(first + 1, operands.end(), loosest, binding);
        chain.operands.push_back(group({first, last}));
        first = last;
    }
    return chain;
}

constexpr auto grouped = [](auto& context) { x3::_val(context) = group(x3::_val(context).operands); };
constexpr auto spell(std::string_view before) {
    return [before](auto& context) { x3::_val(context).name.append(before).append(x3::_attr(context).text); };
}
constexpr auto addIndices = [](auto& context) {
    for (Expression& index : x3::_attr(context)) {
        x3::_val(context).name += "[]";
        x3::_val(context).operands.push_back(std::move(index));
    }
};
constexpr auto is(Kind kind) {
    return assign(&Expression::kind, kind);
}
constexpr auto operand = onto(&Expression::operands);

const x3::rule<struct UnaryId, Expression> unary;
const x3::rule<struct JoinedId, Expression> joined;
const x3::rule<struct SubscriptsId, std::vector<Expression>> subscripts;
const x3::rule<struct SpacedId, std::vector<Expression>> spacedSubscripts;

const auto subscripts_def = +(token("[") >> expression[append] >> token("]"));
// In `when i < N [i].get -> P` the bracket starts the action.
const auto spacedSubscripts_def = subscripts[become] >> !(token(".") | token("->") | token("["));
const auto path = name[spell("")] >>
                  *described("", (adjacent >> subscripts[addIndices]) | (!adjacent >> spacedSubscripts[addIndices]) |
                                     (token(".") >> name[spell(".")]) |
                                     (token("#") >> textOfKind(Token::Kind::Number, "a number")[spell("#")]));

bool parseProduct(Input& input, Iterator& at, Expression& result);
constexpr Phrase<Expression> product(parseProduct);

// In `when i < sum [j:R].get -> P`, `sum` is a variable and the bracket starts the action.
const auto summation = described("", token("sum") >> &(token("[") >> x3::omit[name] >> token(":")) >>
                                         &(x3::omit[indices] >> !(token(".") | token("->")))) >>
                       (indices[into(&Expression::label)] > x3::eps[is(Kind::Sum)] > nested(product)[operand]);
const auto total = described("", token("sum") >> adjacent >> token("(") >> &(x3::omit[name | quoted] >> token(")"))) >>
                   (nested(unary)[operand] > token(")")[is(Kind::Sum)]);

const auto unary_def = spanned(described(
    "an expression", number[into(&Expression::number)] | (token("(") > nested(condition)[become] > token(")")) |
                         summation | total | (quoted[spell("")] >> x3::eps[is(Kind::Name)]) |
                         (&name >> nested(path) >> x3::eps[is(Kind::Name)]) | (token("+") > nested(unary)[become]) |
                         (token("-")[is(Kind::Negate)] > nested(unary)[operand]) |
                         (token("!")[is(Kind::Not)] > nested(unary)[operand]) |
                         (token("'")[is(Kind::Quote)] > label[into(&Expression::label)]) |
                         (token("#")[is(Kind::Count)] > label[into(&Expression::label)]) |
                         (token("@")[is(Kind::Select)] > token("(") > label[into(&Expression::label)] > token(",") >
                          nested(expression)[operand] > token(")"))));

constexpr auto keepOperator = [](auto& context) {
    x3::_attr(context).joinedBy = x3::_val(context).joinedBy;
    x3::_val(context) = std::move(x3::_attr(context));
};
const auto joined_def = operatorFrom(Operator::Or)[into(&Expression::joinedBy)] > unary[keepOperator];

BOOST_SPIRIT_DEFINE(unary, joined, subscripts, spacedSubscripts)

auto chainFrom(Operator loosest) {
    return x3::rule<struct ChainId, Expression>() =
               unary[operand] >> *(&operatorFrom(loosest) >> joined[operand]) >> x3::eps[grouped];
}

bool parseProduct(Input& input, Iterator& at, Expression& result) {
    return run(input, at, chainFrom(Operator::Times), result);
}

/// Both arrows group to the right, and `<->` is the looser.
bool parseArrows(Input& input, Iterator& at, Expression& result, Kind kind) {
    if (!(kind == Kind::Iff ? parseArrows(input, at, result, Kind::Implies) : parseExpression(input, at, result))) {
        return false;
    }
    if (const std::string_view next = input.peek(at).text; next == (kind == Kind::Iff ? "<->" : "->")) {
        at = next.end();
        Expression arrow{.kind = kind, .span = result.span};
        arrow.operands.push_back(std::move(result));
        input.enter(at);
        if (!parseArrows(input, at, arrow.operands.emplace_back(), kind)) {
            input.failOnMissed();
        }
        input.leave();
        arrow.span.end = arrow.operands.back().span.end;
        result = std::move(arrow);
    }
    return true;
}

} // namespace expression_rules
} // namespace

bool parseExpression(Input& input, Iterator& at, Expression& result) {
    using namespace expression_rules;
    return run(input, at, chainFrom(Operator::Or), result);
}

bool parseCondition(Input& input, Iterator& at, Expression& result) {
    return expression_rules::parseArrows(input, at, result, Expression::Kind::Iff);
}

bool definitionAhead(Input& input, Iterator at) {
    return run(input, at,
               described("", x3::omit[upperName] >> -(described("", token("(")) >> x3::omit[upperName]) >>
                                 described("", token("="))),
               x3::unused);
}

bool parseArithmetic(Input& input, Iterator& at, Expression& result) {
    using namespace expression_rules;
    return run(input, at, chainFrom(Operator::ShiftLeft), result);
}

bool parseArguments(Input& input, Iterator& at, std::vector<Expression>& result) {
    const auto list = x3::rule<struct ArgumentsId, std::vector<Expression>>() =
        token("(") > (expression[append] % token(",")) > token(")");
    return run(input, at, list, result);
}

bool parseParameters(Input& input, Iterator& at, std::vector<Constant>& result) {
    const auto parameter = x3::rule<struct ParameterId, Constant>() =
        spanned(upperName[into(&Constant::name)] > token("=") > expression[into(&Constant::value)]);
    const auto list = x3::rule<struct ParametersId, std::vector<Constant>>() =
        token("(") > (parameter[append] % token(",")) > token(")");
    return run(input, at, list, result);
}

bool parseConstant(Input& input, Iterator& at, Constant& result) {
    const auto constant = x3::rule<struct ConstantId, Constant>() =
        spanned(upperName[into(&Constant::name)] > token("=") > arithmetic[into(&Constant::value)]);
    return run(input, at, constant, result);
}

bool parseRange(Input& input, Iterator& at, RangeDefinition& result) {
    const auto range = x3::rule<struct RangeId, RangeDefinition>() =
        spanned(upperName[into(&RangeDefinition::name)] > token("=") > arithmetic[into(&RangeDefinition::low)] >
                token("..") > arithmetic[into(&RangeDefinition::high)]);
    return run(input, at, range, result);
}

bool parseDecision(Input& input, Iterator& at, DecisionDefinition& result) {
    using Decision = DecisionDefinition;
    const auto bound = arithmetic[onto(&Decision::bounds)];
    const auto values = token("{") > (name[onto(&Decision::valueNames)] % token(",")) > token("}");
    const auto decision = x3::rule<struct DecisionId, Decision>() =
        spanned(upperName[into(&Decision::name)] > -indices[into(&Decision::indices)] >
                -(token(":") > (values | (bound >> -(token("..") > bound)))));
    return run(input, at, decision, result);
}

std::vector<std::pair<Expression, Expression>> readSettings(Input input) {
    const auto list = x3::rule<struct SettingsId, std::vector<Expression>>() =
        (arithmetic[append] > token("=") > arithmetic[append]) % token(",");
    std::vector<Expression> parts = readAll(input, list);
    std::vector<std::pair<Expression, Expression>> settings;
    for (std::size_t at = 0; at < parts.size(); at += 2) {
        settings.emplace_back(std::move(parts[at]), std::move(parts[at + 1]));
    }
    return settings;
}

Expression readExpression(Input input) {
    return readAll(input, condition);
}

} // namespace partialmodel::syntax
