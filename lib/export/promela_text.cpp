#include "export/promela_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace partialmodel::exporting::promela {
namespace {

/// SPIN refuses a `d_step` of about 2,000 statements, and a token of about 2,000 characters.
constexpr std::size_t longestStep = 1000;
constexpr std::size_t longestName = 200;
/// A longer condition is evaluated once and stored.
constexpr std::size_t longestCondition = 200;
/// More intervals than this are searched by halving.
constexpr std::size_t mostListedIntervals = 8;

Text connect(const Texts& operands, std::string_view connective, const Text& neutral) {
    const Text decisive = negation(neutral);
    std::vector<std::string_view> open;
    for (const Text& operand : operands) {
        if (operand == decisive) {
            return operand;
        }
        if (operand != neutral) {
            open.emplace_back(operand);
        }
    }
    if (open.size() <= 1) {
        return open.empty() ? neutral : Text(open[0]);
    }
    return fmt::format("({})", fmt::join(open, connective));
}

/// The start of a name, with `_` for each character that is no ASCII letter or digit, and not among `others`.
Text restricted(const std::string& name, std::string_view others) {
    Text text = name.substr(0, longestName);
    const auto isForeign = [&](char c) {
        const bool isPlain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        return !isPlain && others.find(c) == std::string_view::npos;
    };
    std::ranges::replace_if(text, isForeign, '_');
    return text;
}

} // namespace

Text all(const Texts& operands) {
    return connect(operands, " && ", "true");
}

Text any(const Texts& operands) {
    return connect(operands, " || ", "false");
}

Text negation(const Text& operand) {
    if (operand == "true" || operand == "false") {
        return operand == "true" ? "false" : "true";
    }
    return operand.starts_with('!') ? operand.substr(1) : '!' + operand;
}

Text conditional(const Text& condition, const Text& then, const Text& otherwise) {
    if (condition == "true" || condition == "false") {
        return condition == "true" ? then : otherwise;
    }
    return fmt::format("({} -> {} : {})", condition, then, otherwise);
}

Text indented(const Text& lines) {
    Text text;
    for (const char c : lines) {
        text += c;
        text += c == '\n' ? "   " : "";
    }
    return text;
}

Text sequence(const Texts& statements) {
    Text text;
    for (const Text& statement : statements) {
        text += text.empty() || statement.empty() ? "" : ";\n";
        text += statement;
    }
    return text;
}

Text deterministic(const Texts& statements) {
    std::vector<std::string_view> kept;
    std::ranges::copy_if(statements, std::back_inserter(kept), [](const Text& text) { return !text.empty(); });
    Texts steps;
    for (std::size_t first = 0; first < kept.size(); first += longestStep) {
        const auto part = std::span(kept).subspan(first, std::min(longestStep, kept.size() - first));
        steps.push_back(fmt::format("d_step {{ {} }}", fmt::join(part, "; ")));
    }
    return sequence(steps);
}

Text selection(const Texts& options, bool repeats) {
    Text text = repeats ? "do\n" : "if\n";
    for (const Text& option : options) {
        text += ":: " + indented(option) + '\n';
    }
    return text + (repeats ? "od" : "fi");
}

Text assume(const Text& condition) {
    return condition == "true" ? "" : fmt::format("if :: {} :: else -> goto {} fi", condition, endLabel);
}

Text print(const std::string& name, const Text& suffix, const Text& value) {
    return fmt::format(R"(printf("{}{}\n"{}{}))", restricted(name, " .,-#[]()"), suffix, value.empty() ? "" : ", ",
                       value);
}

Text Variable::isIn(std::span<const logic::Interval> values) const {
    if (values.size() > mostListedIntervals) {
        const std::size_t half = values.size() / 2;
        return conditional(fmt::format("{} < {}", name, values[half].low), isIn(values.first(half)),
                           isIn(values.subspan(half)));
    }
    Texts tests;
    for (const auto [low, high] : values) {
        if (low == high && highest > 0) {
            tests.push_back(fmt::format("({} == {})", name, low));
        } else {
            tests.push_back(all({low == 0 ? "true" : fmt::format("({} >= {})", name, low),
                                 high == highest ? "true" : fmt::format("({} <= {})", name, high)}));
        }
    }
    return any(tests);
}

Text Variable::is(int value) const {
    const logic::Interval only{value, value};
    return isIn({&only, 1});
}

Text Variable::becomes(const Text& value) const {
    return value == name ? "" : fmt::format("{} = {}", name, value);
}

Variable Declarations::add(char prefix, const std::string& name, int highest) {
    if (highest == 0) {
        return {"0"};
    }
    Variable variable{fmt::format("{}{}_{}", prefix, count_++, restricted(name, "")), highest};
    text_ += fmt::format("unsigned {} : {};\n", variable.name, std::bit_width(static_cast<unsigned>(highest)));
    return variable;
}

Conditions::Conditions(const logic::Formulas& formulas, const std::vector<Variable>& decisions,
                       Declarations& declarations)
    : formulas_(formulas), decisions_(decisions), declarations_(declarations), mentioned_(decisions.size()) {}

Text Conditions::of(logic::Formula formula) {
    for (std::vector<std::uint32_t> open{formula.node()}; !open.empty();) {
        const logic::Formula node = logic::Formula::ofNode(open.back());
        const std::size_t height = open.size();
        if (!texts_.contains(node.node())) {
            for (const logic::Formula operand : formulas_.operands(node)) {
                if (!texts_.contains(operand.node())) {
                    open.push_back(operand.node());
                }
            }
            if (open.size() > height) {
                continue;
            }
            texts_.emplace(node.node(), describe(node));
        }
        open.pop_back();
    }
    return known(formula);
}

Texts Conditions::takeAssignments() {
    return std::exchange(assignments_, {});
}

Text Conditions::known(logic::Formula formula) const {
    const Text& text = texts_.at(formula.node());
    return formula.negated() ? negation(text) : text;
}

Text Conditions::describe(logic::Formula node) {
    if (formulas_.isAtom(node)) {
        const auto [decision, values] = formulas_.atom(node);
        const int lowest = formulas_.domains()[decision].low;
        const logic::Interval stored{values.low - lowest, values.high - lowest};
        mentioned_[decision] = true;
        return decisions_[decision].isIn({&stored, 1});
    }
    Texts operands;
    for (const logic::Formula operand : formulas_.operands(node)) {
        operands.push_back(known(operand));
    }
    Text text = all(operands);
    if (text.size() <= longestCondition) {
        return text;
    }
    const Variable stored = declarations_.add('c', "condition");
    assignments_.push_back(stored.becomes(text));
    return stored.name;
}

} // namespace partialmodel::exporting::promela
