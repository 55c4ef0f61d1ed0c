#include "shard/tree.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace partialmodel {

Shard parseShard(const std::string& text) {
    Shard shard{0, 0};
    const char* end = text.data() + text.size();
    const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
    if (slash == end || *slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.index < 1 ||
        shard.index > shard.count || shard.count > maxShards) {
        throw InputError(fmt::format("a shard is I/N, with I from 1 to N and N up to the limit of {}, not '{}'",
                                     maxShards, withoutControls(text)));
    }
    return shard;
}

std::string toString(Shard shard) {
    return fmt::format("{}/{}", shard.index, shard.count);
}

namespace shard {

unsigned oddPartOf(unsigned count) {
    return count >> static_cast<unsigned>(std::countr_zero(count));
}

std::vector<Fork> pathTo(Shard shard) {
    std::vector<Fork> halvings;
    for (; shard.count % 2 == 0; shard = parentOf(shard)) {
        halvings.push_back({1, 1, shard.index % 2 == 0});
    }
    std::vector<Fork> path;
    while (shard.count > 1) {
        const unsigned first = shard.count / 2;
        const Fork& fork = path.emplace_back(Fork{first, shard.count - first, shard.index > first});
        shard = fork.takesSecond ? Shard{shard.index - first, fork.secondShare} : Shard{shard.index, first};
    }
    path.insert(path.end(), halvings.rbegin(), halvings.rend());
    return path;
}

Share::Share(const model::PartialModel& model, const std::vector<const model::Property*>& selected) {
    // A program's transitions do not show its assertions.
    const bool hasError =
        model.network.program || std::ranges::any_of(model.network.processes, [](const model::Process& process) {
            return std::ranges::count(process.transitions, model::errorState, &model::Transition::to) > 0;
        });
    for (std::size_t index = 0; index < selected.size(); ++index) {
        const bool isLight = selected[index]->as<model::Consistency>() != nullptr ||
                             (selected[index]->as<model::Safety>() != nullptr && !hasError);
        (isLight ? light_ : heavy_).push_back(index);
    }
    if (heavy_.empty()) {
        heavy_.swap(light_);
    }
}

bool Share::divide(const Fork& fork) {
    if (heavy_.size() < 2) {
        return false;
    }
    const std::size_t count = heavy_.size();
    const std::size_t shares = fork.firstShare + fork.secondShare;
    const std::size_t first = std::clamp<std::size_t>((count * fork.firstShare + shares / 2) / shares, 1, count - 1);
    // They are dealt out in turn, since neighbours tend to be equally hard.
    std::vector<std::size_t> kept;
    for (std::size_t place = 0; place < count; ++place) {
        if ((place * first % count >= first) == fork.takesSecond) {
            kept.push_back(heavy_[place]);
        }
    }
    heavy_ = std::move(kept);
    light_.resize(fork.takesSecond ? 0 : light_.size());
    return true;
}

std::vector<std::size_t> Share::properties() const {
    std::vector<std::size_t> all;
    std::ranges::merge(heavy_, light_, std::back_inserter(all));
    return all;
}

std::string stemOf(Shard shard) {
    return fmt::format("shard-{}-of-{}", shard.index, shard.count);
}

} // namespace shard
} // namespace partialmodel
