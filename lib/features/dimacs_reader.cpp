#include "features/feature_table.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>

namespace partialmodel::features {
namespace {

constexpr bool isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// Takes the first word off a line. It is empty at the end.
std::string_view takeWord(std::string_view& line) {
    line = trimmed(line);
    const std::string_view word = line.substr(0, std::ranges::find_if(line, isBlank) - line.begin());
    line.remove_prefix(word.size());
    return word;
}

std::optional<std::int64_t> numberIn(std::string_view word) {
    std::int64_t number = 0;
    const auto [end, fault] = std::from_chars(word.begin(), word.end(), number);
    return fault == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

class DimacsReader {
public:
    DimacsReader(model::FileId file, FeatureTable& table)
        : file_(file), table_(table), sources_(table.model.sources), text_(sources_.text(file)) {}

    DimacsLayout run() {
        std::string_view rest = text_.substr(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        // The files of SATLIB end with a line of `%`.
        while (!rest.empty() && !rest.starts_with('%')) {
            const auto* end = std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; });
            readLine(trimmed({rest.begin(), end}));
            rest = {end == rest.end() ? end : end + 1, rest.end()};
        }
        if (header_.empty()) {
            fail(text_, "the file has no header 'p cnf VARIABLES CLAUSES'");
        }
        if (!openClause_.empty()) {
            fail(openClause_, "this clause does not end with 0");
        }
        if (std::ssize(starts_) < clauses_) {
            fail(clauseCount_,
                 fmt::format("the header promises {} clauses, but the file has {}", clauses_, starts_.size()));
        }
        addClauses(addVariables());
        return {clauseCount_, text_.size() - rest.size()};
    }

private:
    model::Location locate(std::string_view part) const {
        return {file_, static_cast<std::uint32_t>(part.data() - text_.data())};
    }
    [[noreturn]] void fail(std::string_view part, std::string message) const {
        sources_.fail(locate(part), std::move(message));
    }

    void readLine(std::string_view line) {
        table_.budget.tick(4 + line.size() / 4);
        if (line.starts_with('c')) {
            if (takeWord(line) == "c") {
                readComment(line);
            }
        } else if (line.starts_with('p')) {
            readHeader(line);
        } else {
            for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
                readLiteral(word);
            }
        }
    }

    void readComment(std::string_view line) {
        const std::optional<std::int64_t> variable = numberIn(takeWord(line));
        std::string_view name = trimmed(line);
        if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
            name = name.substr(1, name.size() - 2);
        }
        if (variable && *variable > 0 && !name.empty()) {
            names_.emplace(*variable, name);
        }
    }

    void readHeader(std::string_view line) {
        if (!header_.empty()) {
            fail(line, "the file has a second header");
        }
        header_ = line;
        const auto expect = [&](std::string_view word, bool fits) {
            if (!fits) {
                fail(word, "expected a header of the form 'p cnf VARIABLES CLAUSES'");
            }
        };
        for (const std::string_view wanted : {"p", "cnf"}) {
            const std::string_view word = takeWord(line);
            expect(word, word == wanted);
        }
        const std::string_view variableCount = takeWord(line);
        expect(variableCount, (variables_ = numberIn(variableCount).value_or(-1)) >= 0);
        clauseCount_ = takeWord(line);
        expect(clauseCount_, (clauses_ = numberIn(clauseCount_).value_or(-1)) >= 0);
        expect(trimmed(line), line.empty());
        if (variables_ > std::int64_t{maxFeatures}) {
            fail(variableCount, fmt::format("the model has more than the limit of {} features", maxFeatures));
        }
    }

    void readLiteral(std::string_view word) {
        constexpr std::size_t longestShown = 30;
        if (header_.empty()) {
            fail(word, "expected a comment, or the header 'p cnf VARIABLES CLAUSES'");
        }
        const std::optional<std::int64_t> literal = numberIn(word);
        if (!literal) {
            fail(word, fmt::format("expected a variable's number or 0, but found '{}'",
                                   withoutControls(std::string(word.substr(0, longestShown)))));
        }
        if (*literal > variables_ || *literal < -variables_) {
            fail(word, fmt::format("the header promises {} variables, but here is {}", variables_, word));
        }
        if (openClause_.empty()) {
            if (std::ssize(starts_) == clauses_) {
                fail(word, fmt::format("the header promises {} clauses, but here is one more", clauses_));
            }
            starts_.push_back(locate(openClause_ = word));
        }
        literals_.push_back(static_cast<int>(*literal));
        openClause_ = *literal == 0 ? std::string_view() : openClause_;
    }

    /// Returns the decision of variable 1.
    logic::VariableId addVariables() {
        const auto first = static_cast<logic::VariableId>(table_.forest.features.size());
        for (std::int64_t variable = 1; variable <= variables_; ++variable) {
            const auto [begin, end] = names_.equal_range(variable);
            if (begin == end) {
                table_.add({.name = fmt::format("V[{}]", variable), .where = locate(header_)});
                continue;
            }
            const std::string_view name = begin->second;
            table_.add({.name = withoutControls(std::string(name)), .where = locate(name)});
            if (const auto other = std::find_if(begin, end, [&](const auto& entry) { return entry.second != name; });
                other != end) {
                fail(other->second, fmt::format("variable {} has the name '{}' already", variable,
                                                table_.forest.features.back().name));
            }
        }
        if (const auto stray = names_.upper_bound(variables_); stray != names_.end()) {
            table_.model.diagnostics.push_back(sources_.diagnostic(
                Severity::Warning, locate(stray->second),
                fmt::format("this comment names no variable, since the header promises only {}", variables_)));
        }
        return first;
    }

    void addClauses(logic::VariableId first) {
        std::vector<model::Constraint>& constraints = table_.model.constraints;
        constraints.reserve(constraints.size() + starts_.size());
        std::vector<logic::Formula> ways;
        std::string text;
        for (auto start = starts_.begin(); const int literal : literals_) {
            table_.budget.tick(8);
            if (literal == 0) {
                constraints.push_back(
                    {table_.formulas.any(ways), ways.empty() ? "the empty clause" : text, *start++, true});
                ways.clear();
                text.clear();
                continue;
            }
            const logic::VariableId feature = first + std::abs(literal) - 1;
            text.append(ways.empty() ? "" : " | ").append(literal < 0 ? "!" : "").append(table_.name(feature));
            ways.push_back(literal < 0 ? !table_.chosen(feature) : table_.chosen(feature));
        }
    }

    model::FileId file_;
    FeatureTable& table_;
    const model::Sources& sources_;
    std::string_view text_;
    std::string_view header_;
    std::string_view clauseCount_;
    std::int64_t variables_ = 0;
    std::int64_t clauses_ = 0;
    std::multimap<std::int64_t, std::string_view> names_;
    /// The first word of a clause that has not ended.
    std::string_view openClause_;
    std::vector<model::Location> starts_;
    std::vector<int> literals_;
};

} // namespace

DimacsLayout readDimacs(model::FileId file, FeatureTable& table) {
    return DimacsReader(file, table).run();
}

} // namespace partialmodel::features
