#include "edit/meaning.hpp"

#include "api/model_data.hpp"
#include "model/designs.hpp"
#include "support/oracle.hpp"

#include <partialmodel/lts.hpp>

namespace partialmodel::testing {
namespace {

bool holds(const Model& given, const std::string& name) {
    const model::PartialModel& model = given.data().model;
    return Oracle(model.network, listDesigns(model).at(0))
        .holds(*std::ranges::find(model.properties, name, &model::Property::name));
}

class ProcessWriter {
public:
    ProcessWriter(std::mt19937_64& random, const std::string& name, const std::vector<std::string>& conditions)
        : random_(random), name_(name), conditions_(conditions) {}

    std::string body(int depth) {
        if (depth == 0) {
            return oneOf({name_, name_, name_, "L[0]", "L[1]", "L[1]", "STOP", "END"});
        }
        if (!conditions_.empty() && random_() % 6 == 0) {
            const std::string arm = "if (" + oneOf(conditions_) + ") then ";
            const std::string taken = arm + choice(depth);
            return random_() % 3 == 0 ? taken : taken + " else " + body(depth - 1);
        }
        return choice(depth);
    }

private:
    std::string oneOf(const std::vector<std::string>& texts) { return texts[random_() % texts.size()]; }

    std::string choice(int depth) {
        std::string text;
        for (std::size_t left = 1 + random_() % 2; left-- > 0;) {
            text += text.empty() ? "(" : " // or\n  | ";
            text += !conditions_.empty() && random_() % 2 == 0 ? "when (" + oneOf(conditions_) + ") " : "";
            for (std::size_t actions = 1 + random_() % 2; actions-- > 0;) {
                text += oneOf({"a", "b", "c", "d[1]", "{e, f}"}) + " -> ";
            }
            text += body(random_() % 3 == 0 ? depth - 1 : 0);
        }
        return text + ')';
    }

    std::mt19937_64& random_;
    const std::string& name_;
    const std::vector<std::string>& conditions_;
};

} // namespace

Model Source::model(const Design& design) const {
    Source narrowed = *this;
    for (const auto& [name, value] : design) {
        narrowed.assumptions.push_back(name + " == " + std::to_string(value));
    }
    return narrowed.model();
}

std::vector<Design> Source::designs() const {
    const Model whole = model();
    std::vector<Design> result;
    for (const logic::Valuation& design : listDesigns(whole.data().model)) {
        result.push_back(model::named(whole.data().model, design));
    }
    std::ranges::sort(result);
    return result;
}

void expectSameMeaning(const Model& first, const Model& second, const std::vector<std::string>& properties) {
    const Comparison comparison = compare(first, second, Relation::Strong);
    EXPECT_TRUE(comparison.equivalent) << comparison.explanation;
    for (const std::string& property : properties) {
        EXPECT_EQ(holds(first, property), holds(second, property)) << property;
    }
}

std::string randomProcess(std::mt19937_64& random, const std::string& name,
                          const std::vector<std::string>& conditions) {
    ProcessWriter writer(random, name, conditions);
    const std::string own = name + " = " + writer.body(2);
    return own + ",\nL[i:0..1] = " + writer.body(1) + ".\n";
}

} // namespace partialmodel::testing
