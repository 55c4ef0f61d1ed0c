#pragma once

#include "fsp/local_processes.hpp"

namespace partialmodel::fsp {

/// Merges a local process with the one that it stands for, before either is a state. With
/// `ADD[n][i:0..3] = if (i == 3) then LIST[n] else ADD[n][i+1]`, a reference to `ADD[5][0]` is one to `LIST[5]`.
///
/// FSP has no functions, so models compute through such aliases, and have many more of them than states.
class Aliases {
public:
    struct Target {
        const Name* name = nullptr;
        std::vector<syntax::Value> indices;
    };

    Aliases(const LocalProcesses& locals, const syntax::Evaluator& evaluator)
        : locals_(locals), evaluator_(evaluator) {}

    /// What a body refers to. A result lasts until the next call.
    const Target& written(const Body& reference, const Scope& scope);
    /// The same, past each alias that no decision enters. A very long chain, which may be a cycle, is left as it is.
    const Target& followed(const Body& reference, const Scope& scope);

private:
    /// The reference that the target is defined as, in `scope_`, or else null.
    const Body* meaningOfTarget();

    const LocalProcesses& locals_;
    const syntax::Evaluator& evaluator_;
    Target target_;
    Scope scope_;
    /// The references from which a chain was too long. They are not followed again.
    std::unordered_set<const Body*> endless_;
};

} // namespace partialmodel::fsp
