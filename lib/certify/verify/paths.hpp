#pragma once

#include "certify/verify/vocabulary.hpp"

namespace partialmodel::proof {

/// Works out where the paths of a ranking can be taken, and where they lead to a lower rank.
class Paths {
public:
    struct Rule {
        std::vector<model::ActionId> actions;
        Formula follows;
        Formula descends;
    };

    /// Throws `Refusal` unless the ranking gives each process one place, and each of its states a height.
    Paths(const Subject& subject, Vocabulary& words, const Ranking& ranking, const Budget& budget);

    Rule ruleOf(const std::vector<std::string>& path);

private:
    const Subject& subject_;
    Vocabulary& words_;
    const Ranking& ranking_;
    const Budget& budget_;
    std::map<model::ProcessId, std::size_t> places_;
    std::map<std::pair<model::ProcessId, model::ActionId>, std::vector<model::StateId>> sources_;
};

} // namespace partialmodel::proof
