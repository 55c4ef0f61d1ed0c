#pragma once

#include <string>
#include <vector>

namespace partialmodel::testing {

using Picks = std::vector<std::pair<std::string, int>>;
using Texts = std::vector<std::string>;

/// What driver.js reads off the page.
struct Snapshot {
    /// Whether the page would not take one of the choices.
    bool refused = false;
    /// "remaining/all", or just "all" without choices.
    std::string designs;
    /// "Maybe 8/16"
    Texts verdicts;
    Texts decisions;
    /// "NAME=1"
    Texts disabled;
    /// The rows of the tables and the steps of the runs, without those that are greyed out.
    Texts rows;
    Texts steps;
    /// The labels of arrows.
    Texts grey;
    Texts dashed;
    std::string text;
    /// The number of elements that only a user's markup could have made.
    int foreign = 0;
};

/// Opens the page in headless Chromium, and makes each list of choices in turn.
std::vector<Snapshot> browse(const std::string& page, const std::vector<Picks>& scenarios);

struct Screen {
    int width = 1280;
    bool forcedColours = false;
};

/// Runs each script on the page, with a reload between them, and returns what they passed to `see`. They can use
/// driver.js and reader.js.
Texts inspect(const std::string& page, const Texts& scripts, const Screen& screen = {});

} // namespace partialmodel::testing
