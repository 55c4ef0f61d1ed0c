#pragma once

#include "certify/document.hpp"
#include "model/partial_model.hpp"

#include <unordered_map>

namespace partialmodel::proof {

/// Numbers the names of one kind of thing. A name that is taken gets `#2`, `#3` and so on.
class NameTable {
public:
    explicit NameTable(std::string kind) : kind_(std::move(kind)) {}

    void add(const std::string& name);
    const std::string& operator[](std::size_t id) const { return names_[id]; }
    std::size_t size() const { return names_.size(); }
    /// Throws `Refusal` for an unknown name.
    std::uint32_t find(const std::string& name) const;

private:
    std::string kind_;
    std::vector<std::string> names_;
    std::unordered_map<std::string, std::uint32_t> ids_;
    std::unordered_map<std::string, unsigned> repeats_;
};

/// A model, and how a certificate names its parts. The model must outlive it.
struct Subject {
    explicit Subject(const model::PartialModel& partialModel);

    /// Throws `Refusal` unless the values are a design of the model.
    logic::Valuation design(const Design& values) const;
    const model::Property& property(const std::string& name) const { return model.properties[properties.find(name)]; }
    /// Φ_M, in a pool that extends the model's.
    logic::Formula constraints(logic::Formulas& formulas) const;

    const model::PartialModel& model;
    const model::Network& network;
    std::vector<std::vector<model::ProcessId>> participants;
    std::vector<model::ActionId> urgent;
    NameTable decisions{"decision"};
    NameTable processes{"process"};
    NameTable actions{"action"};
    NameTable properties{"property"};
};

} // namespace partialmodel::proof
