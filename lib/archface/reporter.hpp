#pragma once

#include "model/partial_model.hpp"

#include <fmt/format.h>

namespace partialmodel::archface {

/// Errors, warnings and notes about a model's source.
class Reporter {
public:
    explicit Reporter(model::PartialModel& model) : model_(&model) {}

    template <class... Arguments>
    [[noreturn]] void fail(model::Location where, fmt::format_string<Arguments...> text,
                           Arguments&&... arguments) const {
        model_->sources.fail(where, fmt::format(text, std::forward<Arguments>(arguments)...));
    }

    template <class... Arguments>
    void warn(model::Location where, fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
        add(Severity::Warning, where, fmt::format(text, std::forward<Arguments>(arguments)...));
    }

    template <class... Arguments>
    void note(model::Location where, fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
        add(Severity::Note, where, fmt::format(text, std::forward<Arguments>(arguments)...));
    }

    const model::Sources& sources() const { return model_->sources; }

private:
    void add(Severity severity, model::Location where, std::string message) const {
        model_->diagnostics.push_back(model_->sources.diagnostic(severity, where, std::move(message)));
    }

    model::PartialModel* model_;
};

/// "a, b and c" or, of a long list, "a, b, c, d, e and 7 more".
inline std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t shown = 5;
    std::string text;
    for (std::size_t at = 0; at < names.size() && at < shown; ++at) {
        text += (at == 0 ? "" : at + 1 == names.size() ? " and " : ", ") + names[at];
    }
    return names.size() > shown ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

} // namespace partialmodel::archface
