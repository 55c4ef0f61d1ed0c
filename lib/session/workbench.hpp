#pragma once

#include "session/overall.hpp"
#include "session/reader.hpp"

namespace partialmodel::session {

/// All that is known about one model, and the questions that can be asked about any set of its designs.
class Workbench {
public:
    /// The model must outlive it. Throws `InputError` for bad options or a model without designs, or `Interrupted`.
    Workbench(const model::PartialModel& model, const CheckOptions& options, const Control& control,
              const Tuning& tuning = usualTuning);

    /// Each question runs under this budget.
    Budget& budget() { return checker_.budget(); }
    model::Designs& designs() { return checker_.designs(); }
    SetQueries& queries() { return queries_; }
    Reader& reader() { return reader_; }

    /// A limit or a cancellation gives Unknown.
    Results answer(DesignSet within, verdict::Depth depth);
    Choices choose(DesignSet within, const ChooseOptions& wanted);
    /// The designs of a set in which the properties of this name hold, or all of them if it is empty.
    DesignSet holding(DesignSet within, const std::string& name);
    std::string count(DesignSet set) { return queries_.count(set, countAllowance()); }

private:
    Knowledge& knowledgeOf(const model::Property* property);
    Properties select(const std::vector<std::string>& names);
    Budget::Clock::duration countAllowance() const;
    Result resultOf(Knowledge& known, DesignSet within, verdict::Depth depth);
    void fill(Result& result, Knowledge& known, DesignSet within, verdict::Depth depth);

    const model::PartialModel& model_;
    std::vector<const model::Property*> selected_;
    Tuning::Whole tuning_;
    verdict::Checker checker_;
    SetQueries queries_;
    Reader reader_;
    std::map<const model::Property*, Knowledge> knowledge_;
    /// What is left of the time that the first answer may spend on settling all designs.
    Budget::Clock::duration anticipation_ = tuning_.firstAnticipation;
};

} // namespace partialmodel::session
