#include "fsp/parse.hpp"

#include "features/files.hpp"
#include "fsp/aut.hpp"
#include "fsp/skipping.hpp"
#include "syntax/grammar.hpp"

#include <set>

namespace partialmodel::fsp {
namespace {

using namespace syntax;

/// The sets declared so far: only they tell the label `S[1]` from the process `S[1]`.
using SetNames = std::set<std::string>;
constexpr auto noteSet = [](auto& context) {
    x3::get<SetNames>(context).insert(x3::_attr(context).name.text);
    x3::_val(context).what = std::move(x3::_attr(context));
};
constexpr auto isSet = [](auto& context) {
    x3::_pass(context) = x3::get<SetNames>(context).contains(x3::_attr(context).text);
};

const x3::rule<struct LabelAheadId> labelAhead;
const x3::rule<struct CallId, Call> call;
const x3::rule<struct BodyId, Body> body;
const x3::rule<struct BranchId, Branch> branch;
const x3::rule<struct IfId, Arm> ifArm;
const x3::rule<struct ElseId, Arm> elseArm;
const x3::rule<struct LocalId, LocalDefinition> local;
const x3::rule<struct OwnId, LocalDefinition> ownDefinition;
const x3::rule<struct RelabellingId, Relabelling> relabelling;
const x3::rule<struct RelabellingsId, std::vector<Relabelling>> relabellings;
const x3::rule<struct CompositionId, Composition> composition;
const x3::rule<struct ProcessId, ProcessDefinition> process;
const x3::rule<struct RestId, ProcessDefinition> restOfProcess;
const x3::rule<struct ConstraintId, ConstraintDefinition> constraint;
const x3::rule<struct ImportId, Import> import;
const x3::rule<struct ProgressId, ProgressDefinition> progress;
const x3::rule<struct CostId, CostDefinition> cost;
const x3::rule<struct RequirementId, Requirement> requirement;
const x3::rule<struct DeclarationId, Declaration> declaration;

constexpr auto processName = textOfKind(Token::Kind::Word, "a process name (with a capital)", startsWithCapital);
constexpr auto actionName = textOfKind(Token::Kind::Word, "", [](std::string_view word) {
    return !startsWithCapital(word) && word != "if" && word != "forall";
});
constexpr auto quiet(std::string_view text) {
    return described("", token(text));
}

const auto labelAhead_def =
    described("an action label", &(x3::omit[actionName] | x3::omit[quoted] | token("[") | token("{") |
                                   (x3::omit[upperName] >> (quiet("->") | quiet(":") | quiet("::"))) |
                                   (x3::omit[upperName[isSet]] >> (quiet(".") | quiet("[") | quiet("\\")))));

const auto call_def = processName[into(&Call::name)] >> -described("", arguments[into(&Call::arguments)]);

const auto reference = *(&(x3::omit[processName] >> (quiet(";") | quiet("("))) >>
                         (call[onto(&Body::sequence)] > token(";"))) >>
                       processName[into(&Body::target)] >>
                       *(quiet("[") > expression[onto(&Body::indices)] > token("]"));
const auto conditional = ifArm[onto(&Body::arms)] >> *(token("else") >> ifArm[onto(&Body::arms)]) >>
                         -(token("else") > elseArm[onto(&Body::arms)]);
const auto body_def =
    nested(spanned((token("(") > (branch[onto(&Body::branches)] % token("|")) > token(")")) | conditional | reference));
const auto ifArm_def =
    spanned(token("if") > expression[into(&Arm::condition)] > token("then") > body[into(&Arm::body)]);
const auto elseArm_def = spanned(body[into(&Arm::body)]);
const auto action = label[onto(&Branch::actions)] > token("->");
const auto branch_def = spanned(-(token("when") > expression[into(&Branch::guard)]) > action > *(labelAhead >> action) >
                                body[into(&Branch::next)]);

const auto defined = token("=") > body[into(&LocalDefinition::body)];
const auto accepting = -quiet("@")[assign(&LocalDefinition::accepting, true)];
const auto local_def = spanned(processName[into(&LocalDefinition::name)] > accepting >
                               -((quiet(".") | &token("[")) >> label[into(&LocalDefinition::indices)]) > defined);
const auto ownDefinition_def = spanned(
    -(&quiet("[") >> refuse("only a local process has indices; write P = Q[0], Q[i:R] = ...")) >> accepting >> defined);

const auto relabelling_def =
    (token("forall") > indices[into(&Relabelling::ranges)] > relabellings[into(&Relabelling::inner)]) |
    (label[into(&Relabelling::fresh)] > token("/") > label[into(&Relabelling::old)]);
const auto relabellings_def = nested(token("{") > (relabelling[append] % token(",")) > token("}"));

constexpr auto is(Composition::Kind kind) {
    return assign(&Composition::kind, kind);
}
constexpr auto share = [](auto& context) { std::swap(x3::_val(context).sharing, x3::_val(context).prefix); };
const auto operand = composition[onto(&Composition::operands)];
const auto prefix = labelAhead >> label[into(&Composition::prefix)];
const auto composition_def =
    nested(spanned((token("if")[is(Composition::Kind::Conditional)] > expression[into(&Composition::condition)] >
                    token("then") > operand > -(token("else") > operand)) |
                   (token("forall")[is(Composition::Kind::Forall)] > indices[into(&Composition::ranges)] > operand) |
                   (-(prefix > (token(":") | (token("::")[share] >> -(prefix > token(":"))))) >>
                    ((token("(")[is(Composition::Kind::Parallel)] > -(operand % token("||")) > token(")")) |
                     call[into(&Composition::call)]) >>
                    -(quiet("/") > relabellings[into(&Composition::relabellings)]))));

using Process = ProcessDefinition;
constexpr auto turnOn(bool Process::*flag) {
    return assign(flag, true);
}
constexpr auto addOwn = [](auto& context) {
    Process& definition = x3::_val(context);
    LocalDefinition& own = definition.locals.emplace_back(std::move(x3::_attr(context)));
    own.name = definition.name;
    own.span.begin = definition.name.span.begin;
};
const auto modifier = token("property")[turnOn(&Process::property)] | token("minimal")[turnOn(&Process::minimal)] |
                      token("deterministic")[turnOn(&Process::deterministic)] |
                      token("compose")[turnOn(&Process::compose)];
const auto heading = processName[into(&Process::name)] >> -parameters[into(&Process::parameters)];
const auto composite = token("||") > heading > token("=") > composition[into(&Process::composition)] >
                       -((quiet("<<")[turnOn(&Process::priorityIsHigh)] | quiet(">>")) >
                         labelSet[into(&Process::priority)]);
const auto laterLocals = *(token(",") > local[onto(&Process::locals)]) >
                         -(quiet("+") > labelSet[into(&Process::extension)]) >
                         -(quiet("/") > relabellings[into(&Process::relabellings)]);
const auto primitive = heading > ownDefinition[addOwn] > laterLocals;
const auto ending = -((quiet("\\") | quiet("@")[turnOn(&Process::isInterface)]) > labelSet[into(&Process::hiding)]) >
                    token(".");
const auto process_def = spanned((*modifier >> (composite | primitive)) > ending);
constexpr auto afterError =
    matcher([](Input& input, Iterator& at) { return input.hasErrors() && input.peek(at).text == ","; });
const auto restOfProcess_def = afterError > laterLocals > ending;

const auto constraint_def =
    (token("constraint") | token("ltl_property")[assign(&ConstraintDefinition::property, true)]) >
    assertDefinition[into(&ConstraintDefinition::definition)];
const auto import_def = token("import") > processName[into(&Import::name)] > token("=") > quoted[into(&Import::file)];
const auto progress_def = token("progress") > upperName[into(&ProgressDefinition::name)] >
                          -indices[into(&ProgressDefinition::indices)] > token("=") >
                          -(token("if") > label[into(&ProgressDefinition::onlyIf)] >
                            token("then")) > label[into(&ProgressDefinition::actions)];
const auto cost_def = token("cost") > expression[into(&CostDefinition::amount)];
constexpr auto addRanges = [](auto& context) {
    Label& ranges = x3::_val(context).ranges;
    Label& more = x3::_attr(context);
    ranges.span = {(ranges.parts.empty() ? more : ranges).span.begin, more.span.end};
    ranges.parts.insert(ranges.parts.end(), more.parts.begin(), more.parts.end());
};
const auto requirement_def =
    (*(token("forall") > indices[addRanges]) >> token("require")) > condition[into(&Requirement::condition)];

const auto menu = token("menu") > x3::omit[upperName] > token("=") > x3::omit[label];
const auto mapping = x3::omit[relabellings[([](auto&) {})]];
const auto animation = token("animation") > x3::omit[upperName] > token("=") > x3::omit[quoted] >
                       -(token("target") > x3::omit[upperName]) >
                       -((token("compose") >> token("{")) >
                         ((x3::omit[upperName] >> -(token("/") > mapping)) % token("||")) > token("}")) >
                       -(token("actions") > mapping) > -(token("controls") > mapping);

constexpr auto declare = into(&Declaration::what);
const auto declaration_def = spanned(
    described("a definition",
              (token("const") > constantDefinition[declare]) | (token("range") > rangeDefinition[declare]) |
                  (token("set") > setDefinition[noteSet]) | (token("fluent") > fluentDefinition[declare]) |
                  (token("assert") > assertDefinition[declare]) | constraint[declare] | import[declare] |
                  progress[declare] | (token("decision") > decisionDefinition[declare]) |
                  (token("possible") > possibleDefinition[declare]) | cost[declare] | requirement[declare] | menu |
                  animation | Phrase<Skipped>(skipSynthesis)[declare] | process[declare] | restOfProcess[declare]));

BOOST_SPIRIT_DEFINE(labelAhead, call, body, branch, ifArm, elseArm, local, ownDefinition, relabelling, relabellings,
                    composition, process, restOfProcess, constraint, import, progress, cost, requirement, declaration)

} // namespace

std::vector<Declaration> parse(const model::Sources& sources, std::vector<Diagnostic>& diagnostics,
                               const Budget& budget, bool* hasMaybe) {
    std::vector<Declaration> declarations;
    SetNames sets;
    const auto file = x3::rule<struct FileId, std::vector<Declaration>>() =
        x3::with<SetNames>(sets)[*recovering(declaration[append], "", resumeAfterError)];
    readEachFile(sources.size(), [&](model::FileId id) {
        if (features::formatOf(sources.name(id)) != features::Format::None) {
            return;
        }
        if (std::optional<Import> whole = wholeFileImport(sources, id)) {
            declarations.push_back({*whole, whole->name.span});
            return;
        }
        Input input(sources, id, diagnostics, budget);
        std::ranges::move(readAll(input, file), std::back_inserter(declarations));
        if (hasMaybe != nullptr && input.metMaybe) {
            *hasMaybe = true;
        }
    });
    return declarations;
}

} // namespace partialmodel::fsp
