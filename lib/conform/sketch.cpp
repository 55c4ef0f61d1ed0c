#include "conform/sketch.hpp"

#include "support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace partialmodel::java {
namespace {

/// Each costs an analysis of all that it reaches, and a model with more is past reading.
constexpr std::size_t maxDefaultEntries = 200;

/// Who calls what. `main`, and the lambdas that start threads, only set the system up, and do not count.
struct Usage {
    std::set<MethodId> setUp;
    std::set<MethodId> called;
    /// The classes on which another calls a method, and the classes that do so.
    std::set<TypeId> receivers;
    std::set<TypeId> callers;

    Usage(const Hierarchy& hierarchy, bool countsSetUp) {
        const Program& program = hierarchy.program();
        setUp = countsSetUp ? std::set<MethodId>() : findSetUp(program);
        for (MethodId id = 0; id < std::ssize(program.methods); ++id) {
            const Method& method = program.methods[id];
            if (!method.hasBody() || setUp.contains(id)) {
                continue;
            }
            program.budget().tick(5 * program.body(id).ops.size());
            for (const Op& op : program.body(id).ops) {
                if (op.kind != OpKind::Call || op.name == constructorName || op.method == id ||
                    !hierarchy.inSource(op.type)) {
                    continue;
                }
                called.insert(op.method);
                if (op.from != 0 && program.types[op.type].isTopLevel &&
                    (op.type != method.owner || op.dispatch == Dispatch::Virtual)) {
                    receivers.insert(op.type);
                    callers.insert(method.owner);
                }
            }
        }
    }

    static std::set<MethodId> findSetUp(const Program& program) {
        std::vector<MethodId> open;
        for (MethodId id = 0; id < std::ssize(program.methods); ++id) {
            const Method& method = program.methods[id];
            if (method.isDetached || (method.name == "main" && method.isStatic && method.hasBody())) {
                open.push_back(id);
            }
        }
        std::set<MethodId> setUp;
        while (!open.empty()) {
            const MethodId id = open.back();
            open.pop_back();
            for (const Op& op : program.body(id).ops) {
                if (op.kind == OpKind::Lambda && !setUp.contains(op.method)) {
                    open.push_back(op.method);
                }
            }
            setUp.insert(id);
        }
        return setUp;
    }
};

TypeId sourceClass(const Program& program, const std::string& name) {
    const std::vector<TypeId> found = classesNamed(program, name);
    if (found.empty() || !program.types[found[0]].inSource) {
        std::vector<std::string> names;
        for (const Type& type : program.types) {
            names.push_back(type.inSource ? type.name : "");
        }
        throw InputError(fmt::format("the code has no class '{}'{}", name, didYouMean(name, names)));
    }
    if (found.size() > 1) {
        throw InputError(fmt::format("'{}' could be {} or {}", name, program.types[found[0]].qualified,
                                     program.types[found[1]].qualified));
    }
    return found[0];
}

class Sketcher {
public:
    Sketcher(const Hierarchy& hierarchy, const ExtractOptions& options)
        : hierarchy_(hierarchy), program_(hierarchy.program()), options_(options) {}

    Architecture run() {
        std::optional<Usage> usage;
        if (options_.classes.empty() || options_.entries.empty()) {
            usage.emplace(hierarchy_, false);
            if (usage->receivers.empty()) {
                usage.emplace(hierarchy_, true);
            }
        }
        for (const std::string& name : options_.classes) {
            componentOf(sourceClass(program_, name));
        }
        for (const TypeId type : options_.classes.empty() ? usage->receivers : std::set<TypeId>()) {
            // A component has only a simple name.
            if (classesNamed(program_, program_.types[type].name).size() == 1) {
                componentOf(type);
            }
        }
        for (const std::string& entry : options_.entries) {
            addEntry(entry);
        }
        if (options_.entries.empty()) {
            addUncalledEntries(*usage);
        }
        return std::move(architecture_);
    }

private:
    bool isOffered(TypeId type, const Method& method) const {
        return !method.isPrivate && method.name != constructorName &&
               !hierarchy_.is(method.owner, "java.lang.Object") &&
               !(method.isStatic && program_.types[type].isInterface);
    }

    std::size_t componentOf(TypeId id) {
        const auto [entry, isNew] = components_.try_emplace(id, components_.size());
        if (!isNew) {
            return entry->second;
        }
        const Type& type = program_.types[id];
        const bool takesPrefix = std::isupper(static_cast<unsigned char>(stem(type.name)[0])) != 0;
        Architecture::Component component{(takesPrefix ? "c" : "") + std::string(stem(type.name))};
        if (!taken_.insert(component.name).second) {
            throw InputError(fmt::format("two classes would both be the component {}; choose the classes with --class",
                                         component.name));
        }
        std::set<std::string> names;
        for (const Member& member : type.members) {
            const Method& method = program_.methods[member.method];
            if (isOffered(id, method) && names.insert(method.name).second) {
                component.methods.push_back({method.name});
            }
        }
        architecture_.components.push_back(std::move(component));
        for (const std::string& name : instanceNames(id)) {
            architecture_.instances.push_back({name, entry->second});
        }
        return entry->second;
    }

    /// Where a class has several fields of the type, each is an instance. Otherwise there is one.
    std::set<std::string> instanceNames(TypeId type) {
        program_.budget().tick(program_.fields.size());
        std::map<TypeId, std::set<std::string>> fieldsByOwner;
        for (const Field& field : program_.fields) {
            if (field.type == type && hierarchy_.inSource(field.owner) && field.owner != type &&
                !taken_.contains(field.name)) {
                fieldsByOwner[field.owner].insert(field.name);
            }
        }
        std::set<std::string> names;
        for (const auto& [owner, fields] : fieldsByOwner) {
            if (fields.size() > 1) {
                names.insert(fields.begin(), fields.end());
            }
        }
        if (names.empty()) {
            std::string name(stem(program_.types[type].name));
            name[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
            while (taken_.contains(name)) {
                name += '_';
            }
            names.insert(name);
        }
        taken_.insert(names.begin(), names.end());
        return names;
    }

    void addEntry(const std::string& entry) {
        const std::size_t dot = entry.rfind('.');
        if (dot == std::string::npos) {
            throw InputError(fmt::format("an entry is written Class.method, which '{}' is not", entry));
        }
        addEntry(sourceClass(program_, entry.substr(0, dot)), entry.substr(dot + 1));
    }

    void addEntry(TypeId type, const std::string& name) {
        program_.budget().tick(architecture_.instances.size() + architecture_.threads.size());
        const std::size_t component = componentOf(type);
        const std::vector<Architecture::Method>& methods = architecture_.components[component].methods;
        const auto method = std::ranges::find(methods, name, &Architecture::Method::name);
        if (method == methods.end()) {
            std::vector<std::string> names;
            std::ranges::transform(methods, std::back_inserter(names), &Architecture::Method::name);
            throw InputError(fmt::format("{} has no method '{}' that is not private{}", program_.types[type].name, name,
                                         didYouMean(name, names)));
        }
        for (std::size_t instance = 0; instance < architecture_.instances.size(); ++instance) {
            if (architecture_.instances[instance].component != component) {
                continue;
            }
            std::vector<Architecture::Thread>& threads = architecture_.threads;
            auto thread = std::ranges::find(threads, instance, &Architecture::Thread::instance);
            if (thread == threads.end()) {
                thread = threads.insert(thread, {.name = architecture_.instances[instance].name, .instance = instance});
            }
            const Callee callee{instance, static_cast<std::size_t>(method - methods.begin())};
            if (std::ranges::find(thread->behaviours, callee, &Architecture::Behaviour::entry) ==
                thread->behaviours.end()) {
                thread->behaviours.push_back({callee});
            }
        }
    }

    /// Of the chosen classes or, if none are chosen, of all that could lead to a component.
    void addUncalledEntries(const Usage& usage) {
        std::vector<std::pair<TypeId, std::string>> entries;
        for (TypeId type = 0; type < std::ssize(program_.types); ++type) {
            const bool callsOthers = program_.types[type].isTopLevel && !program_.types[type].isAbstract &&
                                     std::ranges::any_of(hierarchy_.ancestors(type), [&](TypeId ancestor) {
                                         return usage.callers.contains(ancestor);
                                     });
            if (options_.classes.empty() ? !callsOthers : !components_.contains(type)) {
                continue;
            }
            for (const Member& member : program_.types[type].members) {
                const Method& method = program_.methods[member.method];
                const auto isCalled = [&](MethodId id) { return usage.called.contains(id); };
                if (method.hasBody() && isOffered(type, method) && !isCalled(member.method) &&
                    std::ranges::none_of(method.overrides, isCalled) && !usage.setUp.contains(member.method)) {
                    entries.emplace_back(type, method.name);
                }
            }
        }
        if (entries.size() > maxDefaultEntries) {
            throw InputError(fmt::format("{} methods could start a thread, such as {}.{}; choose some with --entry, or "
                                         "their classes with --class",
                                         entries.size(), program_.types[entries[0].first].name, entries[0].second));
        }
        for (const auto& [type, name] : entries) {
            addEntry(type, name);
        }
    }

    const Hierarchy& hierarchy_;
    const Program& program_;
    const ExtractOptions& options_;
    Architecture architecture_;
    std::map<TypeId, std::size_t> components_;
    /// Starts with the words that Archface-U keeps for itself.
    std::set<std::string> taken_{"component", "connector", "uncertain", "require", "fluent",    "when",   "range",
                                 "set",       "null",      "assert",    "const",   "interface", "extends"};
};

} // namespace

Architecture sketch(const Hierarchy& hierarchy, const ExtractOptions& options) {
    return Sketcher(hierarchy, options).run();
}

} // namespace partialmodel::java
