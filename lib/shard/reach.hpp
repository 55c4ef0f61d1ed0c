#pragma once

#include "shard/region.hpp"

namespace partialmodel::shard {

/// A quick guess at how much behaviour the designs of a box have. An action counts as possible once each of its
/// processes can get to a location that offers it. Variables, and the order of steps, are ignored.
class Reach {
public:
    struct Estimate {
        /// The transitions that may be taken.
        std::size_t transitions = 0;
        /// For each decision, those of them whose guard is still open and tests it.
        std::vector<std::size_t> tests;
    };

    /// Both must outlive it.
    Reach(const model::Network& network, const Budget& budget);

    Estimate of(const Box& box) const;
    /// The cost of one estimate.
    std::size_t size() const { return size_; }

private:
    enum class Truth : std::uint8_t { Never, Open, Always };
    using Truths = std::vector<Truth>;

    static Truth truthOf(const Truths& truths, logic::Formula formula);
    Truths evaluate(const Box& box) const;
    std::vector<std::size_t> testsOf(const Truths& truths, std::vector<std::size_t> usesOfNode) const;

    const model::Network& network_;
    const Budget& budget_;
    std::vector<std::vector<model::ProcessId>> participants_;
    /// The nodes under the guards, operands first.
    std::vector<logic::Formula> cone_;
    std::size_t size_ = 1;
};

} // namespace partialmodel::shard
