#include "conform/values.hpp"

#include <algorithm>

namespace partialmodel::java {
namespace {

using Kind = Atom::Kind;

constexpr std::size_t maxAtomsInValue = 24;
/// How deeply objects and lambdas may hold one another.
constexpr unsigned maxValueDepth = 5;

bool isLess(const Atom* a, const Atom* b) {
    return *a < *b;
}

} // namespace

Values::Values(Wiring& wiring, std::size_t thread)
    : wiring_(wiring), cast_(wiring.cast()), program_(cast_.hierarchy().program()), bindings_(cast_.variables(thread)),
      values_(1) {
    const Value any = values_[unknown(none)];
    tooMany_ = static_cast<ValueId>(values_.size());
    values_.push_back(any);
}

ValueId Values::of(Atom atom) {
    Value value;
    if (atom.kind == Kind::Instance && cast_.sharesClass(atom.id)) {
        value.worth = Worth::Much;
    } else if (atom.kind == Kind::Instance || atom.kind == Kind::Lambda) {
        value.worth = Worth::Some;
    }
    for (std::vector<ValueId>* parts : {&atom.captures, &atom.arguments}) {
        for (ValueId& part : *parts) {
            if (values_[part].depth >= maxValueDepth) {
                part = unknown(none);
            }
            value.depth = std::max(value.depth, values_[part].depth + 1);
            value.worth = std::max(value.worth, worth(part));
        }
    }
    const auto [entry, isNew] = singletons_.try_emplace(std::move(atom), values_.size());
    if (isNew) {
        value.atoms = {&entry->first};
        values_.push_back(std::move(value));
    }
    return entry->second;
}

ValueId Values::lambda(MethodId method, std::vector<ValueId> captures) {
    return of({Kind::Lambda, program_.methods[method].implements, method, std::move(captures)});
}

ValueId Values::join(ValueId a, ValueId b) {
    if (a == b || a == noValue || b == noValue) {
        return std::max(a, b);
    }
    if (a == tooMany_ || b == tooMany_) {
        return tooMany_;
    }
    const auto [entry, isNew] = joins_.try_emplace(std::minmax(a, b));
    if (isNew) {
        Value both{{}, std::max(values_[a].depth, values_[b].depth), std::max(worth(a), worth(b))};
        std::ranges::set_union(atoms(a), atoms(b), std::back_inserter(both.atoms), isLess);
        entry->second = both.atoms.size() > maxAtomsInValue ? tooMany_ : intern(std::move(both));
    }
    return entry->second;
}

ValueId Values::intern(Value value) {
    if (value.atoms.size() == 1) {
        return singletons_.at(*value.atoms[0]);
    }
    const auto [entry, isNew] = sets_.try_emplace(value.atoms, values_.size());
    if (isNew) {
        values_.push_back(std::move(value));
    }
    return entry->second;
}

/// `change` returns what replaces an atom, or `noValue` to keep it.
template <class Change>
ValueId Values::mapped(ValueId value, Change change) {
    if (std::ranges::all_of(atoms(value), [&](const Atom* atom) { return change(*atom) == noValue; })) {
        return value;
    }
    ValueId result = noValue;
    for (const Atom* atom : atoms(value)) {
        const ValueId changed = change(*atom);
        result = join(result, changed != noValue ? changed : of(*atom));
    }
    return result;
}

ValueId Values::narrowed(ValueId value, TypeId type) {
    return mapped(value, [&](const Atom& atom) {
        const bool isWider = atom.kind == Kind::Unknown && cast_.hierarchy().narrower(atom.type, type) != atom.type;
        return isWider ? unknown(type) : noValue;
    });
}

/// An object that is known to be one instance never becomes another.
ValueId Values::settled(ValueId value, InstanceId instance) {
    if (instance == none) {
        return value;
    }
    return mapped(value, [&](const Atom& atom) {
        const bool isOpen = atom.kind == Kind::Unknown || atom.kind == Kind::Made;
        return isOpen && cast_.mayBe(atom.type, atom.isExact(), instance)
                   ? of({Kind::Instance, atom.isExact() ? atom.type : none, instance})
                   : noValue;
    });
}

ValueId Values::ofVariable(ValueId value, std::string_view name) {
    const auto binding = bindings_.find(name);
    if (binding == bindings_.end()) {
        return value;
    }
    const ValueId result = settled(value, binding->second);
    if (std::ranges::any_of(atoms(result), [&](const Atom* atom) {
            return atom->kind == Kind::Instance && atom->id == binding->second;
        })) {
        usedBindings_.insert(binding->first);
    }
    return result;
}

ValueId Values::readUndeclared(std::string_view name) {
    return settled(ofVariable(unknown(none), name), cast_.instanceNamed(name));
}

ValueId Values::readField(FieldId id, ValueId object) {
    const Field& field = program_.fields[id];
    const bool dependsOnObject = !field.isStatic && std::ranges::any_of(field.origins, [](const Field::Origin& origin) {
        return origin.constructor != none;
    });
    const auto [entry, isNew] = fields_.try_emplace({id, dependsOnObject ? object : noValue}, noValue);
    if (!isNew) {
        // Fields that are assigned to one another meet themselves here, before they have a value.
        return entry->second != noValue ? entry->second : unknown(field.type);
    }
    ValueId value = noValue;
    const InstanceId namesake = cast_.instanceNamed(field.name);
    const std::optional<Wiring::Crossing>& crossing = wiring_.crossing(id);
    bool isStored = false;
    for (const Field::Origin& origin : field.origins) {
        value = join(value, readOrigin(field, origin, entry->first.second));
        // A field that is named after an instance may start as that, whichever other fields are copied into it.
        isStored = isStored || namesake == none || origin.field == none;
    }
    value = ofVariable(narrowed(isStored ? value : join(value, unknown(field.type)), field.type), field.name);
    const ValueId named = settled(value, namesake);
    if (crossing && named != value) {
        crossedFields_.emplace(id, *crossing);
    }
    return entry->second = crossing ? value : named;
}

ValueId Values::readOrigin(const Field& field, const Field::Origin& origin, ValueId object) {
    const Hierarchy& hierarchy = cast_.hierarchy();
    if (origin.field != none) {
        return readField(origin.field, noValue);
    }
    if (origin.constructor != none) {
        return readParameter(field, origin, object);
    }
    if (origin.lambda == none && origin.made == none) {
        return unknown(field.type);
    }
    const ValueId value = origin.lambda != none ? lambda(origin.lambda, {}) : of({Kind::Made, origin.made});
    // Code that is not given here may put any subclass into an open field.
    const bool isOpen = !field.isClosed && hierarchy.inSource(field.type) && origin.made != none &&
                        !program_.types[origin.made].name.empty();
    return isOpen ? unknown(field.type) : value;
}

ValueId Values::readParameter(const Field& field, const Field::Origin& origin, ValueId object) {
    ValueId value = object == noValue ? unknown(field.type) : noValue;
    for (const Atom* atom : atoms(object)) {
        const bool setsField =
            atom->kind == Kind::Made && atom->id != none &&
            std::ranges::find(field.origins, atom->id, &Field::Origin::constructor) != field.origins.end();
        if (!setsField) {
            value = join(value, atom->kind == Kind::Null ? of(*atom) : unknown(field.type));
        } else if (atom->id == origin.constructor) {
            value = join(value, origin.parameter < atom->arguments.size() ? atom->arguments[origin.parameter]
                                                                          : unknown(field.type));
        }
    }
    return value;
}

} // namespace partialmodel::java
