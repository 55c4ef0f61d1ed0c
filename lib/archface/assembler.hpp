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
    /// For an instance, an array or a component that a `lock` statement names. Add the written protocols first.
    void addOwnedLocks(const Name& name);

    /// For `THREAD.receiver.method`, its action; for `receiver.method`, those of all threads. A value may follow.
    std::vector<model::ActionId> actionsNamed(const std::string& dottedLabel) const;

private:
    /// A call that a protocol allows. An empty value is any.
    struct Offer {
        std::size_t method = 0;
        std::string value;
    };

    std::vector<model::ActionId> callsNamed(const std::string& dottedLabel) const;
    model::ActionId actionOf(std::size_t thread, const Step& call) const;
    void addOwnedLock(std::size_t instance, model::Location where);
    Automaton build(const Outline& outline, const Flow& flow, model::Role role);
    Architecture::Callee calleeOf(const Step& call) const;
    model::ActionId addAction(model::Action action, std::optional<Architecture::Call> call);
    const std::vector<model::ActionId>& callsOf(Architecture::Callee callee) const;
    /// The `action` of each of the pattern's transitions is the index of an offer, or `Automaton::tau`.
    void govern(std::size_t instance, const std::vector<std::size_t>& methods, const std::vector<Offer>& offers,
                const model::Process& pattern);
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
