#include "report/browser.hpp"

#include "support/files.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace partialmodel::testing {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, refused, designs, verdicts, decisions, disabled, rows, steps, grey, dashed,
                                   text, foreign)

namespace {

/// The page replaces itself with a JSON list of objects.
nlohmann::json openPage(const ScratchDir& scratch, const std::string& file, const Texts& flags) {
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
    command.insert(command.end(), flags.begin(), flags.end());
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

} // namespace

std::vector<Snapshot> browse(const std::string& page, const std::vector<Picks>& scenarios) {
    const nlohmann::json lists = scenarios;
    const ScratchDir scratch;
    const std::string driver = readFile(sourceDir() / "tests/report/driver.js") + "drive(" + lists.dump() + ");";
    return openPage(scratch, scratch.write("page.html", page + "<script>" + driver + "</script>"), {});
}

/// A window cannot be as narrow as a phone, but a frame can.
Texts inspect(const std::string& page, const Texts& scripts, const Screen& screen) {
    const ScratchDir scratch;
    std::string code =
        readFile(sourceDir() / "tests/report/driver.js") + readFile(sourceDir() / "tests/report/reader.js") + "visit([";
    for (const std::string& script : scripts) {
        code += "async (see) => {" + script + "},";
    }
    scratch.write("page.html", page + "<script>{" + code + "]);}</script>");
    const std::string frame = scratch.write(
        "frame.html", "<script>onmessage = ({data}) => { document.documentElement.textContent = data; };</script>"
                      "<iframe src=page.html height=800 width=" +
                          std::to_string(screen.width) + "></iframe>");
    Texts flags{"--virtual-time-budget=20000"};
    if (screen.forcedColours) {
        flags.emplace_back("--force-high-contrast");
    }
    return openPage(scratch, frame, flags).at(0).at("seen");
}

} // namespace partialmodel::testing
