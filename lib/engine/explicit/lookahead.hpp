#pragma once

#include "engine/cores.hpp"
#include "engine/explicit/product.hpp"
#include "engine/team.hpp"

namespace partialmodel::engine {

/// Expands the states of a queue on the spare cores, a batch ahead of the thread that works through it.
///
/// That thread alone adds states and keeps sets of designs, in the order in which it would without help. So neither
/// needs a lock, and a search finds the same runs on any number of cores. While it takes in one batch, the helpers
/// expand the next. Then all of them look that batch's targets up in the store, which leaves only the new ones to add.
class Lookahead {
public:
    static constexpr std::uint32_t unknown = ~std::uint32_t{0};
    struct Step {
        /// Those of the whole scope that have the step.
        DesignSet designs;
        /// The number of the target, if the store had it.
        std::uint32_t state;
        model::ActionId action;
        Product::Step::Kind kind;
        bool accepting;
        /// Whether it belongs to the persistent set.
        bool isChosen;
    };
    struct Expansion {
        std::span<const Step> steps;
        const Word* targets;
        const std::uint64_t* hashes;
        DesignSet badStop;
        bool hasViolatingStep;
        bool hasPersistentSet;
    };
    struct Queue {
        /// The number of the state at a position.
        std::function<std::uint32_t(std::uint32_t)> stateAt;
        /// If given, it is told of stored states that the next steps lead to.
        std::function<void(std::span<const Step>)> prefetch;
        /// The designs that will be expanded at a position, or `noDesigns` if they may still change. If it is given, an
        /// inner step is left out where the same designs have gone to its target from an earlier position.
        std::function<DesignSet(std::uint32_t)> designsAt;
        /// Whether the steps to stored states are left out too.
        bool dropsStored = false;
    };

    /// `product` is that of the task in the scope. It and the store must outlive the lookahead.
    Lookahead(const Context& context, DesignSet scope, const Product& product, const model::StateStore& store,
              bool withPersistentSets, Queue queue);
    ~Lookahead();

    /// The expansion of the state at a position of a queue that now has this length, or null if the caller must expand
    /// it. It lasts until the next call. Positions must not decrease.
    const Expansion* at(std::uint32_t position, std::uint32_t length) {
        return position < idleUntil_ ? nullptr : find(position, length);
    }

private:
    struct Block;
    struct Member;
    struct Batch {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t statesPerBlock = 1;
        std::vector<Word> sources;
        std::vector<DesignSet> designs;
        /// Which of each member's two shelves holds its blocks.
        std::size_t shelf = 0;
        std::vector<const Block*> blocks;

        std::uint32_t end() const { return first + count; }
        std::size_t blockCount() const { return (count + statesPerBlock - 1) / statesPerBlock; }
    };

    const Expansion* find(std::uint32_t position, std::uint32_t length);
    void launch(std::uint32_t first, std::uint32_t count);
    void collect();
    void expand(Member& member, std::size_t index);
    Block& nextToLookUp(std::size_t member) const;
    void lookUp(Block& block) const;
    void dropStored(Block& block) const;

    Context context_;
    const Tuning::Threads& tuning_;
    DesignSet scope_;
    const Product& product_;
    const model::StateStore& store_;
    std::size_t words_;
    bool withPersistentSets_;
    Queue queue_;
    CoreLease cores_;
    std::uint32_t idleUntil_ = 0;
    std::uint32_t statesPerBlock_ = 1;
    std::size_t helpers_ = 0;
    std::vector<std::unique_ptr<Member>> members_;
    Batch inHand_;
    Batch coming_{.shelf = 1};
    /// The block of the last expansion, and the position of its first state.
    const Block* block_ = nullptr;
    std::uint32_t blockStart_ = 0;
    Expansion expansion_{};
    /// It comes last, so that its threads end first.
    Team team_;
};

} // namespace partialmodel::engine
