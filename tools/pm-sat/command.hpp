#pragma once

#include <partialmodel/model.hpp>

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>

namespace pmsat {

using Json = nlohmann::ordered_json;

enum class ExitCode { Success = 0, Refuted = 1, BadInput = 2, Maybe = 3, Unknown = 4, InternalError = 70 };

/// One use of a command: its flags, already checked, and what all commands do with them.
class Invocation {
public:
    using Values = std::map<std::string, std::vector<std::string>>;
    Invocation(Values values, partialmodel::Control control);

    /// A flag goes by its last name, such as "--output". The positional arguments go by theirs, such as "FILE".
    bool has(const std::string& flag) const { return !values(flag).empty(); }
    const std::vector<std::string>& values(const std::string& flag) const;
    std::string text(const std::string& flag, const std::string& otherwise = "") const;
    std::optional<unsigned> count(const std::string& flag) const;

    /// A copy that has these values for the flags that were not given.
    Invocation withDefaults(const Values& defaults) const;

    /// Carries `--timeout`, `--memory`, Ctrl-C and the progress line.
    const partialmodel::Control& control() const { return control_; }
    /// Whether one of the FILE arguments is Promela.
    bool hasPromela() const;
    partialmodel::LoadOptions loadOptions() const;
    /// Loads the FILE arguments, and prints the model's notes and warnings.
    partialmodel::Model load() const { return load(loadOptions()); }
    partialmodel::Model load(const partialmodel::LoadOptions& options) const;
    /// Throws `InputError` if the command's output would replace one of these. `load` does so for the model's files.
    void protect(const std::vector<std::filesystem::path>& inputs) const;
    /// Prints notes and warnings. Under `--strict`, throws if there is a warning.
    void warn(const std::vector<partialmodel::Diagnostic>& diagnostics) const;

    bool wantsJson() const { return has("--json"); }
    /// Replaces the `--output` file atomically or, without that flag, prints the text. Under `--json`, prints
    /// `{"output": FILE}` or `{"text": TEXT}`.
    void deliver(const std::string& text) const;

private:
    Values values_;
    partialmodel::Control control_;
};

/// Prints `fields`, after `"schema": 1`, as the one JSON document.
void printJson(const Json& fields);
/// Prints a document of the library's, with `fields` added at its end.
void printJson(std::string_view document, const Json& fields);
void printText(const std::string& text);
/// Replaces the file atomically.
void writeFile(const std::string& file, const std::string& text);

struct Flag {
    /// `Texts` is given once for each value, and `List` once for all.
    enum class Kind { Switch, Text, Texts, Count, List };
    /// Such as "-o,--output".
    std::string names;
    Kind kind = Kind::Switch;
    /// What stands for the value in the help, such as "FILE".
    std::string placeholder;
    std::string help;
    std::vector<std::string> choices;
    bool required = false;
};

struct Command {
    std::string name;
    std::string summary;
    /// Whole command lines, shown under the help.
    std::vector<std::string> examples;
    /// Besides `--timeout`, `--memory`, `--strict`, `--progress` and `--json`, which all have.
    std::vector<Flag> flags;
    /// May throw `InputError` or `Interrupted`.
    std::function<ExitCode(const Invocation&)> run;
    /// Whether it has `FILE...`, `--system`, `-D` and `--assume`.
    bool readsModel = true;
    /// Whether `FILE` is required.
    bool needsModel = true;
};

/// Each command's file defines one of these, which adds the command to the program.
struct Registration {
    explicit Registration(Command command);
    static std::vector<Command>& all();
};

} // namespace pmsat
