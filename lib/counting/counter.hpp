#pragma once

#include "logic/design_space.hpp"
#include "support/tuning.hpp"

#include <memory>
#include <string>

namespace partialmodel::counting {

/// Counts the valuations that satisfy some constraints, which it compiles once.
class Counter {
public:
    /// The sets to count within may depend only on the `observed` decisions. The pool and the space must outlive it.
    /// May throw `Interrupted`.
    Counter(const logic::Formulas& formulas, std::vector<logic::Formula> constraints, const logic::DesignSpace& space,
            const std::vector<bool>& observed, const Tuning::Counting& tuning, const Budget& budget);
    ~Counter();

    /// Those that lie in the set, in decimal. May throw `Interrupted`.
    std::string count(logic::DesignSet set, const Budget& budget) const;

private:
    struct Compiled;
    const logic::Formulas& formulas_;
    std::vector<logic::Formula> constraints_;
    const logic::DesignSpace& space_;
    Tuning::Counting tuning_;
    std::unique_ptr<Compiled> compiled_;
};

} // namespace partialmodel::counting
