#include "workspace/changes/inference.hpp"

#include "archface/architecture.hpp"
#include "support/tuning.hpp"
#include "syntax/evaluator.hpp"
#include "workspace/changes/lockstep.hpp"

#include <set>

namespace partialmodel::changes {
namespace {

using logic::DesignSet;
using logic::Valuation;
using logic::VariableId;

std::optional<int> onlyValue(const logic::ValueSet& values) {
    return values.size() == 1 && values[0].size() == 1 ? std::optional(values[0].low) : std::nullopt;
}

class Inference {
public:
    Inference(const Version& before, const Version& now, const Matching& matching, const Budget& budget)
        : before_(before), now_(now), matching_(matching), budget_(budget), values_(matching.size()) {}

    std::vector<std::optional<int>> run() {
        readConstants();
        if (hasUnknown() && before_.inner().notation == Notation::Archface &&
            now_.inner().notation == Notation::Archface) {
            readMethods();
        }
        if (hasUnknown() && before_.clash.empty() && now_.clash.empty()) {
            model::Designs designs(before_.inner(), budget_, model::Holder::Either);
            readBehaviour(designs);
            readConstraints(designs);
        }
        return values_;
    }

private:
    bool isUnknown(VariableId id) const { return !matching_[id] && !values_[id]; }

    bool hasUnknown() const {
        for (VariableId id = 0; id < values_.size(); ++id) {
            if (isUnknown(id)) {
                return true;
            }
        }
        return false;
    }

    void readConstants() {
        const syntax::Vocabulary* vocabulary = now_.inner().vocabulary.get();
        for (VariableId id = 0; id < values_.size(); ++id) {
            const std::string& name = before_.inner().decisions[id].name;
            if (!matching_[id] && vocabulary != nullptr && vocabulary->constants.contains(name) &&
                std::holds_alternative<int>(vocabulary->constants.at(name))) {
                values_[id] = std::get<int>(vocabulary->constants.at(name));
            } else if (!matching_[id]) {
                values_[id] = before_.forcedValue(id);
            }
        }
    }

    /// An uncertain method has lost its brackets, or has left its component.
    void readMethods() {
        const auto architectureOf = [&](const Version& version) {
            const Model::Data& data = version.model.data();
            return archface::architectureOf(data.model.sources, data.fileCount, data.options, budget_);
        };
        std::set<std::string> present;
        for (const archface::Architecture::Component& component : architectureOf(now_).components) {
            present.insert(component.name);
            for (const archface::Architecture::Method& method : component.methods) {
                present.insert(component.name + '.' + method.name);
            }
        }
        std::set<std::string> uncertain;
        for (const archface::Architecture::Component& component : architectureOf(before_).components) {
            for (const archface::Architecture::Method& method : component.methods) {
                if (method.exists != logic::always && present.contains(component.name)) {
                    uncertain.insert(component.name + '.' + method.name);
                }
            }
        }
        for (VariableId id = 0; id < values_.size(); ++id) {
            if (const std::string& name = before_.inner().decisions[id].name;
                !matching_[id] && uncertain.contains(name)) {
                values_[id] = present.contains(name) ? 1 : 0;
            }
        }
    }

    /// A process that both versions have, and the decisions that its earlier guards test.
    struct Pair {
        const model::Process* before;
        const model::Process* now;
        std::vector<VariableId> tested;
    };

    /// The processes that tested a decision whose value is sought. `guards` gets such tests.
    std::vector<Pair> tellingProcesses(std::vector<logic::Formula>& guards) const {
        const logic::Formulas& formulas = before_.inner().network.formulas;
        std::map<std::string_view, const model::Process*> later;
        for (const model::Process& process : now_.inner().network.processes) {
            later.emplace(process.name, &process);
        }
        std::vector<Pair> pairs;
        for (const model::Process& process : before_.inner().network.processes) {
            std::set<logic::Formula> own;
            for (const model::Start& start : process.starts) {
                own.insert(start.guard);
            }
            for (const model::Transition& transition : process.transitions) {
                own.insert(transition.guard);
            }
            const std::size_t known = guards.size();
            std::set<VariableId> tested;
            for (const logic::Formula guard : own) {
                const std::vector<VariableId> support = formulas.support(guard);
                budget_.tick(10 + support.size());
                tested.insert(support.begin(), support.end());
                if (std::any_of(support.begin(), support.end(), [&](VariableId id) { return isUnknown(id); })) {
                    guards.push_back(guard);
                }
            }
            if (guards.size() > known && later.contains(process.name)) {
                pairs.push_back({&process, later.at(process.name), {tested.begin(), tested.end()}});
            }
        }
        return pairs;
    }

    /// Designs of the new version: some at random, and some that let each telling guard hold.
    std::set<Valuation> trials(logic::DesignSpace& earlier, const std::vector<logic::Formula>& guards) const {
        model::Designs designs(now_.inner(), budget_, model::Holder::Either);
        std::mt19937_64 random(guards.size());
        std::set<Valuation> found;
        for (std::size_t trial = 0; trial < usualTuning.workspace.trialDesigns; ++trial) {
            Valuation preferred = logic::sample(designs.space, logic::allDesigns, random);
            const DesignSet holds = earlier.of(guards[trial / 2 % guards.size()]);
            const Valuation wanted =
                trial % 2 == 0 && holds != logic::noDesigns ? logic::sample(earlier, holds, random) : Valuation();
            for (VariableId id = 0; id < wanted.size(); ++id) {
                const std::optional<int> value = matching_[id] ? matching_[id]->valueFor(wanted[id]) : std::nullopt;
                if (value && designs.space.domain(matching_[id]->id).contains(*value)) {
                    preferred[matching_[id]->id] = *value;
                }
            }
            found.insert(designs.nearest(logic::allDesigns, preferred).value());
        }
        return found;
    }

    /// A value is taken if no trial speaks against it, and some trial does against each of the others.
    void readBehaviour(model::Designs& designs) {
        logic::DesignSpace& space = designs.space;
        std::vector<logic::Formula> guards;
        const std::vector<Pair> pairs = tellingProcesses(guards);
        if (pairs.empty()) {
            return;
        }
        std::vector<DesignSet> fitting(values_.size(), logic::allDesigns);
        for (const Valuation& design : trials(space, guards)) {
            const logic::Evaluation truth(now_.inner().network.formulas, design);
            for (const Pair& pair : pairs) {
                DesignSet given = logic::allDesigns;
                for (const VariableId id : pair.tested) {
                    const std::optional<int> value =
                        matching_[id] ? matching_[id]->earlierValue(design[matching_[id]->id]) : values_[id];
                    given = isUnknown(id) ? given
                            : value       ? space.both(given, space.within(id, {*value, *value}))
                                          : logic::noDesigns;
                }
                if (given == logic::noDesigns) {
                    continue;
                }
                const std::vector<logic::ValueSet> left =
                    logic::possibleValues(space, actingAlike({before_.inner(), *pair.before}, {now_.inner(), *pair.now},
                                                             truth, space, given));
                for (const VariableId id : pair.tested) {
                    fitting[id] = space.both(fitting[id], logic::designsOf(space, {{id, left[id]}}));
                }
            }
        }
        for (VariableId id = 0; id < values_.size(); ++id) {
            std::vector<int> left = isUnknown(id) ? before_.possible[id] : std::vector<int>();
            std::erase_if(left, [&](int value) {
                return !space.includes(fitting[id], space.within(id, {value, value}));
            });
            values_[id] = left.size() == 1 ? left[0] : values_[id];
        }
    }

    /// A decision that no process tested may have been tied to one that is known.
    void readConstraints(model::Designs& designs) {
        std::vector<DesignSet> known{designs.all};
        for (VariableId id = 0; id < values_.size(); ++id) {
            if (values_[id]) {
                known.push_back(designs.space.within(id, {*values_[id], *values_[id]}));
            }
        }
        if (const DesignSet left = designs.space.all(known); left != logic::noDesigns) {
            const std::vector<logic::ValueSet> possible = logic::possibleValues(designs.space, left);
            for (VariableId id = 0; id < values_.size(); ++id) {
                values_[id] = isUnknown(id) ? onlyValue(possible[id]) : values_[id];
            }
        }
    }

    const Version& before_;
    const Version& now_;
    const Matching& matching_;
    const Budget& budget_;
    std::vector<std::optional<int>> values_;
};

} // namespace

std::vector<std::optional<int>> inferValues(const Version& before, const Version& now, const Matching& matching,
                                            const Budget& budget) {
    return Inference(before, now, matching, budget).run();
}

} // namespace partialmodel::changes
