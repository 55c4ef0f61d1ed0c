#pragma once

#include <partialmodel/control.hpp>
#include <partialmodel/diagnostic.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace partialmodel {

/// A value for every decision, by name.
using Design = std::map<std::string, int>;

/// The designs in which each named decision has one of the listed values.
using DesignPattern = std::map<std::string, std::vector<int>>;

struct LoadOptions {
    /// The connector or process. If empty, the notation's rule chooses it.
    std::string system;
    /// New values for `const` declarations.
    std::map<std::string, int> constants;
    /// Expressions over the decisions, each one more `require`.
    std::vector<std::string> assumptions;
    /// Fluent LTL formulas. They become the properties `ltl1`, `ltl2`, ..., and replace the default list.
    std::vector<std::string> formulas;
    /// Warnings are errors.
    bool strict = false;
    /// What follows `possible NAME =`. They become `possible1`, `possible2`, ..., and replace the default list.
    std::vector<std::string> possibilities;
    /// Numbers states and builds guards as version 0.1.0 did, which is slower. `verify` sets it for older certificates.
    bool asFirstRelease = false;
    /// For Promela: macros and their texts, beside the `constants`.
    std::map<std::string, std::string> macros;
    /// For Promela: `NAME=LOW..HIGH` makes the first value of a global variable a decision.
    std::vector<std::string> decisions;
    /// For Promela: the room for each kind of process that is started in a loop. With 0, trial runs tell.
    unsigned processes = 0;
};

enum class Notation { Fsp, Archface, Promela };

/// Whether the name ends in `.pml`, or in `.pr`, `.prm`, `.prom`, `.promela` or `.spin`.
bool isPromelaFile(const std::string& name);

struct SourceText {
    /// Its extension tells the notation: `.arch`, `.pml`, or `.fsp` or `.lts`.
    std::string name;
    std::string text;
};

/// A network of processes with open decisions, and its properties. It is immutable, cheap to copy, and safe to use
/// from several threads.
class Model {
public:
    /// Both throw `InputError` or `Interrupted`.
    static Model load(const std::vector<std::filesystem::path>& files, const LoadOptions& options = {},
                      const Control& control = {});
    static Model parse(const std::vector<SourceText>& texts, const LoadOptions& options = {},
                       const Control& control = {});

    Notation notation() const;
    const std::string& system() const;
    /// Every system that `LoadOptions::system` could name.
    const std::vector<std::string>& systems() const;
    std::vector<std::string> properties() const;
    /// Archface-U's threads and protocols. In FSP every process is a thread, but for the `property` processes.
    std::vector<std::string> threads() const;
    std::vector<std::string> protocols() const;
    /// The files that it was read from, and then those that they import.
    std::vector<std::filesystem::path> files() const;
    /// Notes and warnings about the source.
    const std::vector<Diagnostic>& diagnostics() const;

    /// For the library's own use.
    struct Data;
    explicit Model(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    const Data& data() const { return *data_; }

private:
    std::shared_ptr<const Data> data_;
};

} // namespace partialmodel
