#include "promela/flow.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::promela {
namespace {

class FlowBuilder {
public:
    FlowBuilder(const Proctype& proctype, const Tree& tree, const model::Sources& sources, const Budget& budget)
        : proctype_(proctype), tree_(tree), sources_(sources), budget_(budget) {}

    Flow run() {
        const NodeId end = add({.kind = Kind::End, .where = proctype_.end});
        const NodeId start = build(proctype_.body, end, {});
        for (Node& node : nodes_) {
            if (node.kind == Kind::Jump && node.step->kind == Step::Kind::Goto) {
                node.next = find(node.step->target);
            }
        }
        for (NodeId id = 0; id < nodes_.size(); ++id) {
            // A jump is passed over, unless something can tell whether a process is there.
            nodes_[id].kind = nodes_[id].kind == Kind::Jump && nodes_[id].isWatched ? Kind::Statement : nodes_[id].kind;
        }
        placeOf(landing(start).first);
        for (std::size_t place = 1; place < flow_.places.size(); ++place) {
            listOptions(place);
        }
        for (const auto& [label, node] : labels_) {
            std::vector<std::uint32_t>& places = flow_.labels[label.name];
            if (const std::uint32_t place = nodes_[node].place; place != 0) {
                places.push_back(place);
                flow_.places[place].name = label.name;
            }
        }
        return std::move(flow_);
    }

private:
    using NodeId = std::uint32_t;
    static constexpr NodeId noNode = ~NodeId{0};
    enum class Kind : std::uint8_t { Statement, Jump, Choice, End };
    enum Marks : std::uint8_t { end = 1, progress = 2, accepting = 4 };
    struct Context {
        bool isInAtomic = false;
        bool isInDStep = false;
        NodeId afterLoop = noNode;
        /// The outermost comes first.
        std::vector<NodeId> escapes;
    };
    struct Node {
        Kind kind;
        const Step* step = nullptr;
        NodeId next = noNode;
        Context context;
        Location where;
        std::vector<NodeId> options;
        unsigned marks = 0;
        bool isWatched = false;
        std::uint32_t place = 0;
    };

    NodeId add(Node node) {
        budget_.tick(20);
        nodes_.push_back(std::move(node));
        return static_cast<NodeId>(nodes_.size() - 1);
    }

    NodeId build(const std::vector<Step>& steps, NodeId next, const Context& context) {
        for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
            next = build(*step, next, context);
            for (const Label& label : step->labels) {
                if (!declared_.emplace(label.name, label.block).second) {
                    sources_.fail(label.where, fmt::format("the label {} is declared twice", label.name));
                }
                labels_.emplace_back(label, next);
                Node& node = nodes_[next];
                node.marks |= (label.name.starts_with("end") ? end : 0) |
                              (label.name.starts_with("progress") ? progress : 0) |
                              (label.name.starts_with("accept") ? accepting : 0);
                node.isWatched =
                    node.isWatched || node.marks != 0 || tree_.watchedLabels.contains({proctype_.name, label.name});
            }
        }
        return next;
    }

    /// A sequence that opens an option, even an empty one, starts with a node of its own.
    NodeId buildOption(const Step& whole, const std::vector<Step>& steps, NodeId next, const Context& context) {
        return steps.empty() ? add({Kind::Jump, &whole, next, context, whole.where}) : build(steps, next, context);
    }

    NodeId build(const Step& step, NodeId next, const Context& outer) {
        using enum Step::Kind;
        if (step.kind == Break && outer.afterLoop == noNode) {
            sources_.fail(step.where, "this 'break' is in no loop");
        }
        if (step.sequences.empty()) {
            const bool jumps = step.kind == Goto || step.kind == Break;
            return add({jumps ? Kind::Jump : Kind::Statement, &step, step.kind == Break ? outer.afterLoop : next, outer,
                        step.where});
        }
        Context inner = outer;
        if (step.kind == Unless) {
            if (outer.isInDStep) {
                sources_.fail(step.where, "a d_step cannot have 'unless' in it");
            }
            const auto opened = [](const std::vector<Step>& steps) -> const std::vector<Step>& {
                return steps.size() == 1 && steps[0].kind == Block && steps[0].labels.empty() ? steps[0].sequences[0]
                                                                                              : steps;
            };
            inner.escapes.push_back(buildOption(step, opened(step.sequences[1]), next, outer));
            return buildOption(step, step.labels.empty() ? opened(step.sequences[0]) : step.sequences[0], next, inner);
        }
        const NodeId choice = add({Kind::Choice, &step, noNode, outer, step.where});
        inner.isInAtomic = outer.isInAtomic || step.kind == Atomic || step.kind == DStep;
        inner.isInDStep = outer.isInDStep || step.kind == DStep;
        inner.afterLoop = step.kind == Do ? next : outer.afterLoop;
        for (const std::vector<Step>& steps : step.sequences) {
            const NodeId first = buildOption(step, steps, step.kind == Do ? choice : next, inner);
            nodes_[choice].options.push_back(first);
            nodes_[choice].marks |= marksWhatFollows(nodes_[choice], nodes_[first]) ? 0 : nodes_[first].marks;
        }
        return choice;
    }

    /// As in SPIN, a label on the first statement of an option marks the place after that statement. So does one on a
    /// loop that opens a block. SPIN refuses any other label at the start of a block, which here marks the block.
    static bool marksWhatFollows(const Node& whole, const Node& first) {
        using enum Step::Kind;
        return whole.step->kind == If || whole.step->kind == Do || first.step->kind == Do;
    }

    /// The label in the nearest block around the jump, or else any of that name.
    NodeId find(const Label& target) {
        if (byName_.empty()) {
            std::ranges::for_each(
                labels_, [&](const auto& entry) { byName_[entry.first.name][entry.first.block] = entry.second; });
        }
        const auto named = byName_.find(target.name);
        if (named == byName_.end()) {
            std::vector<std::string> known;
            std::ranges::transform(byName_, std::back_inserter(known), [](const auto& entry) { return entry.first; });
            sources_.fail(target.where, fmt::format("{} has no label {}{}", proctype_.name, target.name,
                                                    didYouMean(target.name, known)));
        }
        std::uint32_t block = target.block;
        while (block != 0 && !named->second.contains(block)) {
            block = proctype_.enclosing[block];
        }
        return named->second.contains(block) ? named->second[block] : named->second.begin()->second;
    }

    /// Where the jumps from a node end, and whether all the way is atomic.
    std::pair<NodeId, bool> landing(NodeId id) const {
        bool isAtomic = nodes_[id].context.isInAtomic;
        for (std::size_t jumps = 0; nodes_[id].kind == Kind::Jump; ++jumps) {
            budget_.tick();
            if (jumps > nodes_.size()) {
                sources_.fail(nodes_[id].where, "these jumps go round in a circle, without a statement");
            }
            id = nodes_[id].next;
            isAtomic = isAtomic && nodes_[id].context.isInAtomic;
        }
        return {id, isAtomic};
    }

    void markPlace(std::uint32_t place, unsigned marks) {
        Flow::Place& at = flow_.places[place];
        at.isEnd = at.isEnd || at.isFinal || (marks & end) != 0;
        at.isProgress = at.isProgress || (marks & progress) != 0;
        at.isAccepting = at.isAccepting || (marks & accepting) != 0;
    }

    std::uint32_t placeOf(NodeId id) {
        Node& node = nodes_[id];
        if (node.place == 0) {
            node.place = flow_.places.size();
            flow_.places.push_back(
                {.where = node.where, .isFinal = node.kind == Kind::End, .isInDStep = node.context.isInDStep});
            nodeOf_.push_back(id);
            markPlace(node.place, node.marks);
        }
        return node.place;
    }

    /// The escapes of the statements that can come first from a node, and of those escapes.
    void listEscapes(NodeId id, std::vector<NodeId>& escapes) const {
        for (const NodeId escape : nodes_[id].context.escapes) {
            if (std::ranges::count(escapes, escape) == 0) {
                listEscapes(escape, escapes);
                escapes.push_back(escape);
            }
        }
        std::ranges::for_each(nodes_[id].options, [&](NodeId option) { listEscapes(option, escapes); });
    }

    void listStatements(NodeId id, unsigned marks, std::size_t escapesEnd, std::optional<std::size_t> firstInDStep,
                        std::vector<Flow::Option>& options) {
        const Node& node = nodes_[id];
        budget_.tick(10);
        if (node.kind == Kind::Choice && !firstInDStep && node.context.isInDStep && node.options.size() > 1) {
            firstInDStep = options.size();
        }
        for (const NodeId option : node.options) {
            listStatements(option, marks | (marksWhatFollows(node, nodes_[option]) ? nodes_[option].marks : 0),
                           escapesEnd, firstInDStep, options);
        }
        if (node.kind == Kind::Statement || node.kind == Kind::Jump) {
            const auto [target, isAtomic] = landing(node.next);
            options.push_back({node.step, placeOf(target), isAtomic && node.context.isInAtomic, node.context.isInDStep,
                               escapesEnd,
                               firstInDStep.value_or(node.step->kind == Step::Kind::Else ? 0 : options.size())});
            markPlace(options.back().to, marks);
        }
    }

    void listOptions(std::size_t place) {
        const NodeId own = nodeOf_[place];
        std::vector<NodeId> sources;
        if (!nodes_[own].context.isInDStep) {
            listEscapes(own, sources);
        }
        sources.push_back(own);
        std::vector<Flow::Option> options;
        for (const NodeId source : sources) {
            listStatements(source, 0, options.size(), std::nullopt, options);
        }
        flow_.places[place].options = std::move(options);
    }

    const Proctype& proctype_;
    const Tree& tree_;
    const model::Sources& sources_;
    const Budget& budget_;
    std::vector<Node> nodes_;
    std::vector<std::pair<Label, NodeId>> labels_;
    std::set<std::pair<std::string, std::uint32_t>> declared_;
    std::map<std::string, std::map<std::uint32_t, NodeId>> byName_;
    std::vector<NodeId> nodeOf_{noNode};
    Flow flow_;
};

} // namespace

Flow flowOf(const Proctype& proctype, const Tree& tree, const model::Sources& sources, const Budget& budget) {
    return FlowBuilder(proctype, tree, sources, budget).run();
}

} // namespace partialmodel::promela
