#pragma once

#include <partialmodel/model.hpp>

namespace partialmodel::testing {

/// The text is the file `model.pml`.
Model parsePromela(const std::string& text, const LoadOptions& options = {});

/// The verdicts on the default properties, or on these, as in "deadlock True, safety False".
std::string verdictsOf(const Model& model, std::vector<std::string> properties = {});

/// Each on a line of its own, as in "model.pml:2:5: the message".
std::string listed(const std::vector<Diagnostic>& diagnostics);

/// The errors that reading the text gives, as `listed` has them.
std::string errorsIn(const std::string& text, const LoadOptions& options = {});

} // namespace partialmodel::testing
