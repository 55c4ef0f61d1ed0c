#pragma once

#include "model/enabled_actions.hpp"

#include <random>

namespace partialmodel::engine {

/// Chooses the actions of a walk. No one habit finds every violation, so a walk changes its habit at random.
class Scheduler {
public:
    enum class Habit : std::uint8_t {
        Uniform,
        /// The action that was enabled last. It takes one chain of events far.
        Newest,
        /// The action that has been taken least.
        Rarest,
        /// The first in an order that is picked at random. The walk soon closes a loop, in a few processes.
        FixedOrder,
    };
    static constexpr unsigned habits = 4;

    Scheduler(const model::EnabledActions& enabled, std::size_t actions, std::mt19937_64& random)
        : enabled_(enabled), random_(random), taken_(actions) {}

    void adopt(Habit habit) {
        habit_ = habit;
        salt_ = random_();
    }

    /// The enabled action that the habit likes best among the `allowed` ones or, if there is none, among all.
    template <class Allowed>
    model::ActionId choose(Allowed allowed) {
        const std::vector<model::ActionId>& all = enabled_.all();
        const bool isRandom = habit_ == Habit::Uniform || (habit_ == Habit::Newest && random_() % 16 == 0);
        const std::size_t first = isRandom || habit_ == Habit::Rarest ? random_() % all.size() : all.size() - 1;
        const std::size_t wanted = habit_ == Habit::FixedOrder ? all.size() : habit_ == Habit::Rarest ? sample : 1;
        model::ActionId best = all[first];
        std::uint64_t least = ~std::uint64_t{0};
        for (std::size_t tried = 0; tried < all.size() && (tried < wanted || least == ~std::uint64_t{0}); ++tried) {
            const model::ActionId action = all[tried <= first ? first - tried : first + all.size() - tried];
            const std::uint64_t rank = habit_ == Habit::FixedOrder ? mix(salt_, action) / 2 : taken_[action];
            if (rank < least && allowed(action)) {
                least = rank;
                best = action;
            }
        }
        ++taken_[best];
        return best;
    }

private:
    static constexpr std::size_t sample = 16;

    const model::EnabledActions& enabled_;
    std::mt19937_64& random_;
    Habit habit_ = Habit::Uniform;
    std::uint64_t salt_ = 0;
    std::vector<std::uint64_t> taken_;
};

} // namespace partialmodel::engine
