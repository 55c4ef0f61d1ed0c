#pragma once

#include "api/model_data.hpp"
#include "edit/resolve/simplifier.hpp"

namespace partialmodel::edit {

/// Takes decisions out of the source of one notation. Its proposals are checked, so one may be wrong.
class Rewriter {
public:
    Rewriter() = default;
    Rewriter(const Rewriter&) = delete;
    Rewriter& operator=(const Rewriter&) = delete;
    virtual ~Rewriter() = default;

    /// Opens again those decisions that can only go together with others that are open. May throw `InputError`.
    virtual void takeOut(Fixed& fixed, TextEdits& edits) = 0;
    /// `condition` is in round brackets.
    virtual void require(const std::string& condition, TextEdits& edits) const = 0;
    /// What this notation must keep, beside the designs and the behaviour. May throw `InputError`.
    virtual bool keepsTheRest(const model::PartialModel& edited) = 0;
};

/// A feature leaves the behaviour once it is decided. It stays in its feature model, and so in the constraints.
inline Fixed withoutFeatures(const model::PartialModel& model, Fixed fixed) {
    for (std::size_t id = 0; id < fixed.size(); ++id) {
        fixed[id] = model.decisions[id].isFeature ? std::nullopt : fixed[id];
    }
    return fixed;
}

/// The arguments must outlive the result.
std::unique_ptr<Rewriter> fspRewriter(const Model::Data& data, const Budget& budget);
std::unique_ptr<Rewriter> archfaceRewriter(const Model::Data& data, Scanner& scanner, const Budget& budget);

} // namespace partialmodel::edit
