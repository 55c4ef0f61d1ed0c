#pragma once

#include "workspace/lsp/connection.hpp"
#include "workspace/lsp/problems.hpp"

namespace partialmodel::lsp {

/// server.cpp has the life of a session and of a request. handlers.cpp has what each method does.
class Server {
public:
    Server(int input, int output, Control control, std::filesystem::path helper);

    /// Returns whether the client asked for `shutdown`.
    bool run();

private:
    struct Request {
        Json id;
        std::string method;
        Json parameters;
        Clock::time_point arrival = Clock::now();
    };

    void receive(const Connection::Frame& frame);
    void accept(Request request);
    /// A request about verdicts waits for a model that is being read, and a moment for its check.
    Clock::time_point dueTime(const Request& request);
    void answerDue(bool orNot);
    void answer(const Request& request);
    void cancel(const Json& id);
    void publish();
    std::chrono::milliseconds timeToWait();

    void respond(const Json& id, Json result);
    void fail(const Json& id, ErrorCode code, const std::string& message);
    void notify(const char* method, Json parameters);
    void ask(const char* method, Json parameters = nullptr);
    bool clientHas(std::initializer_list<const char*> capability) const {
        return member(client_, capability) == Json(true);
    }

    /// Gives nothing if the answer will come from the background.
    std::optional<Json> handleRequest(const Request& request);
    std::optional<Json> handleFileRequest(const Request& request, const FilePointer& file);
    void handleNotification(const std::string& method, const Json& parameters);
    Json initialize(const Json& parameters);
    void configure(const Json& given);
    void change(const Json& parameters);
    void changeFolders(const Json& folders, bool adds);
    std::optional<Json> codeActions(const Request& request, const FilePointer& file);
    void resolveAction(const Request& request);
    /// Answers a request with what the work gives.
    void answerLater(const Json& id, std::function<Json(const Control&)> work);

    Control control_;
    std::filesystem::path helper_;
    Connection connection_;
    /// Before all that has a lane, so that it waits for the threads once those are cancelled.
    Background background_;
    Files files_;
    Settings settings_;
    Projects projects_;
    Problems problems_;

    enum class Stage : std::uint8_t { New, Running, ShutDown } stage_ = Stage::New;
    bool isLeaving_ = false;
    Json client_;
    std::vector<Request> waiting_;
    /// The requests that are being answered in the background, by their ids as text.
    std::map<std::string, Lane> working_;
    Clock::time_point published_;
    std::int64_t questions_ = 0;
};

} // namespace partialmodel::lsp
