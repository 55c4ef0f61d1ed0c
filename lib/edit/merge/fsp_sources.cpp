#include "edit/merge/fsp_declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

/// Merges the bodies of a local process. Equal prefixes are written once, and so is an equal end where it can be.
class BodyMerger {
public:
    BodyMerger(Inputs& inputs, std::string process) : inputs_(inputs), process_(std::move(process)) {}

    std::string mergeLocal(const std::vector<Inputs::Entry<fsp::LocalDefinition>>& group) {
        Ways ways;
        for (const auto& entry : group) {
            ways.push_back(wayTo(entry.input, entry.phrase->body));
        }
        return mergeRests(ways, group.front().phrase->indices.parts.empty(), 1);
    }

    /// The definitions of the ends that are shared.
    std::vector<std::string> sharedEnds;

private:
    struct Piece {
        std::string text;
        std::string tokens;
        bool operator==(const Piece& other) const { return tokens == other.tokens; }
    };
    /// What one input does from some point on: actions, and then a body.
    struct Way {
        std::size_t input;
        Piece guard;
        std::deque<Piece> actions;
        Piece next;
        std::span<const fsp::Branch> nextBranches;

        std::string text() const {
            std::string result;
            for (const Piece& action : actions) {
                result += action.text + " -> ";
            }
            return actions.empty() ? next.text : '(' + result + next.text + ')';
        }
    };
    using Ways = std::vector<Way>;

    Piece pieceOf(std::size_t input, Span span) const {
        return {inputs_.textOf(input, span), inputs_.tokensOf(input, span)};
    }

    Way wayTo(std::size_t input, const fsp::Body& body) const {
        return {input, {}, {}, pieceOf(input, body.span), body.branches};
    }

    /// `closed` says that no variable is bound here. The result is a body.
    std::string mergeRests(const Ways& ways, bool closed, std::size_t depth) {
        for (const Way& way : ways) {
            inputs_.budget().tick(50 + 20 * way.actions.size());
        }
        const auto isLikeFirst = [&](const Way& way) {
            return way.actions == ways.front().actions && way.next == ways.front().next;
        };
        if (std::ranges::all_of(ways, isLikeFirst)) {
            return ways.front().text();
        }
        const auto reference =
            std::ranges::find_if(ways, [](const Way& way) { return way.actions.empty() && way.nextBranches.empty(); });
        if (reference == ways.end()) {
            return mergeChoices(ways, closed, depth);
        }
        Selection selection;
        Ways others;
        for (const Way& way : ways) {
            way.actions.empty() && way.next == reference->next ? void(selection.insert(way.input))
                                                               : others.push_back(way);
        }
        return fmt::format("if ({}) then {} else {}", inputs_.conditionFor(selection), reference->next.text,
                           mergeRests(others, closed, depth));
    }

    std::string mergeChoices(const Ways& ways, bool closed, std::size_t depth) {
        Ways branches;
        for (const Way& way : ways) {
            if (!way.actions.empty()) {
                branches.emplace_back(way).guard = {};
                continue;
            }
            for (const fsp::Branch& branch : way.nextBranches) {
                Way& added = branches.emplace_back(wayTo(way.input, branch.next));
                added.guard = branch.guard ? pieceOf(way.input, branch.guard->span) : Piece();
                for (const syntax::Label& label : branch.actions) {
                    added.actions.push_back(pieceOf(way.input, label.span));
                }
            }
        }
        std::vector<Inputs::Entry<Way>> entries;
        for (const Way& branch : branches) {
            entries.push_back({branch.input, &branch, {}, branch.guard.tokens + '\n' + branch.actions.front().tokens});
        }
        std::vector<std::string> texts;
        for (const auto& group : Inputs::align(entries)) {
            Ways alike;
            Selection selection;
            for (const auto& entry : group) {
                alike.push_back(*entry.phrase);
                selection.insert(entry.input);
            }
            std::string guard = alike.front().guard.text;
            if (alike.size() < ways.size()) {
                guard = fmt::format(fmt::runtime(guard.empty() ? "({})" : "(({}) && ({}))"),
                                    inputs_.conditionFor(selection), guard);
            }
            texts.push_back((guard.empty() ? "" : "when " + guard + ' ') + mergeBranch(alike, closed, depth));
        }
        return fmt::format("({})", fmt::join(texts, '\n' + std::string(4 * depth, ' ') + "| "));
    }

    /// The ways begin with the same action.
    std::string mergeBranch(Ways ways, bool closed, std::size_t depth) {
        std::string prefix;
        while (allAgree(ways, [](const Way& way) { return way.actions.front(); })) {
            const Piece& action = ways.front().actions.front();
            closed = closed && action.tokens.find(':') == std::string::npos;
            prefix += action.text + " -> ";
            std::ranges::for_each(ways, [](Way& way) { way.actions.pop_front(); });
        }
        if (closed) {
            shareEnd(ways);
        }
        return prefix + mergeRests(ways, closed, depth + 1);
    }

    void shareEnd(Ways& ways) {
        const auto binds = [](const Piece& action) { return action.tokens.find(':') != std::string::npos; };
        if (std::ranges::any_of(ways, [&](const Way& way) {
                return way.next != ways.front().next || std::ranges::any_of(way.actions, binds);
            })) {
            return;
        }
        Way end = ways.front();
        end.actions.clear();
        while (allAgree(ways, [](const Way& way) { return way.actions.back(); })) {
            end.actions.push_front(ways.front().actions.back());
            std::ranges::for_each(ways, [](Way& way) { way.actions.pop_back(); });
        }
        const bool differ = std::ranges::any_of(ways, [](const Way& way) { return !way.actions.empty(); });
        if (differ && !(end.actions.empty() && end.nextBranches.empty())) {
            const std::string name = inputs_.freshName(process_ + '_');
            sharedEnds.push_back(name + " = " + end.text());
            for (Way& way : ways) {
                way.next = {name, name};
                way.nextBranches = {};
            }
        }
    }

    static bool allAgree(const Ways& ways, const auto& actionOf) {
        return std::ranges::all_of(
            ways, [&](const Way& way) { return !way.actions.empty() && actionOf(way) == actionOf(ways.front()); });
    }

    Inputs& inputs_;
    std::string process_;
};

/// All but the local processes is the first one's.
std::string mergePrimitive(Inputs& inputs, const FspDeclarations::Group& group) {
    std::vector<Inputs::Entry<fsp::LocalDefinition>> entries;
    for (const auto& entry : group) {
        for (const fsp::LocalDefinition& local : primitiveIn(*entry.phrase)->locals) {
            entries.push_back({entry.input, &local, local.span,
                               inputs.tokensOf(entry.input, between(local.span.begin, local.body.span.begin))});
        }
    }
    const auto& first = group.front();
    const fsp::ProcessDefinition& process = *primitiveIn(*first.phrase);
    BodyMerger merger(inputs, process.name.text);
    std::vector<std::string> locals;
    for (const auto& alike : Inputs::align(entries)) {
        const fsp::LocalDefinition& local = *alike.front().phrase;
        locals.push_back(inputs.textOf(alike.front().input, between(local.span.begin, local.body.span.begin)) +
                         merger.mergeLocal(alike));
    }
    locals.insert(locals.end(), merger.sharedEnds.begin(), merger.sharedEnds.end());
    return fmt::format("{}{}{}", inputs.textOf(first.input, between(first.span.begin, process.name.span.begin)),
                       fmt::join(locals, ",\n"),
                       inputs.textOf(first.input, {endOf(process.locals.back().span), first.span.end}));
}

} // namespace

Draft mergeFspSources(Inputs& inputs) {
    Draft draft{fmt::format("{}decision {} : 1..{}\n", inputs.legend(), inputs.decision(), inputs.size()), {}};
    const FspDeclarations declarations(inputs);
    for (const FspDeclarations::Group& group : declarations.groups()) {
        const fsp::Declaration& first = *group.front().phrase;
        const bool isProcess = std::holds_alternative<fsp::ProcessDefinition>(first.what);
        draft.text += isProcess ? "\n" : "";
        draft.text += primitiveIn(first) != nullptr && !inputs.readAlike(group) ? mergePrimitive(inputs, group)
                                                                                : inputs.firstOf(group, draft.warnings);
        draft.text += '\n';
    }
    return draft;
}

} // namespace partialmodel::edit
