#include "conform/signatures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace partialmodel::java {
namespace {

using archface::Signature;

constexpr std::array<std::string_view, 9> primitives{"void", "boolean", "byte",  "char",  "short",
                                                     "int",  "long",    "float", "double"};

/// Spells a type of the model as the helper spells Java's: by simple names, without blanks, `...` as an array.
std::string simplified(std::string_view written) {
    std::string type;
    std::size_t wordStart = 0;
    const bool isVarargs = written.ends_with("...");
    for (const char letter : written.substr(0, written.size() - (isVarargs ? 3 : 0))) {
        if (letter == '.') {
            type.resize(wordStart);
            continue;
        }
        if (letter != ' ') {
            type += letter;
        }
        if (letter == ' ' || letter == '<' || letter == ',') {
            wordStart = type.size();
        }
    }
    return isVarargs ? type + "[]" : type;
}

/// A raw type matches any type arguments, and a type variable any class.
bool sameType(const Signature& signature, std::string_view written, std::string_view java) {
    const std::string model = simplified(written);
    const auto head = [](std::string_view type) { return type.substr(0, type.find_first_of("<[")); };
    const auto arguments = [](std::string_view type) {
        const std::size_t open = type.find('<');
        return open == std::string_view::npos ? std::string_view() : type.substr(open, type.rfind('>') - open);
    };
    const auto dimensions = [](std::string_view type) {
        return std::ranges::count(type.substr(type.rfind('>') + 1), '[');
    };
    const auto fillsVariable = [&](std::string_view type, std::string_view variable) {
        return dimensions(type) > dimensions(variable) ||
               (dimensions(type) == dimensions(variable) &&
                std::ranges::find(primitives, head(type)) == primitives.end());
    };
    if (java.starts_with('#')) {
        return fillsVariable(model, java);
    }
    if (std::ranges::find(signature.typeParameters, head(model)) != signature.typeParameters.end()) {
        return fillsVariable(java, model);
    }
    const bool argumentsMatter = !arguments(model).empty() && !arguments(java).empty() &&
                                 java.find('#') == std::string_view::npos && signature.typeParameters.empty();
    return stem(head(model)) == stem(head(java)) && dimensions(model) == dimensions(java) &&
           (!argumentsMatter || arguments(model) == arguments(java));
}

/// An override may return a subclass of what the model declares.
bool sameResult(const Hierarchy& hierarchy, const Signature& signature, const Member& member) {
    const Program& program = hierarchy.program();
    const TypeId result = program.methods[member.method].result;
    return sameType(signature, signature.returnType, member.result) ||
           (result != none && !member.result.ends_with("[]") &&
            std::ranges::any_of(hierarchy.ancestors(result), [&](TypeId ancestor) {
                return ancestor != result &&
                       stem(program.types[ancestor].name) == stem(simplified(signature.returnType));
            }));
}

std::vector<const Member*> membersNamed(const Cast& cast, TypeId type, Callee callee) {
    std::vector<const Member*> found;
    const Program& program = cast.hierarchy().program();
    for (const Member& member : program.types[type].members) {
        program.budget().tick(20);
        if (cast.callee(static_cast<InstanceId>(callee.instance), program.methods[member.method].name) == callee) {
            found.push_back(&member);
        }
    }
    return found;
}

bool matches(const Hierarchy& hierarchy, const Signature& signature, const Member& member) {
    const auto same = [&](std::string_view written, std::string_view java) {
        return sameType(signature, written, java);
    };
    return std::ranges::equal(signature.parameterTypes, member.parameters, same) &&
           (hierarchy.program().methods[member.method].name == constructorName ||
            sameResult(hierarchy, signature, member));
}

const Architecture::Method& methodOf(const Cast& cast, Callee callee) {
    const Architecture& architecture = cast.architecture();
    return architecture.components[architecture.instances[callee.instance].component].methods[callee.method];
}

/// Nothing if the class has every overload of the method.
std::optional<CodeProblem> findAbsence(const Cast& cast, TypeId id, Callee callee, const Position& inModel) {
    const Program& program = cast.hierarchy().program();
    const Type& type = program.types[id];
    const Architecture::Method& method = methodOf(cast, callee);
    const std::vector<const Member*> members = membersNamed(cast, id, callee);
    const auto absent = std::ranges::find_if(method.overloads, [&](const Signature& signature) {
        return std::ranges::none_of(
            members, [&](const Member* member) { return matches(cast.hierarchy(), signature, *member); });
    });
    if (absent == method.overloads.end() && !members.empty()) {
        return std::nullopt;
    }
    const std::string wanted = method.overloads.empty() ? method.name
                                                        : fmt::format("{} {}({})", absent->returnType, method.name,
                                                                      fmt::join(absent->parameterTypes, ", "));
    CodeProblem problem{CodeProblem::Kind::Missing, type.inSource ? program.position(type.at) : inModel,
                        fmt::format("{} has no method {}", type.name.empty() ? "this class" : type.name, wanted)};
    if (!members.empty()) {
        const Member& nearest = *members.front();
        problem.message +=
            fmt::format(", but has {} {}({})", nearest.result, method.name, fmt::join(nearest.parameters, ", "));
        std::erase(problem.message, '#');
        if (const Method& declared = program.methods[nearest.method]; declared.owner == id && type.inSource) {
            problem.position = program.position(declared.at);
        }
    } else if (cast.hasMissingAncestor(id, false)) {
        problem.kind = CodeProblem::Kind::Unresolved;
        problem.message += ", unless it inherits it from a missing library; give that with --classpath";
    }
    return problem;
}

} // namespace

std::vector<MethodId> methodsFor(const Cast& cast, TypeId type, Callee callee) {
    const std::vector<Signature>& overloads = methodOf(cast, callee).overloads;
    std::vector<MethodId> found;
    for (const Member* member : membersNamed(cast, type, callee)) {
        if (overloads.empty() || std::ranges::any_of(overloads, [&](const Signature& signature) {
                return matches(cast.hierarchy(), signature, *member);
            })) {
            found.push_back(member->method);
        }
    }
    return found;
}

Presence checkPresence(const Cast& cast, const model::Sources& sources) {
    const Architecture& architecture = cast.architecture();
    const Program& program = cast.hierarchy().program();
    Presence presence;
    std::set<std::pair<std::size_t, std::vector<TypeId>>> checked;
    for (std::size_t instance = 0; instance < architecture.instances.size(); ++instance) {
        const std::size_t index = architecture.instances[instance].component;
        const Architecture::Component& component = architecture.components[index];
        const Cast::Role& role = cast.role(static_cast<InstanceId>(instance));
        if (!checked.emplace(index, role.classes).second) {
            continue;
        }
        const Position inModel = sources.position(component.where);
        if (role.classes.empty()) {
            presence.lacksClass = true;
            presence.problems.push_back({CodeProblem::Kind::Missing, inModel,
                                         fmt::format("the code has no class for {0}: none is called {1} or implements "
                                                     "it; name one with --bind {0}=Class",
                                                     component.name, stem(component.name))});
        }
        if (!role.rivals.empty()) {
            const Type& rival = program.types[role.rivals[0]];
            presence.problems.push_back(
                {CodeProblem::Kind::Unresolved, rival.inSource ? program.position(rival.at) : inModel,
                 fmt::format("{0} could be {1} or {2}; choose with --bind {0}=Class", component.name, rival.qualified,
                             program.types[role.rivals[1]].qualified)});
        }
        for (const TypeId type : role.classes) {
            for (std::size_t method = 0; method < component.methods.size(); ++method) {
                std::optional<CodeProblem> problem = findAbsence(cast, type, {instance, method}, inModel);
                if (problem && component.methods[method].exists != logic::always) {
                    problem->kind = CodeProblem::Kind::Missing;
                    presence.absences.push_back({component.methods[method].exists, std::move(*problem)});
                } else if (problem) {
                    presence.problems.push_back(std::move(*problem));
                }
            }
        }
    }
    return presence;
}

} // namespace partialmodel::java
