#include "edit/merge/archface_frame.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using archface::Step;

/// Merges lists of steps, one for each input: what they share stays, and each stretch between is an alternative.
class StepMerger {
public:
    struct Item {
        std::size_t input;
        const Step* step;
        std::string tokens;
    };
    using Row = std::vector<Item>;

    StepMerger(const Inputs& inputs, const ArchfaceFrame& frame) : inputs_(inputs), frame_(frame) {}

    /// A choice of several branches, or of a guarded one, is a single item.
    Row rowOf(std::size_t input, const Step& step) const {
        const bool isTransparent =
            step.kind == Step::Kind::Group || step.kind == Step::Kind::Sequence ||
            (step.kind == Step::Kind::Choice && step.parts.size() == 1 && step.parts[0].guard.empty());
        if (!isTransparent) {
            return {{input, &step, inputs_.tokensOf(input, step.span)}};
        }
        Row row;
        for (const Step& part : step.parts) {
            std::ranges::move(rowOf(input, part), std::back_inserter(row));
        }
        return row;
    }

    std::string merge(const std::vector<Row>& rows) {
        std::vector<std::string> texts;
        const Stretches whole(rows.begin(), rows.end());
        Stretches rest = whole;
        for (const std::vector<std::size_t>& anchor : anchorsOf(rows)) {
            inputs_.budget().tick(20 * rows.size());
            Stretches before;
            for (std::size_t row = 0; row < rows.size(); ++row) {
                before.emplace_back(rest[row].begin(), whole[row].begin() + static_cast<std::ptrdiff_t>(anchor[row]));
                rest[row] = whole[row].subspan(anchor[row] + 1);
            }
            mergeStretch(before, texts);
            texts.push_back(textOf(whole[0].subspan(anchor[0], 1)));
        }
        mergeStretch(rest, texts);
        return texts.empty() ? "null" : fmt::format("{}", fmt::join(texts, " -> "));
    }

private:
    using Stretch = std::span<const Item>;
    using Stretches = std::vector<Stretch>;

    /// The places of the steps that each row has once, and that no other such step passes in any row.
    std::vector<std::vector<std::size_t>> anchorsOf(const std::vector<Row>& rows) const {
        std::map<std::string_view, std::vector<std::vector<std::size_t>>> places;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (std::size_t at = 0; at < rows[row].size(); ++at) {
                inputs_.budget().tick(20 + rows.size());
                places.try_emplace(rows[row][at].tokens, rows.size()).first->second[row].push_back(at);
            }
        }
        std::vector<std::vector<std::size_t>> candidates;
        for (const auto& [tokens, inRows] : places) {
            if (std::ranges::all_of(inRows, [](const auto& own) { return own.size() == 1; })) {
                std::ranges::transform(inRows, std::back_inserter(candidates.emplace_back()),
                                       [](const auto& own) { return own.front(); });
            }
        }
        std::ranges::sort(candidates);
        std::vector<bool> passed(candidates.size());
        for (std::size_t row = 1; row < rows.size(); ++row) {
            for (std::size_t at = 0, latest = 0; at < candidates.size(); ++at) {
                latest = std::max(latest, candidates[at][row]);
                passed[at] = passed[at] || latest != candidates[at][row];
            }
            for (std::size_t at = candidates.size(), earliest = rows[row].size(); at-- > 0;) {
                earliest = std::min(earliest, candidates[at][row]);
                passed[at] = passed[at] || earliest != candidates[at][row];
            }
        }
        std::vector<std::vector<std::size_t>> anchors;
        for (std::size_t at = 0; at < candidates.size(); ++at) {
            if (!passed[at]) {
                anchors.push_back(candidates[at]);
            }
        }
        return anchors;
    }

    void mergeStretch(Stretches stretches, std::vector<std::string>& texts) {
        const auto allAgree = [&](const auto& itemOf) {
            return std::ranges::all_of(stretches, [&](Stretch own) {
                return !own.empty() && itemOf(own).tokens == itemOf(stretches.front()).tokens;
            });
        };
        std::vector<std::string> ends;
        while (allAgree([](Stretch own) -> const Item& { return own.back(); })) {
            ends.push_back(textOf(stretches.front().last(1)));
            std::ranges::for_each(stretches, [](Stretch& own) { own = own.first(own.size() - 1); });
        }
        while (allAgree([](Stretch own) -> const Item& { return own.front(); })) {
            texts.push_back(textOf(stretches.front().first(1)));
            std::ranges::for_each(stretches, [](Stretch& own) { own = own.subspan(1); });
        }
        if (std::ranges::all_of(stretches, [&](Stretch own) { return isChoiceLike(own, stretches.front()); })) {
            texts.push_back(mergeChoices(stretches));
        } else if (!std::ranges::all_of(stretches, &Stretch::empty)) {
            std::vector<std::string> branches;
            std::ranges::transform(stretches, std::back_inserter(branches), [&](Stretch own) { return textOf(own); });
            texts.push_back(frame_.alternative(branches));
        }
        texts.insert(texts.end(), ends.rbegin(), ends.rend());
    }

    /// Whether both are one choice, with the same guards.
    bool isChoiceLike(Stretch own, Stretch model) const {
        const auto guardOf = [&](Stretch stretch) {
            return [&, stretch](const Step& branch) {
                return branch.guard.empty() ? "" : inputs_.tokensOf(stretch[0].input, branch.guard[0].span);
            };
        };
        return own.size() == 1 && own[0].step->kind == Step::Kind::Choice &&
               std::ranges::equal(own[0].step->parts, model[0].step->parts, {}, guardOf(own), guardOf(model));
    }

    std::string mergeChoices(const Stretches& choices) {
        const Item& first = choices.front()[0];
        std::vector<std::string> branches;
        for (const Step& branch : first.step->parts) {
            std::vector<Row> rows;
            for (const Stretch choice : choices) {
                rows.push_back(rowOf(choice[0].input, choice[0].step->parts[branches.size()]));
            }
            branches.push_back(inputs_.textOf(first.input, between(branch.span.begin, branch.parts[0].span.begin)) +
                               merge(rows));
        }
        return fmt::format("({})", fmt::join(branches, " | "));
    }

    std::string textOf(Stretch stretch) const {
        std::vector<std::string> texts;
        for (const Item& item : stretch) {
            const std::string text = inputs_.textOf(item.input, item.step->span);
            texts.push_back(item.step->kind == Step::Kind::Choice ? '(' + text + ')' : text);
        }
        return texts.empty() ? "null" : fmt::format("{}", fmt::join(texts, " -> "));
    }

    const Inputs& inputs_;
    const ArchfaceFrame& frame_;
};

} // namespace

Draft mergeArchfaceSources(Inputs& inputs) {
    const ArchfaceFrame frame(inputs);
    std::vector<Inputs::Entry<archface::Definition>> entries;
    std::set<const archface::Definition*> behaviours;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const std::vector<archface::Rule>& rules = frame[input].rules.all();
        for (const archface::Rule& rule : rules) {
            for (const archface::Definition* clause : rule.clauses) {
                entries.push_back(
                    {input, clause, clause->span,
                     rule.name + ' ' +
                         inputs.tokensOf(input, between(endOf(clause->path.span), clause->body.span.begin))});
            }
        }
        for (const archface::Outline& outline : frame[input].outlines) {
            for (const archface::Outline::Copy& root : std::span(outline.copies).first(outline.roots)) {
                behaviours.insert(rules[root.rule].clauses.begin(), rules[root.rule].clauses.end());
            }
        }
    }
    StepMerger merger(inputs, frame);
    std::vector<ArchfaceFrame::Definition> definitions;
    for (const auto& group : Inputs::align(entries)) {
        inputs.budget().tick(20 * inputs.size());
        const auto& first = group.front();
        const bool isBehaviour = behaviours.contains(first.phrase);

        const Span body = first.phrase->body.span;
        definitions.push_back({inputs.textOf(first.input, between(first.span.begin, body.begin)),
                               inputs.textOf(first.input, body), isBehaviour});
        if (inputs.readAlike(group) && (group.size() == inputs.size() || !isBehaviour)) {
            continue;
        }
        // An input that lacks a behaviour does nothing. One that lacks another definition never gets there.
        std::vector rows(inputs.size(),
                         isBehaviour ? StepMerger::Row() : merger.rowOf(first.input, first.phrase->body));
        for (const auto& entry : group) {
            rows[entry.input] = merger.rowOf(entry.input, entry.phrase->body);
        }
        definitions.back().body = '(' + merger.merge(rows) + ')';
    }
    return frame.around(std::move(definitions));
}

} // namespace partialmodel::edit
