#pragma once

#include "archface/inheritance.hpp"
#include "archface/reporter.hpp"

#include <map>

namespace partialmodel::archface {

/// A system's components and instances. It adds each to the architecture when the system first uses it.
class Receivers {
public:
    /// What a name before a dot stands for. A component that has several instances is none of them.
    struct Receiver {
        std::size_t component = 0;
        std::optional<std::size_t> instance;
    };
    struct Target : Receiver {
        std::size_t method = 0;
    };

    /// Methods of which exactly one exists.
    struct Alternatives {
        std::vector<std::size_t> methods;
        model::Location where;
    };
    /// What `Architecture::Component` leaves out.
    struct Details {
        std::vector<std::size_t> instances;
        std::unordered_map<std::string, std::size_t> methodNamed;
        /// For each method.
        std::vector<bool> uncertain;
        std::vector<Alternatives> alternatives;
    };

    Receivers(const Tree& tree, const std::vector<const Parameter*>& parameters, Architecture& architecture,
              Reporter reporter);

    bool hasParameters() const { return hasParameters_; }
    bool isComponent(const std::string& name) const { return inheritance_.find(name).has_value(); }
    bool isParameter(const std::string& name) const { return hasParameters_ && instanceNamed_.contains(name); }
    /// The base's name for a component; any other name as it is.
    const std::string& canonical(const std::string& name) const;

    /// Looks among those that the system uses so far.
    std::optional<Receiver> find(const std::string& name) const;
    std::optional<std::size_t> findMethod(std::size_t component, const std::string& name) const;
    /// These throw if there is no such receiver or method.
    Receiver use(const Name& name);
    Target use(const Path& call);

    const Details& details(std::size_t component) const { return details_[component]; }
    /// `Component.method`
    std::string nameOf(std::size_t component, std::size_t method) const;

private:
    std::size_t useComponent(const Name& name);
    void addMembers(const ComponentDeclaration& declaration, std::size_t component);
    std::size_t addMethod(std::size_t component, const std::string& name);
    void addInstance(const std::string& name, std::size_t component, model::Location where);
    [[noreturn]] void failOnReceiver(const Name& name) const;

    const Tree& tree_;
    Architecture& architecture_;
    Reporter reporter_;
    Inheritance inheritance_;
    bool hasParameters_;
    std::unordered_map<std::string, std::size_t> componentNamed_;
    std::unordered_map<std::string, std::size_t> instanceNamed_;
    std::vector<Details> details_;
};

} // namespace partialmodel::archface
