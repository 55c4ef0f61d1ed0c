#include "export/dimacs.hpp"

#include "export/json_string.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel::exporting {

std::string writeDimacs(const Cnf& cnf, const std::string& title, const Budget& budget) {
    std::string text = fmt::format("c {}\nc Variable 1 is true.\n", title);
    const auto out = std::back_inserter(text);
    std::vector<int> projection;
    for (const Cnf::Decision& decision : cnf.decisions) {
        const std::string name = jsonString(decision.name);
        if (decision.above.empty()) {
            fmt::format_to(out, "c decision 1 {} >= {}\n", name, decision.lowest);
        }
        for (int value = decision.lowest; const int variable : decision.above) {
            budget.tick(10);
            fmt::format_to(out, "c decision {} {} >= {}\n", variable, name, ++value);
            projection.push_back(variable);
        }
    }
    for (std::size_t step = 0; step < cnf.takes.size(); ++step) {
        budget.tick(30 * cnf.actions.size());
        for (std::size_t action = 0; action < cnf.actions.size(); ++action) {
            if (const int literal = cnf.takes[step][action]; literal != -1) {
                fmt::format_to(out, "c action {} {} in step {}\n", literal, jsonString(cnf.actions[action]), step + 1);
            }
        }
    }
    for (const Cnf::Process& process : cnf.processes) {
        const std::string name = jsonString(process.name);
        for (std::size_t state = 0; state < process.states.size(); ++state) {
            const std::string stateName = jsonString(process.states[state]);
            budget.tick(10 * process.at.size());
            for (std::size_t step = 0; step < process.at.size(); ++step) {
                if (const int literal = process.at[step][state]; literal != -1) {
                    fmt::format_to(out, "c state {} {} at {} {} after step {}\n", literal, name, state, stateName,
                                   step);
                }
            }
        }
    }
    // Some counters take an empty list for all the variables, so without decisions it names the constant.
    fmt::format_to(out, "c ind {} 0\n", fmt::join(projection.empty() ? std::vector{1} : projection, " "));
    fmt::format_to(out, "p cnf {} {}\n", cnf.variables, cnf.clauses.size());
    for (const std::vector<int>& clause : cnf.clauses) {
        budget.tick(4 * clause.size());
        fmt::format_to(out, "{} 0\n", fmt::join(clause, " "));
    }
    return text;
}

} // namespace partialmodel::exporting
