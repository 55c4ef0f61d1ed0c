#pragma once

#include "conform/product.hpp"

namespace partialmodel::java {

/// One thread's code beside its model.
class ThreadCheck {
public:
    ThreadCheck(Wiring& wiring, std::size_t thread, const model::PartialModel& model, logic::DesignSpace& space,
                DesignSet designs);

    const std::string& name() const { return thread_.name; }
    const CallGraph& graph() const { return graph_; }
    const std::deque<Point>& flow() const { return flow_; }
    Product& product() { return product_; }
    /// The calls whose results the model goes by, and the code does not test at once.
    std::map<Place, Callee> untestedResults() const;

    /// How the code departs from one design. Paths that rest on a guess are shown only if there is nothing else to
    /// explain why no path follows the design.
    std::vector<CodeProblem> departures(DesignSet design);

private:
    CodeProblem describe(const Product& product, const Product::Departure& departure, DesignSet design);
    CodeProblem lackOfRounds(DesignSet design);
    std::vector<std::string> namesOf(const std::set<Callee>& calls) const;

    const Cast& cast_;
    const Program& program_;
    const Architecture::Thread& thread_;
    const model::Sources& sources_;
    Rounds rounds_;
    CallGraph graph_;
    std::deque<Point> flow_;
    Product product_;
};

} // namespace partialmodel::java
