#include "workspace/lsp/settings.hpp"

#include <limits>

namespace partialmodel::lsp {
namespace {

void expectSetting(bool isRight, const std::string& name, const char* what) {
    if (!isRight) {
        throw RequestError(ErrorCode::InvalidParams, name + " must be " + what);
    }
}

const Json::array_t& listIn(const Json& settings, const char* key) {
    static const Json::array_t empty;
    const Json& list = member(settings, {key});
    expectSetting(list.is_null() || list.is_array(), key, "a list");
    return list.is_null() ? empty : *list.get_ptr<const Json::array_t*>();
}

const Json::object_t& tableIn(const Json& settings, const char* key) {
    static const Json::object_t empty;
    const Json& table = member(settings, {key});
    expectSetting(table.is_null() || table.is_object(), key, "an object");
    return table.is_null() ? empty : *table.get_ptr<const Json::object_t*>();
}

int wholeNumber(const Json& value, const std::string& name, int lowest) {
    expectSetting(value.is_number_integer() && value.get<double>() >= lowest &&
                      value.get<double>() <= std::numeric_limits<int>::max(),
                  name, lowest > 0 ? "a whole number above 0" : "a 32-bit integer");
    return value.get<int>();
}

bool isOn(const Json& settings, const char* key) {
    const Json& value = member(settings, {key});
    expectSetting(value.is_null() || value.is_boolean(), key, "true or false");
    return value.is_null() || value.get<bool>();
}

Setup readSetup(const Json& given, const std::string& root) {
    const auto pathOf = [&](const Json& entry) {
        return (std::filesystem::path(root) / textIn(entry, {})).lexically_normal();
    };
    Setup setup;
    for (const Json& file : listIn(given, "files")) {
        setup.files.push_back(pathOf(file));
    }
    expectSetting(!setup.files.empty(), "files", "given for each model");
    setup.options.system = member(given, {"system"}).is_null() ? "" : textIn(given, {"system"});
    for (const auto& [name, value] : tableIn(given, "constants")) {
        setup.options.constants[name] = wholeNumber(value, name, std::numeric_limits<int>::min());
    }
    for (const Json& assumption : listIn(given, "assume")) {
        setup.options.assumptions.push_back(textIn(assumption, {}));
    }
    for (const Json& decision : listIn(given, "decide")) {
        setup.options.decisions.push_back(textIn(decision, {}));
    }
    for (const Json& path : listIn(given, "code")) {
        setup.code.paths.push_back(pathOf(path));
    }
    for (const Json& path : listIn(given, "classpath")) {
        setup.code.classPath.push_back(pathOf(path));
    }
    for (const auto& [name, value] : tableIn(given, "bind")) {
        setup.code.bindings[name] = textIn(value, {});
    }
    return setup;
}

} // namespace

Settings::Settings(const Json& given, const std::string& root)
    : inlayHints(isOn(given, "inlayHints")), checksCode(isOn(given, "checkCode")) {
    if (const Json& seconds = member(given, {"timeout"}); !seconds.is_null()) {
        timeout = std::chrono::seconds(wholeNumber(seconds, "timeout", 1));
    }
    if (!member(given, {"fairness"}).is_null()) {
        constexpr std::array<std::string_view, 4> kinds{"choice", "none", "weak", "strong"};
        const auto* const found = std::find(kinds.begin(), kinds.end(), textIn(given, {"fairness"}));
        expectSetting(found != kinds.end(), "fairness", "choice, none, weak or strong");
        fairness = static_cast<Fairness>(found - kinds.begin());
    }
    for (const Json& model : listIn(given, "models")) {
        models.push_back(readSetup(model, root));
    }
}

} // namespace partialmodel::lsp
