#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace partialmodel::testing {

/// The random numbers that a text is generated from. A generator takes 0 for its simplest option, so that fewer and
/// smaller numbers give a smaller text, which is still well formed.
class Draws {
public:
    explicit Draws(std::uint64_t seed) : random_(seed) {}
    /// Gives these again, and then zeros.
    explicit Draws(std::vector<unsigned> script) : script_(std::move(script)), replays_(true) {}

    unsigned below(std::size_t bound);
    bool chance(unsigned percent) { return below(100) >= 100 - percent; }
    const std::vector<unsigned>& drawn() const { return drawn_; }

private:
    std::mt19937_64 random_;
    std::vector<unsigned> script_;
    bool replays_ = false;
    std::vector<unsigned> drawn_;
};

/// Generates `text`, tests it, and returns what is wrong, or nothing. An exception is a fault too.
using TextTest = std::function<std::string(Draws& draws, std::string& text)>;

/// Nothing if the test passes on this seed. Otherwise the fault and the text of the smallest failure that is found.
std::string smallestFailure(std::uint64_t seed, const TextTest& test);

} // namespace partialmodel::testing
