#include "shard/combination.hpp"

#include "api/model_data.hpp"
#include "session/whole_survey.hpp"
#include "support/disk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel {
namespace shard {
namespace {

constexpr std::size_t mostShardsNamed = 12;

std::string describeGap(const std::vector<Shard>& missing) {
    std::vector<std::string> names;
    for (const Shard shard : std::span(missing).first(std::min(missing.size(), mostShardsNamed))) {
        names.push_back(toString(shard));
    }
    return missing.empty()
               ? ""
               : fmt::format("shard{} {}{} must be run again", missing.size() == 1 ? "" : "s", fmt::join(names, ", "),
                             missing.size() > names.size() ? fmt::format(" and {} more", missing.size() - names.size())
                                                           : "");
}

} // namespace

Combination::Combination(Model model, ShardOptions options, Control control)
    : model_(std::move(model)), options_(std::move(options)), control_(std::move(control)), budget_(control_),
      selected_(verdict::selectProperties(model_.data().model, options_.check)), identity_(model_, options_),
      designs_(model_.data().model, budget_, model::Holder::Either) {
    for (const model::Property* property : selected_) {
        tallies_.emplace_back(model_.data().model, *property, options_, designs_);
    }
}

void Combination::expect(unsigned count) {
    count_ = count;
    isCountGiven_ = true;
}

std::variant<Shard, Diagnostic> Combination::add(const std::filesystem::path& file) {
    budget_.report([&] { return "reading " + file.filename().string(); });
    try {
        const Report report = readReport(file, &identity_);
        const Shard shard = report.shard;
        if (shard.count >= 1 && shard.count <= maxShards) {
            if (count_ != 0 && oddPartOf(count_) != oddPartOf(shard.count)) {
                failOnFile(file,
                           fmt::format("this shard is refused, since it is one of {}, and the work is divided into {}",
                                       shard.count, count_));
            }
            count_ = isCountGiven_ || (count_ != 0 && count_ < shard.count) ? count_ : shard.count;
        }
        std::vector<Audited> audited = Auditor(model_, options_, selected_, designs_, control_).audit(report, file);
        for (std::size_t index = 0; index < report.part.properties.size(); ++index) {
            Tally& tally = tallies_[report.part.properties[index]];
            audited.empty() ? tally.addEmpty(shard)
                            : tally.add(report, report.findings[index], std::move(audited[index]));
        }
        if (shard.count % 2 == 0) {
            split(parentOf(shard));
        }
        endings_[shard] = {report.stop, report.part.isDivisible};
        longestSeconds_ = std::max(longestSeconds_, report.seconds);
        return shard;
    } catch (const Unusable& fault) {
        return Diagnostic{Severity::Warning, {file.string()}, std::string("this shard is not used: ") + fault.what()};
    }
}

void Combination::split(Shard shard) {
    while (split_.insert(shard).second && shard.count % 2 == 0) {
        shard = parentOf(shard);
    }
}

std::optional<Combination::Ending> Combination::endingOf(Shard shard) const {
    return endings_.contains(shard) ? std::optional(endings_.at(shard)) : std::nullopt;
}

void Combination::collectNeeds(Shard shard, Share share, std::vector<bool> isOpen, Needs& needs) const {
    std::vector<std::size_t> open;
    for (const std::size_t place : share.properties()) {
        isOpen[place] = isOpen[place] && !tallies_[place].isDoneIn(shard);
        if (isOpen[place]) {
            open.push_back(place);
        }
    }
    if (open.empty()) {
        return;
    }
    if (shard.count >= count_ && !split_.contains(shard)) {
        needs[shard] = std::move(open);
        return;
    }
    Share second = share;
    share.divide({1, 1, false});
    second.divide({1, 1, true});
    collectNeeds(halvesOf(shard)[0], std::move(share), isOpen, needs);
    collectNeeds(halvesOf(shard)[1], std::move(second), std::move(isOpen), needs);
}

Combination::Needs Combination::needs() const {
    Needs needs;
    std::vector<bool> isOpen;
    for (const Tally& tally : tallies_) {
        isOpen.push_back(!tally.isSettled() && designs_.all != logic::noDesigns);
    }
    const Share whole(model_.data().model, selected_);
    for (unsigned index = 1; count_ != 0 && index <= oddPartOf(count_); ++index) {
        Share share = whole;
        for (const Fork& fork : pathTo({index, oddPartOf(count_)})) {
            share.divide(fork);
        }
        collectNeeds({index, oddPartOf(count_)}, std::move(share), isOpen, needs);
    }
    return needs;
}

Combined Combination::finish(const Control& control, const ResultListener& listener) {
    Combined combined;
    std::vector<std::vector<Shard>> missing(tallies_.size());
    for (const auto& [shard, properties] : needs()) {
        combined.runAgain.push_back(shard);
        for (const std::size_t place : properties) {
            missing[place].push_back(shard);
        }
    }
    // What the shards have settled is told even after the deadline.
    budget_ = Budget({.memoryLimit = ~std::size_t{0}});
    model::Designs* designs = nullptr;
    const auto tell = [&](verdict::Checker& checker, const verdict::Checker::Listener& record) {
        designs = &checker.designs();
        for (std::size_t place = 0; place < tallies_.size(); ++place) {
            const std::string gap =
                count_ == 0 ? "no shard could be used, so all must be run again" : describeGap(missing[place]);
            record(place, tallies_[place].outcome(gap, checker));
        }
    };
    const std::chrono::duration<double> took(std::min(longestSeconds_, 1e6));
    const session::Gathered gathered{{selected_, tell},
                                     [&](std::size_t place) { return tallies_[place].holdingIn(*designs); },
                                     std::chrono::duration_cast<Budget::Clock::duration>(took)};
    combined.results =
        session::surveyWhole(model_.data().model, options_.check, control, listener,
                             options_.explains ? verdict::Depth::Exact : verdict::Depth::Table, &gathered)
            .results;
    for (std::size_t place = 0; options_.certificates && place < tallies_.size(); ++place) {
        combined.evidence.push_back(tallies_[place].evidenceFor(combined.results.results[place]));
    }
    return combined;
}

} // namespace shard

Combined combine(const Model& model, const std::vector<std::filesystem::path>& files, const ShardOptions& options,
                 const Control& control, const ResultListener& listener) {
    shard::Combination combination(model, options, control);
    std::vector<Diagnostic> warnings;
    for (const std::filesystem::path& file : files) {
        if (auto added = combination.add(file); std::holds_alternative<Diagnostic>(added)) {
            warnings.push_back(std::get<Diagnostic>(std::move(added)));
        }
    }
    Combined combined = combination.finish(control, listener);
    combined.diagnostics = std::move(warnings);
    return combined;
}

std::map<std::string, std::vector<std::string>> recordedFlags(const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& file : files) {
        try {
            return shard::readReport(file, nullptr).identity.flags;
        } catch (const shard::Unusable&) {
            continue;
        }
    }
    return {};
}

} // namespace partialmodel
