#include "support/files.hpp"

#include <partialmodel/decisions.hpp>

#include <gmock/gmock.h>

#include <regex>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string countOf(const std::vector<SourceText>& texts) {
    return findFreedom(Model::parse(texts)).designs;
}

std::string countOfUvl(const std::string& text) {
    return countOf({{"m.uvl", text}});
}

std::vector<std::string> namesOf(const Model& model) {
    std::vector<std::string> names;
    std::ranges::transform(listDecisions(model), std::back_inserter(names), &Decision::name);
    return names;
}

/// `line:column: message`.
std::string errorOf(const std::vector<SourceText>& texts) {
    try {
        Model::parse(texts);
    } catch (const InputError& error) {
        const Diagnostic& first = error.diagnostics().at(0);
        EXPECT_FALSE(first.position.file.empty());
        return std::to_string(first.position.line) + ':' + std::to_string(first.position.column) + ": " + first.message;
    }
    return "no error";
}

std::string withFourOptions(const std::string& group, const std::string& constraint = "") {
    return "features\n R\n  " + group + "\n   A\n   B\n   C\n   D\n" +
           (constraint.empty() ? "" : "constraints\n " + constraint);
}

TEST(Uvl, EachKindOfGroupChoosesItsNumberOfFeatures) {
    for (const auto& [group, count] : std::map<std::string, std::string>{{"mandatory", "1"},
                                                                         {"optional", "16"},
                                                                         {"or", "15"},
                                                                         {"alternative", "4"},
                                                                         {"[2]", "6"},
                                                                         {"[0..1]", "5"},
                                                                         {"[2..3]", "10"},
                                                                         {"[3..*]", "5"},
                                                                         {"[0..9]", "16"}}) {
        EXPECT_EQ(countOfUvl(withFourOptions(group)), count) << group;
    }
    EXPECT_EQ(countOfUvl("features\n R\n  optional\n   P\n    [2]\n     A\n     B\n     C\n    or\n     D\n     E"),
              "10");
    EXPECT_EQ(countOfUvl("features\n R\n  optional\n   P\n    [2]\n     A"), "1");
}

TEST(Uvl, OperatorsBindAsInItsGrammar) {
    for (const auto& [constraint, count] : std::map<std::string, std::string>{{"A | B & C", "10"},
                                                                              {"!A & B", "4"},
                                                                              {"A | B => C", "10"},
                                                                              {"A => B => C", "10"},
                                                                              {"A => (B => C)", "14"},
                                                                              {"A => B <=> A & D", "4"},
                                                                              {"!!A", "8"},
                                                                              {"!(A\n| \"B\")", "4"},
                                                                              {"A | false", "8"}}) {
        EXPECT_EQ(countOfUvl(withFourOptions("optional", constraint)), count) << constraint;
    }
}

constexpr const char* decorated = R"(namespace "My Shop"
include
	Boolean.group-cardinality

/* A comment
   of two lines */
features
	"The Shop" {abstract true, text "a // b", more 'c', at {x -1.5, y [1, [.5], 'z']}, flag} // the root

		optional
			Boolean A {constraint A => "B c"}
			"B c" {constraints [!Type | A, A | Type]}
			Type {about 'two
lines'}
constraints
	// nothing
)";

TEST(Uvl, ReadsAttributesQuotesAndComments) {
    EXPECT_THAT(namesOf(Model::parse({{"m.uvl", decorated}})), ElementsAre("The Shop", "A", "B c", "Type"));
    EXPECT_EQ(countOfUvl(decorated), "2");
}

TEST(FeatureFiles, ReadTheSameHoweverTheyAreSaved) {
    for (const SourceText& clean :
         {SourceText{"m.UVL", decorated}, {"m.cnf", "c 1 A b\nc 2 C\np cnf 3 2\n1\t-2 0 3\n0\n"}}) {
        for (const std::string& text : {"\xEF\xBB\xBF" + std::regex_replace(clean.text, std::regex("\n"), " \r\n"),
                                        std::regex_replace(clean.text, std::regex("\n"), "\r"),
                                        std::regex_replace(clean.text, std::regex("\t"), "  ")}) {
            EXPECT_EQ(namesOf(Model::parse({{clean.name, text}})), namesOf(Model::parse({clean})));
            EXPECT_EQ(countOf({{clean.name, text}}), countOf({clean}));
        }
    }
}

TEST(Uvl, AnImportBringsItsTreeAndItsConstraints) {
    const ScratchDir folder;
    folder.write("parts/wheel.uvl",
                 "imports\n tyre\nfeatures\n Wheel\n  optional\n   Cap\n   tyre.Tyre\nconstraints\n Cap => tyre.Tyre");
    folder.write("parts/tyre.uvl", "features\n Tyre");
    const Model model = Model::load({folder.write(
        "bike.uvl", "imports\n parts.wheel as front\n parts.wheel\nfeatures\n Bike\n  mandatory\n   front.Wheel\n"
                    "   parts.wheel.Wheel\nconstraints\n front.tyre.Tyre")});
    EXPECT_THAT(namesOf(model), ElementsAre("Bike", "front.Wheel", "front.Cap", "front.tyre.Tyre", "parts.wheel.Wheel",
                                            "parts.wheel.Cap", "parts.wheel.tyre.Tyre"));
    EXPECT_EQ(findFreedom(model).designs, "6");
}

TEST(Uvl, BadImportsAreRefused) {
    const SourceText part{"b.uvl", "features\n B\n  optional\n   C"};
    EXPECT_THAT(errorOf({{"a.uvl", "imports\n absent\nfeatures\n A"}}), HasSubstr("2:2: cannot import absent.uvl"));
    EXPECT_THAT(errorOf({{"a.uvl", "imports\n a\nfeatures\n A"}}), HasSubstr("2:2: the imports go round"));
    EXPECT_THAT(errorOf({{"a.uvl", "imports\n b\nfeatures\n A\n  or\n   b.C"}, part}), HasSubstr("6:4: only the root"));
    EXPECT_THAT(errorOf({{"a.uvl", "imports\n b\nfeatures\n A\n  or\n   b.B\n   b.B"}, part}),
                HasSubstr("7:4: the feature 'b.B'"));
}

TEST(Uvl, BadInputGetsItsPlace) {
    for (const auto& [text, error] : std::map<std::string, std::string>{
             {"", "1:1: expected 'features'"},
             {"features\n", "1:1: the root feature is missing"},
             {"features\n A\n B", "3:2: a feature model has only one root"},
             {"features\n A\n  B", "3:3: expected 'mandatory'"},
             {"features\n A\n or\n  B", "3:2: a group must be indented below a feature"},
             {"features\n A\n  or\n  optional\n   B", "3:3: this group has no features"},
             {"features\n A\n  or", "3:3: this group has no features"},
             {"features\n A\n  or\n     B\n    C", "5:5: this line's indentation"},
             {"features\n A\n  or\n   A", "4:4: the feature 'A' is declared twice"},
             {"features\n A\n  [3..2]\n   B", "3:3: this cardinality's lower bound"},
             {"features\n Credit Card", "2:2: a name with a space"},
             {"features\n 64BIT", "2:2: a name that starts with a digit"},
             {"features\n \"A\n", "2:2: this quote is never closed"},
             {"features\n A /* b", "2:4: this comment is never closed"},
             {"features\n A {b 1", "2:4: this '{' is never closed"},
             {"features\n Alpha\nconstraints\n Alpha => Alpah", "4:11: unknown feature 'Alpah'; did you mean 'Alpha'?"},
             {"features\n A\nconstraints\n A &", "4:5: expected a feature"},
             {"features\n A\nconstraints\n " + std::string(100'000, '('), "4:258: brackets nest deeper"}}) {
        EXPECT_THAT(errorOf({{"m.uvl", text}}), HasSubstr(error));
    }
}

TEST(Uvl, TheOtherLevelsAreRefusedByName) {
    for (const auto& [text, error] : std::map<std::string, std::string>{
             {"include\n Arithmetic.*\nfeatures\n A", "2:2: this 'include' belongs to UVL's Arithmetic level"},
             {"features\n Integer A", "2:2: a feature of type Integer belongs to UVL's Type level"},
             {"features\n A cardinality [1..3]", "2:4: a feature cardinality"},
             {"features\n A {cost 1}\nconstraints\n A.cost < 3", "4:9: the operator '<'"},
             {"features\n A\nconstraints\n 3 > A", "4:2: a number in a constraint"},
             {"features\n A\nconstraints\n sum(cost) < 3", "4:2: the aggregate function 'sum'"},
             {"features\n A\nconstraints\n 'x' == A", "4:2: a string constraint"}}) {
        EXPECT_THAT(errorOf({{"m.uvl", text}}), HasSubstr(error));
    }
}

TEST(Dimacs, CommentsNameTheVariables) {
    const SourceText file{"m.dimacs", "c made by hand\nc 1 Credit Card\np cnf 3 2\nc 3 \"C\"\n1 -2\n0 2 3 0\n%\n0\n"};
    EXPECT_THAT(namesOf(Model::parse({file})), ElementsAre("Credit Card", "V[2]", "C"));
    EXPECT_EQ(countOf({file}), "4");
    EXPECT_EQ(countOf({file, {"m.fsp", "decision D : 1..3  require (\"Credit Card\" && !V[2])"}}), "3");
}

TEST(Dimacs, BadInputGetsItsPlace) {
    for (const auto& [text, error] : std::map<std::string, std::string>{
             {"c nothing", "1:1: the file has no header"},
             {"1 0\np cnf 1 1", "1:1: expected a comment, or the header"},
             {"p wcnf 1 1", "1:3: expected a header"},
             {"p cnf 1", "1:8: expected a header"},
             {"p cnf 99999999999 0", "1:7: the model has more than the limit"},
             {"p cnf 1 0\np cnf 1 0", "2:1: the file has a second header"},
             {"p cnf 2 2\n1 2 0", "1:9: the header promises 2 clauses, but the file has 1"},
             {"p cnf 2 1\n1 0\n2 0", "3:1: the header promises 1 clauses, but here is one more"},
             {"p cnf 2 1\n1 -3 0", "2:3: the header promises 2 variables, but here is -3"},
             {"p cnf 2 1\n1 x 0", "2:3: expected a variable's number"},
             {"p cnf 2 1\n1 2", "2:1: this clause does not end with 0"},
             {"c 1 A\nc 2 A\np cnf 2 0", "2:5: the feature 'A' is declared twice"},
             {"c 1 A\nc 1 B\np cnf 2 0", "2:5: variable 1 has the name 'A' already"}}) {
        EXPECT_THAT(errorOf({{"m.cnf", text}}), HasSubstr(error));
    }
}

} // namespace
} // namespace partialmodel::testing
