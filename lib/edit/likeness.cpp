#include "edit/likeness.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::edit {

using logic::DesignSet;
using logic::Formula;
using model::Process;
using model::StateId;

/// For each pair of states that equal actions lead to, the designs in which the two are bisimilar: a greatest fixed
/// point over sets of designs.
class Likeness::Bisimulation {
public:
    Bisimulation(Likeness& owner, const Process& first, const Process& second)
        : owner_(owner), space_(owner.space_), first_(first), second_(second) {}

    /// Unlike processes can have as many pairs as the square of their states. A pair that is not linked yet counts as
    /// bisimilar, so a difference is certain as soon as it shows, and it is looked for whenever the pairs have doubled.
    bool holdsIn(DesignSet designs) {
        pairOf(beforeStart, beforeStart);
        for (std::size_t linked = 0; linked < pairs_.size();) {
            std::set<std::size_t, std::greater<>> doubted;
            for (const std::size_t goal = 2 * linked + 64; linked < std::min(goal, pairs_.size()); ++linked) {
                link(linked);
                doubted.insert(linked);
            }
            settle(doubted);
            if (!space_.includes(pairs_.front().bisimilar, designs)) {
                return false;
            }
        }
        return true;
    }

private:
    /// Its moves are the starts.
    static constexpr StateId beforeStart = model::errorState - 1;

    struct Move {
        std::uint32_t letter;
        StateId to;
        DesignSet guard;
    };
    /// A move of one process, with the other's answers: the designs that have each, and the pair that they lead to.
    struct Challenge {
        DesignSet guard;
        std::vector<std::pair<DesignSet, std::size_t>> answers;
    };
    struct Pair {
        StateId first;
        StateId second;
        DesignSet bisimilar;
        std::vector<Challenge> challenges;
        std::vector<std::size_t> sources;
    };

    std::size_t pairOf(StateId first, StateId second) {
        const auto [entry, fresh] = numbers_.try_emplace({first, second}, pairs_.size());
        if (fresh) {
            DesignSet bisimilar = first == second ? logic::allDesigns : logic::noDesigns;
            if (first < beforeStart && second < beforeStart) {
                bisimilar = owner_.agreement(owner_.setOf(owner_.first_, first_.states[first].finished),
                                             owner_.setOf(owner_.second_, second_.states[second].finished));
            }
            pairs_.push_back({first, second, bisimilar, {}, {}});
        }
        return entry->second;
    }

    std::vector<Move> movesOf(const Side& side, const Process& process, StateId state) {
        std::vector<Move> moves;
        if (state == beforeStart) {
            for (const model::Start& start : process.starts) {
                moves.push_back({0, start.state, owner_.setOf(side, start.guard)});
            }
        }
        for (const model::Transition& transition : process.leaving(state)) {
            // A protocol offers a call for each thread that mentions it, but only the thread can make it happen.
            if (process.role != model::Role::Protocol || side.shared[transition.action]) {
                moves.push_back({side.letters[transition.action], transition.to, owner_.setOf(side, transition.guard)});
            }
        }
        space_.budget().tick(10 + 10 * moves.size());
        std::ranges::sort(moves, {}, &Move::letter);
        return moves;
    }

    void link(std::size_t at) {
        if (pairs_[at].bisimilar == logic::noDesigns) {
            return;
        }
        const std::vector<Move> firsts = movesOf(owner_.first_, first_, pairs_[at].first);
        const std::vector<Move> seconds = movesOf(owner_.second_, second_, pairs_[at].second);
        std::vector<Challenge> challenges(firsts.size() + seconds.size());
        for (std::size_t j = 0; j < seconds.size(); ++j) {
            challenges[firsts.size() + j].guard = seconds[j].guard;
        }
        for (std::size_t i = 0; i < firsts.size(); ++i) {
            challenges[i].guard = firsts[i].guard;
            for (const Move& second : std::ranges::equal_range(seconds, firsts[i].letter, {}, &Move::letter)) {
                space_.budget().tick(20);
                if (space_.both(firsts[i].guard, second.guard) != logic::noDesigns) {
                    const std::size_t target = pairOf(firsts[i].to, second.to);
                    pairs_[target].sources.push_back(at);
                    challenges[i].answers.emplace_back(second.guard, target);
                    challenges[firsts.size() + (&second - seconds.data())].answers.emplace_back(firsts[i].guard,
                                                                                                target);
                }
            }
        }
        pairs_[at].challenges = std::move(challenges);
    }

    void settle(std::set<std::size_t, std::greater<>>& doubted) {
        while (!doubted.empty()) {
            Pair& pair = pairs_[doubted.extract(doubted.begin()).value()];
            space_.budget().tick(10 + pair.challenges.size());
            if (const DesignSet narrowed = narrow(pair); narrowed != pair.bisimilar) {
                pair.bisimilar = narrowed;
                doubted.insert(pair.sources.begin(), pair.sources.end());
            }
        }
    }

    DesignSet narrow(const Pair& pair) {
        DesignSet bisimilar = pair.bisimilar;
        for (const Challenge& challenge : pair.challenges) {
            DesignSet unanswered = challenge.guard;
            for (const auto& [guard, target] : challenge.answers) {
                space_.budget().tick(5);
                unanswered = space_.minus(unanswered, space_.both(guard, pairs_[target].bisimilar));
            }
            bisimilar = space_.minus(bisimilar, unanswered);
        }
        return bisimilar;
    }

    Likeness& owner_;
    logic::DesignSpace& space_;
    const Process& first_;
    const Process& second_;
    std::vector<Pair> pairs_;
    std::map<std::pair<StateId, StateId>, std::size_t> numbers_;
};

Likeness::Likeness(const model::PartialModel& first, const Fixed& fixed, const model::PartialModel& second,
                   const Budget& budget, const model::Designs* designs)
    : formulas_(first.network.formulas),
      space_(formulas_, designs != nullptr ? designs->space.order() : model::decisionOrder(first.network), budget),
      first_{first}, second_{second} {
    std::unordered_map<std::string_view, logic::VariableId> open;
    for (logic::VariableId id = 0; id < fixed.size(); ++id) {
        if (!fixed[id]) {
            open.emplace(first.decisions[id].name, id);
        }
    }
    std::vector<logic::VariableId> namesakes;
    for (const model::Decision& decision : second.decisions) {
        const auto found = open.find(decision.name);
        if (found == open.end() || first.decisions[found->second].valueNames != decision.valueNames ||
            formulas_.domains()[found->second] != second.network.formulas.domains()[namesakes.size()]) {
            break;
        }
        namesakes.push_back(found->second);
    }
    sameDecisions_ = namesakes.size() == second.decisions.size() && namesakes.size() == open.size();
    if (sameDecisions_) {
        translate(first_, [&](logic::Atom atom) {
            const std::optional<int> value = fixed[atom.variable];
            return value ? Formula::constant(atom.values.contains(*value))
                         : formulas_.within(atom.variable, atom.values);
        });
        translate(second_, [&](logic::Atom atom) { return formulas_.within(namesakes[atom.variable], atom.values); });
        spellActions();
        if (designs != nullptr) {
            leaveOutCommon(*designs, fixed);
        }
    }
}

void Likeness::leaveOutCommon(const model::Designs& designs, const Fixed& fixed) {
    std::unordered_set<std::uint32_t> ofFirst;
    for (const model::Constraint& constraint : first_.model.constraints) {
        ofFirst.insert(imageOf(first_, constraint.holds).code());
    }
    for (const model::Constraint& constraint : second_.model.constraints) {
        if (const std::uint32_t code = imageOf(second_, constraint.holds).code(); ofFirst.contains(code)) {
            leftOut_.insert(code);
        }
    }
    std::vector<bool> gone;
    std::ranges::transform(fixed, std::back_inserter(gone), [](const auto& value) { return value.has_value(); });
    given_ = space_.forget(space_.copy(designs.space, designs.all), gone);
}

template <class ImageOfAtom>
void Likeness::translate(Side& side, ImageOfAtom imageOfAtom) {
    const logic::Formulas& own = side.model.network.formulas;
    std::vector<Formula> operands;
    for (std::uint32_t node = 0; node < own.size(); ++node) {
        space_.budget().tick(5);
        const Formula formula = Formula::ofNode(node);
        operands.clear();
        for (const Formula operand : own.operands(formula)) {
            operands.push_back(imageOf(side, operand));
        }
        side.images.push_back(own.isAtom(formula) ? imageOfAtom(own.atom(formula)) : formulas_.all(operands));
    }
}

void Likeness::spellActions() {
    std::map<std::tuple<std::string_view, model::Visibility, bool>, std::uint32_t> letters;
    for (Side* side : {&first_, &second_}) {
        for (const model::Action& action : side->model.network.actions) {
            space_.budget().tick(30);
            side->letters.push_back(
                letters.try_emplace({action.name, action.visibility, action.urgent}, letters.size()).first->second);
        }
    }
    for (const auto& [side, other] : {std::pair(&first_, &second_), std::pair(&second_, &first_)}) {
        const std::set<std::uint32_t> others(other->letters.begin(), other->letters.end());
        for (const std::uint32_t letter : side->letters) {
            side->shared.push_back(others.contains(letter));
        }
    }
}

Formula Likeness::imageOf(const Side& side, Formula formula) {
    return formula.negated() ? !side.images[formula.node()] : side.images[formula.node()];
}

DesignSet Likeness::setOf(const Side& side, Formula formula) {
    return space_.of(imageOf(side, formula));
}

DesignSet Likeness::designsOf(const Side& side) {
    std::vector<DesignSet> allowed;
    allowed.reserve(side.model.constraints.size());
    for (const model::Constraint& constraint : side.model.constraints) {
        if (!leftOut_.contains(imageOf(side, constraint.holds).code())) {
            allowed.push_back(setOf(side, constraint.holds));
        }
    }
    return space_.all(std::move(allowed));
}

DesignSet Likeness::agreement(DesignSet a, DesignSet b) {
    return a == b ? logic::allDesigns : space_.complement(space_.either(space_.minus(a, b), space_.minus(b, a)));
}

/// False only if the network finishes in no design.
bool Likeness::canEnd(const Side& side) {
    const auto reachesEnd = [&](const Process& process) {
        std::vector<bool> seen(process.states.size());
        std::vector<StateId> pending;
        const auto visit = [&](StateId state, Formula guard) {
            space_.budget().tick(2);
            if (state != model::errorState && !seen[state] && setOf(side, guard) != logic::noDesigns) {
                seen[state] = true;
                pending.push_back(state);
            }
        };
        for (const model::Start& start : process.starts) {
            visit(start.state, start.guard);
        }
        while (!pending.empty() && setOf(side, process.states[pending.back()].finished) == logic::noDesigns) {
            const StateId state = pending.back();
            pending.pop_back();
            for (const model::Transition& transition : process.leaving(state)) {
                visit(transition.to, transition.guard);
            }
        }
        return !pending.empty();
    };
    return side.model.network.canFinish &&
           std::ranges::all_of(side.model.network.processes,
                               [&](const Process& process) { return !process.mustFinish || reachesEnd(process); });
}

bool Likeness::sameBehaviour() {
    const auto sharedLetters = [&](const Side& side, const Process& process) {
        space_.budget().tick(10 * process.alphabet.size());
        std::set<std::uint32_t> letters;
        for (const model::ActionId action : process.alphabet) {
            if (side.shared[action]) {
                letters.insert(side.letters[action]);
            }
        }
        return letters;
    };
    const auto processesOf = [&](const Side& side) {
        std::map<std::pair<model::Role, std::string_view>, const Process*> named;
        for (const Process& process : side.model.network.processes) {
            if (process.role != model::Role::Protocol || !sharedLetters(side, process).empty()) {
                named[{process.role, process.name}] = &process;
            }
        }
        return named;
    };
    const bool ends = canEnd(first_);
    if (ends != canEnd(second_) || first_.model.modifier != second_.model.modifier) {
        return false;
    }
    // A process that one side lacks is one that has finished from the start.
    const Process absent{.states = {{.finished = logic::always}}, .mustFinish = true};
    auto firsts = processesOf(first_);
    auto seconds = processesOf(second_);
    for (const auto& entry : seconds) {
        firsts.try_emplace(entry.first, &absent);
    }
    const DesignSet designs = space_.both(given_, designsOfFirst());
    for (const auto& [name, first] : firsts) {
        const Process& second = *seconds.try_emplace(name, &absent).first->second;
        if ((ends && first->mustFinish != second.mustFinish) ||
            sharedLetters(first_, *first) != sharedLetters(second_, second) ||
            !Bisimulation(*this, *first, second).holdsIn(designs)) {
            return false;
        }
    }
    return true;
}

bool Likeness::sameConsistency() {
    const auto consistent = [&](const Side& side) {
        std::vector<DesignSet> holding{given_, designsOfFirst()};
        for (const model::Property& property : side.model.properties) {
            if (const auto* consistency = property.as<model::Consistency>()) {
                for (const model::Consistency::Condition& condition : consistency->conditions) {
                    holding.push_back(setOf(side, condition.holds));
                }
            }
        }
        return space_.all(std::move(holding));
    };
    return consistent(first_) == consistent(second_);
}

} // namespace partialmodel::edit
