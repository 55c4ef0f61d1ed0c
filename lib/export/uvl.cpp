#include "export/uvl.hpp"

#include "features/files.hpp"
#include "features/uvl_text.hpp"
#include "model/designs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

namespace partialmodel::exporting {
namespace {

using features::Feature;
using features::Group;
using logic::Formula;

class UvlWriter {
public:
    UvlWriter(const model::PartialModel& model, const Budget& budget) : model_(model), budget_(budget) {
        model::PartialModel tree{.sources = model.sources};
        forest_ = features::read(tree, budget);
        isImporting_ = std::ranges::any_of(forest_.features,
                                           [](const Feature& own) { return own.name.find('.') != std::string::npos; });
    }

    Exported run() {
        nameDecisions();
        root_ = forest_.roots.size() == 1 ? forest_.roots[0] : add(model_.system, true);
        placeUnderRoot();
        const std::string constraints = writeConstraints();
        exported_.text = "features\n" + writeTree() + (constraints.empty() ? "" : "\nconstraints\n" + constraints);
        return std::move(exported_);
    }

private:
    /// UVL allows no dot and no double quote in a name.
    std::string claim(std::string wanted) {
        std::ranges::replace_if(
            wanted, [](char c) { return c == '.' || c == '"' || (c >= 0 && c < ' '); }, '_');
        std::string name = wanted;
        for (int copy = 2; !names_.insert(name).second; ++copy) {
            name = fmt::format("{}_{}", wanted, copy);
        }
        return name;
    }

    std::uint32_t add(const std::string& name, bool isAbstract) {
        forest_.features.push_back(
            {claim(name), isAbstract ? std::vector<std::string>{"abstract true"} : std::vector<std::string>()});
        return static_cast<std::uint32_t>(forest_.features.size() - 1);
    }

    void nameDecisions() {
        forest_.features.resize(model_.decisions.size());
        std::vector<std::size_t> renamed;
        for (std::size_t id = 0; id < model_.decisions.size(); ++id) {
            forest_.features[id].name = claim(model_.decisions[id].name);
            if (forest_.features[id].name != model_.decisions[id].name) {
                renamed.push_back(id);
            }
        }
        if (!renamed.empty()) {
            exported_.diagnostics.push_back(
                {Severity::Note,
                 {},
                 fmt::format("UVL cannot spell {} of the names, so {} is written as {}", renamed.size(),
                             model_.decisions[renamed[0]].name, forest_.features[renamed[0]].name)});
        }
    }

    /// A decision of 0 or 1 is an optional feature. Any other has an alternative for each value.
    void placeUnderRoot() {
        std::vector<bool> placed(model_.decisions.size());
        for (const Feature& feature : forest_.features) {
            for (const Group& group : feature.groups) {
                std::ranges::for_each(group.members, [&](std::uint32_t member) { placed[member] = true; });
            }
        }
        Group mandatory{Group::Kind::Mandatory};
        Group optional{Group::Kind::Optional};
        firstValue_.resize(placed.size());
        for (std::uint32_t id = 0; id < placed.size(); ++id) {
            const logic::Interval domain = model_.network.formulas.domains()[id];
            if (domain != logic::Interval{0, 1}) {
                Group values{Group::Kind::Alternative};
                for (std::int64_t value = domain.low; value <= domain.high; ++value) {
                    budget_.tick(50);
                    values.members.push_back(add(fmt::format("{}={}", forest_.features[id].name, value), false));
                }
                firstValue_[id] = values.members[0];
                forest_.features[id].groups = {std::move(values)};
            }
            if (!placed[id] && id != root_) {
                (firstValue_[id] != 0 || std::ranges::count(forest_.roots, id) > 0 ? mandatory : optional)
                    .members.push_back(id);
            }
        }
        for (Group* group : {&mandatory, &optional}) {
            if (!group->members.empty()) {
                forest_.features[root_].groups.push_back(std::move(*group));
            }
        }
    }

    std::string spelt(std::uint32_t feature) const { return features::spellInUvl(forest_.features[feature].name); }

    std::string writeConstraints() {
        std::string text;
        std::vector<Formula> others;
        for (const model::Constraint& constraint : model_.constraints) {
            const bool isUvl = constraint.where.file != model::Location::noFile &&
                               features::formatOf(model_.sources.name(constraint.where.file)) == features::Format::Uvl;
            if (isUvl && constraint.stated && !isImporting_ &&
                constraint.text.find_first_of("\r\n") == std::string::npos) {
                text += '\t' + constraint.text + '\n';
            } else if ((!isUvl || constraint.stated) && constraint.holds != logic::always) {
                others.push_back(constraint.holds);
            }
        }
        const auto atom = [&](const logic::Atom& test) {
            std::vector<std::string> values;
            const int lowest = model_.network.formulas.domains()[test.variable].low;
            for (std::int64_t value = test.values.low; value <= test.values.high; ++value) {
                const std::uint32_t first = firstValue_[test.variable];
                values.push_back(
                    spelt(first == 0 ? test.variable : first + static_cast<std::uint32_t>(value - lowest)));
            }
            return values.size() == 1 ? values[0] : fmt::format("({})", fmt::join(values, " | "));
        };
        Group parts{Group::Kind::Optional};
        const auto newPart = [&] {
            return spelt(parts.members.emplace_back(add(fmt::format("Part{}", parts.members.size() + 1), true)));
        };
        for (const std::string& line : features::writeInUvl(model_.network.formulas, others, atom, newPart, budget_)) {
            text += '\t' + line + '\n';
        }
        if (!parts.members.empty()) {
            forest_.features[root_].groups.push_back(std::move(parts));
        }
        return text;
    }

    std::string writeTree() const {
        struct Line {
            std::size_t depth;
            std::uint32_t feature;
            const Group* group;
        };
        std::string text;
        for (std::vector<Line> pending{{1, root_, nullptr}}; !pending.empty();) {
            const auto [depth, id, group] = pending.back();
            pending.pop_back();
            budget_.tick(20 + depth);
            text.append(depth, '\t');
            if (group != nullptr) {
                text += keywordOf(*group) + '\n';
                for (auto member = group->members.rbegin(); member != group->members.rend(); ++member) {
                    pending.push_back({depth + 1, *member, nullptr});
                }
                continue;
            }
            const Feature& feature = forest_.features[id];
            text += spelt(id) +
                    (feature.attributes.empty() ? "\n" : fmt::format(" {{{}}}\n", fmt::join(feature.attributes, ", ")));
            for (auto own = feature.groups.rbegin(); own != feature.groups.rend(); ++own) {
                pending.push_back({depth + 1, id, &*own});
            }
        }
        return text;
    }

    static std::string keywordOf(const Group& group) {
        if (group.kind != Group::Kind::Cardinality) {
            return std::string(features::groupKeywords.at(static_cast<std::size_t>(group.kind)));
        }
        return fmt::format("[{}..{}]", group.fewest, group.most ? std::to_string(*group.most) : "*");
    }

    const model::PartialModel& model_;
    const Budget& budget_;
    features::Forest forest_;
    bool isImporting_ = false;
    std::uint32_t root_ = 0;
    /// For a decision that is not one of 0 or 1, the feature of its lowest value, and else 0.
    std::vector<std::uint32_t> firstValue_;
    std::unordered_set<std::string> names_;
    Exported exported_;
};

} // namespace

Exported writeUvl(const model::PartialModel& model, const Budget& budget) {
    model::Designs designs(model, budget, model::Holder::Either);
    model::requireConsistent(model, designs);
    return UvlWriter(model, budget).run();
}

} // namespace partialmodel::exporting
