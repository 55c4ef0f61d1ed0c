#pragma once

#include "shard/tally.hpp"

#include <deque>

namespace partialmodel::shard {

/// The shards of one run, as they come in.
class Combination {
public:
    /// How a shard's run has ended.
    struct Ending {
        Stop stop;
        bool isDivisible;
    };
    /// Each shard that is still needed, with the places of the properties that need it.
    using Needs = std::map<Shard, std::vector<std::size_t>>;

    Combination(Model model, ShardOptions options, Control control);
    Combination(const Combination&) = delete;
    Combination& operator=(const Combination&) = delete;

    const Identity& identity() const { return identity_; }
    /// Says how many shards there are at first. Otherwise that is the least count among the files.
    void expect(unsigned count);
    /// Returns the file's shard or, if it is not used, a warning. Throws `InputError` if it is of another run.
    std::variant<Shard, Diagnostic> add(const std::filesystem::path& file);
    /// From now on its halves are needed in its place.
    void split(Shard shard);

    Needs needs() const;
    std::optional<Ending> endingOf(Shard shard) const;
    /// Call it last.
    Combined finish(const Control& control, const ResultListener& listener);

private:
    void collectNeeds(Shard shard, Share share, std::vector<bool> isOpen, Needs& needs) const;

    Model model_;
    ShardOptions options_;
    Control control_;
    Budget budget_;
    std::vector<const model::Property*> selected_;
    Identity identity_;
    model::Designs designs_;
    std::deque<Tally> tallies_;
    /// 0 while it is not known.
    unsigned count_ = 0;
    bool isCountGiven_ = false;
    std::set<Shard> split_;
    std::map<Shard, Ending> endings_;
    double longestSeconds_ = 0;
};

} // namespace partialmodel::shard
