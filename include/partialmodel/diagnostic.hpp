#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace partialmodel {

/// A place in a file. Lines and columns count from 1, and are 0 where there is no such place.
struct Position {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
};

enum class Severity { Note, Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    Position position;
    std::string message;
    /// The text of the line, shortened if it is very long, and the caret's column in that text.
    std::string excerpt;
    unsigned excerptColumn = 0;
};

/// `file:line:column: error: message`, then the source line and a caret. Ends with a newline.
std::string toString(const Diagnostic& diagnostic);

/// The user's model, options or files are at fault.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::vector<Diagnostic> diagnostics);
    /// An error that has no position.
    explicit InputError(const std::string& message);

    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

/// If there are warnings, throws them as the errors of an `InputError`.
void refuseWarnings(std::vector<Diagnostic> diagnostics);

} // namespace partialmodel
