#include "archface/parse.hpp"
#include "syntax/grammar.hpp"

namespace partialmodel::archface {
namespace {

using namespace syntax;

constexpr Phrase<Member> member(parseMember);
constexpr Phrase<Definition> definition(parseDefinition);

/// A definition may have a keyword's name.
constexpr auto keyword(std::string_view word) {
    return described("", token(word) >> !(token("=") | token(".")));
}
constexpr auto semicolon = described("", token(";"));

const x3::rule<struct RequirementId, Requirement> requirement;
const x3::rule<struct ParameterId, Parameter> parameter;
const x3::rule<struct ComponentId, ComponentDeclaration> component;
const x3::rule<struct ConnectorId, Connector> connector;
const x3::rule<struct FileId, Tree> file;

const auto requirement_def = spanned(keyword("require") > expression[into(&Requirement::condition)] > -semicolon);
const auto statement = semicolon | requirement[onto(&Block::requirements)] |
                       (keyword("const") > constantDefinition[onto(&Block::values)]) |
                       (keyword("range") > rangeDefinition[onto(&Block::values)]) |
                       (keyword("set") > setDefinition[onto(&Block::values)]) |
                       (keyword("fluent") > fluentDefinition[onto(&Block::fluents)]) |
                       (keyword("assert") > assertDefinition[onto(&Block::asserts)]) |
                       definition[onto(&Block::definitions)];

const auto opening = token("interface") | token("uncertain");
const auto component_def = spanned((opening >> token("component")) > name[into(&ComponentDeclaration::name)] >
                                   -(token("extends") > name[into(&ComponentDeclaration::base)]) > token("{") >
                                   *(semicolon | member[onto(&ComponentDeclaration::members)]) > token("}"));

const auto parameter_def = spanned(name[into(&Parameter::component)] > name[into(&Parameter::name)]);
const auto aParameter = parameter[onto(&Connector::parameters)];
const auto parameterList = token("(") > -(aParameter >> *(token(",") > aParameter)) > token(")");
const auto base = token("extends") > name[into(&Connector::base)];
const auto connector_def =
    spanned((opening >> token("connector")) > name[into(&Connector::name)] >
            -((base >> -parameterList) | (parameterList >> -base)) > token("{") > *statement > token("}"));

const auto file_def =
    *(component[onto(&Tree::components)] | connector[onto(&Tree::connectors)] | (!opening >> statement));

BOOST_SPIRIT_DEFINE(requirement, parameter, component, connector, file)

} // namespace

void parseFile(Input input, Tree& tree) {
    Iterator at = input.begin();
    if (!run(input, at, file, tree) || !run(input, at, endOfText, x3::unused)) {
        input.failOnMissed();
    }
}

} // namespace partialmodel::archface
