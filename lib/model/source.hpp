#pragma once

#include <partialmodel/diagnostic.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace partialmodel::model {

using FileId = std::uint32_t;

/// A byte of one of a model's `Sources`. The default is nowhere.
struct Location {
    static constexpr FileId noFile = ~FileId{0};
    FileId file = noFile;
    std::uint32_t offset = 0;

    auto operator<=>(const Location&) const = default;
};

/// The texts that a model was read from, byte for byte. Text from the command line is one too, named as its flag.
/// Copies share the texts, and a reference to one stays valid when more are added.
class Sources {
public:
    FileId add(std::string name, std::string text);
    std::size_t size() const { return files_.size(); }
    const std::string& name(FileId file) const { return files_[file]->name; }
    const std::string& text(FileId file) const { return files_[file]->text; }

    /// Columns count characters, and a byte order mark is none.
    Position position(Location where) const;
    Diagnostic diagnostic(Severity severity, Location where, std::string message) const;
    /// Throws an `InputError`.
    [[noreturn]] void fail(Location where, std::string message) const;

    /// The paths of the other files that the texts name.
    std::vector<std::string> imports;

private:
    struct File {
        std::string name;
        std::string text;
        std::vector<std::uint32_t> lineStarts;
    };
    std::vector<std::shared_ptr<const File>> files_;
};

} // namespace partialmodel::model
