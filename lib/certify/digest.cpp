#include "certify/digest.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace partialmodel::proof {

std::string digest(std::string_view bytes) {
    return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(bytes.data(), bytes.size()));
}

std::string fingerprint(const model::PartialModel& model) {
    std::string text;
    const auto line = [&](std::string_view name, auto... numbers) {
        text += name;
        ((text += ' ' + std::to_string(numbers)), ...);
        text += '\n';
    };
    const model::Network& network = model.network;
    const logic::Formulas& formulas = network.formulas;
    line(model.system, network.canFinish);
    for (std::size_t id = 0; id < model.decisions.size(); ++id) {
        line(model.decisions[id].name, formulas.domains()[id].low, formulas.domains()[id].high);
    }
    for (std::uint32_t id = 0; id < formulas.size(); ++id) {
        const logic::Formula node = logic::Formula::ofNode(id);
        if (formulas.isAtom(node)) {
            const logic::Atom& atom = formulas.atom(node);
            line("atom", atom.variable, atom.values.low, atom.values.high);
        }
        for (const logic::Formula operand : formulas.operands(node)) {
            line("", id, operand.code());
        }
    }
    for (const model::Constraint& constraint : model.constraints) {
        line("require", constraint.holds.code());
    }
    for (const model::Action& action : network.actions) {
        line(action.name, action.urgent);
    }
    for (const model::Process& process : network.processes) {
        line(process.name, process.mustFinish, process.states.size(), process.alphabet.size());
        for (const model::Start& start : process.starts) {
            line("start", start.state, start.guard.code());
        }
        for (const model::Transition& t : process.transitions) {
            line("", t.from, t.action, t.to, t.guard.code());
        }
    }
    for (const model::Property& property : model.properties) {
        line(property.name, property.claim.index());
    }
    return digest(text);
}

} // namespace partialmodel::proof
