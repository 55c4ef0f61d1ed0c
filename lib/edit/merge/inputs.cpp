#include "edit/merge/inputs.hpp"

#include "lts/state_space.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::edit {

Inputs::Inputs(const std::vector<Model>& models, const Budget& budget) : budget_(budget) {
    if (models.size() < 2 || models.size() > model::maxDecisionValues) {
        throw InputError(fmt::format("merge takes from 2 to {} models, one to a file", model::maxDecisionValues));
    }
    for (const Model& given : models) {
        const Model::Data& data = given.data();
        if (data.fileCount == 0) {
            throw InputError("a model that was built in code has no source to merge");
        }
        if (data.model.notation != models.front().data().model.notation) {
            data.model.sources.fail({0, 0}, "the models to merge must all be Archface-U, or all be FSP");
        }
        if (data.model.network.processes.empty() ||
            std::ranges::any_of(data.model.decisions, &model::Decision::isFeature)) {
            data.model.sources.fail({0, 0}, "only behaviours can be merged, and not feature models");
        }
        if (data.model.notation == Notation::Promela) {
            data.model.sources.fail({0, 0}, "merge cannot write Promela");
        }
        try {
            inputs_.push_back({data, lts::onlyDesign(data.model, budget)});
        } catch (const InputError& error) {
            data.model.sources.fail({0, 0},
                                    "only certain models can be merged: " + error.diagnostics().front().message);
        }
        Scanner& scanner = scanners_.emplace_back(data.model.sources, budget);
        for (model::FileId file = 0; file < data.fileCount; ++file) {
            for (Span token = scanner.tokenFrom({file, 0}); token.begin != endOf(token);
                 token = scanner.tokenFrom(endOf(token))) {
                words_.emplace(scanner.textOf(token));
            }
        }
    }
    decision_ = freshName(inputs_.front().data.model.notation == model::Notation::Fsp ? "VARIANT" : "variant");
}

std::string Inputs::overrideOf(std::size_t input, const syntax::Constant& constant) const {
    const std::map<std::string, int>& given = inputs_[input].data.options.constants;
    const auto found = given.find(constant.name.text);
    return found == given.end() ? "" : fmt::format("{} = {}", found->first, found->second);
}

std::string Inputs::conditionFor(const Selection& selection) const {
    std::string condition;
    for (const std::size_t input : selection) {
        condition += fmt::format("{}{} == {}", condition.empty() ? "" : " || ", decision_, input + 1);
    }
    return condition;
}

std::string Inputs::legend() const {
    std::string text;
    for (std::size_t input = 0; input < size(); ++input) {
        std::string file = inputs_[input].data.model.sources.name(0);
        std::ranges::replace_if(
            file, [](unsigned char byte) { return byte < ' '; }, '?');
        text += fmt::format("// {} is {}\n", conditionFor({input}), file);
    }
    return text + '\n';
}

std::string Inputs::freshName(const std::string& stem) {
    std::string name;
    do {
        const int number = ++lastNumber_[stem];
        name = number == 1 && !stem.ends_with('_') ? stem : stem + std::to_string(number);
    } while (!words_.insert(name).second);
    return name;
}

} // namespace partialmodel::edit
