#include "export/fsp_network.hpp"

#include "export/fsp_layout.hpp"
#include "fsp/modifier.hpp"
#include "lts/compose.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::exporting {
namespace {

using model::Action;
using model::Visibility;

bool hasInternal(const model::Network& network, bool urgent) {
    return std::ranges::any_of(network.actions, [&](const Action& action) {
        return action.visibility == Visibility::Internal && action.urgent == urgent;
    });
}

/// A set matches by prefix, so of an operator and its opposite only one may be able to list its actions.
std::string either(std::string_view op, const std::optional<std::string>& set, std::string_view opposite,
                   const std::optional<std::string>& others) {
    if (!set && !others) {
        throw InputError(fmt::format("FSP's {} cannot tell an action from one whose name starts with it", op));
    }
    return fmt::format("\n  {} {}", set ? op : opposite, set ? *set : *others);
}

std::string priority(const model::Network& network, const FspLabels& labels) {
    if (!network.hasPriority()) {
        return "";
    }
    // After hiding, tau is among the actions that are not listed.
    const bool ranked = ranksInternals(network);
    const auto listing = [&](bool urgent) {
        return !ranked && hasInternal(network, urgent)
                   ? std::nullopt
                   : labels.prefixSet([&](const Action& action) { return action.urgent == urgent; }, ranked);
    };
    return either("<<", listing(true), ">>", listing(false));
}

std::string hiding(const model::Network& network, const FspLabels& labels) {
    if (std::ranges::count(network.actions, Visibility::HiddenAtTop, &Action::visibility) == 0) {
        return "";
    }
    const auto listing = [&](Visibility visibility) {
        return labels.prefixSet([&](const Action& action) { return action.visibility == visibility; });
    };
    return either("\\", listing(Visibility::HiddenAtTop), "@", listing(Visibility::Visible));
}

} // namespace

bool fitEndRule(model::PartialModel& model, const Budget& budget) {
    model::Network& network = model.network;
    const auto finishes = [&](model::ProcessId id) { return network.processes[id].mustFinish; };
    const auto participants = network.participants();
    const bool ranked = ranksInternals(network);
    bool fits = std::ranges::any_of(network.processes, &model::Process::mustFinish);
    for (model::ActionId action = 0; action < participants.size(); ++action) {
        const bool becomesTau =
            network.actions[action].visibility == Visibility::Internal && participants[action].size() == 1 && !ranked;
        fits = fits && (becomesTau || std::ranges::any_of(participants[action], finishes));
    }
    if (fits || !network.canFinish) {
        return false;
    }
    model::Process product = lts::compose(network, network.formulas, budget);
    product.name = "PRODUCT";
    network.canFinish = product.mustFinish;
    network.processes = {std::move(product)};
    for (Action& action : network.actions) {
        action.urgent = false;
    }
    for (model::Property& property : model.properties) {
        if (auto* progress = std::get_if<model::Progress>(&property.claim)) {
            for (model::Progress::Goal& goal : progress->goals) {
                goal.unlessFinished = goal.unlessFinished ? std::optional(lostProcess) : std::nullopt;
            }
        }
    }
    return true;
}

bool ranksInternals(const model::Network& network) {
    return hasInternal(network, true) && hasInternal(network, false);
}

std::string writeComposite(const model::PartialModel& model, const FspLabels& labels,
                           const std::vector<std::string>& members, const std::string& name, NameTable& names) {
    const model::Network& network = model.network;
    const bool ranked = ranksInternals(network);
    std::string text;
    std::string body = wrapped(members, " || ", "    ");
    if (labels.hasShared()) {
        const std::string inner = names.claim(name + "_INNER");
        text = fmt::format("||{} = ({}){}\n  \\ {{{}}}.\n", inner, body, ranked ? priority(network, labels) : "",
                           labels.sharedPrefix());
        body = inner;
    }
    return text + fmt::format("{}||{} = ({}){}{}.\n", fsp::keywordOf(model.modifier), name, body,
                              ranked ? "" : priority(network, labels), hiding(network, labels));
}

} // namespace partialmodel::exporting
