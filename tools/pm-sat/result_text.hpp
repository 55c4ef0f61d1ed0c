#pragma once

#include <partialmodel/check.hpp>
#include <partialmodel/decisions.hpp>

namespace pmsat {

/// "a, b and c". A long list ends with the number left out.
std::string listed(const std::vector<std::string>& items, std::size_t most = 12, std::string_view conjunction = "and");
/// "1 state" or "2 states".
std::string counted(std::size_t count, const char* noun);
/// A count that is too long to read, to three digits.
std::string rounded(const std::string& digits);
/// "16 designs". A count too long to read is rounded.
std::string countOfDesigns(const std::string& digits);
/// The counts that came after the verdicts, as a paragraph. It is empty if there are none.
std::string lateCounts(const partialmodel::Results& results);
/// Says why a count is missing.
partialmodel::Diagnostic uncountedNote(const std::string& reason);
/// The system, its designs, its threads and its protocols.
std::string heading(const partialmodel::Model& model, const std::string& designs);
/// A value with its label, or with the call that it leads to.
std::string describeValue(const partialmodel::Decision& decision, int value);

/// "No design meets A and B together."
std::string describeConflict(const std::vector<std::string>& properties);

/// Results as people read them.
class ResultWriter {
public:
    ResultWriter(const partialmodel::Model& model, bool explains);

    std::string write(const partialmodel::Result& result, const std::string& designs);
    std::string writeTogether(const partialmodel::Results& results) const;

private:
    std::string verdictLine(const partialmodel::Result& result, const std::string& designs) const;
    std::string explanation(const partialmodel::Explanation& why) const;
    std::string table(const partialmodel::Explanation& why) const;
    std::string counterexample(const partialmodel::Result& result, const partialmodel::Counterexample& run);
    std::string example(const partialmodel::Result& result) const;
    std::string advice(const partialmodel::Result& result) const;
    std::string whatToDecide(const partialmodel::Explanation& why, const partialmodel::Overall* together) const;
    std::string settings(const partialmodel::Design& design, const partialmodel::Result& result) const;
    /// A number, or in FSP the value's name.
    std::string valueOf(const std::string& name, int value) const;
    const partialmodel::Decision& decision(const std::string& name) const { return decisions_[numbers_.at(name)]; }

    bool explains_;
    bool isArchface_;
    bool isPromela_;
    std::vector<partialmodel::Decision> decisions_;
    std::map<std::string, std::size_t> numbers_;
    /// The runs shown so far, with the property that each was shown for.
    std::map<std::string, std::string> shownRuns_;
};

} // namespace pmsat
