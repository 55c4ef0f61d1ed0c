#include "fsp/aliases.hpp"

#include "support/tuning.hpp"

namespace partialmodel::fsp {

const Aliases::Target& Aliases::written(const Body& reference, const Scope& scope) {
    target_.name = &reference.target;
    target_.indices.clear();
    for (const Expression& index : reference.indices) {
        target_.indices.push_back(evaluator_.value(index, scope));
    }
    return target_;
}

const Aliases::Target& Aliases::followed(const Body& reference, const Scope& scope) {
    written(reference, scope);
    if (endless_.contains(&reference)) {
        return target_;
    }
    for (std::size_t passed = 0; passed <= usualTuning.loading.mostAliasesPassed; ++passed) {
        const Body* meaning = meaningOfTarget();
        if (meaning == nullptr) {
            return target_;
        }
        written(*meaning, scope_);
    }
    endless_.insert(&reference);
    return written(reference, scope);
}

const Body* Aliases::meaningOfTarget() {
    const LocalDefinition* definition = locals_.find(target_.name->text, target_.indices, scope_);
    const Body* body = definition != nullptr ? &definition->body : nullptr;
    while (body != nullptr && !body->arms.empty()) {
        const Body* taken = nullptr;
        for (auto arm = body->arms.begin(); arm != body->arms.end() && taken == nullptr; ++arm) {
            const std::optional<int> holds = arm->condition ? evaluator_.plainNumber(*arm->condition, scope_) : 1;
            if (!holds) {
                return nullptr;
            }
            taken = *holds != 0 ? &arm->body : nullptr;
        }
        body = taken;
    }
    return body != nullptr && !body->target.text.empty() && body->sequence.empty() ? body : nullptr;
}

} // namespace partialmodel::fsp
