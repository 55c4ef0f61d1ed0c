#include "conform/thread_check.hpp"

#include "conform/doubts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace partialmodel::java {
namespace {

using Link = Product::Link;

constexpr std::size_t maxDeparturesPerThread = 50;
/// A path keeps its last calls, and a message shows the last of those.
constexpr std::size_t maxPathCalls = 200;
constexpr std::size_t maxShownCalls = 16;
constexpr std::size_t maxPathSteps = 1'000'000;

/// The way to a departure, read backwards from the links that first reached each node.
struct History {
    struct Call {
        Callee callee;
        const Point* point;
    };
    std::vector<Call> calls;
    bool isCut = false;
    /// The last `return` of the entry method or, if the path ends with an exception, where that was thrown.
    const Point* exit = nullptr;

    History(const Product& product, const Link& last, bool endsByThrowing) {
        // The links through routines whose own paths are being read.
        std::vector<Link> open;
        std::size_t steps = 0;
        for (Link link = last; link.from != none; ++steps) {
            if (calls.size() == maxPathCalls || steps == maxPathSteps) {
                isCut = true;
                break;
            }
            if (link.through != none) {
                open.push_back(link);
                link = product.node(link.through).link;
                continue;
            }
            if (link.descends && !open.empty()) {
                link = open.back();
                open.pop_back();
            }
            const Product::Node& from = product.node(link.from);
            if (link.kept) {
                calls.push_back({*link.kept, from.point});
            }
            const bool exits = endsByThrowing ? link.throws && from.point->op->kind != OpKind::Rethrow
                                              : from.point->op->kind == OpKind::Exit;
            if (exit == nullptr && exits) {
                exit = from.point;
            }
            link = from.link;
        }
        std::ranges::reverse(calls);
    }
};

std::string spell(const std::vector<CodeProblem::Call>& path, bool isCut) {
    std::vector<std::string_view> names;
    if (isCut || path.size() > maxShownCalls) {
        names.emplace_back("...");
    }
    for (const CodeProblem::Call& call : std::span(path).last(std::min(path.size(), maxShownCalls))) {
        names.emplace_back(call.name);
    }
    return path.empty() ? "as its first call" : fmt::format("after {}", fmt::join(names, " -> "));
}

} // namespace

ThreadCheck::ThreadCheck(Wiring& wiring, std::size_t thread, const model::PartialModel& model,
                         logic::DesignSpace& space, DesignSet designs)
    : cast_(wiring.cast()), program_(cast_.hierarchy().program()), thread_(cast_.architecture().threads[thread]),
      sources_(model.sources), rounds_(cast_.architecture(), thread, model.network, space),
      graph_(
          wiring, thread, rounds_.entries(),
          [this](Callee call) { return rounds_.mentioned().contains(call) || isGoverned(cast_.architecture(), call); }),
      flow_(flowOf(graph_, rounds_.mentioned())), product_(flow_, rounds_, designs, {}) {}

std::vector<CodeProblem> ThreadCheck::departures(DesignSet design) {
    std::vector<CodeProblem> problems;
    std::set<std::tuple<std::string, unsigned, unsigned>> places;
    const auto collect = [&](Product::Limits limits) {
        const Product product(flow_, rounds_, design, limits);
        for (const Product::Departure& departure : product.departures()) {
            program_.budget().check();
            CodeProblem problem = describe(product, departure, design);
            if (problems.size() < limits.departures &&
                places.emplace(problem.position.file, problem.position.line, problem.position.column).second) {
                problems.push_back(std::move(problem));
            }
        }
    };
    collect({false, maxDeparturesPerThread});
    if (problems.empty() && !rounds_.space().includes(product_.followed(), design)) {
        collect({true, 1});
        if (problems.empty()) {
            problems.push_back(lackOfRounds(design));
        }
    }
    return problems;
}

std::map<Place, Callee> ThreadCheck::untestedResults() const {
    std::map<Place, Callee> found;
    for (const Point& point : flow_) {
        for (const Target& target :
             point.site == nullptr ? std::span<const Target>() : std::span<const Target>(point.site->targets)) {
            if (target.kept && rounds_.hasValue(*target.kept) && point.op->outcome.empty()) {
                found.emplace(point.op->at, *target.kept);
            }
        }
    }
    return found;
}

std::vector<std::string> ThreadCheck::namesOf(const std::set<Callee>& calls) const {
    std::vector<std::string> names;
    std::ranges::transform(calls, std::back_inserter(names), [&](Callee call) { return cast_.nameOf(call); });
    return names;
}

CodeProblem ThreadCheck::describe(const Product& product, const Product::Departure& departure, DesignSet design) {
    const Link& link = departure.link;
    const Product::Node& from = product.node(link.from);
    const bool throws = link.throws || (link.through != none && product.node(link.through).point->end != returned);
    const History history(product, departure.isCall ? from.link : link, throws);
    // A call that has no place of its own is the entry itself, or one that unknown code makes.
    const auto placeOf = [&](const Point& point, std::optional<Callee> kept) {
        if (point.op->at.file != none) {
            return program_.position(point.op->at);
        }
        const auto target = std::ranges::find(point.site->targets, kept, &Target::kept);
        return program_.position(
            program_.methods[(target == point.site->targets.end() ? point.site->targets[0] : *target).method].at);
    };

    const std::set<Callee> expected = rounds_.expected(departure.stage, design);
    CodeProblem problem{.thread = name(), .expected = namesOf(expected)};
    for (const History::Call& call : history.calls) {
        problem.path.push_back({cast_.nameOf(call.callee), placeOf(*call.point, call.callee)});
    }
    const Point& where = departure.isCall || history.exit == nullptr ? *from.point : *history.exit;
    problem.position = placeOf(where, link.kept);
    std::string deed = "returns in the middle of a round";
    if (departure.isCall) {
        deed = "calls " + cast_.nameOf(*link.kept) +
               (rounds_.hasValue(*link.kept) ? " with the result " + where.op->outcome : "");
    } else if (throws) {
        deed = where.op->kind == OpKind::Call ? "may be ended in the middle of a round by an exception from this call"
                                              : "is ended in the middle of a round by this exception";
    }
    problem.message = fmt::format("thread {} {}, {}; expected {}", name(), deed, spell(problem.path, history.isCut),
                                  expected.empty() ? "no more calls" : listCalls(cast_, expected));
    if (departure.isCall) {
        problem.path.push_back({cast_.nameOf(*link.kept), problem.position});
    }
    return problem;
}

CodeProblem ThreadCheck::lackOfRounds(DesignSet design) {
    const std::set<Callee> expected = rounds_.expected(rounds_.start(design).at(0).first, design);
    CodeProblem problem{.position = sources_.position(thread_.behaviours.at(0).where),
                        .message = fmt::format("thread {} has no method with a body to start at", name()),
                        .thread = name(),
                        .expected = namesOf(expected)};
    const std::vector<Target>& starts = graph_.routines()[CallGraph::root].sites.at(0).targets;
    const auto start = std::ranges::find_if(starts, [](const Target& target) { return target.routine != none; });
    if (start != starts.end()) {
        problem.position = program_.position(program_.methods[start->method].at);
        problem.message = fmt::format("no path from {} makes a whole round of thread {}, which starts with {}",
                                      program_.nameOf(start->method), name(), listCalls(cast_, expected));
    }
    return problem;
}

} // namespace partialmodel::java
