#include "engine/explicit/explicit.hpp"
#include "engine/explicit/product.hpp"
#include "engine/explicit/symmetry.hpp"
#include "model/state_search.hpp"

namespace partialmodel::engine {
namespace {

/// It keeps no runs, and leaves violations to the other methods.
class SymmetricSearch final : public Engine {
public:
    SymmetricSearch(Context context, std::size_t bytes) : context_(std::move(context)), bytes_(bytes) {}

    Answer ask(DesignSet designs) override {
        if (!state_ || state_->scope.designs() != designs) {
            state_.reset();
            state_ = std::make_unique<State>(context_, designs);
        }
        State& state = *state_;
        while (!state.symmetry.isTrivial() && !state.mayFail && !state.search.finished() &&
               state.search.bytes() < bytes_) {
            state.search.advance([&](const model::StateSearch::Arrival& arrival) { state.expand(arrival); });
        }
        if (state.mayFail || !state.search.finished()) {
            return Answer::unknown("the symmetry of the processes does not settle it");
        }
        return {
            .kind = Answer::Kind::Proved, .engine = "explicit", .statistics = {.states = state.search.store().size()}};
    }

private:
    struct State {
        State(const Context& context, DesignSet designs)
            : scope(context.space, designs), symmetry(context.task.network(), scope), product(context.task, scope),
              search(context.space, product.words(),
                     scope.isSingleDesign() ? model::StateSearch::Mode::OneDesign : model::StateSearch::Mode::ByDepth),
              locations(context.task.network().processes.size()), packed(product.words()) {
            product.forEachStart(scope.isSingleDesign() ? logic::allDesigns : designs,
                                 [&](const Word* start, DesignSet starting) { arrive(start, starting); });
        }

        void arrive(const Word* target, DesignSet designs) {
            for (model::ProcessId id = 0; id < locations.size(); ++id) {
                locations[id] = product.interpreter().local(target, id);
            }
            symmetry.normalise(locations);
            for (model::ProcessId id = 0; id < locations.size(); ++id) {
                product.interpreter().perform(packed.data(), {id, locations[id]});
            }
            scope.space().budget().tick(2 * locations.size());
            search.arrive(packed.data(), designs);
        }

        void expand(model::StateSearch::Arrival arrival) {
            const std::span<const Product::Step> steps = product.expand(search.store()[arrival.state], arrival.designs);
            mayFail = product.badStop() != logic::noDesigns ||
                      std::ranges::count(steps, Product::Step::Kind::Violating, &Product::Step::kind) > 0;
            for (std::size_t index = 0; index < steps.size(); ++index) {
                if (steps[index].kind == Product::Step::Kind::Inner) {
                    arrive(product.target(index), steps[index].designs);
                }
            }
        }

        logic::Scope scope;
        Symmetry symmetry;
        Product product;
        model::StateSearch search;
        model::GlobalState locations;
        std::vector<Word> packed;
        bool mayFail = false;
    };

    Context context_;
    std::size_t bytes_;
    std::unique_ptr<State> state_;
};

} // namespace

std::unique_ptr<Engine> makeSymmetricSearch(const Context& context, std::size_t bytes) {
    return std::make_unique<SymmetricSearch>(context, bytes);
}

} // namespace partialmodel::engine
