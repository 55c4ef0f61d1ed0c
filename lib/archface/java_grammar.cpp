#include "archface/parse.hpp"
#include "syntax/grammar.hpp"

#include <array>

namespace partialmodel::archface {
namespace {

using namespace syntax;

namespace java_rules {

bool isModifier(std::string_view word) {
    constexpr std::array<std::string_view, 10> modifiers{"public", "protected",    "private", "abstract", "static",
                                                         "final",  "synchronized", "native",  "default",  "strictfp"};
    return std::ranges::find(modifiers, word) != modifiers.end();
}

constexpr auto anyButBracket = matcher([](Input& input, Iterator& at) {
    return take(input, at, "", false,
                [](Token next) { return next.kind != Token::Kind::End && next.text != "(" && next.text != ")"; });
});

constexpr auto write(std::string_view text) {
    return [text](auto& context) { x3::_val(context) += text; };
}
constexpr auto writeName = [](auto& context) { x3::_val(context) += x3::_attr(context).text; };
constexpr auto writeType = [](auto& context) { x3::_val(context) += x3::_attr(context); };
constexpr auto textOnto(auto list) {
    return [list](auto& context) { (x3::_val(context).*list).push_back(x3::_attr(context).text); };
}
constexpr auto nameMethod = [](auto& context) {
    x3::_val(context).name = x3::_attr(context).text;
    x3::_val(context).where = x3::_attr(context).span.begin;
};
constexpr auto labelled = [](auto& context) { x3::_val(context).label = x3::_attr(context).text; };
constexpr auto is(Member::Kind kind) {
    return assign(&Member::kind, kind);
}

const x3::rule<struct BalancedId> balanced;
const x3::rule<struct AnnotationId, Annotation> annotation;
const x3::rule<struct TypeId, std::string> type;
const x3::rule<struct ParameterId, std::string> parameter;
const x3::rule<struct MethodId, MethodDeclaration> method;
const x3::rule<struct MemberId, Member> member;

const auto balanced_def = token("(") > nested(*(anyButBracket | balanced)) > token(")");
// In `@ExecForce (a.x -> a.y) -> ...` the brackets hold the annotated steps.
const auto afterSteps = token("->") | token(",") | token("|") | token(")") | token("]") | token("}") | token(";");
const auto annotation_def = spanned(
    token("@") >
    ((&token("Label") > name[into(&Annotation::name)] > token("(") > quoted[labelled] > token(")")) |
     (name[into(&Annotation::name)] >> *described("", token(".") >> name) >> -described("", balanced >> !afterSteps))));
const auto annotations = *described("", annotation);

const auto dimensions = *described("", token("[]")[write("[]")] | (token("[") >> token("]")[write("[]")]));
const auto typeArgument = (token("?")[write("?")] >> -((token("extends")[write(" extends ")] |
                                                        token("super")[write(" super ")]) > type[writeType])) |
                          type[writeType];
const auto typeArguments = token("<")[write("<")] > nested(typeArgument % token(",")[write(",")]) >
                           partOfSymbol(">")[write(">")];
const auto type_def = described("a type", annotations >> ((name[writeName] >> -described("", typeArguments)) %
                                                          described("", token(".")[write(".")])) >>
                                              dimensions);
const auto parameter_def = annotations >> -described("", token("final")) >> type[writeType] >>
                           -described("", token("..") > token(".")[write("...")]) >> -name >> dimensions;

const auto modifier = textOfKind(Token::Kind::Word, "", isModifier);
const auto typeParameter = name[textOnto(&Signature::typeParameters)] >> -(token("extends") > (type % token("&")));
const auto method_def = spanned(
    described("a method", *described("", annotation | modifier[textOnto(&Signature::modifiers)]) >>
                              -(token("<") > (typeParameter % token(",")) > partOfSymbol(">")) >>
                              (described("", &(name >> token("("))) | type[into(&Signature::returnType)]) >>
                              name[nameMethod]) > token("(") >
    -(parameter[onto(&Signature::parameterTypes)] >> *(token(",") > parameter[onto(&Signature::parameterTypes)])) >
    token(")") > -described("", token("throws") > (type[onto(&Signature::exceptions)] % token(","))) > token(";"));

const auto aMethod = method[onto(&Member::methods)];
const auto member_def =
    spanned(*described("", annotation[onto(&Member::annotations)]) >>
            ((token("[")[is(Member::Kind::Optional)] > aMethod > token("]")) |
             (token("{")[is(Member::Kind::Alternative)] > aMethod > *(token(",") > aMethod) > token("}")) | aMethod));

BOOST_SPIRIT_DEFINE(balanced, annotation, type, parameter, method, member)

} // namespace java_rules
} // namespace

bool parseAnnotation(Input& input, Iterator& at, Annotation& result) {
    using namespace java_rules;
    return run(input, at, annotation, result);
}

bool parseMember(Input& input, Iterator& at, Member& result) {
    using namespace java_rules;
    return run(input, at, member, result);
}

} // namespace partialmodel::archface
