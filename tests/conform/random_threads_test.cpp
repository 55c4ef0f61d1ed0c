// Random programs, against a search that interleaves every single operation.
#include "cases.hpp"

#include <partialmodel/java_threads.hpp>

#include <fmt/format.h>

#include <random>
#include <set>

namespace partialmodel::testing {
namespace {

struct Instruction {
    enum class Kind { Enter, Exit, Acquire, Release, Set, SkipUnless, WaitUnless, Wake, Notify, NotifyAll };
    Kind kind;
    int object = 0;
    int number = 0;
};
using Does = Instruction::Kind;

/// Three threads on two monitors, a `ReentrantLock`, a semaphore and two flags.
class RandomProgram {
public:
    RandomProgram(unsigned seed, bool onlyLocks) : random_(seed), onlyLocks_(onlyLocks) {
        for (int thread = 0; thread < 3; ++thread) {
            threads_.emplace_back();
            starts_ +=
                fmt::format("new Thread(() -> {{ try {{ {} }} catch (Exception e) {{}} }}).start();\n", block(0));
        }
    }

    std::string java(const std::string& name, const std::string& condition) const {
        return fmt::format(
            "class {} {{ static final Object m0 = new Object(), m1 = new Object(); static boolean f0, f1;\n"
            "static final java.util.concurrent.locks.Lock m2 = new java.util.concurrent.locks.ReentrantLock();\n"
            "static final java.util.concurrent.Semaphore s = new java.util.concurrent.Semaphore(1);\n"
            "public static void main(String[] a) {{ if ({}) {{\n{}}} }} }}",
            name, condition, starts_);
    }

    bool canDeadlock() const {
        std::set<State> seen{State{}};
        for (std::vector<State> open{State{}}; !open.empty();) {
            const State state = open.back();
            open.pop_back();
            std::vector<State> next;
            bool isOver = true;
            for (int thread = 0; thread < 3; ++thread) {
                if (state.at[thread] < std::ssize(threads_[thread])) {
                    isOver = false;
                    step(state, thread, next);
                }
            }
            if (next.empty() && !isOver) {
                return true;
            }
            std::ranges::copy_if(next, std::back_inserter(open),
                                 [&](const State& each) { return seen.insert(each).second; });
        }
        return false;
    }

private:
    struct State {
        std::array<int, 3> at{};
        /// By thread and lock. A thread keeps its count while it has given the monitor up.
        std::array<std::array<int, 3>, 3> holds{};
        std::array<int, 3> gaveUp{-1, -1, -1};
        std::array<bool, 3> sleeps{};
        std::array<int, 2> flags{};
        int permits = 1;
        auto operator<=>(const State&) const = default;
    };

    int below(unsigned count) { return static_cast<int>(random_() % count); }
    void emit(Does kind, int object = 0, int number = 0) { threads_.back().push_back({kind, object, number}); }

    std::string block(int depth) {
        std::string text;
        for (int left = depth == 0 ? 1 + below(2) : depth < 3 ? below(onlyLocks_ ? 2 : 3) : 0; left > 0; --left) {
            text += statement(depth + 1);
        }
        return text;
    }

    std::string statement(int depth) {
        const int choice = onlyLocks_ ? 0 : below(16);
        const int object = below(choice < 4 ? 3 : 2);
        if (choice < 4) {
            emit(Does::Enter, object);
            const std::string inner = block(depth);
            emit(Does::Exit, object);
            return object == 2 ? "m2.lock(); try {" + inner + "} finally { m2.unlock(); }"
                               : fmt::format("synchronized (m{}) {{{}}}", object, inner);
        }
        if (choice < 6) {
            emit(Does::Acquire);
            const std::string inner = block(depth);
            emit(Does::Release);
            return "s.acquire();" + inner + "s.release();";
        }
        if (choice < 9) {
            const int value = below(2);
            emit(Does::Set, object, value);
            return fmt::format("f{} = {};", object, value == 1);
        }
        if (choice < 12) {
            const std::size_t test = threads_.back().size();
            emit(Does::SkipUnless, object);
            const std::string inner = block(depth);
            threads_.back()[test].number = static_cast<int>(threads_.back().size());
            return fmt::format("if (f{}) {{{}}}", object, inner);
        }
        emit(Does::Enter, object);
        emit(choice == 12 ? Does::WaitUnless : Does::Set, object, 1);
        emit(choice == 12 ? Does::Wake : choice == 13 ? Does::Notify : Does::NotifyAll, object);
        emit(Does::Exit, object);
        return choice == 12 ? fmt::format("synchronized (m{0}) {{ while (!f{0}) m{0}.wait(); }}", object)
                            : fmt::format("synchronized (m{0}) {{ f{0} = true; m{0}.notify{1}(); }}", object,
                                          choice == 13 ? "" : "All");
    }

    static bool isFree(const State& state, int thread, int lock) {
        return std::ranges::none_of(std::array{0, 1, 2}, [&](int other) {
            return other != thread && state.holds[other][lock] > 0 && state.gaveUp[other] != lock;
        });
    }

    static void notify(State state, const Instruction& instruction, std::vector<State>& next) {
        const std::size_t before = next.size();
        for (int other = 0; other < 3; ++other) {
            if (state.sleeps[other] && state.gaveUp[other] == instruction.object) {
                (instruction.kind == Does::Notify ? next.emplace_back(state) : state).sleeps[other] = false;
            }
        }
        if (next.size() == before) {
            next.push_back(state);
        }
    }

    void step(State state, int thread, std::vector<State>& next) const {
        int& at = state.at[thread];
        const Instruction& instruction = threads_[thread][at++];
        const auto [kind, object, number] = instruction;
        if (((kind == Does::Enter || kind == Does::Wake) && !isFree(state, thread, object)) || state.sleeps[thread] ||
            (kind == Does::Acquire && state.permits == 0)) {
            return;
        }
        switch (kind) {
        case Does::Enter:
        case Does::Exit:
            state.holds[thread][object] += kind == Does::Enter ? 1 : -1;
            break;
        case Does::Acquire:
        case Does::Release:
            state.permits += kind == Does::Release ? 1 : -1;
            break;
        case Does::Set:
            state.flags[object] = number;
            break;
        case Does::SkipUnless:
            at = state.flags[object] != 0 ? at : number;
            break;
        case Does::WaitUnless:
            state.sleeps[thread] = state.flags[object] == 0;
            state.gaveUp[thread] = state.sleeps[thread] ? object : -1;
            at += state.flags[object];
            break;
        case Does::Wake:
            state.gaveUp[thread] = -1;
            at -= 2;
            break;
        default:
            notify(state, instruction, next);
            return;
        }
        next.push_back(state);
    }

    std::mt19937 random_;
    bool onlyLocks_;
    std::vector<std::vector<Instruction>> threads_;
    std::string starts_;
};

class RandomThreads : public WithJdk {
protected:
    static constexpr unsigned programs = 150;

    /// Writes the programs, and returns those that can deadlock if the condition holds.
    std::set<std::string> write(bool onlyLocks, const std::string& condition) const {
        std::set<std::string> stuck;
        for (unsigned seed = 0; seed < programs; ++seed) {
            const RandomProgram program(seed, onlyLocks);
            const std::string name = fmt::format("P{}", seed);
            folder.write(name + ".java", program.java(name, condition));
            if (program.canDeadlock()) {
                stuck.insert(name);
            }
        }
        EXPECT_GT(stuck.size(), programs / 10);
        EXPECT_LT(stuck.size(), programs * 9 / 10);
        return stuck;
    }

    const ScratchDir folder;
};

TEST_F(RandomThreads, TheSearchFindsExactlyTheDeadlocks) {
    const std::set<std::string> stuck = write(false, "true");
    const ThreadReport report = checkThreads({.paths = {folder.path()}}, {.effort = 50});
    std::set<std::string> found;
    for (const JavaDeadlock& deadlock : report.deadlocks) {
        found.insert(deadlock.program);
    }
    EXPECT_EQ(found, stuck);
    EXPECT_TRUE(report.gaps.empty());
}

// The search does not get past the condition, so only the order of the locks can give a proof.
TEST_F(RandomThreads, TheOrderOfLocksProvesNoProgramThatCanDeadlock) {
    const std::set<std::string> stuck = write(true, "a.length > 0");
    std::set<std::string> unproved;
    for (const CodeRemark& gap : checkThreads({.paths = {folder.path()}}).gaps) {
        unproved.insert(std::filesystem::path(gap.position.file).stem());
    }
    EXPECT_THAT(unproved, ::testing::IsSupersetOf(stuck));
    EXPECT_LT(unproved.size(), programs * 3 / 4);
}

} // namespace
} // namespace partialmodel::testing
