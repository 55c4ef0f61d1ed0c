#pragma once

#include "support/budget.hpp"

#include <partialmodel/conform.hpp>

#include <cstdint>

namespace partialmodel::java {

struct Place {
    /// Negative for no place.
    std::int32_t file = -1;
    unsigned line = 0;
    unsigned column = 0;
    auto operator<=>(const Place&) const = default;
};

/// The files and the class path of some Java code. The helper knows the files by their numbers.
class Sources {
public:
    /// Throws `InputError` if a path cannot be read, or has no Java file.
    Sources(const JavaCode& code, const Budget& budget);

    const std::vector<std::string>& files() const { return files_; }
    const std::vector<Diagnostic>& warnings() const { return warnings_; }
    Position position(Place place) const;
    /// What the helper reads, with the files' texts.
    std::string request(const std::string& task, const std::vector<std::string>& arguments) const;

private:
    std::vector<Diagnostic> warnings_;
    std::vector<std::string> files_;
    std::vector<std::string> classPath_;
    const Budget& budget_;
};

} // namespace partialmodel::java
