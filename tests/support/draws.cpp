#include "support/draws.hpp"

#include <algorithm>

namespace partialmodel::testing {
namespace {

struct Trial {
    Trial(Draws draws, const TextTest& test) {
        try {
            fault = test(draws, text);
        } catch (const std::exception& error) {
            fault = std::string("it throws: ") + error.what();
        }
        drawn = draws.drawn();
    }

    /// Fewer numbers come first, and then smaller ones.
    auto rank() const { return std::pair(drawn.size(), drawn); }

    std::vector<unsigned> drawn;
    std::string text;
    std::string fault;
};

} // namespace

unsigned Draws::below(std::size_t bound) {
    const std::size_t at = drawn_.size();
    return drawn_.emplace_back((!replays_ ? random_() : at < script_.size() ? script_[at] : 0) % bound);
}

std::string smallestFailure(std::uint64_t seed, const TextTest& test) {
    Trial best(Draws(seed), test);
    const auto improves = [&](std::vector<unsigned> script) {
        if (script == best.drawn) {
            return false;
        }
        Trial trial(Draws(std::move(script)), test);
        const bool isBetter = !trial.fault.empty() && trial.rank() < best.rank();
        if (isBetter) {
            best = std::move(trial);
        }
        return isBetter;
    };
    for (bool improved = !best.fault.empty(); improved;) {
        improved = false;
        for (const std::ptrdiff_t length : {32, 16, 8, 4, 3, 2, 1}) {
            for (std::ptrdiff_t at = 0; at + length <= std::ssize(best.drawn); ++at) {
                std::vector<unsigned> without = best.drawn;
                without.erase(without.begin() + at, without.begin() + at + length);
                std::vector<unsigned> zeroed = best.drawn;
                std::fill_n(zeroed.begin() + at, length, 0);
                improved = improves(std::move(without)) || improves(std::move(zeroed)) || improved;
            }
        }
    }
    return best.fault.empty() ? "" : best.fault + ", in\n" + best.text;
}

} // namespace partialmodel::testing
