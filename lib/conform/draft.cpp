#include "conform/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace partialmodel::java {
namespace {

constexpr std::size_t lineWidth = 100;

/// Turns the helper's spelling of a type into Java's, with `T` for every type variable.
std::string javaType(std::string_view spelled) {
    std::string type;
    while (!spelled.empty()) {
        std::size_t length = 1;
        if (spelled.starts_with('#')) {
            length = std::min(spelled.find_first_of(",>["), spelled.size());
            type += 'T';
        } else if (spelled.starts_with("?extends") || spelled.starts_with("?super")) {
            const std::string_view word = spelled[1] == 'e' ? "extends" : "super";
            length += word.size();
            type += fmt::format("? {} ", word);
        } else {
            type += spelled[0] == ',' ? ", " : spelled.substr(0, 1);
        }
        spelled.remove_prefix(length);
    }
    return type;
}

std::string declaration(const Method& method, const Member& member) {
    bool isGeneric = member.result.find('#') != std::string::npos;
    std::vector<std::string> parameters;
    for (const std::string& type : member.parameters) {
        isGeneric = isGeneric || type.find('#') != std::string::npos;
        parameters.push_back(javaType(type) + ' ' + member.parameterNames[parameters.size()]);
    }
    return fmt::format("    {}{}{} {}({});\n", method.isStatic ? "static " : "", isGeneric ? "<T> " : "",
                       javaType(member.result), method.name, fmt::join(parameters, ", "));
}

std::string componentText(const Cast& cast, InstanceId instance, const std::set<std::size_t>& used) {
    const Program& program = cast.hierarchy().program();
    const Architecture::Component& component =
        cast.architecture().components[cast.architecture().instances[instance].component];
    const std::vector<TypeId>& roots = cast.role(instance).roots;
    const TypeId type = *std::ranges::max_element(roots, {}, [&](TypeId root) { return program.types[root].inSource; });
    std::string text = fmt::format("interface component {} {{\n", component.name);
    std::set<std::string> written;
    for (const Member& member : program.types[type].members) {
        const Method& method = program.methods[member.method];
        const std::optional<Callee> callee = cast.callee(instance, method.name);
        if (callee && used.contains(callee->method) && !method.isPrivate &&
            written.insert(declaration(method, member)).second) {
            text += declaration(method, member);
        }
    }
    return text + "}\n\n";
}

/// Writes one automaton as definitions. A state gets a name if it is a choice, or if several ways lead to it.
class BehaviourWriter {
public:
    BehaviourWriter(const Cast& cast, Callee entry, const std::vector<CallState>& states)
        : cast_(cast), states_(states), names_(states.size()) {
        names_[0] = cast.nameOf(entry);
        std::string prefix = names_[0];
        std::ranges::transform(prefix, prefix.begin(),
                               [](unsigned char letter) { return letter == '.' ? '_' : std::toupper(letter); });
        std::vector<std::size_t> ways(states.size());
        for (const CallState& state : states) {
            for (const auto& [call, to] : state.next) {
                ++ways[to];
            }
        }
        std::size_t count = 0;
        for (std::size_t id = 1; id < states.size(); ++id) {
            if (!states[id].next.empty() && (ways[id] > 1 || states[id].next.size() > 1 || states[id].mayEnd)) {
                names_[id] = fmt::format("{}_{}", prefix, ++count);
            }
        }
    }

    std::string text() const {
        std::string text;
        for (std::size_t id = 0; id < states_.size(); ++id) {
            if (!names_[id].empty()) {
                text += definition(id);
            }
        }
        return text;
    }

private:
    std::string definition(std::size_t id) const {
        std::string text = fmt::format("    {} = (", names_[id]);
        const std::string indent = '\n' + std::string(text.size() - 2, ' ');
        std::string separator;
        const auto add = [&](const std::vector<std::string>& steps) {
            text += std::exchange(separator, indent + "| ") + steps[0];
            for (const std::string& step : std::span(steps).subspan(1)) {
                const bool fits = text.size() - (text.rfind('\n') + 1) + step.size() < lineWidth;
                text += (fits ? " -> " : indent + "  -> ") + step;
            }
        };
        for (const auto& [call, to] : states_[id].next) {
            add(chain(call, to));
        }
        if (states_[id].mayEnd && id != 0) {
            add({names_[0]});
        }
        return text + ");\n";
    }

    std::vector<std::string> chain(Callee call, std::size_t to) const {
        std::vector<std::string> steps{cast_.nameOf(call)};
        for (; names_[to].empty() && !states_[to].next.empty(); to = states_[to].next.begin()->second) {
            steps.push_back(cast_.nameOf(states_[to].next.begin()->first));
        }
        if (!names_[to].empty() || states_[to].mayEnd) {
            steps.push_back(names_[names_[to].empty() ? 0 : to]);
        }
        return steps;
    }

    const Cast& cast_;
    const std::vector<CallState>& states_;
    std::vector<std::string> names_;
};

} // namespace

std::string draft(const Cast& cast, const std::map<Callee, std::vector<CallState>>& behaviours) {
    const Architecture& architecture = cast.architecture();
    std::map<std::size_t, std::set<std::size_t>> methodsByComponent;
    std::vector<std::string> definitions;
    const auto use = [&](Callee callee) {
        methodsByComponent[architecture.instances[callee.instance].component].insert(callee.method);
    };
    for (const auto& [entry, states] : behaviours) {
        use(entry);
        for (const CallState& state : states) {
            for (const auto& [call, to] : state.next) {
                use(call);
            }
        }
        definitions.push_back(BehaviourWriter(cast, entry, states).text());
    }

    std::string text =
        "// A first model, extracted from Java code. It has one thread for each object with an entry method.\n"
        "// Add the threads that run side by side, a protocol for each lock, and the decisions that are open.\n\n";
    std::vector<std::string> parameters;
    std::set<std::size_t> declared;
    for (InstanceId id = 0; id < std::ssize(architecture.instances); ++id) {
        const Architecture::Instance& instance = architecture.instances[id];
        if (const auto used = methodsByComponent.find(instance.component); used != methodsByComponent.end()) {
            text += declared.insert(instance.component).second ? componentText(cast, id, used->second) : "";
            parameters.push_back(architecture.components[instance.component].name + ' ' + instance.name);
        }
    }
    return fmt::format("{}interface connector cSystem ({}) {{\n{}}}\n", text, fmt::join(parameters, ", "),
                       fmt::join(definitions, "\n"));
}

} // namespace partialmodel::java
