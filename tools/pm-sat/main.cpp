#include "arguments.hpp"
#include "progress_log.hpp"
#include "terminal.hpp"
#include "watchdog.hpp"

#include <nlohmann/json.hpp>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <future>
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
    // Until the arguments are known to be right, this is a guess.
    bool asJson = std::count(words, words + count, std::string_view("--json")) > 0;
    try {
        std::optional<Arguments> arguments = parseArguments(count, words, PM_SAT_VERSION);
        if (!arguments) {
            return ExitCode::Success;
        }
        asJson = !arguments->values["--json"].empty();
        std::optional<ProgressLog> log;
        Control control{.stop = stopSource.get_token(), .onProgress = showProgress};
        if (!arguments->values["--progress"].empty()) {
            log.emplace(arguments->command->name);
            control.onProgress = [&](std::string_view activity) { log->note(activity); };
        }
        const Invocation invocation(std::move(arguments->values), std::move(control));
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

/// The limits on nesting are set for the usual stack. Where the shell gives less, a thread can still have that much.
ExitCode runWithUsualStack(int count, const char* const* words) {
    constexpr std::size_t usualStack = std::size_t{8} << 20U;
    if (rlimit limit{}; getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= usualStack) {
        return run(count, words);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, usualStack);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return std::async(std::launch::async | std::launch::deferred, run, count, words).get();
}

} // namespace
} // namespace pmsat

int main(int argc, char** argv) {
    std::signal(SIGINT, pmsat::requestStop);
    std::signal(SIGTERM, pmsat::requestStop);
    // A parent that ignores this signal would hide from us how our helpers ended.
    std::signal(SIGCHLD, SIG_DFL);
    pmsat::ExitCode code = pmsat::runWithUsualStack(argc, argv);
    pmsat::clearProgress();
    if (!std::cout.flush()) {
        code = pmsat::fail({{.message = "cannot write to standard output"}}, false, pmsat::ExitCode::BadInput);
    }
    return static_cast<int>(code);
}
