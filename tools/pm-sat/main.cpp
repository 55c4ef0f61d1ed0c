#include "arguments.hpp"
#include "terminal.hpp"
#include "watchdog.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <iostream>

namespace pmsat {
namespace {

using namespace partialmodel;

/// No callback is ever registered, so a stop request is one atomic operation, which a signal handler may make.
std::stop_source stopSource;

void requestStop(int /*signal*/) {
    stopSource.request_stop();
}

ExitCode fail(const std::vector<Diagnostic>& diagnostics, bool asJson, ExitCode code) {
    printDiagnostics(diagnostics);
    if (asJson) {
        Json errors = Json::array();
        for (const Diagnostic& diagnostic : diagnostics) {
            errors.push_back({{"file", diagnostic.position.file},
                              {"line", diagnostic.position.line},
                              {"column", diagnostic.position.column},
                              {"message", diagnostic.message}});
        }
        printJson({{"errors", errors}});
    }
    return code;
}

ExitCode stop(const std::string& reason, bool asJson) {
    return fail({{.message = "stopped without a result: " + reason}}, asJson, ExitCode::Unknown);
}

ExitCode run(int count, const char* const* words) {
    const bool asJson = std::count(words, words + count, std::string_view("--json")) > 0;
    try {
        std::optional<Arguments> arguments = parseArguments(count, words, VERSION);
        if (!arguments) {
            return ExitCode::Success;
        }
        const Invocation invocation(std::move(arguments->values),
                                    {.stop = stopSource.get_token(), .onProgress = showProgress});
        const Watchdog watchdog(invocation.control(), [asJson] {
            return stop(stopSource.stop_requested() ? "cancelled" : "the time limit was reached", asJson);
        });
        return arguments->command->run(invocation);
    } catch (const InputError& error) {
        return fail(error.diagnostics(), asJson, ExitCode::BadInput);
    } catch (const Interrupted& interruption) {
        return stop(interruption.what(), asJson);
    } catch (const std::bad_alloc&) {
        return stop("the machine ran out of memory", asJson);
    } catch (const std::exception& fault) {
        return fail({{.message = std::string("internal error, please report it: ") + fault.what()}}, asJson,
                    ExitCode::InternalError);
    }
}

} // namespace
} // namespace pmsat

int main(int argc, char** argv) {
    std::signal(SIGINT, pmsat::requestStop);
    std::signal(SIGTERM, pmsat::requestStop);
    pmsat::ExitCode code = pmsat::run(argc, argv);
    pmsat::clearProgress();
    if (!std::cout.flush()) {
        code = pmsat::fail({{.message = "cannot write to standard output"}}, false, pmsat::ExitCode::BadInput);
    }
    return static_cast<int>(code);
}
