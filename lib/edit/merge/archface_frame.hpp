#pragma once

#include "archface/lowering.hpp"
#include "edit/merge/drafts.hpp"

namespace partialmodel::edit {

/// All of a merged Archface-U model but its definitions: components, parameters, constants and properties.
class ArchfaceFrame {
public:
    /// The inputs must outlive it.
    explicit ArchfaceFrame(const Inputs& inputs);

    const archface::Lowering& operator[](std::size_t input) const { return lowerings_[input]; }

    /// An alternative with a branch for each input.
    std::string alternative(const std::vector<std::string>& branches) const;
    struct Definition {
        /// Up to and with the `=`.
        std::string heading;
        std::string body;
        bool isBehaviour = false;
    };
    /// The whole model.
    Draft around(std::vector<Definition> definitions) const;

private:
    struct Method {
        std::string name;
        /// By their tokens.
        std::map<std::string, std::string> overloads;
        Selection declaredIn;
        Selection calledIn;
    };
    struct Component {
        std::string name;
        std::set<std::string> extensions;
        std::vector<Method> methods;
        std::unordered_map<std::string, std::size_t> methodNamed;
    };

    void addComponents(std::size_t input);
    std::string declare(const Component& component, std::vector<std::string>& requirements) const;
    std::string parameters() const;

    const Inputs& inputs_;
    std::deque<archface::Lowering> lowerings_;
    std::vector<Component> components_;
    std::unordered_map<std::string, std::size_t> componentNamed_;
};

} // namespace partialmodel::edit
