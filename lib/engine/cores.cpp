#include "engine/cores.hpp"

#include <sched.h>

#include <thread>

namespace partialmodel::engine {
namespace {

constexpr unsigned mostCores = 1024;

/// A job on a cluster is often bound to a few of its machine's cores.
unsigned usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

} // namespace

CoreLease::CoreLease(const Context& context) : inUse_(context.shared->coresInUse) {
    const unsigned wanted = context.task.options().threads;
    limit_ = static_cast<int>(std::clamp(wanted != 0 ? wanted : usableCores(), 1U, mostCores));
}

} // namespace partialmodel::engine
