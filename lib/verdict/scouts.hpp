#pragma once

#include "engine/cores.hpp"

#include <mutex>
#include <thread>

namespace partialmodel::verdict {

/// Widening rounds on the spare cores. Each scout has its own engine, and looks for violations in another branch of
/// the designs that are left. Only sets of failing designs come back, so every proof stays with the caller.
class Scouts {
public:
    /// With `asksSingly`, a question is about one design. A scout passes over one that takes longer than `patience`.
    /// The context must outlive them.
    Scouts(const engine::Context& context, logic::DesignSet left, bool asksSingly, Budget::Clock::duration patience);
    Scouts(const Scouts&) = delete;
    Scouts& operator=(const Scouts&) = delete;
    ~Scouts() { recalled_ = true; }

    /// Tells them which designs are left, and returns those that they have found to fail since the last call.
    logic::DesignSet exchange(logic::DesignSet left);
    /// A valuation that one of them has found to hold.
    std::optional<logic::Valuation> promising();

private:
    void serve(int number);
    void scout(int number);

    const engine::Context& context_;
    bool asksSingly_;
    Budget::Clock::duration patience_;
    std::size_t memoryLimit_;
    engine::CoreLease cores_;
    int count_;
    std::atomic<bool> recalled_ = false;

    /// It guards what follows.
    std::mutex mutex_;
    Budget unlimited_{{.memoryLimit = ~std::size_t{0}}};
    logic::DesignSpace common_;
    logic::DesignSet left_;
    logic::DesignSet found_ = logic::noDesigns;
    /// The designs that a scout has proved, or given up on.
    logic::DesignSet passed_ = logic::noDesigns;
    std::optional<logic::Valuation> promising_;
    std::exception_ptr fault_;

    std::vector<std::jthread> threads_;
};

} // namespace partialmodel::verdict
