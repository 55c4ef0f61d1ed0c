#pragma once

#include "support/files.hpp"

#include <partialmodel/conform.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {

/// Whether the helper was built, and `java` can be started.
bool hasJdk();

/// The program of this name in the JDK that the helper uses.
std::string jdkTool(const std::string& name);
/// Such as 17.
int jdkVersion();

class WithJdk : public ::testing::Test {
protected:
    void SetUp() override;
};

inline constexpr ConformanceStatus conforms = ConformanceStatus::Conforms;
inline constexpr ConformanceStatus partly = ConformanceStatus::Partly;
inline constexpr ConformanceStatus violates = ConformanceStatus::Violates;

/// A model and some code. Unless they say otherwise, thread `P.copy` of a `Clerk` gets a `printer`, prints and puts it
/// back, and there is also a `scanner`, which is a lock too.
struct Case {
    std::string name;
    ConformanceStatus status = conforms;
    /// The members of `Clerk`, or whole classes if it contains "class Clerk". `Printer` and `Scanner` are added unless
    /// they are there. A `/*!*/` marks a line that must have a problem.
    std::string java;
    /// Part of some problem's message. Code that conforms has no problem unless this is given.
    std::string says;
    /// The connector's definitions, or a whole model if it contains "connector".
    std::string model;
    std::map<std::string, std::string> bindings;
    std::optional<std::vector<DesignPattern>> implements;
};

/// Starting a JVM takes long, so the cases are read as one program. Each has a package, and a number after the names
/// of its components.
void expectAll(const std::vector<Case>& cases);

} // namespace partialmodel::testing
