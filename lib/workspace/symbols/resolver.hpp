#pragma once

#include "workspace/symbols/index.hpp"

namespace partialmodel::symbols {

struct Declaration {
    const Index* file = nullptr;
    const Symbol* symbol = nullptr;
};
using Declarations = std::vector<Declaration>;

/// Tells what the names in some files refer to. The indices must outlive it.
class Resolver {
public:
    explicit Resolver(std::vector<const Index*> files) : files_(std::move(files)) {}

    /// All declarations of the one thing that a use stands for. All its uses get the same first entry.
    Declarations declarationsOf(const Index& file, const Use& use) const { return find(file, use, 0); }
    /// What may follow a use and a dot.
    Declarations membersOf(const Index& file, const Use& use) const;
    /// The members of the same component or type.
    Declarations siblingsOf(const Declaration& member) const;
    /// What can be named at a place without a qualifier.
    Declarations visibleAt(const Index& file, std::size_t offset) const;

private:
    Declarations find(const Index& file, const Use& use, int depth) const;
    Declarations findInArchface(const Index& file, const Use& use, const Declarations& candidates, int depth) const;
    Declarations named(std::string_view name, Kinds kinds) const;
    /// Components and connectors that extend one another share their members, under the name of the first.
    std::string_view familyOf(std::string_view name) const;
    std::string_view familyAround(const Index& file, int parent) const;
    /// The family whose members may follow a use.
    std::string_view familyAfter(const Index& file, const Use& use, int depth) const;
    Declarations members() const;
    Declarations within(std::string_view family, Declarations candidates) const;

    std::vector<const Index*> files_;
};

} // namespace partialmodel::symbols
