#include "engine/explicit/lookahead.hpp"

#include "engine/explicit/persistent_sets.hpp"

#include <utility>

namespace partialmodel::engine {

/// The expansions of some states in a row.
struct alignas(64) Lookahead::Block {
    struct Entry {
        std::uint32_t firstStep;
        std::uint32_t steps;
        DesignSet badStop;
        bool hasViolatingStep;
        bool hasPersistentSet;
    };

    const Member* maker = nullptr;
    std::vector<Entry> entries;
    std::vector<Step> steps;
    std::vector<Word> targets;
    std::vector<std::uint64_t> hashes;
    /// The hashes of the targets that the store lacked.
    std::vector<std::uint64_t> fresh;
};

/// What one thread expands states with. Its blocks name a set of designs by its place among the `exported` ones.
struct alignas(64) Lookahead::Member {
    Member(const Context& context, DesignSet outerScope, std::function<void()> hook)
        : budget(Budget({.memoryLimit = ~std::size_t{0}}).withHook(std::move(hook))),
          space(context.task.network().formulas, context.space.order(), budget),
          designs(space.copy(context.space, outerScope)) {}

    DesignSet exportSet(DesignSet set) { return logic::DesignSpace::isConstant(set) ? set : placeOf(set); }
    DesignSet placeOf(DesignSet set) {
        const auto node = static_cast<std::size_t>(set);
        if (node >= places.size()) {
            places.resize(2 * node, logic::noDesigns);
        }
        if (places[node] == logic::noDesigns) {
            exported.push_back(set);
            places[node] = static_cast<DesignSet>(exported.size() - 1);
        }
        return places[node];
    }
    DesignSet outer(DesignSet place) const { return imported[static_cast<std::size_t>(place)]; }

    /// Whether it remembers this target, for the same designs, from an earlier position. Most repeats come from states
    /// close by, so a memory that fits the core's own cache keeps them from the store and from the caller.
    bool repeats(const Word* target, std::size_t words, std::uint64_t hash, DesignSet arriving,
                 std::uint32_t position) {
        const Word base = static_cast<Word>(arriving) << 32U;
        Word* slot = &recent[((hash >> 32U) * recentSlots >> 32U) * (words + 1)];
        if (slot[1] == target[0] && slot[0] - base < position &&
            (words == 1 || std::equal(target, target + words, slot + 1))) {
            return true;
        }
        slot[0] = base + position;
        for (std::size_t word = 0; word < words; ++word) {
            slot[1 + word] = target[word];
        }
        return false;
    }

    Budget budget;
    logic::DesignSpace space;
    DesignSet designs;
    std::optional<logic::Scope> scope;
    std::optional<Product> product;
    std::optional<PersistentSets> persistentSets;
    std::vector<bool> chosen;
    /// In each slot, a word with the designs and the position, and then a target from there.
    std::vector<Word> recent;
    std::size_t recentSlots = 0;
    std::vector<DesignSet> places;
    std::vector<DesignSet> exported{logic::noDesigns, logic::allDesigns};
    /// The same sets in the search's own space.
    std::vector<DesignSet> imported = exported;
    /// Its blocks stay with it from batch to batch, since memory that passes between cores is slow.
    std::array<std::deque<Block>, 2> shelves;
    /// How many it has filled for the coming batch, and how many of those have been taken for the look-up.
    std::size_t filled = 0;
    std::atomic<std::size_t> taken = 0;
};

Lookahead::Lookahead(const Context& context, DesignSet scope, const Product& product, const model::StateStore& store,
                     bool withPersistentSets, Queue queue)
    : context_(context), tuning_(context_.tuning().threads), scope_(scope), product_(product), store_(store),
      words_(product.words()), withPersistentSets_(withPersistentSets), queue_(std::move(queue)), cores_(context) {
    // Each member builds the interpreter's tables anew.
    std::size_t transitions = 0;
    for (const model::Process& process : context.task.network().processes) {
        transitions += process.transitions.size();
    }
    // How a state of a program is reduced depends on those expanded before it.
    idleUntil_ =
        cores_.limit() == 1 || context.task.network().program
            ? unknown
            : tuning_.statesBeforeHelpers + static_cast<std::uint32_t>(transitions * tuning_.statesPerTransition);
}

Lookahead::~Lookahead() = default;

const Lookahead::Expansion* Lookahead::find(std::uint32_t position, std::uint32_t length) {
    if (position >= inHand_.end()) {
        block_ = nullptr;
        if (coming_.count > 0) {
            collect();
        }
        // With no batch in hand, the caller expands the first states itself.
        const std::uint32_t share = (length - position) / 2;
        const bool hasBatch = position < inHand_.end();
        const std::uint32_t first =
            hasBatch ? inHand_.end() : position + std::clamp<std::uint32_t>(share, 1, tuning_.leastBatch);
        launch(first, first < length ? std::min(share, length - first) : 0);
        if (!hasBatch) {
            idleUntil_ = coming_.count > 0 ? first : position + tuning_.leastBatch;
            return nullptr;
        }
    }
    if (block_ == nullptr || position - blockStart_ >= block_->entries.size()) {
        const std::uint32_t index = (position - inHand_.first) / inHand_.statesPerBlock;
        block_ = inHand_.blocks[index];
        blockStart_ = inHand_.first + index * inHand_.statesPerBlock;
        for (const std::uint64_t hash : block_->fresh) {
            store_.prefetch(hash);
        }
        if (queue_.prefetch) {
            queue_.prefetch(block_->steps);
        }
    }
    const Block::Entry& entry = block_->entries[position - blockStart_];
    context_.budget().tick(context_.task.network().processes.size() + entry.steps * words_);
    expansion_ = {std::span(block_->steps).subspan(entry.firstStep, entry.steps),
                  block_->targets.data() + entry.firstStep * words_,
                  block_->hashes.data() + entry.firstStep,
                  entry.badStop,
                  entry.hasViolatingStep,
                  entry.hasPersistentSet};
    return &expansion_;
}

void Lookahead::launch(std::uint32_t first, std::uint32_t count) {
    const int spare = cores_.spare();
    if (spare <= 0 || count < tuning_.leastBatch) {
        return;
    }
    helpers_ = std::min<std::size_t>(spare, tuning_.mostHelpers);
    while (members_.size() <= helpers_) {
        members_.push_back(std::make_unique<Member>(context_, scope_, [this, isCaller = members_.empty()] {
            if (isCaller) {
                context_.budget().check();
            } else if (team_.isAbandoning()) {
                throw Interrupted("the search has stopped");
            }
        }));
    }
    const auto blocks = static_cast<std::uint32_t>((helpers_ + 1) * tuning_.blocksPerThread);
    count = std::min(count, blocks * statesPerBlock_);
    // A copy, since the store grows while the helpers read.
    coming_.sources.resize(count * words_);
    for (std::uint32_t index = 0; index < count; ++index) {
        std::copy_n(store_[queue_.stateAt(first + index)], words_, &coming_.sources[index * words_]);
    }
    coming_.designs.assign(count, logic::noDesigns);
    for (std::uint32_t index = 0; queue_.designsAt && index < count; ++index) {
        coming_.designs[index] = queue_.designsAt(first + index);
    }
    coming_.blocks.resize(blocks);
    for (const std::unique_ptr<Member>& member : members_) {
        member->taken = member->filled = 0;
    }
    coming_.first = first;
    coming_.count = count;
    coming_.statesPerBlock = (count + blocks - 1) / blocks;
    team_.start(helpers_, coming_.blockCount(),
                [this](std::size_t member, std::size_t index) { expand(*members_[member], index); });
}

void Lookahead::collect() {
    try {
        team_.finish(context_.budget());
        for (const std::unique_ptr<Member>& member : members_) {
            while (member->imported.size() < member->exported.size()) {
                member->imported.push_back(
                    context_.space.copy(member->space, member->exported[member->imported.size()]));
            }
        }
        team_.start(helpers_, coming_.blockCount(),
                    [this](std::size_t member, std::size_t /*item*/) { lookUp(nextToLookUp(member)); });
        team_.finish(context_.budget());
    } catch (...) {
        coming_.count = 0;
        throw;
    }
    std::swap(inHand_, coming_);
    coming_.count = 0;
    std::size_t words = 1;
    for (std::size_t index = 0; index < inHand_.blockCount(); ++index) {
        words += inHand_.blocks[index]->targets.size();
    }
    statesPerBlock_ = std::clamp<std::size_t>(tuning_.wordsPerBlock * inHand_.count / words, 1,
                                              std::min<std::size_t>(2 * statesPerBlock_, tuning_.wordsPerBlock));
}

void Lookahead::expand(Member& member, std::size_t index) {
    if (!member.product) {
        member.product.emplace(context_.task, member.scope.emplace(member.space, member.designs), &product_);
    }
    Product& product = *member.product;
    if (withPersistentSets_ && !member.persistentSets) {
        member.persistentSets.emplace(context_.task.network(), product.interpreter(), *member.scope,
                                      context_.tuning().persistentSets);
    }
    // The caller keeps writing to this object, and to the store, so the loop reads neither.
    const std::size_t words = words_;
    const model::StateStore hasher(words);
    if (queue_.designsAt && member.recent.empty()) {
        member.recentSlots = 1 + tuning_.wordsPerBlock * tuning_.blocksPerThread / (words + 1);
        member.recent.assign(member.recentSlots * (words + 1), unknown);
    }
    std::deque<Block>& shelf = member.shelves.at(coming_.shelf);
    shelf.resize(std::max(shelf.size(), member.filled + 1));
    Block& block = shelf[member.filled++];
    coming_.blocks[index] = &block;
    block.maker = &member;
    block.entries.clear();
    block.steps.clear();
    block.targets.clear();
    block.hashes.clear();
    const std::size_t first = index * coming_.statesPerBlock;
    const DesignSet* designs = &coming_.designs[first];
    auto position = static_cast<std::uint32_t>(coming_.first + first);
    const Word* end =
        coming_.sources.data() + std::min<std::size_t>(coming_.count, first + coming_.statesPerBlock) * words;
    for (const Word* state = &coming_.sources[first * words]; state != end; state += words, ++position) {
        const std::span<const Product::Step> steps = product.expand(state, logic::allDesigns);
        Block::Entry entry{static_cast<std::uint32_t>(block.steps.size()), 0, member.exportSet(product.badStop()),
                           false, member.persistentSets && member.persistentSets->choose(state, steps, member.chosen)};
        const DesignSet arriving = *designs++;
        const Word* target = product.target(0);
        for (std::size_t number = 0; number < steps.size(); ++number, target += words) {
            const Product::Step& step = steps[number];
            const std::uint64_t hash = hasher.hash(target);
            if (arriving != logic::noDesigns && step.designs == logic::allDesigns &&
                step.kind == Product::Step::Kind::Inner && member.repeats(target, words, hash, arriving, position)) {
                continue;
            }
            ++entry.steps;
            entry.hasViolatingStep = entry.hasViolatingStep || step.kind == Product::Step::Kind::Violating;
            block.steps.push_back({member.exportSet(step.designs), unknown, step.action, step.kind, step.accepting,
                                   !entry.hasPersistentSet || member.chosen[number]});
            block.hashes.push_back(hash);
            for (std::size_t word = 0; word < words; ++word) {
                block.targets.push_back(target[word]);
            }
        }
        block.entries.push_back(entry);
    }
}

/// One of the member's own, while it has any. There is one block for each call.
Lookahead::Block& Lookahead::nextToLookUp(std::size_t member) const {
    for (;; member = (member + 1) % members_.size()) {
        if (const std::size_t place = members_[member]->taken++; place < members_[member]->filled) {
            return members_[member]->shelves.at(coming_.shelf)[place];
        }
    }
}

void Lookahead::lookUp(Block& block) const {
    // Far enough ahead to hide the memory's latency.
    constexpr std::size_t distance = 16;
    const auto isWanted = [](const Step& step) { return step.isChosen && step.kind == Product::Step::Kind::Inner; };
    const std::size_t count = block.steps.size();

    block.fresh.clear();
    for (std::size_t ahead = 0; ahead < count + distance; ++ahead) {
        if (ahead < count && isWanted(block.steps[ahead])) {
            store_.prefetch(block.hashes[ahead]);
        }
        if (ahead < distance) {
            continue;
        }
        const std::size_t index = ahead - distance;
        Step& step = block.steps[index];
        step.designs = block.maker->outer(step.designs);
        if (isWanted(step)) {
            step.state = store_.find(&block.targets[index * words_], block.hashes[index]).value_or(unknown);
            if (step.state == unknown) {
                block.fresh.push_back(block.hashes[index]);
            }
        }
    }
    for (Block::Entry& entry : block.entries) {
        entry.badStop = block.maker->outer(entry.badStop);
    }
    if (queue_.dropsStored) {
        dropStored(block);
    }
}

void Lookahead::dropStored(Block& block) const {
    const std::size_t words = words_;
    std::uint32_t kept = 0;
    for (Block::Entry& entry : block.entries) {
        const std::uint32_t first = std::exchange(entry.firstStep, kept);
        for (std::size_t index = first; index < first + entry.steps; ++index) {
            // Each step is copied, and the next may overwrite it. A branch here would often be mispredicted.
            block.steps[kept] = block.steps[index];
            block.hashes[kept] = block.hashes[index];
            for (std::size_t word = 0; word < words; ++word) {
                block.targets[kept * words + word] = block.targets[index * words + word];
            }
            kept += block.steps[index].state == unknown ? 1 : 0;
        }
        entry.steps = kept - entry.firstStep;
    }
}

} // namespace partialmodel::engine
