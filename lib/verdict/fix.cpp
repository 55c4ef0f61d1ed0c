#include "verdict/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>

namespace partialmodel::verdict {
namespace {

using logic::Cube;
using logic::DesignSet;
using logic::noDesigns;
using logic::ValueSet;
using logic::VariableId;

constexpr std::size_t longestFix = 4000;

/// An expression, and the operator at its top if that is `&&` or `||`.
struct Text {
    std::string text;
    std::string_view connective;
};

Text join(const std::vector<Text>& parts, std::string_view connective) {
    if (parts.size() == 1) {
        return parts[0];
    }
    Text joined{"", connective};
    for (const Text& part : parts) {
        const bool bare = part.connective.empty() || part.connective == connective;
        joined.text +=
            fmt::format("{}{}", joined.text.empty() ? "" : connective, bare ? part.text : '(' + part.text + ')');
    }
    return joined;
}

constexpr std::string_view andText = " && ";
constexpr std::string_view orText = " || ";

bool isWord(std::string_view text) {
    const auto continues = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
           std::ranges::all_of(text, continues);
}

/// Whether an expression spells this name as it stands: words joined by dots, with indices and a final `#2`.
bool isPlain(const std::string& name) {
    constexpr std::size_t longestMatched = 200;
    static const std::regex plain(R"([A-Za-z]\w*(\[(0|-?[1-9]\d{0,8})\]|\.[A-Za-z]\w*)*(#[1-9]\d{0,8})?)");
    return name.size() <= longestMatched && std::regex_match(name, plain);
}

/// The lowest integer is no literal, since its digits alone overflow.
std::string numeral(int value) {
    return value == std::numeric_limits<int>::min() ? "-2147483647 - 1" : std::to_string(value);
}

class FixWriter {
public:
    FixWriter(const model::PartialModel& model, logic::DesignSpace& space, DesignSet holding)
        : model_(model), space_(space), holding_(holding) {}

    /// A conjunction that rules the failing designs out, or a disjunction of the holding ones, whichever is shorter.
    std::optional<std::string> shortest(DesignSet failing) {
        std::vector<Text> relations;
        const DesignSet left = relate(failing, relations);
        std::optional<std::string> best;
        const auto consider = [&](std::vector<Text> parts, const std::optional<Text>& more) {
            if (more && !more->text.empty()) {
                parts.push_back(*more);
            }
            const std::string text = join(parts, andText).text;
            if (more && text.size() <= (best ? best->size() - 1 : longestFix)) {
                best = text;
            }
        };
        consider(relations,
                 left == noDesigns ? Text{} : write(logic::cover(space_, left, holding_, mostFixTerms), true));
        if (!relations.empty()) {
            consider({}, write(logic::cover(space_, failing, holding_, mostFixTerms), true));
        }
        consider({}, write(logic::cover(space_, holding_, failing, mostFixTerms), false));
        return best;
    }

    std::optional<Text> write(const logic::Cover& cover, bool negated) {
        std::vector<Text> terms;
        std::size_t length = 0;
        for (const Cube& cube : cover.cubes) {
            std::vector<Text> tests;
            for (const auto& [decision, values] : cube) {
                tests.push_back(test(decision, negated ? logic::complement(values, space_.domain(decision)) : values));
            }
            terms.push_back(join(tests, negated ? orText : andText));
            length += terms.back().text.size();
            if (length > longestFix) {
                return std::nullopt;
            }
        }
        return cover.complete ? std::optional(join(terms, negated ? andText : orText)) : std::nullopt;
    }

private:
    /// Adds `A == B`, `A != B` or an order between decisions, where the holding designs obey it and it rules out
    /// failing ones. Returns the failing designs that are left.
    DesignSet relate(DesignSet failing, std::vector<Text>& relations) {
        constexpr std::size_t lookBack = 4;
        constexpr std::int64_t mostValues = 64;
        const std::vector<bool> used = logic::support(space_, holding_);
        std::vector<VariableId> decisions;
        std::ranges::copy_if(space_.order(), std::back_inserter(decisions),
                             [&](VariableId id) { return used[id] && space_.domain(id).size() <= mostValues; });
        if (decisions.size() > mostFixTerms) {
            return failing;
        }
        const std::vector<ValueSet> possible = logic::possibleValues(space_, holding_);
        std::erase_if(decisions,
                      [&](VariableId id) { return possible[id].size() == 1 && possible[id][0].size() == 1; });
        for (std::size_t second = 1; second < decisions.size(); ++second) {
            for (std::size_t first = second; first-- > 0 && second - first <= lookBack;) {
                const auto [a, b] = std::minmax(decisions[first], decisions[second]);
                for (const std::string_view op : {"==", "<", ">", "!=", "<=", ">="}) {
                    const DesignSet related = relation(a, op, b);
                    const bool isOrder = op != "==" && op != "!=";
                    const bool readsWell =
                        areAlike(a, b) &&
                        (!isOrder || (!isNamed(a) && (space_.domain(a).size() > 2 || space_.domain(b).size() > 2)));
                    if (readsWell && !namesClash(a, b) && space_.includes(related, holding_) &&
                        !space_.includes(related, failing)) {
                        failing = space_.both(failing, related);
                        relations.push_back({fmt::format("{} {} {}", nameOf(a), op, nameOf(b))});
                    }
                }
            }
        }
        return failing;
    }

    /// Whether its values are names, so that their numbers and their order mean nothing to the reader.
    bool isNamed(VariableId decision) const {
        return model_.notation != model::Notation::Archface &&
               std::ssize(model_.decisions[decision].valueNames) == space_.domain(decision).size();
    }

    /// A flag is compared only with a flag, a count with a count, and names with the same names.
    bool areAlike(VariableId a, VariableId b) const {
        const auto isFlag = [&](VariableId decision) { return space_.domain(decision) == logic::Interval{0, 1}; };
        return isNamed(a) || isNamed(b) ? model_.decisions[a].valueNames == model_.decisions[b].valueNames
                                        : isFlag(a) == isFlag(b);
    }

    DesignSet relation(VariableId a, std::string_view op, VariableId b) {
        const logic::Interval all = space_.domain(b);
        const auto has = [&](char symbol) { return op.find(symbol) != std::string_view::npos; };
        DesignSet designs = noDesigns;
        for (int offset = 0; offset < space_.domain(a).size(); ++offset) {
            const int value = space_.domain(a).low + offset;
            const DesignSet equal = space_.within(b, {value, value});
            DesignSet others = has('<')   ? space_.within(b, {value, all.high})
                               : has('>') ? space_.within(b, {all.low, value})
                               : has('!') ? logic::allDesigns
                                          : equal;
            others = has('=') && !has('!') ? others : space_.minus(others, equal);
            designs = space_.either(designs, space_.both(space_.within(a, {value, value}), others));
        }
        return designs;
    }

    Text test(VariableId decision, const ValueSet& values) const {
        const logic::Interval domain = space_.domain(decision);
        const std::string name = nameOf(decision);
        if (domain == logic::Interval{0, 1} && !isNamed(decision)) {
            return {values[0].low == 1 ? name : '!' + name};
        }
        const ValueSet others = logic::complement(values, domain);
        const auto isOne = [](const ValueSet& set) { return set.size() == 1 && set[0].size() == 1; };
        if (isOne(others) && !isOne(values)) {
            return {fmt::format("{} != {}", name, valueOf(decision, others[0].low))};
        }
        std::vector<Text> ranges;
        if (isNamed(decision)) {
            for (const auto& [value, label] : model_.decisions[decision].valueNames) {
                if (logic::overlap(values, {value, value})) {
                    ranges.push_back({fmt::format("{} == {}", name, valueOf(decision, value))});
                }
            }
            return join(ranges, orText);
        }
        for (const logic::Interval& range : values) {
            std::vector<Text> limits;
            if (range.size() == 1) {
                limits.push_back({fmt::format("{} == {}", name, valueOf(decision, range.low))});
            }
            if (range.size() > 1 && range.low > domain.low) {
                limits.push_back({fmt::format("{} >= {}", name, range.low)});
            }
            if (range.size() > 1 && range.high < domain.high) {
                limits.push_back({fmt::format("{} <= {}", name, range.high)});
            }
            ranges.push_back(join(limits, andText));
        }
        return join(ranges, orText);
    }

    std::string nameOf(VariableId decision) const { return spell(model_, decision); }

    /// A value's label serves unless an expression would read it as something else, such as a constant or a decision.
    std::string valueOf(VariableId decision, int value) const {
        const auto& labels = model_.decisions[decision].valueNames;
        const auto label = labels.find(value);
        const bool usable = label != labels.end() && isWord(label->second) &&
                            (isNamed(decision) || std::islower(label->second[0]) != 0) &&
                            std::ranges::count(model_.decisions, label->second, &model::Decision::name) == 0;
        return usable ? label->second : numeral(value);
    }

    /// An expression would read either name as one of the other's values.
    bool namesClash(VariableId a, VariableId b) const {
        const auto labels = [&](VariableId owner, VariableId other) {
            return std::ranges::any_of(model_.decisions[owner].valueNames,
                                       [&](const auto& label) { return label.second == model_.decisions[other].name; });
        };
        return labels(a, b) || labels(b, a);
    }

    const model::PartialModel& model_;
    logic::DesignSpace& space_;
    DesignSet holding_;
};

} // namespace

/// A `@Label` or a feature's name can be any text, which an expression takes in quotes.
std::string spell(const model::PartialModel& model, VariableId decision) {
    const std::string& name = model.decisions[decision].name;
    // A feature in lower case could be a keyword of FSP.
    const bool isBare = model.decisions[decision].isFeature ? isPlain(name) && std::isupper(name[0]) != 0 &&
                                                                  name.find_first_of(".#") == std::string::npos
                                                            : isPlain(name) || model.notation == model::Notation::Fsp;
    return isBare ? name : '"' + name + '"';
}

std::optional<std::string> findFix(const model::PartialModel& model, logic::DesignSpace& space, DesignSet holding,
                                   DesignSet failing) {
    return FixWriter(model, space, holding).shortest(failing);
}

std::optional<std::string> findFix(const model::PartialModel& model, logic::DesignSpace& space,
                                   const logic::Cover& holding, const logic::Cover& failing) {
    constexpr std::size_t mostRelatedCubes = 64;
    std::optional<std::string> best;
    const auto consider = [&](const std::optional<std::string>& text) {
        best = text && text->size() <= (best ? best->size() - 1 : longestFix) ? text : best;
    };
    for (const bool negated : {true, false}) {
        const std::optional<Text> text = FixWriter(model, space, noDesigns).write(negated ? failing : holding, negated);
        consider(text ? std::optional(text->text) : std::nullopt);
    }
    // A relation between two decisions can be shorter than either cover.
    if (holding.complete && failing.complete && holding.cubes.size() + failing.cubes.size() <= mostRelatedCubes) {
        const auto unionOf = [&](const logic::Cover& cover) {
            DesignSet set = noDesigns;
            for (const Cube& cube : cover.cubes) {
                set = space.either(set, logic::designsOf(space, cube));
            }
            return set;
        };
        const DesignSet holds = unionOf(holding);
        const DesignSet fails = unionOf(failing);
        consider(findFix(model, space, space.minus(holds, fails), space.minus(fails, holds)));
    }
    return best;
}

} // namespace partialmodel::verdict
