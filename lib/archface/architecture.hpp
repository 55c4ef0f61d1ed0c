#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/model.hpp>

#include <optional>

namespace partialmodel::archface {

/// A Java method's declaration. Types are as written, without blanks but around `extends` and `super`:
/// `java.util.Map<K,List<? extends V>>`, `int[]`, `String...`.
struct Signature {
    std::string name;
    std::vector<std::string> modifiers;
    /// The names alone: `T` for `<T extends Comparable<T>>`.
    std::vector<std::string> typeParameters;
    /// Empty for a constructor. iArch declares one as a `void` method that has the component's name.
    std::string returnType;
    std::vector<std::string> parameterTypes;
    std::vector<std::string> exceptions;
    model::Location where;
};

/// What a system declares, beside its network. Indices of processes, states and actions, and formulas, are those of
/// the model that `load` makes of the same input.
struct Architecture {
    struct Method {
        std::string name;
        /// Empty if the component is not `declared`.
        std::vector<Signature> overloads;
        /// The designs that have it: `always`, unless it is optional or an alternative.
        logic::Formula exists = logic::always;
    };

    struct Component {
        /// The base's name, and those of the components that extend it.
        std::string name;
        std::vector<std::string> extensions;
        /// False for a receiver that is only called. Its methods are those called.
        bool declared = true;
        std::vector<Method> methods;
        model::Location where;
    };

    struct Instance {
        /// A parameter's name or, in a connector without parameters, the component's.
        std::string name;
        std::size_t component = 0;
        std::optional<model::ProcessId> protocol;
        /// The methods that its protocol mentions, whether or not a thread calls them. Ascending.
        std::vector<std::size_t> governed;
        model::Location where;
    };

    /// An instance, and one of its component's methods.
    struct Callee {
        std::size_t instance = 0;
        std::size_t method = 0;
        auto operator<=>(const Callee&) const = default;
    };

    /// One of the behaviours that were merged into a thread.
    struct Behaviour {
        /// The method that names it, as in `P.copy`.
        std::optional<Callee> entry;
        /// Where a round of it begins: the thread's start or, among several behaviours, the state after its `tau`.
        model::StateId start = 0;
        model::Location where;
    };

    struct Thread {
        std::string name;
        model::ProcessId process = 0;
        /// The instance whose name it has.
        std::optional<std::size_t> instance;
        std::vector<Behaviour> behaviours;
        /// For each state, the designs in which it lies between rounds: there the thread starts again, or has
        /// finished, before it makes another call or choice. Always at state 0, which is the one start.
        std::vector<logic::Formula> betweenRounds;
    };

    struct Call {
        std::size_t thread = 0;
        Callee callee;
        /// Its result or its argument, as in `a.tryLock:true`. Empty if it has none, and may then have any.
        std::string value;

        bool fits(std::string_view other) const { return value.empty() || other.empty() || value == other; }
    };

    /// The class with the `main` method whose threads these are. Empty if the model does not say.
    std::string program;
    /// Only those that the system uses.
    std::vector<Component> components;
    std::vector<Instance> instances;
    std::vector<Thread> threads;
    /// For each action of the network. A `tau` is no call.
    std::vector<std::optional<Call>> calls;
};

/// Reads the first `fileCount` of `sources` again. The arguments are those that `Model::Data` keeps.
Architecture architectureOf(const model::Sources& sources, std::size_t fileCount, const LoadOptions& options,
                            const Budget& budget);

} // namespace partialmodel::archface
