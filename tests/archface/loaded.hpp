#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/model.hpp>

#include <gmock/gmock.h>

#include <set>

namespace partialmodel::testing {

using Names = std::vector<std::string>;

/// An Archface-U model, and what it means when read design by design.
class Loaded {
public:
    explicit Loaded(const std::string& text, const LoadOptions& options = {}) : Loaded(Names{text}, options) {}
    explicit Loaded(const Names& files, const LoadOptions& options = {});

    std::size_t designs() const;
    /// The number of designs in which a property holds.
    std::size_t holdsIn(const std::string& property) const;
    Names decisions() const;
    Names processes(model::Role role) const;
    Names threads() const { return processes(model::Role::Thread); }
    Names protocols() const { return processes(model::Role::Protocol); }
    Names defaultProperties() const;
    Names messages(Severity severity) const;
    Names warnings() const { return messages(Severity::Warning); }
    /// The runs of the one design, cut off after `length` steps. A shorter one ends with END, ERROR or STUCK.
    std::set<std::string> runs(std::size_t length) const;

    model::PartialModel model;
};

/// `line:column: message` for a text that is refused.
std::string errorOf(const std::string& text, const LoadOptions& options = {});

/// A connector with these definitions, whose instances `a` and `b` have the methods `x`, `y` and `z`.
std::string connectorOf(const std::string& definitions);

} // namespace partialmodel::testing
