#include "syntax/grammar.hpp"

namespace partialmodel::syntax {
namespace {
namespace ltl_rules {

using Op = Ltl::Op;

constexpr auto is(Op op) {
    return assign(&Ltl::op, op);
}
constexpr auto operand = onto(&Ltl::operands);
/// An operand that met no operator stands for itself.
constexpr auto unwrap = [](auto& context) {
    if (Ltl& formula = x3::_val(context); formula.operands.size() == 1) {
        formula = Ltl(std::move(formula.operands.front()));
    }
};

const x3::rule<struct TemporalUnaryId, Ltl> unary;
const x3::rule<struct ConjunctionId, Ltl> conjunction;
const x3::rule<struct BinaryId, Ltl> binary;
const x3::rule<struct DisjunctionId, Ltl> disjunction;

const x3::rule<struct StateTestId, StateTest> stateTest;

const auto prefixOperator = token("!")[is(Op::Not)] | token("[]")[is(Op::Always)] | token("<>")[is(Op::Eventually)] |
                            (token("X") >> !(token(".") | described("", token("@"))) >> x3::eps[is(Op::Next)]);
const auto quantifier =
    (token("forall") >> &token("[") >> x3::eps[is(Op::And)]) | (token("exists") >> &token("[") >> x3::eps[is(Op::Or)]);
const auto binaryOperator = token("->")[is(Op::Implies)] | token("<->")[is(Op::Iff)] | token("U")[is(Op::Until)] |
                            token("W")[is(Op::WeakUntil)];

const auto prefix = &(x3::omit[label] >> described("", token(":"))) >> label[into(&StateTest::prefix)] >> token(":");
const auto stateTest_def = described("", -prefix >> upperName[into(&StateTest::process)] >>
                                             -described("", arguments[into(&StateTest::arguments)]) >>
                                             described("", token("@"))) >>
                           (x3::eps > upperName[into(&StateTest::local)] >
                            -described("", indices[into(&StateTest::indices)]));
/// A goal has no brackets about it, so a composite may follow.
constexpr auto beforeDefinition = matcher([](Input& input, Iterator& at) { return definitionAhead(input, at); });

const auto unary_def = spanned(described(
    "a formula", (prefixOperator > nested(unary)[operand]) | (token("(") > nested(disjunction)[become] > token(")")) |
                     (quantifier > indices[into(&Ltl::label)] > nested(unary)[operand]) |
                     (token("rigid")[is(Op::Rigid)] > arithmetic[onto(&Ltl::arguments)]) |
                     (stateTest[onto(&Ltl::states)] >> x3::eps[is(Op::Fluent)]) |
                     (label[into(&Ltl::label)] >> -described("", arguments[into(&Ltl::arguments)]))));
const auto conjunction_def = spanned(unary[operand] >> *(token("&&")[is(Op::And)] > unary[operand]) >> x3::eps[unwrap]);
const auto binary_def =
    spanned(conjunction[operand] >> -(described("a temporal operator", binaryOperator) > conjunction[operand] >
                                      -described("", &(token("->") | token("<->") | token("U") | token("W")) >>
                                                         refuse("U, W, -> and <-> do not chain; add brackets"))) >>
            x3::eps[unwrap]);
const auto disjunction_def =
    spanned(binary[operand] >> *((token("||") >> !beforeDefinition >> x3::eps[is(Op::Or)]) > binary[operand]) >>
            x3::eps[unwrap]);

BOOST_SPIRIT_DEFINE(stateTest, unary, conjunction, binary, disjunction)

} // namespace ltl_rules
} // namespace

bool parseLtl(Input& input, Iterator& at, Ltl& result) {
    using namespace ltl_rules;
    return run(input, at, disjunction, result);
}

bool parseFluent(Input& input, Iterator& at, FluentDefinition& result) {
    using Fluent = FluentDefinition;
    const auto fluent = x3::rule<struct FluentId, Fluent>() =
        spanned(upperName[into(&Fluent::name)] > -indices[into(&Fluent::indices)] > token("=") > token("<") >
                label[into(&Fluent::initiating)] > token(",") > label[into(&Fluent::terminating)] > token(">") >
                -(token("initially") > arithmetic[into(&Fluent::initially)]));
    return run(input, at, fluent, result);
}

bool parseAssert(Input& input, Iterator& at, AssertDefinition& result) {
    using Assert = AssertDefinition;
    const auto assertion = x3::rule<struct AssertId, Assert>() =
        spanned(upperName[into(&Assert::name)] > -indices[into(&Assert::indices)] >
                -parameters[into(&Assert::parameters)] > token("=") > ltl_rules::unary[into(&Assert::formula)] >
                -described("", (token("+") > labelSet[into(&Assert::extension)]) |
                                   (&(token("&&") | token("->") | token("<->")) >>
                                    refuse("put brackets round a formula that has a binary operator"))));
    return run(input, at, assertion, result);
}

bool parsePossible(Input& input, Iterator& at, PossibleDefinition& result) {
    using Possible = PossibleDefinition;
    const auto possible = x3::rule<struct PossibleId, Possible>() =
        spanned(upperName[into(&Possible::name)] > -indices[into(&Possible::indices)] > token("=") >
                ltl[into(&Possible::goal)]);
    return run(input, at, possible, result);
}

Ltl readLtl(Input input) {
    try {
        return readAll(input, ltl);
    } catch (const InputError& error) {
        // G and F are ordinary names, so only a formula that does not parse is taken to mean the operators.
        if (const std::string_view first = input.peek(input.begin()).text; first != "G" && first != "F") {
            throw;
        }
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        diagnostics.front().message += "; write [] for G, and <> for F";
        throw InputError(std::move(diagnostics));
    }
}

} // namespace partialmodel::syntax
