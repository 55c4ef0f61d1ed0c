#include "workspace/lsp/actions.hpp"
#include "workspace/lsp/annotations.hpp"
#include "workspace/lsp/server.hpp"

namespace partialmodel::lsp {
namespace {

constexpr std::string_view serverCapabilities = R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 2, "save": {}},
    "hoverProvider": true, "definitionProvider": true, "referencesProvider": true, "documentHighlightProvider": true,
    "documentSymbolProvider": true, "inlayHintProvider": true, "renameProvider": {"prepareProvider": true},
    "completionProvider": {"triggerCharacters": [".", "@"]}, "codeLensProvider": {"resolveProvider": false},
    "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite"], "resolveProvider": true},
    "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}})";

constexpr std::string_view watchRegistration = R"({"registrations": [{
    "id": "files", "method": "workspace/didChangeWatchedFiles",
    "registerOptions": {"watchers": [{"globPattern": "**/*.{arch,fsp,lts,pml,aut,uvl,dimacs,cnf,java}"}]}}]})";

constexpr std::string_view fileRequests =
    " hover definition references documentHighlight documentSymbol prepareRename rename "
    "completion codeLens inlayHint codeAction ";
constexpr std::string_view filePrefix = "textDocument/";

Json readJson(std::string_view text) {
    return Json::parse(std::string(text), nullptr, false);
}

const Json::array_t& entriesOf(const Json& list) {
    static const Json::array_t empty;
    return list.is_array() ? *list.get_ptr<const Json::array_t*>() : empty;
}

std::int64_t versionIn(const Json& holder) {
    const Json& version = member(holder, {"version"});
    return version.is_number_integer() ? version.get<std::int64_t>() : 0;
}

} // namespace

void Server::configure(const Json& given) {
    try {
        settings_ = Settings(given, files_.roots.empty() ? std::filesystem::current_path().string() : files_.roots[0]);
        projects_.reset();
    } catch (const RequestError& error) {
        notify("window/showMessage",
               object({{"type", 1}, {"message", std::string("pm-sat ignores its settings: ") + error.what()}}));
    }
}

void Server::changeFolders(const Json& folders, bool adds) {
    for (const Json& folder : entriesOf(folders)) {
        std::string root = pathOfUri(textIn(folder, {"uri"}));
        root.resize(root.size() - (root.size() > 1 && root.ends_with('/') ? 1 : 0));
        std::erase(files_.roots, root);
        files_.roots.insert(files_.roots.end(), adds && !root.empty() ? 1 : 0, root);
    }
}

Json Server::initialize(const Json& parameters) {
    client_ = member(parameters, {"capabilities"});
    Json folders = member(parameters, {"workspaceFolders"});
    if (const Json& root = member(parameters, {"rootUri"}); entriesOf(folders).empty() && root.is_string()) {
        (folders = Json::array()).push_back(object({{"uri", root}}));
    }
    changeFolders(folders, true);
    configure(member(parameters, {"initializationOptions"}));
    stage_ = Stage::Running;
    return object({{"capabilities", readJson(serverCapabilities)},
                   {"serverInfo", object({{"name", "pm-sat"}, {"version", PROJECT_VERSION}})}});
}

void Server::change(const Json& parameters) {
    const Json& document = member(parameters, {"textDocument"});
    FilePointer file = files_.atUri(textIn(document, {"uri"}));
    if (!file || !file->version) {
        throw RequestError(ErrorCode::InvalidParams, "the file is not open");
    }
    for (const Json& edit : entriesOf(member(parameters, {"contentChanges"}))) {
        std::string text = textIn(edit, {"text"});
        if (const Json& range = member(edit, {"range"}); !range.is_null()) {
            const Span span = spanIn(*file, range);
            text = std::string(file->text).replace(span.begin, span.end - span.begin, text);
        }
        file = std::make_shared<TextFile>(file->path, file->uri, file->language, std::move(text), versionIn(document));
    }
    files_.replace(file);
    projects_.edited(file->path);
}

void Server::handleNotification(const std::string& method, const Json& parameters) {
    const Json& document = member(parameters, {"textDocument"});
    if (method == "textDocument/didOpen" || method == "textDocument/didChange" || method == "textDocument/didClose") {
        // Their positions are in the text as it is now.
        answerDue(true);
    }
    if (method == "textDocument/didChange") {
        change(parameters);
    } else if (method == "textDocument/didOpen") {
        const Json& language = member(document, {"languageId"});
        projects_.touched(files_
                              .open(textIn(document, {"uri"}), language.is_string() ? textIn(language, {}) : "",
                                    textIn(document, {"text"}), versionIn(document))
                              ->path);
    } else if (method == "textDocument/didClose" || method == "textDocument/didSave") {
        if (const FilePointer file = files_.atUri(textIn(document, {"uri"}))) {
            if (method == "textDocument/didClose") {
                files_.close(file->path);
            }
            projects_.touched(file->path);
        }
    } else if (method == "workspace/didChangeWatchedFiles") {
        for (const Json& event : entriesOf(member(parameters, {"changes"}))) {
            projects_.touched(pathOfUri(textIn(event, {"uri"})));
        }
    } else if (method == "workspace/didChangeWorkspaceFolders") {
        changeFolders(member(parameters, {"event", "removed"}), false);
        changeFolders(member(parameters, {"event", "added"}), true);
        files_.forgetListings();
        projects_.reset();
    } else if (method == "workspace/didChangeConfiguration" && member(parameters, {"settings", "pm-sat"}).is_object()) {
        configure(member(parameters, {"settings", "pm-sat"}));
    } else if (method == "initialized" && clientHas({"workspace", "didChangeWatchedFiles", "dynamicRegistration"})) {
        ask("client/registerCapability", readJson(watchRegistration));
    } else if (method == "$/cancelRequest") {
        cancel(member(parameters, {"id"}));
    }
}

std::optional<Json> Server::handleRequest(const Request& request) {
    const std::string_view method = request.method;
    if (method == "initialize") {
        return initialize(request.parameters);
    }
    if (method == "shutdown") {
        return Json();
    }
    if (method == "codeAction/resolve") {
        resolveAction(request);
        return std::nullopt;
    }
    if (!method.starts_with(filePrefix) ||
        !symbols::Token{.text = method.substr(filePrefix.size())}.isIn(fileRequests)) {
        throw RequestError(ErrorCode::MethodNotFound, "there is no method " + request.method);
    }
    const FilePointer file = files_.atUri(textIn(request.parameters, {"textDocument", "uri"}));
    return file && file->language != Language::None ? handleFileRequest(request, file)
                                                    : std::optional<Json>(std::in_place);
}

std::optional<Json> Server::handleFileRequest(const Request& request, const FilePointer& file) {
    const std::string_view method = std::string_view(request.method).substr(filePrefix.size());
    const Json& parameters = request.parameters;
    const Project* const project = projects_.of(file->path);
    if (method == "documentSymbol") {
        return outlineOf(*file, clientHas({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}));
    }
    if (method == "codeLens") {
        return codeLenses(project, files_, *file);
    }
    if (method == "inlayHint") {
        return inlayHints(settings_.inlayHints ? project : nullptr, files_, *file,
                          spanIn(*file, member(parameters, {"range"})));
    }
    if (method == "codeAction") {
        return codeActions(request, file);
    }
    if (method == "rename" || method == "references") {
        files_.forgetListings();
    }
    const Names names(files_, project, file, offsetIn(*file, member(parameters, {"position"})));
    return method == "hover"        ? hover(project, files_, names)
           : method == "definition" ? names.definitions()
           : method == "references"
               ? names.references(member(parameters, {"context", "includeDeclaration"}) != Json(false))
           : method == "documentHighlight" ? names.highlights()
           : method == "prepareRename"     ? names.prepareRename()
           : method == "rename"
               ? names.rename(textIn(parameters, {"newName"}))
               : completions(names, project != nullptr ? project->decisionNames : std::vector<std::string>());
}

std::optional<Json> Server::codeActions(const Request& request, const FilePointer& file) {
    const Span range = spanIn(*file, member(request.parameters, {"range"}));
    const Project* const project = projects_.of(file->path);
    if (project == nullptr || !project->loaded || !project->loaded->model) {
        return Json::array();
    }
    const auto isWanted = [&](const std::string& kind) {
        const Json::array_t& only = entriesOf(member(request.parameters, {"context", "only"}));
        return only.empty() || std::any_of(only.begin(), only.end(),
                                           [&](const Json& entry) { return kind.starts_with(textIn(entry, {})); });
    };
    Json actions = isWanted("quickfix") ? requireActions(*project, files_, *file, range) : Json::array();
    const Json rewrites = isWanted("refactor.rewrite") ? resolveActions(*project, files_, file, range) : Json::array();
    const Json::array_t& lazy =
        entriesOf(member(client_, {"textDocument", "codeAction", "resolveSupport", "properties"}));
    if (rewrites.empty() || file->language == Language::Promela ||
        std::count(lazy.begin(), lazy.end(), Json("edit")) > 0) {
        for (const Json& action : entriesOf(rewrites)) {
            actions.push_back(action);
        }
        return actions;
    }
    answerLater(request.id, [actions, rewrites, texts = project->texts,
                             options = project->setup.options](const Control& control) {
        Json all = actions;
        for (Json action : entriesOf(rewrites)) {
            try {
                action["edit"] = resolvingEdit(texts, options, textIn(action, {"data", "condition"}), control);
                all.push_back(action);
            } catch (const InputError&) {
                continue;
            } catch (const Interrupted&) {
                break;
            }
        }
        return all;
    });
    return std::nullopt;
}

void Server::resolveAction(const Request& request) {
    const Json& data = member(request.parameters, {"data"});
    if (member(request.parameters, {"edit"}).is_object()) {
        respond(request.id, request.parameters);
        return;
    }
    const FilePointer file = files_.atUri(textIn(data, {"uri"}));
    const Project* const project = file ? projects_.of(file->path) : nullptr;
    if (project == nullptr || file->version != versionIn(data)) {
        throw RequestError(ErrorCode::ContentModified, "the text has changed since this action was offered");
    }
    answerLater(request.id, [action = request.parameters, texts = project->texts,
                             options = project->setup.options](const Control& control) {
        Json resolved = action;
        resolved["edit"] = resolvingEdit(texts, options, textIn(action, {"data", "condition"}), control);
        return resolved;
    });
}

} // namespace partialmodel::lsp
