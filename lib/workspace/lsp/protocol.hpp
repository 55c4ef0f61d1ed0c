#pragma once

#include "workspace/lsp/text_file.hpp"

#include <nlohmann/json.hpp>

namespace partialmodel::lsp {

using Json = nlohmann::json;

enum class ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestCancelled = -32800,
    ContentModified = -32801,
    RequestFailed = -32803,
};

/// It becomes the answer to the request in hand.
struct RequestError : std::runtime_error {
    RequestError(ErrorCode kind, const std::string& message) : std::runtime_error(message), code(kind) {}
    ErrorCode code;
};

/// The member at the end of a path of keys, or null if there is none.
const Json& member(const Json& value, std::initializer_list<const char*> keys);
/// These two throw `RequestError` if the value is of another type.
const std::string& textIn(const Json& value, std::initializer_list<const char*> keys);
std::size_t offsetIn(const TextFile& file, const Json& position);
Span spanIn(const TextFile& file, const Json& range);

/// An object. It is far quicker to compile than nested initializer lists.
Json object(std::initializer_list<std::pair<const char*, Json>> members);
Json toJson(Point point);
Json rangeOf(const TextFile& file, Span span);
Json locationOf(const TextFile& file, Span span);
Json editOf(const TextFile& file, Span span, std::string_view replacement);
std::string serialise(const Json& message);

} // namespace partialmodel::lsp
