#include "archface/parse.hpp"
#include "syntax/grammar.hpp"

namespace partialmodel::archface {
namespace {

using namespace syntax;

namespace file_rules {

constexpr Phrase<Member> member(parseMember);
constexpr Phrase<Definition> definition(parseDefinition);

/// A definition may have a keyword's name.
constexpr auto keyword(std::string_view word) {
    return described("", token(word) >> !(token("=") | token(".")));
}
/// Also an indexed definition may have the name of these.
constexpr auto laterKeyword(std::string_view word) {
    return described("", keyword(word) >> !token("["));
}
constexpr auto semicolon = described("", token(";"));

bool isOpening(Token token) {
    return token.text == "interface" || token.text == "uncertain";
}

/// After an error, reading goes on past the next `;`, or else before the end of the block or the start of the next.
Iterator resumeStatement(Input& input, Iterator start) {
    const bool skipsBlock = isOpening(input.scan(start));
    for (Token token = input.scan(start); token.kind != Token::Kind::End;) {
        const Token next = input.scan(token.text.end());
        const Token afterNext = input.scan(next.text.end());
        const bool endsBlock = next.text == "}" && (afterNext.kind == Token::Kind::End || isOpening(afterNext));
        const bool endsStatement = token.text == ";" && token.text.begin() >= input.failedAt();
        if (next.text.begin() >= input.failedAt() &&
            (isOpening(next) || (!skipsBlock && (endsStatement || endsBlock)))) {
            return token.text.end();
        }
        token = next;
    }
    return input.end();
}

const x3::rule<struct RequireId, Requirement> requirement;
const x3::rule<struct CostStatementId, CostDefinition> cost;
const x3::rule<struct MethodParameterId, Parameter> parameter;
const x3::rule<struct ComponentId, ComponentDeclaration> component;
const x3::rule<struct ConnectorId, Connector> connector;
const x3::rule<struct FileId, Tree> file;

const auto forall =
    described("", token("forall") >> &(x3::omit[indices] >> token("require"))) >> indices[into(&Requirement::ranges)];
const auto requirement_def =
    spanned((-forall >> keyword("require")) > condition[into(&Requirement::condition)] > -semicolon);
const auto cost_def = laterKeyword("cost") > expression[into(&CostDefinition::amount)];
const auto statement =
    semicolon | requirement[onto(&Block::requirements)] |
    (keyword("const") > constantDefinition[onto(&Block::values)]) |
    (keyword("range") > rangeDefinition[onto(&Block::values)]) |
    (keyword("set") > setDefinition[onto(&Block::values)]) |
    (keyword("fluent") > fluentDefinition[onto(&Block::fluents)]) |
    (keyword("assert") > assertDefinition[onto(&Block::asserts)]) |
    (laterKeyword("possible") > possibleDefinition[onto(&Block::possibles)]) |
    (laterKeyword("decision") > decisionDefinition[onto(&Block::decisions)]) | cost[onto(&Block::costs)] |
    (laterKeyword("lock") > (name[onto(&Block::locks)] % token(",")) > token(";")) |
    (laterKeyword("program") > quoted[onto(&Block::programs)] > token(";")) | definition[onto(&Block::definitions)];

const auto opening = token("interface") | token("uncertain");
const auto component_def =
    spanned((opening >> token("component")) > name[into(&ComponentDeclaration::name)] >
            -(token("extends") > name[into(&ComponentDeclaration::base)]) > token("{") >
            *recovering(semicolon | member[onto(&ComponentDeclaration::members)], "}", resumeStatement) > token("}"));

const auto parameter_def = spanned(name[into(&Parameter::component)] > -name[into(&Parameter::name)] >
                                   -described("", indices[into(&Parameter::indices)]));
const auto aParameter = parameter[onto(&Connector::parameters)];
const auto parameterList = token("(") > -(aParameter >> *(token(",") > aParameter)) > token(")");
const auto base = token("extends") > name[into(&Connector::base)];
const auto connector_def = spanned((opening >> token("connector")) > name[into(&Connector::name)] >
                                   -((base >> -parameterList) | (parameterList >> -base)) > token("{") >
                                   *recovering(statement, "}", resumeStatement) > token("}"));

/// iArch's data-flow views say nothing about the order of calls.
constexpr auto dataFlow = matcher([](Input& input, Iterator& at) {
    const Token first = input.peek(at);
    if (!isOpening(first) || input.peek(first.text.end()).text != "dflow") {
        return false;
    }
    Token last = first;
    while (last.text != "}" && last.kind != Token::Kind::End) {
        last = input.scan(last.text.end());
    }
    if (last.kind == Token::Kind::End) {
        input.fail(at, "this dflow has no closing '}'");
    }
    input.warn(first.text.begin(), "a dflow describes data, and not calls, so it is skipped");
    at = last.text.end();
    return true;
});

const auto file_def = *recovering(dataFlow | component[onto(&Tree::components)] | connector[onto(&Tree::connectors)] |
                                      (!opening >> statement),
                                  "", resumeStatement);

BOOST_SPIRIT_DEFINE(requirement, cost, parameter, component, connector, file)

} // namespace file_rules
} // namespace

void parseFile(Input input, Tree& tree) {
    using namespace file_rules;
    Iterator at = input.begin();
    if (!run(input, at, file, tree) || !run(input, at, endOfText, x3::unused)) {
        input.failOnMissed();
    }
    input.throwErrors();
}

} // namespace partialmodel::archface
