#include "conform/outcome.hpp"

#include "api/model_data.hpp"
#include "conform/blocking.hpp"

namespace partialmodel::java {

void describeDesigns(Conformance& result, const Model::Data& data, model::Designs& designs,
                     logic::DesignSet implemented, const std::string& doubt) {
    constexpr std::size_t maxPatterns = 1000;
    logic::DesignSpace& space = designs.space;
    result.implementedDesigns = logic::count(space, implemented);
    const logic::Cover cover = logic::cover(space, implemented, space.minus(designs.all, implemented), maxPatterns);
    for (const logic::Cube& cube : cover.cubes) {
        result.implements.push_back(model::named(data.model, cube));
    }
    result.implementsComplete = cover.complete;
    if (result.status == ConformanceStatus::Conforms) {
        auto narrowed = std::make_shared<Model::Data>(data);
        narrowed->model.constraints.push_back(
            {space.toFormula(implemented, narrowed->model.network.formulas), "the code's design"});
        for (model::Property& property : narrowed->model.properties) {
            property.doubt = needsThreadsToMove(property) ? doubt : "";
        }
        result.restricted = Model(std::move(narrowed));
    }
}

} // namespace partialmodel::java
