#include "engine/explicit/explicit.hpp"

#include "engine/worker.hpp"
#include "lts/reduce.hpp"

namespace partialmodel::engine {
namespace {

class Compositional final : public Engine {
public:
    Compositional(const Context& context, SearchStyle style)
        : context_(context), style_(std::move(style)), tuning_(context.tuning().search),
          search_([this](const Context& inner) { return makeExplicit(inner, style_); }), plain_(context, search_) {
        style_.watch = [this](const Statistics& size) { isNarrow_ = size.states < tuning_.narrowWidth * size.depth; };
    }

    Answer ask(DesignSet designs) override {
        const Budget& budget = context_.space.budget();
        if (!groups_) {
            Answer answer = tuning_.workBeforeMerging == 0
                                ? Answer()
                                : plain_.ask(designs, budget.withWorkLimit(tuning_.workBeforeMerging));
            if (answer.settled()) {
                return answer;
            }
            budget.check();
            if (isNarrow_) {
                return plain_.ask(designs, budget);
            }
            groups_.emplace(context_.task.network(), logic::Scope(context_.space, context_.universe), budget,
                            context_.tuning().groups);
            if (groups_->shrank()) {
                plain_.reset();
                // An invariant of the groups would say nothing of their members' hidden steps.
                CheckOptions options = context_.task.options();
                options.keepEvidence = false;
                mergedTask_.emplace(groups_->network(), context_.task.property(), options);
                merged_.emplace(context_.with(*mergedTask_), search_);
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
    Tuning::Search tuning_;
    bool isNarrow_ = false;
    Worker::Factory search_;
    Worker plain_;
    std::optional<lts::MergedGroups> groups_;
    std::optional<Task> mergedTask_;
    std::optional<Worker> merged_;
};

} // namespace

std::unique_ptr<Engine> makeCompositional(const Context& context, SearchStyle style) {
    const Task& task = context.task;
    if (task.options().bound || !lts::allowsGroups(task.network(), task.property())) {
        return makeExplicit(context, std::move(style));
    }
    return std::make_unique<Compositional>(context, std::move(style));
}

} // namespace partialmodel::engine
