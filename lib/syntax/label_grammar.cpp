#include "syntax/grammar.hpp"

namespace partialmodel::syntax {
namespace {
namespace label_rules {

using Kind = LabelPart::Kind;

constexpr auto is(Kind kind) {
    return assign(&LabelPart::kind, kind);
}
constexpr auto named = [](auto& context) { x3::_val(context).name = std::move(x3::_attr(context).text); };
constexpr auto member = onto(&LabelPart::members);
constexpr auto bound = onto(&LabelPart::bounds);
constexpr auto part = onto(&Label::parts);
constexpr auto subtract = [](auto& context) {
    LabelPart difference{.kind = Kind::Difference};
    difference.members.push_back({{x3::_val(context)}, x3::_val(context).span});
    difference.members.push_back(std::move(x3::_attr(context)));
    x3::_val(context) = std::move(difference);
};
constexpr auto markAsMaybe = [](auto& context) {
    x3::_val(context).parts.back().isMaybe = true;
    inputOf(context).metMaybe = true;
};

const x3::rule<struct SetId, LabelPart> set;
const x3::rule<struct IndexId, LabelPart> index;
const x3::rule<struct ElementId, LabelPart> element;
const x3::rule<struct DigitsId, LabelPart> digits;

const auto braces = token("{")[is(Kind::Set)] > (label[member] % token(",")) > token("}");
const auto set_def = spanned(braces | upperName[named]);
const auto index_def =
    spanned(token("[")[is(Kind::Index)] > -described("", &(name >> token(":")) >> name[named] >> token(":")) >
            (described("", braces) | (expression[bound] >> -(token("..") > expression[bound]))) > token("]"));
const auto element_def = spanned(
    described("an action label", (set[become] >> -(described("", token("\\")) > labelSet[subtract])) | name[named] |
                                     (quoted[named] >> x3::eps[is(Kind::Quoted)]) | index[become]));

// Traces spell `in[2]` as `in.2`.
const auto digits_def = spanned(textOfKind(Token::Kind::Number, "")[named]);

BOOST_SPIRIT_DEFINE(set, index, element, digits)

} // namespace label_rules
} // namespace

bool parseLabel(Input& input, Iterator& at, Label& result) {
    using namespace label_rules;
    const auto parts = x3::rule<struct LabelId, Label>() =
        spanned(element[part] >> *described("", (token(".") >> (element[part] | digits[part])) | index[part] |
                                                    (adjacent >> token("?"))[markAsMaybe]));
    return run(input, at, nested(parts), result);
}

bool parseLabelSet(Input& input, Iterator& at, Label& result) {
    using namespace label_rules;
    return run(input, at, x3::rule<struct LabelId, Label>() = spanned(described("a set of actions", set[part])),
               result);
}

bool parseIndices(Input& input, Iterator& at, Label& result) {
    using namespace label_rules;
    return run(input, at, x3::rule<struct LabelId, Label>() = spanned(+index[part]), result);
}

bool parseSet(Input& input, Iterator& at, SetDefinition& result) {
    const auto definition = x3::rule<struct DefinitionId, SetDefinition>() =
        spanned(upperName[into(&SetDefinition::name)] > token("=") > label[into(&SetDefinition::members)]);
    return run(input, at, definition, result);
}

} // namespace partialmodel::syntax
