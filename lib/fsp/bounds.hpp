#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

/// A scope in which some variables are known only to lie in an interval.
struct Box {
    /// An open variable holds its lowest value here.
    Scope scope;
    /// For the first variables of the scope, which are numbers where the interval has more than one value.
    std::vector<logic::Interval> ranges;

    void narrow(std::size_t slot, logic::Interval range) {
        ranges[slot] = range;
        scope[slot].value = range.low;
    }
};

/// Of the open variables that something mentions, the place in the scope of one with the fewest values.
std::optional<std::size_t> openIn(std::span<const Expression> expressions, const Box& box);
std::optional<std::size_t> openIn(std::span<const syntax::LabelPart> parts, const Box& box);

/// An interval that holds every value of an expression within the box, if one is easily found.
std::optional<logic::Interval> boundsOf(const Expression& expression, const Box& box,
                                        const syntax::Evaluator& evaluator);
/// Whether an expression is true throughout the box, or false throughout, as far as its bounds show.
std::optional<bool> truthOf(const Expression& expression, const Box& box, const syntax::Evaluator& evaluator);

/// Whether a guard, which is just `index` or one comparison of it, is false wherever the index has this value.
bool rulesOut(const Expression& guard, const Expression& index, int value, const Box& box,
              const syntax::Evaluator& evaluator);

} // namespace partialmodel::fsp
