#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

/// The language server. One thread owns all its state and answers every message. Loading and checking run on others,
/// which post their results back.
namespace partialmodel::lsp {

/// Messages with a `Content-Length` header on two descriptors. It never blocks on a client that does not read.
class Connection {
public:
    Connection(int input, int output) : input_(input), output_(output) {}

    /// Writes and reads what it can. It returns when something has come, `wake` is readable, or the time is up.
    void exchange(int wake, std::chrono::milliseconds time);

    struct Frame {
        /// If false, the header was malformed, and there is no body.
        bool isValid = true;
        std::string body;
    };
    std::optional<Frame> next();
    void send(const std::string& body);

    bool inputEnded() const { return input_ < 0; }
    bool hasUnsent() const { return sent_ < outbox_.size(); }

private:
    void writeSome();
    /// Sets `length_`, or returns false.
    bool readHeader(std::string_view header);

    int input_;
    int output_;
    std::string inbox_;
    std::size_t taken_ = 0;
    /// Of the body that comes next.
    std::optional<std::size_t> length_;
    /// After a bad header, its body comes before the next one.
    bool isOutOfStep_ = false;
    std::string outbox_;
    std::size_t sent_ = 0;
};

} // namespace partialmodel::lsp
