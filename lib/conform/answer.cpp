// Reads what the Java helper prints: a line for each method's graph, then one with the tables.

#include "conform/program.hpp"
#include "conform/reply.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace partialmodel::java {
namespace {

using nlohmann::json;

/// In the order of `OpKind` and `Dispatch`.
constexpr std::array opNames{"skip",   "forever", "synchronized", "unknown", "copy",  "captured", "field",
                             "lambda", "call",    "result",       "exit",    "throw", "rethrow",  "catch"};
constexpr std::array dispatchNames{"virtual", "exact", "static", "new"};

/// Leaves `value` as it is where the key is absent.
template <class Value>
void read(const json& object, const char* key, Value& value) {
    if (const auto found = object.find(key); found != object.end()) {
        found->get_to(value);
    }
}

template <class Enum, std::size_t Count>
void readName(const json& object, const char* key, const std::array<const char*, Count>& names, Enum& value) {
    std::string name = names[0];
    read(object, key, name);
    value = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

} // namespace

void from_json(const json& object, Member& member) {
    read(object, "method", member.method);
    read(object, "result", member.result);
    read(object, "parameters", member.parameters);
    read(object, "names", member.parameterNames);
}

void from_json(const json& object, Type& type) {
    read(object, "name", type.name);
    read(object, "qualified", type.qualified);
    read(object, "parents", type.parents);
    read(object, "source", type.inSource);
    read(object, "missing", type.isMissing);
    read(object, "interface", type.isInterface);
    read(object, "abstract", type.isAbstract);
    read(object, "topLevel", type.isTopLevel);
    read(object, "proxy", type.hasProxy);
    read(object, "at", type.at);
    read(object, "members", type.members);
}

void from_json(const json& object, Method& method) {
    read(object, "name", method.name);
    read(object, "owner", method.owner);
    read(object, "parameters", method.parameters);
    read(object, "result", method.result);
    read(object, "throws", method.throws);
    read(object, "overrides", method.overrides);
    read(object, "elements", method.elements);
    read(object, "implements", method.implements);
    read(object, "static", method.isStatic);
    read(object, "private", method.isPrivate);
    read(object, "abstract", method.isAbstract);
    read(object, "varargs", method.isVarargs);
    read(object, "annotatedOverride", method.hasOverrideAnnotation);
    read(object, "detached", method.isDetached);
    read(object, "at", method.at);
}

void from_json(const json& object, Field::Origin& origin) {
    read(object, "lambda", origin.lambda);
    read(object, "made", origin.made);
    read(object, "field", origin.field);
    read(object, "constructor", origin.constructor);
    read(object, "parameter", origin.parameter);
}

void from_json(const json& object, Field& field) {
    read(object, "name", field.name);
    read(object, "owner", field.owner);
    read(object, "type", field.type);
    read(object, "static", field.isStatic);
    read(object, "closed", field.isClosed);
    read(object, "origins", field.origins);
}

void from_json(const json& object, Registration& registration) {
    read(object, "holder", registration.holder);
    read(object, "lambda", registration.lambda);
    read(object, "type", registration.type);
    read(object, "exact", registration.isExact);
    read(object, "takenAs", registration.takenAs);
}

void from_json(const json& object, Program::Fault& fault) {
    read(object, "at", fault.at);
    read(object, "message", fault.message);
    read(object, "syntax", fault.isSyntax);
}

void from_json(const json& object, Op& op) {
    readName(object, "op", opNames, op.kind);
    readName(object, "dispatch", dispatchNames, op.dispatch);
    read(object, "next", op.next);
    read(object, "handler", op.handler);
    read(object, "depth", op.depth);
    read(object, "at", op.at);
    read(object, "name", op.name);
    read(object, "key", op.key);
    read(object, "outcome", op.outcome);
    read(object, "from", op.from);
    read(object, "to", op.to);
    read(object, "index", op.index);
    read(object, "type", op.type);
    read(object, "types", op.types);
    read(object, "method", op.method);
    read(object, "arguments", op.arguments);
    read(object, "parts", op.parts);
    read(object, "captures", op.captures);
    read(object, "result", op.result);
    read(object, "anyArity", op.anyArity);
    read(object, "exact", op.isExact);
}

void Program::readAnswer() {
    const std::string_view answer = answer_;
    const std::size_t tablesStart = answer.rfind('\n') + 1;
    const json tables = json::parse(answer.substr(tablesStart));
    budget_.check();
    throwErrors(tables, sources_);
    read(tables, "types", types);
    read(tables, "methods", methods);
    read(tables, "fields", fields);
    read(tables, "registrations", registrations);
    read(tables, "faults", faults);

    for (std::size_t start = 0; start < tablesStart;) {
        const std::string_view line = answer.substr(start, answer.find('\n', start) - start);
        budget_.tick(20);
        std::size_t method = 0;
        std::from_chars(line.data(), line.data() + line.size(), method);
        methods.at(method).graph = line.substr(line.find(' ') + 1);
        start += line.size() + 1;
    }
    for (MethodId method = 0; method < std::ssize(methods); ++method) {
        if (!methods[method].isLambda()) {
            types.at(methods[method].owner).methods.push_back(method);
        }
    }
    bodies_.resize(methods.size());
}

const Body& Program::body(MethodId method) const {
    std::optional<Body>& body = bodies_[method];
    if (!body) {
        budget_.tick(3 * methods[method].graph.size());
        const json graph = json::parse(methods[method].graph);
        body = Body{graph.at("parameters"), graph.at("registers"), graph.at("ops")};
    }
    return *body;
}

} // namespace partialmodel::java
