#include "encode/encodings.hpp"

#include <bit>

namespace partialmodel::encode {
namespace {

/// The state's number, lowest bit first.
class Binary final : public StateEncoding {
    std::size_t width(std::size_t states) const override { return std::bit_width(states - 1); }

    std::vector<std::uint32_t> setBits(model::StateId state) const override {
        std::vector<std::uint32_t> bits;
        for (; state != 0; state &= state - 1) {
            bits.push_back(std::countr_zero(state));
        }
        return bits;
    }

    std::vector<Formula> recognise(logic::Formulas& formulas, std::span<const Formula> bits,
                                   std::size_t states) const override {
        // From the highest bit down, so that states share the tests of their common prefix.
        std::vector<Formula> prefixes{logic::always};
        for (std::size_t bit = bits.size(); bit-- > 0;) {
            std::vector<Formula> longer(((states - 1) >> bit) + 1);
            for (std::size_t prefix = 0; prefix < longer.size(); ++prefix) {
                longer[prefix] = formulas.both(prefixes[prefix / 2], prefix % 2 == 1 ? bits[bit] : !bits[bit]);
            }
            prefixes = std::move(longer);
        }
        return prefixes;
    }

    Formula wellFormed(logic::Formulas& formulas, std::span<const Formula> bits, std::size_t states) const override {
        Formula atMostLast = logic::always;
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            const bool setInLast = ((states - 1) >> bit & 1U) != 0;
            atMostLast = setInLast ? formulas.either(!bits[bit], atMostLast) : formulas.both(!bits[bit], atMostLast);
        }
        return atMostLast;
    }
};

} // namespace

const StateEncoding& binaryStates() {
    static const Binary encoding;
    return encoding;
}

} // namespace partialmodel::encode
