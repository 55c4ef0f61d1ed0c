// What a user of the language server waits for, beside what the same work takes without it. Times are by the clock.

#include "support/descriptor.hpp"

#include <partialmodel/language_server.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace {

using namespace partialmodel;

constexpr int lineCount = 2000;

std::string fspModel() {
    std::string text = "\n";
    std::string members;
    for (int stage = 0; stage < (lineCount - 2) / 6; ++stage) {
        text += fmt::format("decision SKIP{0}\n"
                            "STAGE{0} = HELD[0],\n"
                            "HELD[n:0..2] = (when (n < 2) pass[{0}] -> HELD[n+1]\n"
                            "  | when (n > 0) work[{0}] -> pass[{1}] -> HELD[n-1]\n"
                            "  | when (n > 0 && SKIP{0}) pass[{1}] -> HELD[n-1]).\n\n",
                            stage, stage + 1);
        members += fmt::format("{}STAGE{}", stage == 0 ? "" : " || ", stage);
    }
    return text + "||LINE = (" + members + ").\n";
}

std::string archfaceModel() {
    std::string components = "\n";
    std::string threads;
    for (int part = 0; part < lineCount / 8; ++part) {
        components +=
            fmt::format("interface component c{} {{\n  void open();\n  void use();\n  [void tidy();]\n}}\n", part);
        threads += fmt::format("  T{0} = (c{0}.open -> c{0}.use\n    -> [c{0}.tidy]\n    -> T{0});\n", part);
    }
    return components + "interface connector cAll {\n" + threads + "}\n";
}

/// Its only deadlock lies 10^18 steps deep.
constexpr const char* endless =
    "DIGIT = AT[0], AT[n:0..9] = (when (n < 9) in -> AT[n+1] | when (n == 9) in -> out -> AT[0]).\n"
    "TOP = (d[18] -> STOP). ||S = (forall [i:0..17] DIGIT/{d[i]/in, d[i+1]/out} || TOP).\n";

std::array<int, 2> makePipe() {
    std::array<int, 2> ends{};
    checkedCall(pipe(ends.data()));
    return ends;
}

/// A server on a thread, with one file open. The file's first line is empty.
class Editor {
public:
    Editor(const std::string& name, const std::string& text) : document_(fmt::format(R"("uri":"untitled:{}")", name)) {
        send("initialize", "{}", true);
        std::string escaped;
        for (const char letter : text) {
            escaped += letter == '\n' ? "\\n" : std::string(1, letter);
        }
        send("textDocument/didOpen",
             fmt::format(R"({{"textDocument":{{{},"version":0,"text":"{}"}}}})", document_, escaped));
        await("publishDiagnostics");
    }
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;
    ~Editor() { send("exit", "{}"); }

    /// Replaces the first line, and waits for the diagnostics of the new text.
    void type(const std::string& line) {
        send("textDocument/didChange",
             fmt::format(R"({{"textDocument":{{{},"version":{}}},"contentChanges":[{{"text":"{}","range":)"
                         R"({{"start":{{"line":0,"character":0}},"end":{{"line":0,"character":999}}}}}}]}})",
                         document_, ++version_, line));
        await(fmt::format(R"("version":{}}})", version_));
    }

    std::string request(const char* method) {
        send(method, fmt::format(R"({{"textDocument":{{{}}},"position":{{"line":1,"character":10}}}})", document_),
             true);
        return await(fmt::format(R"({{"id":{},)", requests_));
    }

    void awaitVerdicts() {
        while (request("textDocument/codeLens").find("checking") != std::string::npos) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

private:
    void send(const char* method, const std::string& parameters, bool isRequest = false) {
        const std::string body =
            fmt::format(R"({{"jsonrpc":"2.0",{}"method":"{}","params":{}}})",
                        isRequest ? fmt::format(R"("id":{},)", ++requests_) : "", method, parameters);
        toServer_.write(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
    }

    /// The next message that has this text.
    std::string await(const std::string& text) {
        for (;;) {
            const std::size_t start = unread_.find("\r\n\r\n");
            const std::size_t end =
                start == std::string::npos ? start : start + 4 + std::stoul(unread_.substr(unread_.find(' '), 20));
            if (end > unread_.size()) {
                fromServer_.readInto(unread_);
                continue;
            }
            std::string message = unread_.substr(0, end);
            unread_.erase(0, end);
            if (message.find(text) != std::string::npos) {
                return message;
            }
        }
    }

    std::array<int, 2> in_ = makePipe();
    std::array<int, 2> out_ = makePipe();
    Descriptor toServer_{in_[1]};
    Descriptor fromServer_{out_[0]};
    Descriptor serverIn_{in_[0]};
    Descriptor serverOut_{out_[1]};
    std::jthread server_{[this] { serveEditor(serverIn_.number(), serverOut_.number()); }};
    std::string document_;
    std::string unread_;
    int version_ = 0;
    int requests_ = 0;
};

/// Ascending.
std::vector<double> milliseconds(int count, const std::function<void(int)>& work,
                                 std::chrono::milliseconds pause = {}) {
    std::vector<double> times;
    for (int round = 0; round < count; ++round) {
        std::this_thread::sleep_for(pause);
        const auto start = std::chrono::steady_clock::now();
        work(round);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times;
}

double median(const std::vector<double>& times) {
    return times[times.size() / 2];
}

/// Each edit cancels the check of the one before. Every other one has a syntax error, or an unknown name.
void errorsAsYouType(benchmark::State& state, const char* name, const std::string& text) {
    constexpr int edits = 60;
    for ([[maybe_unused]] const auto round : state) {
        const double load = median(milliseconds(edits, [&](int) { Model::parse({{name, text}}); }));
        state.counters["load_ms"] = load;
        Editor editor(name, text);
        for (const auto& [kind, mistake] :
             {std::pair("syntax", "const X = ("), {"name", "require (UNKNOWN)"}, {"valid", "const X = 2"}}) {
            std::vector<double> times;
            for (int edit = 0; edit < edits; ++edit) {
                editor.type("const X = 1");
                times.push_back(milliseconds(1, [&, line = mistake](int) { editor.type(line); })[0]);
            }
            std::ranges::sort(times);
            state.counters[std::string(kind) + "_by_load"] = median(times) / load;
        }
    }
}

void requestsDuringACheck(benchmark::State& state) {
    constexpr int requests = 200;
    constexpr std::chrono::milliseconds pause{10};
    for ([[maybe_unused]] const auto round : state) {
        for (const bool isBusy : {false, true}) {
            Editor editor("m.fsp", fspModel() + (isBusy ? endless : ""));
            if (!isBusy) {
                editor.awaitVerdicts();
            }
            const std::vector<double> times = milliseconds(
                requests, [&](int) { editor.request("textDocument/hover"); }, pause);
            state.counters[isBusy ? "busy_median_ms" : "idle_median_ms"] = median(times);
            state.counters[isBusy ? "busy_worst_ms" : "idle_worst_ms"] = times.back();
            if (isBusy && editor.request("textDocument/codeLens").find("checking") == std::string::npos) {
                state.SkipWithError("the check ended too soon");
            }
        }
    }
}

/// Every tenth check runs to its end.
void memoryOverAThousandEdits(benchmark::State& state) {
    for ([[maybe_unused]] const auto round : state) {
        Editor editor("m.fsp", fspModel());
        for (int edit = 1; edit <= 1000; ++edit) {
            editor.type(edit % 3 == 0 && edit % 10 != 0 ? "const X = (" : fmt::format("const X{} = 1", edit));
            editor.request("textDocument/hover");
            if (edit % 10 == 0) {
                editor.awaitVerdicts();
            }
            if (edit == 100 || edit % 500 == 0) {
                // The check hands its memory back just after its last verdict.
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
                state.counters[fmt::format("MB_at_{:04}", edit)] = static_cast<double>(residentBytes()) / 1e6;
            }
        }
    }
}

BENCHMARK_CAPTURE(errorsAsYouType, fsp, "m.fsp", fspModel())->Iterations(1);
BENCHMARK_CAPTURE(errorsAsYouType, archface, "m.arch", archfaceModel())->Iterations(1);
BENCHMARK(requestsDuringACheck)->Iterations(1);
BENCHMARK(memoryOverAThousandEdits)->Iterations(1);

} // namespace

BENCHMARK_MAIN();
