#include "certify/make/search.hpp"

namespace partialmodel::proof {

Alignment::Alignment(const engine::Task& task, const Vocabulary& words) {
    for (std::size_t id = 0; id < task.network().processes.size(); ++id) {
        variableOfProcess.push_back(words.process(id));
    }
    const ltl::Violation* violation = task.violation();
    if (violation == nullptr) {
        return;
    }
    std::map<ltl::NodeId, std::uint32_t> twins{{violation->root, words.monitor->root}};
    for (auto pair = twins.rbegin(); pair != twins.rend(); ++pair) {
        const auto [id, twinId] = *pair;
        const ltl::Node& node = violation->nodes[id];
        const Monitor::Node& twin = words.monitor->nodes[twinId];
        if (node.operands.size() != twin.operands.size()) {
            throw std::logic_error("the engines and the verifier read a formula differently");
        }
        for (std::size_t index = 0; index < node.operands.size(); ++index) {
            twins.emplace(node.operands[index], twin.operands[index]);
        }
        if (node.op == ltl::Op::Fluent) {
            variableOfProcess[node.observer] = words.fluent(twin.fluent);
        }
        if (words.owed[twinId] != logic::never) {
            owed[id] = words.owed[twinId];
        }
    }
}

} // namespace partialmodel::proof
