#include "engine/explicit.hpp"

#include "engine/lane.hpp"
#include "lts/reduce.hpp"

namespace partialmodel::engine {
namespace {

constexpr std::size_t workForMerging = 10'000'000;
/// Merging saves interleavings, and a search with so few states at each depth has hardly any.
constexpr std::size_t narrowWidth = 8;

class Compositional final : public Engine {
public:
    Compositional(const Context& context, SearchStyle style, std::size_t workBeforeMerging)
        : context_(context), style_(std::move(style)), workBeforeMerging_(workBeforeMerging),
          search_([this](const Context& inner) { return makeExplicit(inner, style_); }), plain_(context, search_) {
        style_.watch = [this](const Statistics& size) { isNarrow_ = size.states < narrowWidth * size.depth; };
    }

    Answer ask(DesignSet designs) override {
        const Budget& budget = context_.space.budget();
        if (!groups_) {
            Answer answer =
                workBeforeMerging_ == 0 ? Answer() : plain_.ask(designs, budget.withWorkLimit(workBeforeMerging_));
            if (answer.settled()) {
                return answer;
            }
            budget.check();
            if (isNarrow_) {
                return plain_.ask(designs, budget);
            }
            groups_.emplace(context_.task.network(), logic::Scope(context_.space, context_.universe), budget,
                            workForMerging);
            if (groups_->shrank()) {
                plain_.reset();
                mergedTask_.emplace(groups_->network(), context_.task.property(), context_.task.options());
                merged_.emplace(Context{*mergedTask_, context_.space, context_.universe}, search_);
            }
        }
        Answer answer = (merged_ ? *merged_ : plain_).ask(designs, budget);
        if (merged_ && answer.kind == Answer::Kind::Violated) {
            answer.trace.run = groups_->lift(answer.trace.run, answer.trace.design, budget);
        }
        return answer;
    }

private:
    Context context_;
    SearchStyle style_;
    std::size_t workBeforeMerging_;
    bool isNarrow_ = false;
    Lane::Factory search_;
    Lane plain_;
    std::optional<lts::MergedGroups> groups_;
    std::optional<Task> mergedTask_;
    std::optional<Lane> merged_;
};

} // namespace

std::unique_ptr<Engine> makeCompositional(const Context& context, SearchStyle style, std::size_t workBeforeMerging) {
    const Task& task = context.task;
    if (task.options().bound || !lts::allowsGroups(task.network(), task.property())) {
        return makeExplicit(context, std::move(style));
    }
    return std::make_unique<Compositional>(context, std::move(style), workBeforeMerging);
}

} // namespace partialmodel::engine
