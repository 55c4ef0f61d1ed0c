#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace partialmodel::exporting {

/// Whether it is a word of LTSA that starts with a small letter.
bool isReserved(std::string_view word);

/// Any text as an identifier of FSP. Text that is one already, of that case, is unchanged.
std::string upperName(std::string_view text);
std::string lowerName(std::string_view text);

/// Hands out identifiers that differ from each other and from FSP's reserved words.
class NameTable {
public:
    /// These two also keep clear of the capitalised words that mean something there, such as STOP and X.
    static NameTable ofProcesses();
    static NameTable ofProperties();

    /// The identifier itself if it is free, and otherwise with a number after it.
    std::string claim(const std::string& wanted);

private:
    /// For each name that is taken, the last number that was tried after it.
    std::unordered_map<std::string, unsigned> taken_;
};

} // namespace partialmodel::exporting
