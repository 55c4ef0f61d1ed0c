#include "engine/explicit/program_letters.hpp"

namespace partialmodel::engine {

ltl::Automaton::LetterId ProgramLetters::at(const model::Word* state, std::optional<model::ActionId> action) {
    std::uint64_t key = action ? 1 : 0;
    for (std::size_t index = 0; index < formula_.fluents.size(); ++index) {
        key = 2 * key + (machine_.holds(state, index) ? 1 : 0);
    }
    if (const auto known = known_.find(key); known != known_.end() && formula_.fluents.size() < 64) {
        return known->second;
    }
    const auto truthOf = [&](model::ProcessId observer) {
        return machine_.holds(state, observer - formula_.firstObserver) ? 1 : 0;
    };
    ltl::readLetter(formula_, action, truthOf, letter_);
    return known_[key] = automaton_.number(letter_);
}

} // namespace partialmodel::engine
