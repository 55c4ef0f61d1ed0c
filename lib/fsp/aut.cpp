#include "fsp/aut.hpp"

#include "support/disk.hpp"

#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive.hpp>
#include <boost/spirit/home/x3/numeric/int.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>
#include <fmt/core.h>

namespace partialmodel::fsp {
namespace {

namespace x3 = boost::spirit::x3;

constexpr auto store(auto& variable) {
    return [&variable](auto& context) { variable = x3::_attr(context); };
}

model::Sources sourceOf(const Import& import, const syntax::Evaluator& evaluator) {
    const std::filesystem::path path = pathOf(import, evaluator.model().sources);
    model::Sources source;
    try {
        source.add(path.string(), readFile(path, maxAutBytes));
    } catch (const InputError& error) {
        evaluator.fail(import.file.span, fmt::format("{}: {}", path.string(), error.diagnostics().front().message));
    }
    return source;
}

} // namespace

std::filesystem::path pathOf(const Import& import, const model::Sources& sources) {
    return std::filesystem::path(sources.name(import.file.span.begin.file)).parent_path() / import.file.text;
}

Process importAut(const Import& import, Context& context) {
    const model::Sources source = sourceOf(import, context.evaluator);
    const std::string_view text = source.text(0);
    const char* at = text.begin();
    const auto space = x3::lit(' ') | '\t' | '\r' | '\n' | "\xEF\xBB\xBF";
    const auto reads = [&](const auto& parser) { return x3::phrase_parse(at, text.end(), parser, space); };
    const auto failAt = [&](const char* place, std::string message) {
        source.fail({0, static_cast<std::uint32_t>(place - text.begin())}, std::move(message));
    };

    int start = 0;
    int transitions = 0;
    int states = 0;
    if (!reads(x3::lit("des") >> '(' >> x3::int_[store(start)] >> ',' >> x3::int_[store(transitions)] >> ',' >>
               x3::int_[store(states)] >> ')') ||
        start < 0 || start >= states) {
        failAt(text.begin(), "expected the header 'des (START, TRANSITIONS, STATES)'");
    }
    if (std::cmp_greater(states, maxProcessStates)) {
        failAt(text.begin(), fmt::format("this process has more than the limit of {} states", maxProcessStates));
    }
    const model::Location where = import.name.span.begin;
    Process process{.starts = {{static_cast<StateId>(start)}}, .where = where};
    process.states.resize(states, {.where = where});
    const ActionId tau = context.internalAction("tau");
    while (at != text.end()) {
        const char* line = at;
        int from = 0;
        int to = 0;
        boost::iterator_range<const char*> label;
        const auto quoted = x3::lexeme['"' >> x3::raw[+~x3::char_('"')][store(label)] >> '"'];
        const auto bare = x3::raw[x3::lexeme[+(~x3::char_(',') - (*space >> ','))]][store(label)];
        if (!reads('(' >> x3::int_[store(from)] >> ',' >> (quoted | bare) >> ',' >> x3::int_[store(to)] >> ')')) {
            failAt(line, "expected a transition '(FROM, \"LABEL\", TO)'");
        }
        if (from < 0 || from >= states || to < -1 || to >= states) {
            failAt(line, fmt::format("the header allows only the states 0 to {}", states - 1));
        }
        const std::string name(label.begin(), label.end());
        context.grow(1, import.name.span);
        process.transitions.push_back({static_cast<StateId>(from),
                                       name == "tau" ? tau : context.action(name, import.name.span),
                                       to < 0 ? model::errorState : static_cast<StateId>(to), logic::always, where});
    }
    if (std::cmp_not_equal(process.transitions.size(), transitions)) {
        failAt(text.begin(), fmt::format("the header promises {} transitions, but there are {}", transitions,
                                         process.transitions.size()));
    }
    normalise(process, context.formulas);
    return process;
}

} // namespace partialmodel::fsp
