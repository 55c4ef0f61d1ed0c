#include "report/browser.hpp"

#include "support/files.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace partialmodel::testing {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, refused, designs, verdicts, decisions, disabled, rows, steps, grey, dashed,
                                   text, foreign)

std::vector<Snapshot> browse(const std::string& page, const std::vector<Choices>& scenarios) {
    const nlohmann::json lists = scenarios;
    const ScratchDir scratch;
    const std::string driver = readFile(sourceDir() / "tests/report/driver.js") + "drive(" + lists.dump() + ");";
    const std::string file = scratch.write("page.html", page + "<script>" + driver + "</script>");
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--disable-quic",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--user-data-dir=" + (scratch.path() / "profile").string(),
                                     "--enable-logging=stderr",
                                     "--dump-dom",
                                     "file://" + file};
    if (geteuid() == 0) {
        command.emplace_back("--no-sandbox");
    }
    const Output output = runProgram(command);
    const std::size_t first = output.out.find(">[{");
    if (first == std::string::npos || output.err.find(":CONSOLE") != std::string::npos) {
        throw std::runtime_error("the page did not run cleanly:\n" + output.err);
    }
    return nlohmann::json::parse(output.out.substr(first + 1, output.out.rfind(']') - first));
}

} // namespace partialmodel::testing
