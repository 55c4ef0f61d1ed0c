#include "encode/encodings.hpp"

namespace partialmodel::encode {
namespace {

/// A bit for each state.
class OneHot final : public StateEncoding {
    std::size_t width(std::size_t states) const override { return states; }
    std::vector<std::uint32_t> setBits(model::StateId state) const override { return {state}; }

    std::vector<Formula> recognise(logic::Formulas& /*formulas*/, std::span<const Formula> bits,
                                   std::size_t /*states*/) const override {
        return {bits.begin(), bits.end()};
    }

    Formula wellFormed(logic::Formulas& formulas, std::span<const Formula> bits,
                       std::size_t /*states*/) const override {
        const Formula some = formulas.any(bits);
        return formulas.both(some, atMostOne(formulas, bits));
    }
};

} // namespace

const StateEncoding& oneHotStates() {
    static const OneHot encoding;
    return encoding;
}

} // namespace partialmodel::encode
