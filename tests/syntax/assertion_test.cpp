#include "syntax/fixture.hpp"

#include <deque>

namespace partialmodel::syntax {
namespace {

using ::testing::HasSubstr;

class Formulas : public SyntaxTest {
protected:
    void fluent(const std::string& text) { assertions.define(fluents.emplace_back(read(parseFluent, text))); }
    void assertion(const std::string& text) { assertions.define(asserts.emplace_back(read(parseAssert, text))); }

    model::Temporal lower(const std::string& text) {
        return assertions.lower(readLtl(input(text)), {}, [&](const std::string& label) {
            const auto found = std::ranges::find(actions, label);
            return found == actions.end() ? std::vector<model::ActionId>()
                                          : std::vector{static_cast<model::ActionId>(found - actions.begin())};
        });
    }

    std::string show(const model::Temporal& formula, const model::Temporal::Node& node) const {
        static const std::vector<std::string> names{"rigid", "",  "",  "!", "and", "or", "->",
                                                    "<->",   "X", "G", "F", "U",   "W"};
        std::string text = node.op == Ltl::Op::Fluent ? formula.fluents[node.fluent].name : names[std::size_t(node.op)];
        for (const model::ActionId action : node.actions) {
            text += (text.empty() ? "" : "|") + actions[action];
        }
        for (const std::uint32_t& operand : node.operands) {
            text += (&operand == node.operands.data() ? "(" : " ") + show(formula, formula.nodes[operand]);
        }
        return node.operands.empty() ? text : text + ")";
    }

    std::string shape(const std::string& text) {
        const model::Temporal formula = lower(text);
        return show(formula, formula.nodes.back());
    }
    std::string error(const std::string& text) {
        return errorOf([&] { lower(text); });
    }

    std::vector<std::string> actions{"a", "b", "c", "in.0", "in.1", "T.3.lock.get", "X.lock.get"};
    std::deque<FluentDefinition> fluents;
    std::deque<AssertDefinition> asserts;
    Assertions assertions{evaluator, conditions};
};

TEST_F(Formulas, HaveLtsasPrecedence) {
    EXPECT_EQ(shape("a || b -> c && !a"), "or(a ->(b and(c !(a))))");
    EXPECT_EQ(shape("[]<>X a W {b, c}"), "W(G(F(X(a))) b|c)");
    EXPECT_THAT(error("a -> b -> c"), HasSubstr("8: U, W, -> and <-> do not chain"));
    EXPECT_EQ(error("[](a -> )"), "9: expected a formula, but found ')'");
}

TEST_F(Formulas, ExpandQuantifiersFluentsAndAsserts) {
    fluent("IN[i:0..1] = <in[i], a> initially i");
    assertion("SOON(I=0) = <>IN[I]");
    EXPECT_EQ(shape("forall [i:0..1] (in[i] -> SOON(1-i))"), "and(->(in.0 F(IN.1)) ->(in.1 F(IN.0)))");
    EXPECT_EQ(shape("IN[0..1]"), "or(IN.0 IN.1)");
    EXPECT_EQ(shape("SOON"), "F(IN.0)");
    EXPECT_EQ(lower("IN[1]").fluents.at(0).initially, logic::always);
    EXPECT_THAT(error("IN[2]"), HasSubstr("does not fit the indices of IN"));
    EXPECT_THAT(error("SOOON"), HasSubstr("did you mean 'SOON'"));
}

TEST_F(Formulas, InArchfaceAnActionMayStartWithACapital) {
    model.notation = model::Notation::Archface;
    EXPECT_EQ(shape("T[3].lock.get U X X.lock.get"), "U(T.3.lock.get X(X.lock.get))");
}

TEST_F(Formulas, WarnOfAnActionThatTheSystemLacks) {
    EXPECT_EQ(shape("<>{a, z}"), "F(a)");
    ASSERT_EQ(model.diagnostics.size(), 1U);
    EXPECT_THAT(model.diagnostics[0].message, HasSubstr("no action 'z'"));
}

TEST_F(Formulas, RefuseCyclesAndOverlappingFluents) {
    assertion("LOOP = X LOOP");
    fluent("BOTH = <{a, b}, b>");
    EXPECT_THAT(error("LOOP"), HasSubstr("refers to itself"));
    EXPECT_THAT(error("BOTH"), HasSubstr("both starts and ends"));
}

TEST_F(Formulas, AssertsThatDoubleShareTheirNodes) {
    assertion("A0 = a");
    for (int i = 1; i <= 40; ++i) {
        const std::string previous = "A" + std::to_string(i - 1);
        assertion("A" + std::to_string(i) + " = (" + previous + " U " + previous + ")");
    }
    EXPECT_EQ(lower("A40").nodes.size(), 41U);
}

} // namespace
} // namespace partialmodel::syntax
