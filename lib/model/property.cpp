#include "model/property.hpp"

namespace partialmodel::model {

Progress defaultProgress(const Network& network) {
    Progress progress;
    for (ActionId action = 0; action < network.actions.size(); ++action) {
        if (network.actions[action].visibility != Visibility::Internal) {
            progress.goals.push_back({network.actions[action].name, {action}});
        }
    }
    return progress;
}

} // namespace partialmodel::model
