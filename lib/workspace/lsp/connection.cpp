#include "workspace/lsp/connection.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <utility>

namespace partialmodel::lsp {
namespace {

/// Twice the largest model, since JSON needs escapes.
constexpr std::size_t maxMessageBytes = std::size_t{512} << 20U;
constexpr std::size_t maxHeaderBytes = 8192;
constexpr std::string_view lengthField = "content-length:";

bool isTransient(ssize_t result) {
    return result < 0 && (errno == EINTR || errno == EAGAIN);
}

} // namespace

void Connection::exchange(int wake, std::chrono::milliseconds time) {
    writeSome();
    std::array<pollfd, 3> waiting{{{input_, POLLIN, 0}, {wake, POLLIN, 0}, {hasUnsent() ? output_ : -1, POLLOUT, 0}}};
    if (poll(waiting.data(), waiting.size(), static_cast<int>(time.count())) <= 0 || waiting[0].revents == 0) {
        return;
    }
    constexpr std::size_t block = 1U << 16U;
    inbox_.erase(0, std::exchange(taken_, 0));
    const std::size_t size = inbox_.size();
    inbox_.resize(size + block);
    const ssize_t count = read(input_, inbox_.data() + size, block);
    input_ = count > 0 || isTransient(count) ? input_ : -1;
    inbox_.resize(size + std::max<ssize_t>(count, 0));
}

void Connection::writeSome() {
    // A pipe that is ready takes PIPE_BUF bytes without blocking.
    for (pollfd ready{output_, POLLOUT, 0}; hasUnsent() && poll(&ready, 1, 0) > 0;) {
        const ssize_t count =
            write(output_, outbox_.data() + sent_, std::min<std::size_t>(outbox_.size() - sent_, PIPE_BUF));
        if (count < 0 && !isTransient(count)) {
            input_ = -1;
            sent_ = outbox_.size();
        }
        sent_ += std::max<ssize_t>(count, 0);
    }
    if (!hasUnsent()) {
        outbox_.clear();
        sent_ = 0;
    }
}

void Connection::send(const std::string& body) {
    outbox_.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n\r\n").append(body);
    writeSome();
}

bool Connection::readHeader(std::string_view header) {
    std::string lower(header.substr(header.size() - std::min(header.size(), maxHeaderBytes)));
    for (char& letter : lower) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    const std::size_t field = lower.rfind(lengthField);
    if (field == std::string::npos) {
        return false;
    }
    const char* const digits =
        lower.c_str() + std::min(lower.find_first_not_of(" \t", field + lengthField.size()), lower.size());
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(digits, lower.c_str() + lower.size(), length);
    if (error != std::errc() || length > maxMessageBytes || static_cast<unsigned char>(*end) > ' ') {
        return false;
    }
    length_ = length;
    // Anything before the header that is no field is the rest of a malformed message.
    const std::string_view before = std::string_view(lower).substr(0, field);
    const std::size_t name = before.find_first_not_of("\r\n");
    const std::size_t colon = before.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", name);
    return std::exchange(isOutOfStep_, false) || name == std::string_view::npos ||
           (colon != std::string_view::npos && before[colon] == ':' && before.ends_with('\n'));
}

std::optional<Connection::Frame> Connection::next() {
    if (!length_) {
        const std::string_view rest = std::string_view(inbox_).substr(taken_);
        std::size_t end = rest.find('\n');
        while (end != std::string_view::npos && !rest.substr(end).starts_with("\n\r\n") &&
               !rest.substr(end).starts_with("\n\n")) {
            end = rest.find('\n', end + 1);
        }
        if (end == std::string_view::npos) {
            taken_ += rest.size() - std::min(rest.size(), maxHeaderBytes);
            return std::nullopt;
        }
        taken_ += rest.find('\n', end + 1) + 1;
        if (!readHeader(rest.substr(0, end))) {
            isOutOfStep_ = !length_;
            return Frame{false};
        }
    }
    if (inbox_.size() - taken_ < *length_) {
        return std::nullopt;
    }
    Frame frame{true, inbox_.substr(taken_, *length_)};
    taken_ += *std::exchange(length_, std::nullopt);
    // A length that is too short leaves the end of the body behind, and the body's own error is enough.
    const std::size_t last = frame.body.find_last_not_of(" \t\r\n");
    isOutOfStep_ = last == std::string::npos || frame.body[last] != '}';
    return frame;
}

} // namespace partialmodel::lsp
