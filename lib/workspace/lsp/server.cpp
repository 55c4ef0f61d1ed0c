#include "workspace/lsp/server.hpp"

#include "support/tuning.hpp"

#include <partialmodel/language_server.hpp>

namespace partialmodel::lsp {
namespace {

/// A signal can only set a flag, so the loop looks at that this often.
constexpr std::chrono::milliseconds longestWait{100};
/// A client that has said `exit` may never read the rest of the output.
constexpr std::chrono::seconds waitForLastRead{2};
/// To copy or to write a value takes stack in proportion to its depth.
constexpr int maxMessageDepth = 200;

bool isTooDeep(std::string_view json) {
    int depth = 0;
    bool inString = false;
    for (const char *at = json.data(), *end = at + json.size(); at < end && depth <= maxMessageDepth; ++at) {
        if (inString) {
            inString = *at != '"';
            at += *at == '\\' && at + 1 < end ? 1 : 0;
        } else {
            inString = *at == '"';
            depth += *at == '[' || *at == '{' ? 1 : *at == ']' || *at == '}' ? -1 : 0;
        }
    }
    return depth > maxMessageDepth;
}

} // namespace

Server::Server(int input, int output, Control control, std::filesystem::path helper)
    : control_(std::move(control)), helper_(std::move(helper)), connection_(input, output),
      projects_(files_, settings_, background_, control_, helper_) {}

bool Server::run() {
    const auto isStopped = [&] {
        return control_.stop.stop_requested() || (control_.deadline && Clock::now() >= *control_.deadline);
    };
    Clock::time_point lastBusy = Clock::now();
    const auto isDone = [&] {
        const bool isBusy = (!isLeaving_ && !connection_.inputEnded()) || !waiting_.empty() || !working_.empty();
        lastBusy = isBusy ? Clock::now() : lastBusy;
        return !isBusy && (!connection_.hasUnsent() || Clock::now() > lastBusy + waitForLastRead);
    };
    while (!isStopped() && !isDone()) {
        try {
            connection_.exchange(background_.descriptor(), timeToWait());
            while (const std::optional<Connection::Frame> frame = connection_.next()) {
                receive(*frame);
            }
            projects_.update();
            background_.deliver();
            publish();
            answerDue(false);
        } catch (const std::exception& fault) {
            notify("window/logMessage", object({{"type", 1}, {"message", fault.what()}}));
        }
    }
    return stage_ == Stage::ShutDown;
}

std::chrono::milliseconds Server::timeToWait() {
    const Clock::time_point now = Clock::now();
    Clock::time_point next = now + longestWait;
    for (const Request& request : waiting_) {
        next = std::min(next, dueTime(request));
    }
    return std::chrono::ceil<std::chrono::milliseconds>(std::max(next, now) - now);
}

void Server::receive(const Connection::Frame& frame) {
    if (isLeaving_) {
        return;
    }
    Json message = frame.isValid && !isTooDeep(frame.body) ? Json::parse(frame.body, nullptr, false)
                                                           : Json(Json::value_t::discarded);
    if (message.is_discarded()) {
        fail(nullptr, ErrorCode::ParseError,
             frame.isValid ? "the message is not JSON in UTF-8, or is nested too deeply"
                           : "the header has no valid Content-Length");
        return;
    }
    const auto has = [&](const char* key) { return message.is_object() && message.contains(key); };
    const Json& id = member(message, {"id"});
    const bool hasId = id.is_number() || id.is_string();
    if (!has("method") && (has("result") || has("error"))) {
        return;
    }
    const Json& method = member(message, {"method"});
    if (!method.is_string() || has("id") != hasId || member(message, {"jsonrpc"}) != Json("2.0")) {
        fail(hasId ? id : Json(), ErrorCode::InvalidRequest,
             "a message is an object with \"jsonrpc\": \"2.0\", a method and perhaps an id");
    } else if (hasId) {
        accept({id, textIn(method, {}), std::move(message["params"])});
    } else if (textIn(method, {}) == "exit") {
        isLeaving_ = true;
    } else if (stage_ == Stage::Running) {
        try {
            handleNotification(textIn(method, {}), member(message, {"params"}));
        } catch (const std::exception& error) {
            notify("window/logMessage",
                   object({{"type", 1}, {"message", textIn(method, {}) + " is ignored: " + error.what()}}));
        }
    }
}

void Server::accept(Request request) {
    if (stage_ == Stage::New && request.method != "initialize") {
        fail(request.id, ErrorCode::ServerNotInitialized, "the first request must be initialize");
    } else if (stage_ == Stage::ShutDown || (stage_ == Stage::Running && request.method == "initialize")) {
        fail(request.id, ErrorCode::InvalidRequest,
             stage_ == Stage::ShutDown ? "the server has been shut down" : "the server is initialized");
    } else {
        stage_ = request.method == "shutdown" ? Stage::ShutDown : stage_;
        projects_.update();
        if (dueTime(request) > Clock::now()) {
            waiting_.push_back(std::move(request));
        } else {
            answer(request);
        }
    }
}

Clock::time_point Server::dueTime(const Request& request) {
    const bool isAboutAll = request.method == "shutdown";
    const Json& uri = member(request.parameters, {"textDocument", "uri"});
    const bool needsModel = request.method == "textDocument/hover" || request.method == "textDocument/codeLens" ||
                            request.method == "textDocument/inlayHint" || request.method == "textDocument/codeAction";
    const FilePointer file = needsModel && uri.is_string() ? files_.atUri(textIn(uri, {})) : nullptr;
    Clock::time_point due =
        isAboutAll && !working_.empty() ? request.arrival + usualTuning.workspace.forCodeAction : request.arrival;
    for (const auto& entry : projects_.all()) {
        const Project& project = entry.second;
        if (!isAboutAll && (!file || projects_.of(file->path) != &project)) {
            continue;
        }
        if (!project.loaded) {
            due = std::max(due, request.arrival + usualTuning.workspace.waitForLoad);
        } else if (project.isChecking() && request.arrival < project.checkStarted + usualTuning.workspace.youngCheck) {
            due =
                std::max(due, std::max(request.arrival, project.checkStarted) + usualTuning.workspace.waitForVerdicts);
        }
    }
    return due;
}

void Server::answerDue(bool orNot) {
    for (Request& request : std::exchange(waiting_, {})) {
        if (orNot || dueTime(request) <= Clock::now()) {
            answer(request);
        } else {
            waiting_.push_back(std::move(request));
        }
    }
}

void Server::answer(const Request& request) {
    try {
        if (std::optional<Json> result = handleRequest(request)) {
            respond(request.id, std::move(*result));
        }
    } catch (const RequestError& error) {
        fail(request.id, error.code, error.what());
    } catch (const std::exception& fault) {
        fail(request.id, ErrorCode::InternalError, fault.what());
    }
}

void Server::answerLater(const Json& id, std::function<Json(const Control&)> work) {
    const auto [entry, isNew] = working_.try_emplace(serialise(id), background_);
    if (!isNew) {
        throw RequestError(ErrorCode::InvalidRequest, "another request has this id");
    }
    entry->second.submit([this, id, work = std::move(work),
                          limits = projects_.controlFor(usualTuning.workspace.forCodeAction)](const Job& job) {
        Control control = limits;
        control.stop = job.stop;
        try {
            job.post([this, id, result = work(control)] { respond(id, result); });
        } catch (const std::exception& error) {
            job.post([this, id, message = std::string(error.what())] { fail(id, ErrorCode::RequestFailed, message); });
        }
        job.post([this, id] { working_.erase(serialise(id)); });
    });
}

void Server::cancel(const Json& id) {
    if (working_.erase(serialise(id)) +
            std::erase_if(waiting_, [&](const Request& request) { return request.id == id; }) >
        0) {
        fail(id, ErrorCode::RequestCancelled, "cancelled");
    }
}

void Server::publish() {
    if (!projects_.takeNews(Clock::now() >= published_ + usualTuning.workspace.betweenUpdates)) {
        return;
    }
    published_ = Clock::now();
    for (Json& parameters : problems_.news(projects_, files_)) {
        notify("textDocument/publishDiagnostics", std::move(parameters));
    }
    if (stage_ == Stage::Running && clientHas({"workspace", "codeLens", "refreshSupport"})) {
        ask("workspace/codeLens/refresh");
    }
    if (stage_ == Stage::Running && settings_.inlayHints && clientHas({"workspace", "inlayHint", "refreshSupport"})) {
        ask("workspace/inlayHint/refresh");
    }
}

void Server::respond(const Json& id, Json result) {
    Json message = object({{"jsonrpc", "2.0"}, {"id", id}});
    message["result"] = std::move(result);
    connection_.send(serialise(message));
}

void Server::fail(const Json& id, ErrorCode code, const std::string& message) {
    connection_.send(serialise(object({{"jsonrpc", "2.0"},
                                       {"id", id},
                                       {"error", object({{"code", static_cast<int>(code)}, {"message", message}})}})));
}

void Server::notify(const char* method, Json parameters) {
    Json message = object({{"jsonrpc", "2.0"}, {"method", method}});
    message["params"] = std::move(parameters);
    connection_.send(serialise(message));
}

void Server::ask(const char* method, Json parameters) {
    Json message = object({{"jsonrpc", "2.0"}, {"id", "pm-sat-" + std::to_string(++questions_)}, {"method", method}});
    if (!parameters.is_null()) {
        message["params"] = std::move(parameters);
    }
    connection_.send(serialise(message));
}

} // namespace partialmodel::lsp

namespace partialmodel {

bool serveEditor(int input, int output, const Control& control, const std::filesystem::path& helper) {
    return lsp::Server(input, output, control, helper).run();
}

} // namespace partialmodel
