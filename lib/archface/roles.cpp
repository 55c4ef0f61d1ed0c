#include "archface/roles.hpp"

#include <algorithm>
#include <array>

namespace partialmodel::archface {
namespace {

/// Whether a behaviour has a receiver's bare name, and mentions only its methods.
bool keepsTo(const Outline& outline, Receivers::Receiver own, const Rules& rules) {
    return outline.roots == 1 && !rules.all()[outline.copies[0].rule].path().member &&
           std::ranges::all_of(outline.calls, [&](const Step* step) {
               const Receivers::Target& target = *rules.meaningOf(*step).call;
               return target.component == own.component && (!target.instance || target.instance == own.instance);
           });
}

bool takesAndGivesNothing(const Architecture::Method& method) {
    return std::ranges::any_of(method.overloads, [](const Signature& signature) {
        return signature.returnType == "void" && signature.parameterTypes.empty();
    });
}

/// The name of the method that would give up what this one takes: `unlock` for `lock`, `readUnlock` for `readLock`.
std::optional<std::string> releaserOf(std::string name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> pairs{
        {{"lock", "unlock"}, {"Lock", "Unlock"}, {"acquire", "release"}, {"Acquire", "Release"}}};
    for (const auto& [take, give] : pairs) {
        if (const std::size_t at = name.find(take); at != std::string::npos) {
            return name.replace(at, take.size(), give);
        }
    }
    return std::nullopt;
}

std::vector<std::string> namesOf(const Architecture& architecture, const std::vector<std::size_t>& instances) {
    std::vector<std::string> names;
    names.reserve(instances.size());
    for (const std::size_t instance : instances) {
        names.push_back(architecture.instances[instance].name);
    }
    return names;
}

void warnOfUnorderedPairs(const Architecture& architecture, std::size_t id, const Receivers& receivers,
                          Reporter reporter) {
    const Architecture::Component& component = architecture.components[id];
    for (std::size_t take = 0; take < component.methods.size(); ++take) {
        const Architecture::Method& method = component.methods[take];
        const auto releaser = !component.declared && method.name == "get" ? "put" : releaserOf(method.name);
        if (!releaser || !receivers.findMethod(id, *releaser)) {
            continue;
        }
        std::vector<std::size_t> unordered = receivers.details(id).instances;
        std::erase_if(unordered, [&](std::size_t instance) {
            return std::ranges::binary_search(architecture.instances[instance].governed, take);
        });
        if (!unordered.empty()) {
            reporter.warn(component.declared ? method.overloads.front().where : component.where,
                          "{1} and {2} look like a lock, but no protocol orders them on {3}, so they never block; if "
                          "they should, add {0} = ({0}.{1} -> {0}.{2} -> {0});",
                          component.name, method.name, *releaser, listed(namesOf(architecture, unordered)));
        }
    }
}

} // namespace

std::vector<Casting> castBehaviours(const std::vector<Outline>& outlines, const Rules& rules,
                                    const Receivers& receivers, Reporter reporter) {
    // Two of an instance's callers are enough to tell whether it has one besides its own behaviour.
    std::unordered_map<std::size_t, std::pair<const Outline*, const Outline*>> firstAndLastCaller;
    for (const Outline& outline : outlines) {
        for (const Step* step : outline.calls) {
            if (const auto instance = rules.meaningOf(*step).call->instance) {
                firstAndLastCaller.try_emplace(*instance, &outline, &outline).first->second.second = &outline;
            }
        }
    }
    const auto othersCall = [&](const Outline& outline, std::size_t instance) {
        const auto callers = firstAndLastCaller.find(instance);
        return callers != firstAndLastCaller.end() && callers->second != std::pair(&outline, &outline);
    };

    std::vector<Casting> castings;
    std::unordered_set<std::size_t> withOwnProtocol;
    for (const Outline& outline : outlines) {
        const auto own = receivers.find(outline.name);
        if (!own || !keepsTo(outline, *own, rules) || (own->instance && !othersCall(outline, *own->instance))) {
            castings.emplace_back();
            for (const Step* step : outline.calls) {
                if (!rules.meaningOf(*step).call->instance) {
                    reporter.fail(step->path.span.begin, "the component {} has several instances; name one of them",
                                  step->path.head.text);
                }
            }
        } else if (receivers.isParameter(outline.name)) {
            castings.push_back({model::Role::Protocol, {*own->instance}});
            withOwnProtocol.insert(*own->instance);
        } else {
            castings.push_back({model::Role::Protocol, receivers.details(own->component).instances});
        }
    }
    for (std::size_t at = 0; at < outlines.size(); ++at) {
        if (!receivers.isParameter(outlines[at].name)) {
            std::erase_if(castings[at].instances, [&](std::size_t other) { return withOwnProtocol.contains(other); });
        }
    }
    return castings;
}

std::vector<Lock> findLocks(const Architecture& architecture, const Receivers& receivers, Reporter reporter) {
    std::vector<Lock> locks;
    for (std::size_t id = 0; id < architecture.components.size(); ++id) {
        warnOfUnorderedPairs(architecture, id, receivers, reporter);
        const Architecture::Component& component = architecture.components[id];
        const auto get = receivers.findMethod(id, "get");
        const auto put = receivers.findMethod(id, "put");
        if (!get || !put || !takesAndGivesNothing(component.methods[*get]) ||
            !takesAndGivesNothing(component.methods[*put])) {
            continue;
        }
        Lock lock{receivers.details(id).instances, *get, *put, component.methods[*get].overloads.front().where};
        std::erase_if(lock.instances, [&](std::size_t other) { return architecture.instances[other].protocol; });
        if (!lock.instances.empty()) {
            reporter.note(lock.where,
                          "{0} declares get() and put(), so {1} {2} (get -> put -> again); a protocol named {0}, or "
                          "after an instance, overrides this",
                          component.name, listed(namesOf(architecture, lock.instances)),
                          lock.instances.size() == 1 ? "is taken as a lock" : "are taken as locks");
            locks.push_back(std::move(lock));
        }
    }
    return locks;
}

} // namespace partialmodel::archface
