#include "conform/checker.hpp"

#include "api/model_data.hpp"
#include "conform/blocking.hpp"
#include "conform/doubts.hpp"
#include "conform/outcome.hpp"
#include "conform/signatures.hpp"
#include "conform/thread_check.hpp"
#include "model/designs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::java {
namespace {

using logic::noDesigns;

constexpr std::size_t maxUngroupedWaits = 10;

class Checker {
public:
    Checker(const Model& model, const Cast& cast, const Budget& budget)
        : data_(model.data()), model_(data_.model), cast_(cast), program_(cast.hierarchy().program()),
          designs_(model_, budget), space_(designs_.space), wiring_(cast) {}

    Conformance run() {
        model::requireConsistent(model_, designs_);
        result_.designs = logic::count(space_, designs_.all);
        result_.diagnostics = program_.warnings;
        result_.modelFile = model_.sources.name(0);
        presence_ = checkPresence(cast_, model_.sources);
        reportFaults();
        result_.problems.insert(result_.problems.end(), presence_.problems.begin(), presence_.problems.end());
        for (std::size_t thread = 0; thread < cast_.architecture().threads.size() && !presence_.lacksClass; ++thread) {
            threads_.emplace_back(wiring_, thread, model_, space_, designs_.all);
            reportUnresolved(thread);
        }
        const DesignSet implemented = decide();
        reportBlocking();
        describe(implemented);
        return std::move(result_);
    }

private:
    void reportFaults() {
        for (const Program::Fault& fault : program_.faults) {
            result_.problems.push_back({CodeProblem::Kind::Unreadable, program_.position(fault.at),
                                        fault.isSyntax ? "this file does not parse, and is left out: " + fault.message
                                                       : fault.message + "; this one is left out"});
        }
        // The missing class may be in such a file, so nothing can be said.
        if (presence_.lacksClass && std::ranges::any_of(program_.faults, &Program::Fault::isSyntax)) {
            std::vector<Diagnostic> errors;
            std::ranges::transform(result_.problems, std::back_inserter(errors), toDiagnostic);
            throw InputError(errors);
        }
    }

    void reportUnresolved(std::size_t index) {
        ThreadCheck& thread = threads_.back();
        for (const Doubt& doubt : groupByCause(findDoubts(thread.graph(), thread.flow(), thread.name()))) {
            if (!doubt.isCovered || thread.product().conforming() == noDesigns) {
                result_.problems.push_back({CodeProblem::Kind::Unresolved, program_.position(doubt.at),
                                            fmt::format("in thread {}, {}", thread.name(), doubt.message),
                                            thread.name()});
            }
        }
        for (const auto& [place, call] : thread.untestedResults()) {
            result_.problems.push_back({CodeProblem::Kind::Unresolved, program_.position(place),
                                        fmt::format("in thread {}, the model goes by the result of {}, which is "
                                                    "followed only where a condition tests a call of try... or offer",
                                                    thread.name(), cast_.nameOf(call)),
                                        thread.name()});
        }
        for (const auto& [variable, instance] : cast_.variables(index)) {
            if (!thread.graph().values().usedBindings().contains(variable)) {
                const std::string& name = cast_.architecture().instances[instance].name;
                result_.diagnostics.push_back(
                    {.severity = Severity::Warning,
                     .message = fmt::format(
                         "the binding {0}.{1}={2} has no effect: thread {0} meets no variable '{1}' that could be {2}",
                         thread.name(), variable, name)});
            }
        }
    }

    void reportBlocking() {
        std::map<Place, Blocking> places;
        for (const ThreadCheck& thread : threads_) {
            findBlocking(thread.graph(), thread.flow(), places);
        }
        // A thread of the code may take a lock before it comes to the method at which the model's starts.
        places.merge(findLocking(cast_.hierarchy(), [](const Method& method) {
            return method.isDetached || method.name == "main" || method.name == "run";
        }));
        std::map<std::string, std::size_t> counts;
        for (const auto& [place, blocking] : places) {
            counts[blocking.what] += blocking.isInProtocol ? 0 : 1;
        }
        for (const auto& [place, blocking] : places) {
            const Position position = program_.position(place);
            if (blocking.isInProtocol) {
                result_.diagnostics.push_back(
                    {Severity::Note, position,
                     blocking.what + " is not modelled; here it is taken to be part of the protocol"});
                continue;
            }
            std::size_t& count = counts[blocking.what];
            if (count == 0) {
                continue;
            }
            const std::string others =
                count > maxUngroupedWaits ? fmt::format(" and at {} more places", std::exchange(count, 0) - 1) : "";
            result_.problems.push_back(
                {CodeProblem::Kind::NotModelled, position,
                 fmt::format("{} is not modelled, and a thread can block here{}, so deadlock freedom is not proved",
                             blocking.what, others)});
            if (doubt_.empty()) {
                doubt_ = fmt::format("a thread can block on {} at {}:{}, which the model lacks; `check --code` "
                                     "without a model follows Java's own locks",
                                     blocking.what, position.file, position.line);
            }
        }
    }

    bool has(CodeProblem::Kind kind) const {
        return std::ranges::find(result_.problems, kind, &CodeProblem::kind) != result_.problems.end();
    }

    template <class Designs>
    DesignSet inAllThreads(Designs designsOf) {
        std::vector<DesignSet> sets{designs_.all};
        std::ranges::transform(threads_, std::back_inserter(sets),
                               [&](ThreadCheck& thread) { return designsOf(thread.product()); });
        return space_.all(std::move(sets));
    }

    /// Sets the status, and returns the designs in which the code has it.
    DesignSet decide() {
        std::vector<DesignSet> lacking;
        for (const Presence::Absence& absence : presence_.absences) {
            lacking.push_back(space_.of(absence.exists));
        }
        const DesignSet possible = space_.minus(designs_.all, space_.any(std::move(lacking)));
        const DesignSet conforming = inAllThreads([](Product& product) { return product.conforming(); });
        DesignSet implemented = space_.both(possible, conforming);
        const bool departs = implemented == noDesigns;
        if (departs) {
            const DesignSet followed = inAllThreads([](Product& product) { return product.followed(); });
            implemented = space_.both(possible, followed);
            // Code that follows only designs whose methods it lacks is told so.
            const DesignSet wanted = conforming != noDesigns ? conforming : followed != noDesigns ? followed : possible;
            reportDepartures(implemented != noDesigns ? implemented : wanted != noDesigns ? wanted : designs_.all);
        }
        if (implemented == noDesigns || has(CodeProblem::Kind::Missing)) {
            result_.status = ConformanceStatus::Violates;
            return noDesigns;
        }
        const bool isCapped = has(CodeProblem::Kind::Unresolved) || has(CodeProblem::Kind::Unreadable);
        result_.status = departs || isCapped ? ConformanceStatus::Partly : ConformanceStatus::Conforms;
        return implemented;
    }

    void reportDepartures(DesignSet candidates) {
        const auto prefer = [&](DesignSet better) {
            const DesignSet both = space_.both(candidates, better);
            candidates = both == noDesigns ? candidates : both;
        };
        for (ThreadCheck& thread : threads_) {
            prefer(thread.product().conforming());
        }
        for (ThreadCheck& thread : threads_) {
            prefer(thread.product().followed());
            prefer(thread.product().nearest(candidates));
        }
        for (const Presence::Absence& absence : presence_.absences) {
            prefer(space_.complement(space_.of(absence.exists)));
        }
        const logic::Valuation design = logic::first(space_, candidates);
        const std::size_t before = result_.problems.size();
        for (const Presence::Absence& absence : presence_.absences) {
            if (space_.contains(space_.of(absence.exists), design)) {
                result_.problems.push_back(absence.problem);
            }
        }
        const DesignSet only = space_.only(design);
        for (ThreadCheck& thread : threads_) {
            if (!space_.contains(thread.product().conforming(), design)) {
                std::ranges::move(thread.departures(only), std::back_inserter(result_.problems));
            }
        }
        if (result_.problems.size() != before) {
            result_.comparedWith = model::named(model_, design);
        }
    }

    void describe(DesignSet implemented) {

        result_.assumptions = {
            "safety properties without X, over the calls that are kept, carry over to the code",
            ("deadlock freedom and liveness carry over only if the code runs the declared threads, they keep going as "
             "the model says, the ignored calls return, and the protocols are true"),
            "each receiver is the instance that its type, its field's name or a binding says",
            "only throw statements and declared checked exceptions are taken to throw",
            "a library runs a callback only in calls that involve the class that it was given to"};
        describeDesigns(result_, data_, designs_, implemented, doubt_);
    }

    const Model::Data& data_;
    const model::PartialModel& model_;
    const Cast& cast_;
    const Program& program_;
    model::Designs designs_;
    logic::DesignSpace& space_;
    Wiring wiring_;
    Presence presence_;
    std::deque<ThreadCheck> threads_;
    /// Why the code may block where the model does not. Empty if it cannot.
    std::string doubt_;
    Conformance result_;
};

} // namespace

Architecture architectureOf(const Model& model, const Budget& budget) {
    const Model::Data& data = model.data();
    if (data.model.notation != model::Notation::Archface || data.fileCount == 0) {
        throw InputError("Java code can be checked only against an Archface-U model, which names its components");
    }
    return archface::architectureOf(data.model.sources, data.fileCount, data.options, budget);
}

Conformance check(const Model& model, const Cast& cast, const Budget& budget) {
    return Checker(model, cast, budget).run();
}

} // namespace partialmodel::java
