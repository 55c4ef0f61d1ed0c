#pragma once

#include "api/model_data.hpp"
#include "edit/scanner.hpp"

#include <list>
#include <map>
#include <set>

namespace partialmodel::edit {

/// Positions among the models that are merged.
using Selection = std::set<std::size_t>;

/// The certain models that are merged, and the decision that selects one.
class Inputs {
public:
    struct Input {
        const Model::Data& data;
        logic::Valuation design;
    };

    /// A declaration or definition of one input. Those of one key stand for each other.
    template <class Phrase>
    struct Entry {
        std::size_t input;
        const Phrase* phrase;
        Span span;
        std::string key;
        /// What stands for the source of a constant that was given another value.
        std::string overridden;
    };

    /// Throws unless they are in one notation, and have one design each. The arguments must outlive it.
    Inputs(const std::vector<Model>& models, const Budget& budget);

    std::size_t size() const { return inputs_.size(); }
    const Input& operator[](std::size_t input) const { return inputs_[input]; }
    const Budget& budget() const { return budget_; }
    std::string textOf(std::size_t input, Span span) const { return std::string(scanners_[input].textOf(span)); }
    std::string tokensOf(std::size_t input, Span span) const { return scanners_[input].tokensOf(span); }
    /// `N = 5` if the input was loaded with that value for the constant, and otherwise nothing.
    std::string overrideOf(std::size_t input, const syntax::Constant& constant) const;

    const std::string& decision() const { return decision_; }
    /// `VARIANT == 1 || VARIANT == 3`
    std::string conditionFor(const Selection& selection) const;
    /// A comment that says which value stands for which file.
    std::string legend() const;
    /// `stem`, `stem2`, ...: the first that is no word of any input, and was not returned before.
    std::string freshName(const std::string& stem);

    /// Groups entries by key. The groups are in the order of the first input, and one that it lacks comes before its
    /// successor in its own input. A key that an input repeats goes with the same repeat in the others.
    template <class Phrase>
    static std::list<std::vector<Entry<Phrase>>> align(const std::vector<Entry<Phrase>>& entries) {
        std::list<std::vector<Entry<Phrase>>> groups;
        std::map<std::pair<std::string_view, int>, typename decltype(groups)::iterator> groupOf;
        for (auto first = entries.begin(); first != entries.end();) {
            std::map<std::string_view, int> repeats;
            decltype(groups) fresh;
            for (const std::size_t input = first->input; first != entries.end() && first->input == input; ++first) {
                const auto [group, isNew] = groupOf.try_emplace({first->key, repeats[first->key]++});
                if (isNew) {
                    group->second = fresh.emplace(fresh.end());
                } else {
                    groups.splice(group->second, fresh);
                }
                group->second->push_back(*first);
            }
            groups.splice(groups.end(), fresh);
        }
        return groups;
    }

    template <class Phrase>
    bool readAlike(const std::vector<Entry<Phrase>>& group) const {
        const auto wordsOf = [&](const Entry<Phrase>& entry) {
            return entry.overridden.empty() ? tokensOf(entry.input, entry.span) : entry.overridden + ' ';
        };
        const std::string first = wordsOf(group.front());
        return std::all_of(group.begin() + 1, group.end(), [&](const auto& entry) { return wordsOf(entry) == first; });
    }

    /// The text of the first entry, with a warning if the others differ.
    template <class Phrase>
    std::string firstOf(const std::vector<Entry<Phrase>>& group, std::vector<Diagnostic>& warnings) const {
        const Entry<Phrase>& first = group.front();
        if (!readAlike(group)) {
            warnings.push_back(inputs_[first.input].data.model.sources.diagnostic(
                Severity::Warning, first.span.begin,
                "another of the models declares this differently; the merged model has this one for all designs"));
        }
        return first.overridden.empty() ? textOf(first.input, first.span) : first.overridden;
    }

private:
    const Budget& budget_;
    std::vector<Input> inputs_;
    mutable std::deque<Scanner> scanners_;
    std::set<std::string, std::less<>> words_;
    std::map<std::string, int> lastNumber_;
    std::string decision_;
};

} // namespace partialmodel::edit
