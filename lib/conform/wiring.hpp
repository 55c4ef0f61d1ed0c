#pragma once

#include "conform/cast.hpp"

namespace partialmodel::java {

/// Follows what is stored in fields back through the whole program, to tell whether a field that is named after one of
/// several instances lives up to its name. `new Clerk(a, b)` beside `new Clerk(b, a)` does not.
class Wiring {
public:
    /// Why a field's name does not tell its instance.
    struct Crossing {
        Place at;
        /// Completes "the field f ...".
        std::string reason;
    };

    explicit Wiring(const Cast& cast);

    const Cast& cast() const { return cast_; }
    /// Nothing if the code does not speak against the name.
    const std::optional<Crossing>& crossing(FieldId field);

private:
    /// Where a value comes from.
    struct Source {
        enum class Kind : std::uint8_t {
            /// A new object, in register `index` of the method `id`.
            Made,
            /// A look-up by constants, such as `all[0]`, in an object that stays the same. It finds the same object
            /// wherever it has this `key`.
            Fixed,
            /// Any other look-up, placed in the same way.
            Varying,
            /// Register `index` of the method `id`, at its start.
            Parameter,
            /// What the lambda or the method `id` has captured at `index`.
            Captured,
            /// The field `id`, of any object.
            Field,
        };
        Kind kind = Kind::Made;
        std::int32_t id = none;
        std::int32_t index = none;
        std::string_view key;
        auto operator<=>(const Source&) const = default;
    };
    using Sources = std::set<Source>;
    /// The sources of a field that lead no further.
    struct Supply {
        Sources ends;
        /// Whether they pass through a method of the model, which may get other arguments in each round.
        bool isPerRound = false;
    };
    struct Use {
        MethodId method = none;
        const Op* op = nullptr;
    };

    std::optional<Crossing> findCrossing(FieldId id);
    bool areRivals(FieldId id, FieldId other) const;
    const Supply& supplyOf(FieldId id);
    std::vector<std::pair<MethodId, Register>> feeders(const Source& source);
    Sources sourcesOf(MethodId method, std::vector<Register> open, unsigned depth);
    void addResult(MethodId caller, const Op& call, Sources& sources, std::vector<Register>& open, unsigned depth);
    Source lookUp(MethodId method, const Op& op);
    const Sources& resultsOf(MethodId method, unsigned depth);
    void indexUses();

    const Cast& cast_;
    const Hierarchy& hierarchy_;
    const Program& program_;
    bool isIndexed_ = false;
    /// The operations that store in a field, that call a name, and that make a lambda or an object of a class.
    std::map<FieldId, std::vector<Use>> stores_;
    std::map<std::string_view, std::vector<Use>> calls_;
    std::map<MethodId, std::vector<Use>> lambdas_;
    std::map<TypeId, std::vector<Use>> constructions_;
    /// By the method and the register that they write.
    std::map<std::pair<MethodId, Register>, std::vector<const Op*>> writers_;
    std::map<MethodId, Sources> results_;
    std::map<FieldId, Supply> supplies_;
    std::map<FieldId, std::optional<Crossing>> crossings_;
};

} // namespace partialmodel::java
