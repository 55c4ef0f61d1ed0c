#pragma once

#include "archface/tree.hpp"
#include "support/suggest.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace partialmodel::archface {

/// The `extends` relation among components, or among connectors.
class Inheritance {
public:
    /// Throws at a name that is declared twice, an unknown base, or a cycle. `kind` is the word for a declaration.
    template <class Declaration>
    Inheritance(const std::vector<Declaration>& declarations, std::string_view kind, const model::Sources& sources) {
        for (const Declaration& declaration : declarations) {
            if (!indexOf_.emplace(declaration.name.text, names_.size()).second) {
                sources.fail(declaration.name.span.begin,
                             fmt::format("the {} {} is declared twice; to add to it, declare another that extends it",
                                         kind, declaration.name.text));
            }
            names_.push_back(declaration.name.text);
        }
        extensions_.resize(names_.size());
        for (const Declaration& declaration : declarations) {
            const std::optional<Name>& base = declaration.base;
            bases_.push_back(base ? find(base->text) : std::nullopt);
            if (base && !bases_.back()) {
                sources.fail(base->span.begin,
                             fmt::format("there is no {} {}{}", kind, base->text, didYouMean(base->text, names_)));
            }
            if (base) {
                extensions_[*bases_.back()].push_back(bases_.size() - 1);
            }
        }
        if (const auto cyclic = findRoots()) {
            sources.fail(declarations[*cyclic].base->span.begin,
                         fmt::format("the {} {} extends itself, in a cycle", kind, names_[*cyclic]));
        }
    }

    const std::vector<std::string>& names() const { return names_; }
    std::optional<std::size_t> find(const std::string& name) const;
    bool isExtended(std::size_t declaration) const { return !extensions_[declaration].empty(); }
    std::size_t root(std::size_t declaration) const { return roots_[declaration]; }
    /// From its root down to the declaration.
    std::vector<std::size_t> lineage(std::size_t declaration) const;
    /// The declaration and all that extend it, each after its base.
    std::vector<std::size_t> family(std::size_t declaration) const;

private:
    /// Returns a declaration on a cycle, if there is one.
    std::optional<std::size_t> findRoots();

    std::vector<std::string> names_;
    std::unordered_map<std::string, std::size_t> indexOf_;
    std::vector<std::optional<std::size_t>> bases_;
    std::vector<std::vector<std::size_t>> extensions_;
    std::vector<std::size_t> roots_;
};

} // namespace partialmodel::archface
