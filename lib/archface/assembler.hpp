#pragma once

#include "archface/automaton.hpp"
#include "archface/roles.hpp"

namespace partialmodel::archface {

/// Builds the network, and the architecture's threads and calls. Add all threads before any protocol.
class Assembler {
public:
    Assembler(const Rules& rules, const Receivers& receivers, GuardSpace& space, model::PartialModel& model,
              Architecture& architecture);

    void addThread(const Outline& outline, const Flow& flow);
    void addProtocol(const Outline& outline, const Flow& flow, const std::vector<std::size_t>& instances);
    void addLock(const Lock& lock);

    /// For `THREAD.receiver.method`, its action; for `receiver.method`, those of all threads.
    std::vector<model::ActionId> actionsNamed(const std::string& dottedLabel) const;

private:
    Automaton build(const Outline& outline, const Flow& flow, model::Role role);
    Architecture::Callee calleeOf(const Step& call) const;
    model::ActionId addAction(model::Action action, std::optional<Architecture::Call> call);
    const std::vector<model::ActionId>& callsOf(Architecture::Callee callee) const;
    /// The `action` of each of the pattern's transitions is a method, or `Automaton::tau`.
    void govern(std::size_t instance, const std::vector<std::size_t>& methods, const model::Process& pattern);
    void add(model::Process process);
    [[noreturn]] void failOnSize(model::Location where) const;

    const Rules& rules_;
    const Receivers& receivers_;
    GuardSpace& space_;
    model::Network& network_;
    Architecture& architecture_;
    Reporter reporter_;
    std::map<Architecture::Callee, std::vector<model::ActionId>> calls_;
    std::unordered_map<std::string, std::size_t> threadNamed_;
    std::size_t transitions_ = 0;
};

} // namespace partialmodel::archface
