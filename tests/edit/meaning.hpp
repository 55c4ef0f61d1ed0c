#pragma once

#include <partialmodel/edit.hpp>

#include <gmock/gmock.h>

#include <random>

namespace partialmodel::testing {

/// A model's source, and the options that it is read with.
struct Source {
    SourceText file;
    std::vector<std::string> assumptions;

    Model model() const { return Model::parse({file}, {.assumptions = assumptions}); }
    Model model(const Design& design) const;
    std::vector<Design> designs() const;
};

inline Source fsp(std::string text, std::vector<std::string> assumptions = {}) {
    return {{"model.fsp", std::move(text)}, std::move(assumptions)};
}

inline Source arch(std::string text, std::vector<std::string> assumptions = {}) {
    return {{"model.arch", std::move(text)}, std::move(assumptions)};
}

/// Archface-U: a component with the methods x, y and these, and a connector over its instances a, b and T.
inline std::string connector(const std::string& definitions, const std::string& methods = "void z();") {
    return "interface component C { void x(); void y(); " + methods + " }\ninterface connector S (C a, C b, C T) {\n" +
           definitions + "}\n";
}

/// Two models of one design each have strongly bisimilar state spaces, and agree on these properties.
void expectSameMeaning(const Model& first, const Model& second, const std::vector<std::string>& properties);

/// A small FSP process. Its guards are drawn from `conditions`, if there are any.
std::string randomProcess(std::mt19937_64& random, const std::string& name, const std::vector<std::string>& conditions);

} // namespace partialmodel::testing
