#pragma once

// Java conformance: which designs of an Archface-U model does some code implement? Link `partialmodel::conform`.
//
//     const Model model = Model::load({"copyshop.arch"});
//     const Conformance result = conform(model, {.paths = {"src/main/java"}});
//     if (result.status == ConformanceStatus::Conforms) {
//         const Model implemented = restrictToCode(result); // and `check` that
//     }
//
// These calls start `java`, from JAVA_HOME or else the PATH, which must be a JDK 17 or later. They never run the code.

#include <partialmodel/model.hpp>

#include <optional>

// The CMake target defines it as the path of the jar that belongs to this library.
#ifndef PARTIALMODEL_JAVA_HELPER
#define PARTIALMODEL_JAVA_HELPER ""
#endif

namespace partialmodel {

struct JavaCode {
    /// Files, and folders that are searched for `.java` files.
    std::vector<std::filesystem::path> paths;
    /// Jars and folders of classes; `DIR/*` is every jar in a folder. Libraries may be left out.
    std::vector<std::filesystem::path> classPath;
    /// `NAME=Class` for a component, an instance or a Java interface, and `THREAD.variable=instance`.
    std::map<std::string, std::string> bindings;
};

enum class ConformanceStatus { Conforms, Partly, Violates };

/// "conforms", "partly" or "violates".
std::string toString(ConformanceStatus status);

struct CodeProblem {
    enum class Kind {
        /// A class or a method that the model declares is not there.
        Missing,
        /// A path makes a call that the design does not have there, or ends within a round, or no path makes a round.
        Departure,
        /// A call that could be a kept one cannot be resolved.
        Unresolved,
        /// A file does not parse, or repeats a class.
        Unreadable,
        /// A thread can block on something that the model lacks. The status stays, but deadlock freedom is not proved.
        NotModelled,
    };
    struct Call {
        /// Such as `printer.get`.
        std::string name;
        Position position;
    };

    Kind kind = Kind::Departure;
    Position position;
    std::string message;
    /// For a departure: the thread, the kept calls that lead there, and those that the design would allow next.
    std::string thread;
    std::vector<Call> path;
    std::vector<std::string> expected;
};

/// "missing", "departure", "unresolved", "unreadable" or "not-modelled".
std::string toString(CodeProblem::Kind kind);

struct Conformance {
    ConformanceStatus status = ConformanceStatus::Violates;
    /// The designs in which the code has this status; none if it violates. A design is one of them exactly when it
    /// matches a pattern. The list stops at 1,000 patterns, and then it is not complete.
    std::vector<DesignPattern> implements;
    bool implementsComplete = true;
    /// How many designs those are, and how many the model has, in decimal.
    std::string implementedDesigns;
    std::string designs;
    /// Departures are from this design, which is as near to the code as any. Empty if there are none.
    Design comparedWith;
    std::vector<CodeProblem> problems;
    /// Notes and warnings that are no fault of the code.
    std::vector<Diagnostic> diagnostics;
    /// What must be true for the model's verdicts to hold of the code, as sentences.
    std::vector<std::string> assumptions;

    /// If the code conforms, the model with only the designs that it implements.
    std::optional<Model> restricted;
    /// The first of the model's files.
    std::string modelFile;
};

struct ExtractOptions {
    /// The classes that become components. If empty, every top-level class on which another makes a call.
    std::vector<std::string> classes;
    /// `Class.method`, each the start of a thread. If empty, those methods that call a component, and that
    /// nothing but `main` calls.
    std::vector<std::string> entries;
    /// The class whose `main` is followed, for a model of its threads and of Java's own locks. That is also done if
    /// all three are empty, and the code has one `main` and locks that a model of its classes would lack.
    std::string main;
};

struct Extraction {
    /// An Archface-U model of the code.
    std::string text;
    /// The code against that model.
    Conformance conformance;
    /// Warnings about calls that the model leaves out.
    std::vector<Diagnostic> diagnostics;
};

/// Both throw `InputError`, also if there is no JDK, or `Interrupted`. `helper` is the path of `java-calls.jar`, which
/// is used unless that is installed under the same prefix as the running program.
Conformance conform(const Model& model, const JavaCode& code, const Control& control = {},
                    const std::filesystem::path& helper = PARTIALMODEL_JAVA_HELPER);
Extraction extract(const JavaCode& code, const ExtractOptions& options = {}, const Control& control = {},
                   const std::filesystem::path& helper = PARTIALMODEL_JAVA_HELPER);

/// The model with only the designs that the code implements. Throws an `InputError` that lists the problems, unless
/// the code conforms.
Model restrictToCode(const Conformance& conformance);

/// The source files that these calls read. Throws `InputError` as they do.
std::vector<std::filesystem::path> javaFiles(const JavaCode& code);

/// An error, or a warning if it leaves the status as it is.
Diagnostic toDiagnostic(const CodeProblem& problem);

/// The problems as a SARIF 2.1.0 log, for code review tools.
std::string toSarif(const Conformance& conformance);

} // namespace partialmodel
