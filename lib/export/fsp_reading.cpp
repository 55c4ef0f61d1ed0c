#include "export/fsp_parts.hpp"
#include "export/presence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::exporting {

Reading::Reading(const model::Network& network, std::vector<model::Decision> names, logic::DesignSpace& space,
                 logic::DesignSet designs)
    : scope(space, designs), conditions(std::move(names), network.formulas, scope),
      ends(network.canFinish && std::ranges::all_of(network.processes, [&](const model::Process& process) {
               return !process.mustFinish || Presence(process, scope).hasEnd();
           })) {}

const std::string& Reading::text(logic::Formula condition) {
    const std::optional<std::string>& written = conditions.of(condition);
    if (!written) {
        throw InputError(fmt::format("as FSP, a condition on the decisions is longer than the limit of {} characters",
                                     maxConditionLength));
    }
    return *written;
}

std::vector<std::vector<std::size_t>> groupAlike(std::deque<Reading>& readings,
                                                 const std::function<std::string(Reading&)>& write) {
    std::vector<std::vector<std::size_t>> groups;
    std::unordered_map<std::string, std::size_t> groupOf;
    for (std::size_t at = 0; at < readings.size(); ++at) {
        const auto [group, fresh] = groupOf.try_emplace(readings.size() == 1 ? "" : write(readings[at]), groups.size());
        (fresh ? groups.emplace_back() : groups[group->second]).push_back(at);
    }
    return groups;
}

} // namespace partialmodel::exporting
