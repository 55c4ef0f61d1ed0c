#pragma once

#include "conform/wiring.hpp"

#include <deque>

namespace partialmodel::java {

/// A set of atoms: all that a register may hold. The empty set says that nothing has reached it yet.
using ValueId = std::uint32_t;
inline constexpr ValueId noValue = 0;

/// What is known of one object.
struct Atom {
    enum class Kind : std::uint8_t {
        Null,
        /// A string or a number.
        Inert,
        /// Any object of `type`.
        Unknown,
        /// The model's instance `id`, of exactly `type` if that is given.
        Instance,
        /// An object of exactly `type`, which this thread made with the constructor `id` if that is given.
        Made,
        /// The lambda `id`, whose interface is `type`.
        Lambda,
    };
    Kind kind = Kind::Null;
    TypeId type = none;
    std::int32_t id = none;
    /// Those that are not listed are not known.
    std::vector<ValueId> captures;
    std::vector<ValueId> arguments;

    bool isExact() const { return kind != Kind::Unknown && type != none; }
    auto operator<=>(const Atom&) const = default;
};

/// How much is lost if a value is forgotten.
enum class Worth : std::uint8_t {
    Little,
    /// It holds a lambda, or an instance that its own class would tell.
    Some,
    /// It holds one of several instances of a class.
    Much,
};

/// The values of one thread. Each is finite: what is too wide or too deep gives way to `Unknown`, which is safe.
class Values {
public:
    Values(Wiring& wiring, std::size_t thread);

    const std::vector<const Atom*>& atoms(ValueId value) const { return values_[value].atoms; }
    ValueId of(Atom atom);
    ValueId unknown(TypeId type) { return of({Atom::Kind::Unknown, type}); }
    ValueId lambda(MethodId method, std::vector<ValueId> captures);
    ValueId join(ValueId a, ValueId b);
    Worth worth(ValueId value) const { return values_[value].worth; }

    /// The value, once it is known to have a type.
    ValueId narrowed(ValueId value, TypeId type);
    /// The value of a variable of this name, which a binding may settle.
    ValueId ofVariable(ValueId value, std::string_view name);
    /// The value of a field that is not declared, which a binding or the name itself may settle.
    ValueId readUndeclared(std::string_view name);
    /// All that the code stores in a field of an object.
    ValueId readField(FieldId field, ValueId object);

    /// The names of the thread's bindings that settled something.
    const std::set<std::string_view>& usedBindings() const { return usedBindings_; }
    /// The fields that were read, and whose names would have settled them but for what is stored there.
    const std::map<FieldId, Wiring::Crossing>& crossedFields() const { return crossedFields_; }

private:
    struct Value {
        std::vector<const Atom*> atoms;
        unsigned depth = 0;
        Worth worth = Worth::Little;
    };

    template <class Change>
    ValueId mapped(ValueId value, Change change);
    ValueId intern(Value value);
    ValueId settled(ValueId value, InstanceId instance);
    ValueId readOrigin(const Field& field, const Field::Origin& origin, ValueId object);
    ValueId readParameter(const Field& field, const Field::Origin& origin, ValueId object);

    Wiring& wiring_;
    const Cast& cast_;
    const Program& program_;
    const std::map<std::string, InstanceId, std::less<>>& bindings_;
    std::set<std::string_view> usedBindings_;
    std::map<FieldId, Wiring::Crossing> crossedFields_;
    std::map<Atom, ValueId> singletons_;
    std::deque<Value> values_;
    std::map<std::vector<const Atom*>, ValueId> sets_;
    /// Absorbs every other value.
    ValueId tooMany_ = noValue;
    std::map<std::pair<ValueId, ValueId>, ValueId> joins_;
    std::map<std::pair<FieldId, ValueId>, ValueId> fields_;
};

} // namespace partialmodel::java
