#include "archface/parse.hpp"
#include "syntax/grammar.hpp"

namespace partialmodel::archface {
namespace {

using namespace syntax;

namespace step_rules {

using Kind = Step::Kind;

constexpr auto is(Kind kind) {
    return assign(&Step::kind, kind);
}
constexpr auto part = onto(&Step::parts);
constexpr Phrase<Annotation> annotation(parseAnnotation);

const x3::rule<struct PathId, Path> path;
const x3::rule<struct StepId, Step> step;
const x3::rule<struct SequenceId, Step> sequence;
const x3::rule<struct ChoiceId, Step> choice;
const x3::rule<struct DefinitionId, Definition> definition;

const auto path_def = spanned(name[into(&Path::head)] >> -described("", token(".") > name[into(&Path::member)]));

/// The indices that were read turn out to be those of an instance, as in `fork[i].get`.
constexpr auto memberOfElement(auto ofInstance, auto own) {
    return [=](auto& context) {
        auto& whole = x3::_val(context);
        whole.path.span.end = x3::_attr(context).span.end;
        whole.path.member = std::move(x3::_attr(context));
        std::swap(whole.*ofInstance, whole.*own);
    };
}
constexpr auto lacksMember = [](auto& context) { x3::_pass(context) = !x3::_val(context).path.member; };
const auto dotAfterElement = described("", x3::eps[lacksMember] >> token("."));

constexpr auto valued = [](auto& context) { x3::_val(context).value = x3::_attr(context).text; };
const auto callValue = described("", token(":") > (name[valued] | textOfKind(Token::Kind::Number, "a number")[valued]));

const auto inner = nested(choice)[part];
const auto named = path[into(&Step::path)] >> x3::eps[is(Kind::Named)] >>
                   *described("", token("[") > expression[onto(&Step::indices)] > token("]")) >>
                   -(dotAfterElement > name[memberOfElement(&Step::instance, &Step::indices)]) >> -callValue >>
                   -described("", &token("(") >> refuse("a call is written without brackets or arguments, and steps "
                                                        "are joined by '->'"));
const auto step_def =
    spanned(*described("", annotation[onto(&Step::annotations)]) >>
            described("a step", token("null") | named | (token("(")[is(Kind::Group)] > inner > token(")")) |
                                    (token("[")[is(Kind::Optional)] > inner > token("]")) |
                                    (token("{")[is(Kind::Alternative)] > inner > *(token(",") > inner) > token("}"))));
const auto sequence_def =
    spanned(x3::eps[is(Kind::Sequence)] >>
            -described("", token("when") >> !token(".") >> (x3::eps > expression[onto(&Step::guard)])) >> step[part] >>
            *(token("->") > step[part]));
const auto choice_def = spanned(x3::eps[is(Kind::Choice)] >> sequence[part] >> *(token("|") > sequence[part]));

const auto definition_def = spanned(
    *described("", annotation[onto(&Definition::annotations)]) >>
    (described("a definition", path[into(&Definition::path)]) > -described("", indices[into(&Definition::indices)]) >
     -(dotAfterElement > name[memberOfElement(&Definition::instances, &Definition::indices)]) > token("=") >
     choice[into(&Definition::body)] > token(";")));

BOOST_SPIRIT_DEFINE(path, step, sequence, choice, definition)

} // namespace step_rules
} // namespace

bool parseDefinition(Input& input, Iterator& at, Definition& result) {
    using namespace step_rules;
    return run(input, at, definition, result);
}

} // namespace partialmodel::archface
