#pragma once

#include "session/prices.hpp"
#include "syntax/conditions.hpp"
#include "syntax/input.hpp"

#include <partialmodel/choose.hpp>

namespace partialmodel::session {

/// Reads expressions about the decisions of a model that is already loaded. Bad input throws `InputError`, with its
/// place in a text that is named as its flag.
class Reader {
public:
    /// Both must outlive it.
    Reader(const model::PartialModel& model, model::Designs& designs);

    /// The valuations in which an expression is true.
    logic::DesignSet condition(const std::string& flag, const std::string& text);
    /// The changes from `near`, or else the given cost, the declared one, or the features' attribute `cost` or `price`.
    /// Nothing if there is none of these.
    std::optional<Prices> prices(const ChooseOptions& options);

private:
    syntax::Input input(const std::string& flag, const std::string& text);
    logic::DesignSet setOf(logic::Formula formula);
    model::Cost changesFrom(const std::string& design, syntax::Conditions& conditions);
    std::optional<model::Cost> ownCost() const;

    model::Designs& designs_;
    const Budget& budget_;
    /// The model without its behaviour. It takes the new texts and formulas.
    model::PartialModel names_;
    syntax::Evaluator evaluator_;
    logic::DesignSpace scratch_;
};

} // namespace partialmodel::session
