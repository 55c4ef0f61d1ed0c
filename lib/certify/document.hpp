#pragma once

#include <partialmodel/check.hpp>

/// A certificate as it is stored: names and numbers, none of which is trusted.
namespace partialmodel::proof {

/// A certificate does not show what it says it does.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An order on the states, and paths that lead down it, or to what a violation avoids.
struct Ranking {
    /// For each process, the height of each of its states. The first process whose heights differ decides.
    std::vector<std::pair<std::string, std::vector<int>>> heights;
    /// Sequences of actions.
    std::vector<std::vector<std::string>> paths;
};

/// Holds in every state that a run reaches before ERROR.
struct Invariant {
    /// A variable's value lies in an interval or, without a variable, all the operands hold.
    struct Node {
        std::string variable;
        int low = 0;
        int high = 0;
        /// Earlier nodes, counted from 1. A minus sign negates.
        std::vector<int> operands;
    };
    /// Weights on states, by process, that always add up to 0. States that are not listed weigh 0.
    using Sum = std::map<std::string, std::map<int, int>>;

    /// The last is the whole formula.
    std::vector<Node> nodes;
    std::vector<Sum> sums;
    /// For liveness under fair choice.
    std::optional<Ranking> ranking;
};

struct Trace {
    struct Step {
        std::string action;
        /// The new state of each process that changes, or -1 for ERROR.
        std::vector<std::pair<std::string, int>> moves;
    };
    Design design;
    std::vector<Step> steps;
    /// If given, the steps from this one on repeat for ever.
    std::optional<std::size_t> loopStart;
};

struct Claim {
    std::string property;
    Verdict verdict = Verdict::Unknown;
    /// Why the evidence does not establish the verdict. Empty if it does.
    std::string missing;
    std::optional<Design> witness;
    /// For all designs if the verdict is True, else for the witness.
    std::optional<Invariant> invariant;
    std::vector<Trace> traces;
    /// For a liveness formula.
    Fairness fairness = Fairness::Choice;
};

struct Document {
    struct File {
        /// The same as `relativePath`, but absolute in a certificate of version 0.1.0.
        std::string path;
        /// From the certificate's folder.
        std::string relativePath;
        std::string digest;
    };
    std::vector<File> files;
    LoadOptions options;
    /// The digest of the network, the constraints and the properties.
    std::string fingerprint;
    std::vector<Claim> claims;
};

/// What `toText` starts with.
inline constexpr std::string_view documentSignature = R"({"format":"pm-sat certificate")";

/// As `--fairness` spells it.
std::string nameOf(Fairness fairness);

std::string toText(const Document& document);
/// Throws `std::invalid_argument` if the text is malformed.
Document parseDocument(const std::string& source);
bool isJson(const std::string& source);
/// A name as it reads after a trip through JSON.
std::string asStored(const std::string& name);

} // namespace partialmodel::proof
