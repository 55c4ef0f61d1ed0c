#include "workspace/lsp/protocol.hpp"

namespace partialmodel::lsp {

const Json& member(const Json& value, std::initializer_list<const char*> keys) {
    static const Json absent;
    const Json* inner = &value;
    for (const char* key : keys) {
        const Json::object_t* members = inner->get_ptr<const Json::object_t*>();
        inner = members != nullptr && members->contains(key) ? &members->at(key) : &absent;
    }
    return *inner;
}

const std::string& textIn(const Json& value, std::initializer_list<const char*> keys) {
    const std::string* text = member(value, keys).get_ptr<const std::string*>();
    if (text == nullptr) {
        throw RequestError(ErrorCode::InvalidParams,
                           std::string(keys.size() == 0 ? "an entry" : *std::prev(keys.end())) + " must be a string");
    }
    return *text;
}

std::size_t offsetIn(const TextFile& file, const Json& position) {
    const Json& line = member(position, {"line"});
    const Json& character = member(position, {"character"});
    if (!line.is_number_unsigned() || !character.is_number_unsigned()) {
        throw RequestError(ErrorCode::InvalidParams, "a position needs a line and a character, each 0 or more");
    }
    return file.offsetOf(Point{line.get<std::size_t>(), character.get<std::size_t>()});
}

Span spanIn(const TextFile& file, const Json& range) {
    const auto start = static_cast<std::uint32_t>(offsetIn(file, member(range, {"start"})));
    const auto end = static_cast<std::uint32_t>(offsetIn(file, member(range, {"end"})));
    return {std::min(start, end), std::max(start, end)};
}

Json object(std::initializer_list<std::pair<const char*, Json>> members) {
    Json made = Json::object();
    for (const auto& [key, value] : members) {
        made[key] = value;
    }
    return made;
}

Json toJson(Point point) {
    return object({{"line", point.line}, {"character", point.character}});
}

Json rangeOf(const TextFile& file, Span span) {
    return object({{"start", toJson(file.pointAt(span.begin))}, {"end", toJson(file.pointAt(span.end))}});
}

Json locationOf(const TextFile& file, Span span) {
    return object({{"uri", file.uri}, {"range", rangeOf(file, span)}});
}

Json editOf(const TextFile& file, Span span, std::string_view replacement) {
    return object({{"range", rangeOf(file, span)}, {"newText", std::string(replacement)}});
}

std::string serialise(const Json& message) {
    return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace partialmodel::lsp
