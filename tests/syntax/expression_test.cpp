#include "syntax/fixture.hpp"

namespace partialmodel::syntax {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Expressions : public SyntaxTest {
protected:
    int value(const std::string& text) { return evaluator.integer(readExpression(input(text)), {}); }
    std::string error(const std::string& text) {
        return errorOf([&] { value(text); });
    }
    std::vector<std::string> labels(const std::string& text) { return evaluator.labels(read(parseLabel, text), {}); }
    logic::Formula truth(const std::string& text) { return conditions.truth(readExpression(input(text)), {}); }
    bool holds(logic::Formula formula, const logic::Valuation& design) const {
        return logic::Evaluation(model.network.formulas, design)(formula);
    }
};

TEST_F(Expressions, FollowJavasPrecedenceAndArithmetic) {
    EXPECT_EQ(value("1 + 2 * 3 - 4"), 3);
    EXPECT_EQ(value("1 << 2 + 1 | 1"), 9);
    EXPECT_EQ(value("2 < 3 == 1 && 0 || 5 & 4"), 1);
    EXPECT_EQ(value("-7 / 2 * 10 + -7 % 2"), -31);
    EXPECT_EQ(value("010 + 0x1F /* comment */"), 39);
    EXPECT_EQ(value("0 && 1 / 0"), 0);
    EXPECT_EQ(value("#{a, b[1..3], a} + (@({a, b}, 1) == 'b)"), 5);
}

TEST_F(Expressions, FaultsHaveAPlace) {
    EXPECT_EQ(error("1 + 4 / 0"), "9: division by zero");
    EXPECT_THAT(error("2147483647 + 1"), HasSubstr("overflow"));
    EXPECT_THAT(error("2147483648"), HasSubstr("overflow"));
    EXPECT_THAT(error("1 << 40"), HasSubstr("shift"));
    EXPECT_EQ(error("(1 + )"), "6: expected an expression, but found ')'");
    EXPECT_EQ(error("(1 2"), "4: expected ')', but found '2'");
    EXPECT_THAT(error("1 ≤ 2"), HasSubstr("3: '≤' is a typeset character"));
    EXPECT_THAT(error(std::string(100'000, '(')), HasSubstr("limit of 256"));
    EXPECT_THAT(error(std::string(100'000, '!')), HasSubstr("limit of 256"));
}

TEST_F(Expressions, SpansCoverThePhraseWithItsBrackets) {
    const Expression sum = readExpression(input("  (1 + 2) * 3 + 4 // end"));
    EXPECT_EQ(textOf(model.sources, sum.span), "(1 + 2) * 3 + 4");
    EXPECT_EQ(textOf(model.sources, sum.operands[0].operands[0].span), "(1 + 2)");
}

TEST_F(Expressions, LabelsExpandInOrder) {
    evaluator.define(read(parseRange, "R = 0..1"));
    evaluator.define(read(parseSet, "S = {x, y.z}"));
    EXPECT_THAT(labels("a[i:R].b[i+1]"), ElementsAre("a.0.b.1", "a.1.b.2"));
    EXPECT_THAT(labels("a.0.b"), ElementsAre("a.0.b"));
    EXPECT_THAT(labels("[s:S][s]"), ElementsAre("x.x", "y.z.y.z"));
    EXPECT_THAT(labels("S\\{x}.{p, [-1]}"), ElementsAre("y.z.p", "y.z.-1"));
    EXPECT_THAT(errorOf([&] { labels("a[1..0]"); }), HasSubstr("is empty"));
    EXPECT_THAT(errorOf([&] { labels("a[0..9999][0..9999]"); }), HasSubstr("limit"));
}

TEST_F(Expressions, ConditionsAgreeWithConstantsInEveryDesign) {
    model.addDecision({"A"}, {-2, 3});
    model.addDecision({"B"}, {0, 2});
    for (const char* text : {"A", "!A", "A < B", "1 >= A", "A + B * 2 == 3 || -A > B", "(A & 1) != (B > 0)",
                             "B != 0 && A / B == 1", "A * A <= B << 1", "!(A - 1) && B"}) {
        const logic::Formula formula = truth(text);
        for (int a = -2; a <= 3; ++a) {
            for (int b = 0; b <= 2; ++b) {
                const int expected = evaluator.integer(readExpression(input(text)), {{"A", a}, {"B", b}});
                EXPECT_EQ(holds(formula, {a, b}), expected != 0) << text << " at " << a << ", " << b;
            }
        }
    }
    EXPECT_NO_THROW(conditions.rejectFaults());
}

TEST_F(Expressions, AFaultCountsOnlyIfADesignMeetsIt) {
    model.addDecision({"D"}, {0, 2});
    conditions.assume({"4 / D == 2"});
    EXPECT_THAT(errorOf([&] { conditions.rejectFaults(); }), HasSubstr("division by zero in some designs"));
    conditions.assume({"D > 0"});
    EXPECT_NO_THROW(conditions.rejectFaults());
}

TEST_F(Expressions, DecisionsHavePathsAndValueNames) {
    model.addDecision({"T[3].run.GET#2"}, {1, 2});
    model.addDecision({"print quality", {{1, "draft"}, {2, "fine"}}}, {1, 2});
    const logic::Formula formula = truth(R"(T[1+2].run.GET#2 == 2 && fine == "print quality")");
    EXPECT_TRUE(holds(formula, {2, 2}));
    EXPECT_FALSE(holds(formula, {2, 1}));
    EXPECT_THAT(errorOf([&] { truth(R"("print quality" == drafft)"); }), HasSubstr("did you mean 'draft'"));
    EXPECT_THAT(error("T[3].run.GET#2"), HasSubstr("cannot stand here"));
}

TEST_F(Expressions, ALongChainIsOneFormula) {
    std::string text = "0";
    for (int i = 0; i < 10'000; ++i) {
        model.addDecision({"D[" + std::to_string(i) + "]"}, {0, 1});
        text += " || " + model.decisions.back().name;
    }
    EXPECT_EQ(model.network.formulas.operands(truth(text)).size(), 10'000U);
}

} // namespace
} // namespace partialmodel::syntax
