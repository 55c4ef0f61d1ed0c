#include "edit/merge/fsp_declarations.hpp"

#include "edit/reload.hpp"
#include "fsp/parse.hpp"

#include <fmt/format.h>

namespace partialmodel::edit {

FspDeclarations::FspDeclarations(const Inputs& inputs) {
    const auto nameOf = []<class Kind>(const Kind& what) -> std::string {
        if constexpr (std::is_same_v<Kind, fsp::ConstraintDefinition>) {
            return what.definition.name.text;
        } else if constexpr (requires { what.name.text; }) {
            return what.name.text;
        } else {
            return "";
        }
    };
    std::vector<Inputs::Entry<fsp::Declaration>> entries;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Model::Data& data = inputs[input].data;
        std::vector<Diagnostic> repeated;
        trees_.push_back(fsp::parse(filesOf(data.model.sources, data.fileCount), repeated, inputs.budget()));
        for (const fsp::Declaration& declaration : trees_.back()) {
            if (!std::holds_alternative<fsp::Ignored>(declaration.what) &&
                !std::holds_alternative<fsp::Skipped>(declaration.what)) {
                entries.push_back(
                    {input, &declaration, declaration.span,
                     fmt::format("{} {} {}", declaration.what.index(), primitiveIn(declaration) != nullptr,
                                 std::visit(nameOf, declaration.what))});
            }
            if (const auto* constant = std::get_if<syntax::Constant>(&declaration.what)) {
                const std::string given = inputs.overrideOf(input, *constant);
                entries.back().overridden = given.empty() ? "" : "const " + given;
            }
        }
    }
    groups_ = Inputs::align(entries);
}

const fsp::ProcessDefinition* primitiveIn(const fsp::Declaration& declaration) {
    const auto* process = std::get_if<fsp::ProcessDefinition>(&declaration.what);
    return process != nullptr && !process->composition ? process : nullptr;
}

} // namespace partialmodel::edit
