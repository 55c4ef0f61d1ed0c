#pragma once

#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace partialmodel {

/// The result of a system call. Throws `std::system_error` if it failed.
template <class Result>
Result checkedCall(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

/// Owns an open file or pipe. Every failure throws `std::system_error`.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(checkedCall(number)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number_); }

    int number() const { return number_; }

    /// Adds what there is to read, and returns false at the end.
    bool readInto(std::string& text) const {
        std::array<char, 1U << 16U> block{};
        const auto count = static_cast<std::size_t>(checkedCall(read(number_, block.data(), block.size())));
        text.append(block.data(), count);
        return count != 0;
    }

    void write(std::string_view text) const {
        while (!text.empty()) {
            text.remove_prefix(checkedCall(::write(number_, text.data(), text.size())));
        }
    }

private:
    int number_;
};

} // namespace partialmodel
