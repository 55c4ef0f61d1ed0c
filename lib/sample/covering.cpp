#include "sample/covering.hpp"

#include "sample/coverage.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace partialmodel::sample {
namespace {

/// Combinations of one strength in one array, each with a number to sort it by.
class Wishes {
public:
    explicit Wishes(std::size_t strength) : stride_(strength + 1) {}

    std::size_t size() const { return entries_.size() / stride_; }
    Combination operator[](std::size_t index) const { return {&entries_[index * stride_ + 1], stride_ - 1}; }
    Setting& key(std::size_t index) { return entries_[index * stride_]; }

    void add(Combination combination, std::size_t key) {
        entries_.push_back(static_cast<Setting>(key));
        for (const Setting setting : combination) {
            entries_.push_back(setting);
        }
    }

    template <class Test>
    void keepIf(Test test) {
        Setting* end = entries_.data();
        for (std::size_t index = 0, count = size(); index < count; ++index) {
            for (std::size_t part = 0, parts = test(index) ? stride_ : 0; part < parts; ++part) {
                *end++ = entries_[index * stride_ + part];
            }
        }
        entries_.resize(static_cast<std::size_t>(end - entries_.data()));
    }

    /// A counting sort, with the highest keys first. Ties fall at random: in their natural order, each row would
    /// serve the first few decisions only.
    void sort(std::mt19937_64& random) {
        for (std::size_t index = 1; index < size(); ++index) {
            if (const std::size_t other = random() % (index + 1); other != index) {
                std::swap_ranges(&key(index), &key(index) + stride_, &key(other));
            }
        }
        std::vector<std::size_t> higher;
        for (std::size_t index = 0; index < size(); ++index) {
            higher.resize(std::max<std::size_t>(higher.size(), key(index) + 1));
            ++higher[key(index)];
        }
        std::exclusive_scan(higher.rbegin(), higher.rend(), higher.rbegin(), std::size_t{0});
        std::vector<Setting> sorted(entries_.size());
        for (std::size_t index = 0; index < size(); ++index) {
            std::copy_n(&key(index), stride_, &sorted[higher[key(index)]++ * stride_]);
        }
        entries_ = std::move(sorted);
    }

private:
    std::size_t stride_;
    std::vector<Setting> entries_;
};

class Coverer {
public:
    Coverer(Draft& draft, std::size_t strength, std::uint64_t seed, const Budget& budget,
            const Tuning::Sampling& numbers)
        : draft_(draft), strength_(strength), random_(seed), budget_(budget), numbers_(numbers),
          decisions_(draft.decisionCount()) {
        std::iota(decisions_.begin(), decisions_.end(), 0);
    }

    std::vector<Row> run() {
        refuseIfTooLarge();
        coverAll();
        try {
            shrink();
        } catch (const Interrupted&) {
            // The sample is complete, and only not as small as it might be.
            return std::move(rows_);
        }
        return std::move(rows_);
    }

private:
    Setting widthOf(std::size_t decision) const { return draft_.firstOf(decision + 1) - draft_.firstOf(decision); }

    [[noreturn]] static void refuseSize() {
        throw InputError(fmt::format("the sample needs more than the limit of {} designs; lower --strength, or narrow "
                                     "some decisions with --assume",
                                     maxSampleSize));
    }

    void refuseIfTooLarge() {
        std::vector<double> ofStrength(strength_ + 1);
        ofStrength[0] = 1;
        for (const std::size_t decision : decisions_) {
            budget_.tick(strength_);
            for (std::size_t size = strength_; size > 0; --size) {
                ofStrength[size] += ofStrength[size - 1] * widthOf(decision);
            }
        }
        combinations_ = ofStrength.back();
        if (combinations_ > maxCombinations) {
            throw InputError(fmt::format("{} open decisions have more than the limit of {:.0f} combinations of "
                                         "strength {}; lower --strength",
                                         decisions_.size(), maxCombinations, strength_));
        }
        // The combinations of the same decisions need a design each.
        std::vector<std::size_t> widest = decisions_;
        for (auto next = widest.begin(); next != widest.begin() + static_cast<std::ptrdiff_t>(strength_); ++next) {
            std::iter_swap(next, std::max_element(next, widest.end(), [&](std::size_t a, std::size_t b) {
                               return widthOf(a) < widthOf(b);
                           }));
        }
        widest.resize(strength_);
        std::size_t needed = 0;
        Coverage(draft_, {}, budget_).visit(widest, strength_, 0, [&](Combination, std::size_t) {
            if (++needed > maxSampleSize) {
                refuseSize();
            }
        });
    }

    /// A setting that implies much fits beside few others.
    std::vector<std::size_t> difficulties() {
        std::vector<std::size_t> implied;
        const Draft::Mark blank = draft_.mark();
        for (Setting setting = 0; setting < draft_.settingCount(); ++setting) {
            draft_.take({&setting, 1});
            implied.push_back(draft_.mark().implied - blank.implied);
            draft_.undo(blank);
        }
        return implied;
    }

    void coverAll() {
        const std::vector<std::size_t> difficulty = difficulties();
        for (bool isPart = true; isPart;) {
            Wishes missing(strength_);
            std::uint64_t seen = random_();
            std::uint64_t skipped = 0;
            Coverage(draft_, rows_, budget_)
                .visit(decisions_, strength_, Coverage::noRow, [&](Combination combination, std::size_t) {
                    if ((mix(1, ++seen) & skipped) != 0) {
                        return;
                    }
                    std::size_t sum = 0;
                    for (const Setting setting : combination) {
                        sum += difficulty[setting];
                    }
                    missing.add(combination, sum);
                    if (missing.size() > numbers_.listedCombinations) {
                        skipped = 2 * skipped + 1;
                        missing.keepIf([](std::size_t index) { return index % 2 == 0; });
                    }
                });
            isPart = skipped != 0;
            missing.sort(random_);
            pack(missing, isPart ? missing.size() / numbers_.redrawAt : 0, rows_);
        }
    }

    /// Adds rows until only `left` of the wishes are not met.
    void pack(Wishes& wishes, std::size_t left, std::vector<Row>& rows) {
        std::vector<std::uint8_t> isInRow;
        while (wishes.size() > left) {
            const std::size_t count = wishes.size();
            std::size_t first = 0;
            while (first < count && !draft_.isPossible(wishes[first])) {
                ++first;
            }
            if (first == count) {
                return;
            }
            for (std::size_t index = first; index < count; ++index) {
                const Combination wish = wishes[index];
                if (std::ranges::none_of(wish, [&](Setting setting) { return draft_.excludes(setting); })) {
                    draft_.take(wish);
                }
            }
            isInRow.assign(draft_.settingCount(), 0);
            for (const Setting setting : rows.emplace_back(draft_.finish(random_))) {
                isInRow[setting] = 1;
            }
            wishes.keepIf([&](std::size_t index) {
                return index >= first &&
                       !std::ranges::all_of(wishes[index], [&](Setting setting) { return isInRow[setting] != 0; });
            });
            work_ += count + draft_.settingCount();
            budget_.tick(count + draft_.settingCount());
            budget_.report([&] { return fmt::format("sampling: {} designs so far", rows.size()); });
            if (rows.size() > maxSampleSize) {
                refuseSize();
            }
        }
    }

    /// The combinations that the first `kept` rows lack, each under the first row that has it. `kept` is as low as the
    /// length of the list allows.
    Wishes groupByRow(std::size_t& kept) {
        Wishes wishes(strength_);
        std::vector<std::size_t> firstHad(rows_.size());
        Coverage(draft_, rows_, budget_).visit(decisions_, strength_, kept, [&](Combination wish, std::size_t row) {
            if (row == Coverage::noRow) {
                return;
            }
            wishes.add(wish, row);
            ++firstHad[row];
            if (wishes.size() > numbers_.listedCombinations) {
                for (std::size_t left = wishes.size(); left > numbers_.listedCombinations / 4 * 3;) {
                    left -= firstHad[kept++];
                }
                wishes.keepIf([&](std::size_t index) { return wishes.key(index) >= kept; });
            }
        });
        work_ += static_cast<std::size_t>(combinations_);
        return wishes;
    }

    void shrink() {
        const std::size_t end = work_ + draft_.work() + numbers_.workForShrinking;
        for (std::size_t idle = 0; idle < numbers_.idlePasses && work_ + draft_.work() < end; ++idle) {
            std::size_t kept = 0;
            Wishes wishes = groupByRow(kept);
            // The last rows go first, since theirs are the combinations that fitted nowhere else. Every other pass
            // shuffles the rows instead, which leads out of a rut.
            std::vector<Setting> rank(rows_.size());
            std::iota(rank.begin(), rank.end(), 0);
            for (std::size_t row = 1; idle % 2 == 1 && row < rank.size(); ++row) {
                std::swap(rank[row], rank[random_() % (row + 1)]);
            }
            for (std::size_t index = 0; index < wishes.size(); ++index) {
                wishes.key(index) = rank[wishes.key(index)];
            }
            wishes.sort(random_);
            std::vector<Row> repacked(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(kept));
            pack(wishes, 0, repacked);
            idle = repacked.size() < rows_.size() ? ~std::size_t{0} : idle;
            rows_ = std::move(repacked);
        }
    }

    Draft& draft_;
    std::size_t strength_;
    std::mt19937_64 random_;
    const Budget& budget_;
    Tuning::Sampling numbers_;
    std::vector<std::size_t> decisions_;
    double combinations_ = 0;
    std::vector<Row> rows_;
    std::size_t work_ = 0;
};

} // namespace

std::vector<Row> cover(Draft& draft, std::size_t strength, std::uint64_t seed, const Budget& budget,
                       const Tuning::Sampling& numbers) {
    if (draft.decisionCount() == 0) {
        return {Row()};
    }
    return Coverer(draft, std::min(strength, draft.decisionCount()), seed, budget, numbers).run();
}

} // namespace partialmodel::sample
