#include "promela/tokens.hpp"

#include "support/disk.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace partialmodel::promela {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxIncludedBytes = std::size_t{64} << 20U;
constexpr std::chrono::seconds longestPreprocessing{20};

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        lines.push_back(text.substr(at, end - at));
        at = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    return lines;
}

/// Reads a number, and moves past it and the character after it.
unsigned takeNumber(std::string_view& text) {
    unsigned number = 0;
    const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
    text.remove_prefix(std::min<std::size_t>(end - text.begin() + (number > 0 ? 1 : 0), text.size()));
    return number;
}

/// The preprocessor knows each of our own texts by its number, as `<3>`, so no name needs quoting.
class Preprocessor {
public:
    Preprocessor(model::PartialModel& model, const LoadOptions& options, const Budget& budget)
        : model_(model), sources_(model.sources), budget_(budget), macros_(options.macros) {
        for (model::FileId file = 0; file < sources_.size(); ++file) {
            if (isPromela(sources_.name(file))) {
                files_.push_back(file);
            }
        }
        folder_ = fs::path(sources_.name(files_[0])).parent_path();
        firstFormula_ = sources_.size();
        for (const std::string& formula : options.formulas) {
            files_.push_back(sources_.add("--ltl", withoutControls(formula)));
        }
        for (const std::string& possibility : options.possibilities) {
            files_.push_back(sources_.add("--possible", withoutControls(possibility)));
        }
        result_.formulas.resize(sources_.size() - firstFormula_);
        for (const auto& [name, value] : options.constants) {
            macros_[name] = std::to_string(value);
        }
    }

    Preprocessed run() {
        bool hasDirectives = !macros_.empty();
        for (const model::FileId file : files_) {
            const std::string& text = sources_.text(file);
            if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
                sources_.fail({file, 0}, "the file is in UTF-16; save it as UTF-8");
            }
            hasDirectives = hasDirectives || text.find('#') != std::string::npos ||
                            text.find("\\\n") != std::string::npos || text.find("\\\r") != std::string::npos;
        }
        // Starting the preprocessor takes longer than checking a small program.
        if (hasDirectives) {
            readOutput(runPreprocessor());
            warnOfIdleMacros();
        }
        for (const model::FileId file : files_) {
            const auto locate = [&](std::size_t at, std::string_view) {
                return Location{file, static_cast<std::uint32_t>(at)};
            };
            tokenise(hasDirectives ? "" : std::string_view(sources_.text(file)), locate, tokensOf(file), budget_);
            if (file >= firstFormula_ || file == files_[files_.size() - result_.formulas.size() - 1]) {
                tokensOf(file).push_back({.where = locate(sources_.text(file).size(), ""), .startsLine = true});
            }
        }
        return std::move(result_);
    }

private:
    bool isFormula(model::FileId file) const {
        return file >= firstFormula_ && file - firstFormula_ < result_.formulas.size();
    }
    Tokens& tokensOf(model::FileId file) {
        return isFormula(file) ? result_.formulas[file - firstFormula_] : result_.program;
    }

    std::string runPreprocessor() {
        std::string input;
        for (const model::FileId file : files_) {
            const std::string_view text = sources_.text(file);
            // After a semicolon, a formula cannot be a directive.
            input += fmt::format("#line 1 \"<{}>\"\n{}{}\n\n", file, isFormula(file) ? "; " : "",
                                 text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
        }
        std::error_code ignored;
        std::vector<std::string> command{"env",
                                         "-C",
                                         fs::is_directory(folder_, ignored) ? folder_.string() : ".",
                                         "prlimit",
                                         "--data=2000000000",
                                         "cpp",
                                         "-x",
                                         "c",
                                         "-std=gnu99",
                                         "-undef",
                                         "-nostdinc",
                                         "-fno-diagnostics-show-caret",
                                         "-ftrack-macro-expansion=0",
                                         "-fmax-errors=100"};
        for (const auto& [name, value] : macros_) {
            const auto isLetter = [](unsigned char next) { return std::isalnum(next) != 0 || next == '_'; };
            if (name.empty() || !std::ranges::all_of(name, isLetter) || withoutControls(value) != value) {
                throw InputError(
                    fmt::format("-D needs a macro's name and one line of text, not '{}'", withoutControls(name)));
            }
            command.push_back(fmt::format("-D{}={}", name, value));
        }
        command.emplace_back("-");
        ProcessOutput output;
        try {
            output = runProcess(command, input, "preprocessing", budget_.withTimeLimit(longestPreprocessing));
        } catch (const CannotStart& error) {
            throw InputError(error.what());
        } catch (const Interrupted&) {
            budget_.check();
            throw InputError(fmt::format("preprocessing passes the limit of {} seconds", longestPreprocessing.count()));
        }
        reportErrors(output);
        return std::move(output.out);
    }

    void reportErrors(const ProcessOutput& output) {
        std::vector<Diagnostic> errors;
        for (const std::string_view line : linesOf(output.err)) {
            const std::size_t error = line.find("error: ");
            const bool isRedefinition = line.ends_with("\" redefined") && macros_.contains(std::string(quotedIn(line)));
            if (error == std::string_view::npos && !isRedefinition) {
                continue;
            }
            const std::size_t colon = line.find(':');
            std::string_view rest = line.substr(colon + 1);
            const unsigned number = takeNumber(rest);
            const Location where =
                number > 0 ? locationOf(fileNamed(line.substr(0, colon)), number) : Location{files_[0], 0};
            if (isRedefinition) {
                model_.diagnostics.push_back(sources_.diagnostic(
                    Severity::Warning, where,
                    fmt::format("this definition replaces -D {0}, as it does in SPIN; put it under #ifndef {0}",
                                quotedIn(line))));
            } else {
                errors.push_back(
                    sources_.diagnostic(Severity::Error, where, withoutControls(std::string(line.substr(error + 7)))));
            }
        }
        if (!errors.empty()) {
            throw InputError(std::move(errors));
        }
        if (output.exitCode > 0 || output.out.empty()) {
            throw InputError("the C preprocessor, cpp, failed: " + withoutControls(output.err.substr(0, 300)));
        }
    }

    static std::string_view quotedIn(std::string_view line) {
        const std::size_t first = line.find('"') + 1;
        return line.substr(first, line.rfind('"') - first);
    }

    model::FileId fileNamed(std::string_view name) {
        if (model::FileId own = 0; name.starts_with('<')) {
            const bool isOurs = std::from_chars(name.begin() + 1, name.end(), own).ec == std::errc() &&
                                std::ranges::count(files_, own) > 0;
            return isOurs ? own : files_[0];
        }
        const auto [entry, isNew] = included_.try_emplace(std::string(name), files_[0]);
        const fs::path path = (folder_ / name).lexically_normal();
        // A `#line` directive can name a file that is not there.
        if (std::error_code ignored; isNew && fs::is_regular_file(path, ignored)) {
            entry->second = sources_.add(path.string(), readFile(path, maxIncludedBytes));
            sources_.imports.push_back(path.string());
        }
        return entry->second;
    }

    std::string_view lineOf(model::FileId file, unsigned number) {
        std::vector<std::string_view>& lines = lines_[file];
        if (lines.empty()) {
            lines = linesOf(sources_.text(file));
        }
        return lines[std::clamp<std::size_t>(number, 1, lines.size()) - 1];
    }

    Location locationOf(model::FileId file, unsigned line) {
        return {file, static_cast<std::uint32_t>(lineOf(file, line).data() - sources_.text(file).data())};
    }

    /// The preprocessor keeps lines, but not columns. So each token is sought in what is left of its line. One that a
    /// macro has made is placed at the macro.
    void readLine(std::string_view line, model::FileId file, unsigned number) {
        const Location start = locationOf(file, number);
        Tokens written;
        tokenise(
            lineOf(file, number),
            [&](std::size_t at, std::string_view) {
                return Location{file, start.offset + std::uint32_t(at)};
            },
            written, budget_);
        std::size_t next = 0;
        const auto locate = [&](std::size_t, std::string_view text) {
            constexpr std::size_t mostSkipped = 12;
            const bool mayFollowMacro = next < written.size() && written[next].kind == Token::Kind::Word;
            for (std::size_t at = next; at < std::min(written.size(), next + (mayFollowMacro ? mostSkipped : 1));
                 ++at) {
                if (written[at].text == text) {
                    next = at + 1;
                    return written[at].where;
                }
            }
            return written.empty() ? start : written[std::min(next, written.size() - 1)].where;
        };
        tokenise(isFormula(file) && line.starts_with(';') ? line.substr(1) : line, locate, tokensOf(file), budget_);
    }

    void readOutput(const std::string& output) {
        model::FileId file = files_[0];
        unsigned number = 1;
        for (std::string_view line : linesOf(output)) {
            if (line.starts_with("# ")) {
                line.remove_prefix(2);
                number = takeNumber(line);
                file = fileNamed(quotedIn(line));
            } else if (++number; !line.empty() && !line.starts_with("#pragma")) {
                readLine(line, file, number - 1);
            }
        }
    }

    void warnOfIdleMacros() {
        for (const auto& macro : macros_) {
            bool isUsed = false;
            for (model::FileId file = 0; file < sources_.size(); ++file) {
                isUsed = isUsed || sources_.text(file).find(macro.first) != std::string::npos;
            }
            if (!isUsed) {
                model_.diagnostics.push_back(
                    {Severity::Warning,
                     {},
                     fmt::format("-D {} changes nothing, since the model never mentions it", macro.first)});
            }
        }
    }

    model::PartialModel& model_;
    model::Sources& sources_;
    const Budget& budget_;
    std::map<std::string, std::string> macros_;
    /// The Promela files, and then the formulas.
    std::vector<model::FileId> files_;
    model::FileId firstFormula_;
    fs::path folder_;
    std::map<std::string, model::FileId> included_;
    std::map<model::FileId, std::vector<std::string_view>> lines_;
    Preprocessed result_;
};

} // namespace

bool isPromela(const std::string& fileName) {
    std::string extension = fs::path(fileName).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char next) { return std::tolower(next); });
    return std::set<std::string>{".pml", ".pr", ".prm", ".prom", ".promela", ".spin"}.contains(extension);
}

Preprocessed preprocess(model::PartialModel& model, const LoadOptions& options, const Budget& budget) {
    return Preprocessor(model, options, budget).run();
}

} // namespace partialmodel::promela
