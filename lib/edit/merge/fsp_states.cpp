#include "edit/merge/fsp_declarations.hpp"
#include "edit/merge/overlay.hpp"
#include "fsp/modifier.hpp"
#include "lts/compose.hpp"
#include "syntax/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::edit {
namespace {

using model::Network;
using model::Visibility;

/// An imported action may be any text, which FSP would read as other actions, or as a set.
std::string sourceOf(const std::string& action) {
    char previous = '.';
    for (const char next : action) {
        const bool isCapital = next >= 'A' && next <= 'Z';
        const bool isPlain = (next >= 'a' && next <= 'z') || (next >= '0' && next <= '9') || (next & 0x80) != 0;
        if (isCapital ? previous == '.' : !isPlain && std::string_view("._$-").find(next) == std::string_view::npos) {
            throw InputError(fmt::format("the action '{}' is no label of FSP; rename it", action));
        }
        previous = next;
    }
    return syntax::toSource(action).substr(1);
}

/// The actions of all inputs.
class Actions {
public:
    explicit Actions(Inputs& inputs) : silent_(inputs.freshName("hidden")), letters_(inputs.size()) {
        std::set<std::string> visible;
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            for (const model::Action& action : inputs[input].data.model.network.actions) {
                inputs.budget().tick(30);
                if (action.visibility == Visibility::Visible) {
                    visible.insert(action.name + '.');
                }
            }
        }
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            std::size_t silentCount = 0;
            for (const model::Action& action : inputs[input].data.model.network.actions) {
                inputs.budget().tick(100);
                // Hiding goes by prefix, and must spare what any input shows.
                const auto next = visible.lower_bound(action.name + '.');
                const bool canHide = next == visible.end() || !next->starts_with(action.name + '.');
                const bool isHiddenAtTop = action.visibility == Visibility::HiddenAtTop && canHide;
                const bool isSilent = action.visibility != Visibility::Visible && !isHiddenAtTop;
                const std::string label =
                    isSilent ? fmt::format("{}[{}]", silent_, silentCount++) : sourceOf(action.name);
                const auto [entry, fresh] = numbers_.try_emplace(label, labels_.size());
                if (fresh) {
                    labels_.push_back(label);
                    isHiddenAtTop ? hiddenAtTop_.push_back(label) : void();
                }
                letters_[input].push_back(entry->second);
            }
            hasSilent_ = hasSilent_ || silentCount > 0;
        }
    }

    const std::vector<Letter>& lettersOf(std::size_t input) const { return letters_[input]; }
    const std::string& labelOf(Letter letter) const { return labels_[letter]; }
    /// What follows the inner composite, and the outer one. Properties see only what the outer one hides.
    std::string innerHiding() const { return hasSilent_ ? " \\ {" + silent_ + '}' : ""; }
    std::string outerHiding() const {
        return hiddenAtTop_.empty() ? "" : fmt::format(" \\ {{{}}}", fmt::join(hiddenAtTop_, ", "));
    }

private:
    std::string silent_;
    bool hasSilent_ = false;
    std::vector<std::vector<Letter>> letters_;
    std::unordered_map<std::string, Letter> numbers_;
    std::vector<std::string> labels_;
    std::vector<std::string> hiddenAtTop_;
};

std::string stateName(const std::string& process, model::StateId state) {
    return state == model::errorState ? "ERROR" : state == 0 ? process : fmt::format("{}_{}", process, state);
}

std::string bodyOf(const Overlay::State& state, const std::string& process, bool canFinish, const Actions& actions,
                   const Inputs& inputs) {
    std::map<std::pair<Letter, model::StateId>, Selection> moves;
    Selection finished;
    for (const auto& [layer, conduct] : state.layers) {
        for (const auto& move : conduct.moves) {
            moves[move].insert(layer);
        }
        if (conduct.finished && canFinish) {
            finished.insert(layer);
        }
    }
    std::vector<std::string> branches;
    for (const auto& [move, layers] : moves) {
        inputs.budget().tick(20);
        const bool isCommon = layers.size() + finished.size() == state.layers.size();
        branches.push_back(fmt::format("{}{} -> {}", isCommon ? "" : "when (" + inputs.conditionFor(layers) + ") ",
                                       actions.labelOf(move.first), stateName(process, move.second)));
    }
    const std::string choice = branches.empty() ? "STOP" : fmt::format("({})", fmt::join(branches, "\n    | "));
    return finished.empty() ? choice
           : finished.size() == state.layers.size()
               ? "END"
               : fmt::format("if ({}) then END else {}", inputs.conditionFor(finished), choice);
}

std::string definitionOf(const Overlay& overlaid, const std::string& name, bool canFinish, const Actions& actions,
                         const Inputs& inputs) {
    std::set<Letter> blocked = overlaid.alphabet;
    std::vector<std::string> locals;
    for (const Overlay::State& state : overlaid.states) {
        inputs.budget().tick(30);
        locals.push_back(stateName(name, locals.size()) + " = " + bodyOf(state, name, canFinish, actions, inputs));
        for (const auto& layer : state.layers) {
            for (const auto& move : layer.second.moves) {
                blocked.erase(move.first);
            }
        }
    }
    std::vector<std::string> labels;
    std::ranges::transform(blocked, std::back_inserter(labels), [&](Letter letter) { return actions.labelOf(letter); });
    return fmt::format("\n{}{}.\n", fmt::join(locals, ",\n"),
                       labels.empty() ? "" : fmt::format(" + {{{}}}", fmt::join(labels, ", ")));
}

/// `PHIL_0_P` for `phil.0:P`, unless that is taken.
std::string processName(const std::string& shown, std::set<std::string>& taken) {
    std::string stem;
    for (const unsigned char next : shown) {
        const bool isLetter = (next | 0x20U) >= 'a' && (next | 0x20U) <= 'z';
        if (isLetter || (!stem.empty() && next >= '0' && next <= '9')) {
            stem += static_cast<char>(isLetter ? next & ~0x20U : next);
        } else if (!stem.empty() && !stem.ends_with('_')) {
            stem += '_';
        }
    }
    stem = stem.empty() ? "P" : stem.substr(0, stem.find_last_not_of('_') + 1);
    std::string name = stem;
    while (!taken.insert(name).second) {
        name = fmt::format("{}_{}", name, taken.size());
    }
    return name;
}

std::string mergeNetworks(Inputs& inputs) {
    const model::PartialModel& first = inputs[0].data.model;
    // Priority does not distribute over processes, and an END cannot allow what only another input blocks.
    bool canFinish = false;
    bool hasPriority = false;
    bool allSingle = true;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const model::PartialModel& own = inputs[input].data.model;
        if (own.modifier != first.modifier) {
            throw InputError("the systems must agree on 'minimal', 'deterministic' and 'property'");
        }
        canFinish = canFinish || own.network.canFinish;
        hasPriority = hasPriority || own.network.hasPriority();
        allSingle = allSingle && own.network.processes.size() == 1;
    }
    const Actions actions(inputs);
    std::deque<model::Process> products;
    std::vector<Layer> layers;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Network& own = inputs[input].data.model.network;
        logic::Formulas formulas = own.formulas;
        std::span processes = own.processes;
        if (canFinish || hasPriority || allSingle) {
            products.push_back(lts::compose(own, formulas, inputs.budget()));
            products.back().name = "WHOLE";
            processes = {&products.back(), 1};
        }
        layers.push_back({processes, logic::Evaluation(formulas, inputs[input].design), actions.lettersOf(input)});
    }

    std::set<std::string> taken{"STOP", "END", "ERROR", inputs.decision(), first.system};
    std::string text;
    std::vector<std::string> names;
    for (const Overlay& overlaid : overlay(layers, Sharing::All, inputs.budget())) {
        names.push_back(processName(overlaid.name, taken));
        text += definitionOf(overlaid, names.back(), canFinish, actions, inputs);
    }
    std::string members = fmt::format("{}", fmt::join(names, " || "));
    if (!actions.innerHiding().empty()) {
        const std::string inner = processName("INNER", taken);
        text += fmt::format("\n||{} = ({}){}.\n", inner, std::exchange(members, inner), actions.innerHiding());
    }
    return text + fmt::format("\n{}||{} = ({}){}.\n", fsp::keywordOf(first.modifier), first.system, members,
                              actions.outerHiding());
}

template <class... Kinds>
bool declares(const FspDeclarations::Group& group) {
    return (std::holds_alternative<Kinds>(group.front().phrase->what) || ...);
}

} // namespace

Draft mergeFspStates(Inputs& inputs) {
    Draft draft{fspHeading(inputs) + mergeNetworks(inputs), {}};
    const FspDeclarations declarations(inputs);
    if (std::ranges::any_of(declarations.groups(), declares<syntax::AssertDefinition, fsp::ProgressDefinition>)) {
        draft.text += '\n';
        for (const FspDeclarations::Group& group : declarations.groups()) {
            if (declares<syntax::Constant, syntax::RangeDefinition, syntax::SetDefinition, syntax::FluentDefinition,
                         syntax::AssertDefinition, fsp::ProgressDefinition>(group)) {
                draft.text += inputs.firstOf(group, draft.warnings) + '\n';
            }
        }
    }
    return draft;
}

} // namespace partialmodel::edit
