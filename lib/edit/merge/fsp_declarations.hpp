#pragma once

#include "edit/merge/drafts.hpp"
#include "fsp/tree.hpp"

namespace partialmodel::edit {

/// The declarations of all FSP inputs, grouped by kind and name.
class FspDeclarations {
public:
    using Group = std::vector<Inputs::Entry<fsp::Declaration>>;

    explicit FspDeclarations(const Inputs& inputs);
    const std::list<Group>& groups() const { return groups_; }

private:
    std::vector<std::vector<fsp::Declaration>> trees_;
    std::list<Group> groups_;
};

/// Null unless it declares a primitive process.
const fsp::ProcessDefinition* primitiveIn(const fsp::Declaration& declaration);

} // namespace partialmodel::edit
