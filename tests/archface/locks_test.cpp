#include "loaded.hpp"

namespace partialmodel::testing {
namespace {

std::string withLocks(const std::string& definitions) {
    return "interface component cLock { void lock(); void unlock(); boolean tryLock(); void readLock(); void "
           "readUnlock();"
           "void wait(); void resume(); void timeout(); void notify(); void notifyAll(); }"
           "interface component cFlag { boolean read(); void write(); }"
           "interface connector c (cLock a, cLock b, cFlag f) { lock cLock;" +
           definitions + "}";
}

bool locksAreLive(const std::string& definitions) {
    const Loaded loaded(withLocks(definitions));
    EXPECT_EQ(loaded.holdsIn("safety"), 1U) << definitions;
    return loaded.holdsIn("deadlock") == 1;
}

TEST(OwnedLocks, LetOnlyTheirOwnerEnterAgain) {
    EXPECT_TRUE(locksAreLive("P = (a.lock -> a.lock -> a.unlock -> a.unlock -> P); Q = (a.lock -> a.unlock -> Q);"));
    EXPECT_FALSE(locksAreLive("P = (a.lock -> a.lock -> a.unlock); Q = (a.lock -> a.unlock);"));
    EXPECT_EQ(Loaded(withLocks("P = (a.lock); Q = (a.unlock);")).holdsIn("safety"), 0U);
    EXPECT_EQ(Loaded(withLocks("P = (a.lock -> P);")).holdsIn("safety"), 0U);
}

TEST(OwnedLocks, ChooseTheBranchOfAnAttempt) {
    const std::string other = "Q = (b.lock -> a.lock -> a.unlock -> b.unlock);";
    EXPECT_FALSE(locksAreLive("P = (a.lock -> b.lock -> b.unlock -> a.unlock);" + other));
    EXPECT_TRUE(locksAreLive("P = (a.lock -> (b.tryLock:true -> b.unlock | b.tryLock:false) -> a.unlock);" + other));
    EXPECT_EQ(Loaded(withLocks("P = (a.tryLock:true -> a.unlock | a.tryLock:false -> b.lock);")).runs(5),
              std::set<std::string>{"P.a.tryLock.true P.a.unlock END"});
}

TEST(OwnedLocks, HaveReaders) {
    EXPECT_TRUE(locksAreLive("P = (a.readLock); Q = (a.readLock);"));
    EXPECT_FALSE(locksAreLive("P = (a.readLock -> a.lock);"));
    EXPECT_TRUE(locksAreLive("P = (a.lock -> a.readLock -> a.unlock); "));
}

TEST(OwnedLocks, WakeOneWaiterOrAll) {
    const std::string waiters =
        "f = (F[0]); F[n:0..1] = (when (n == 0) f.read:false -> F[n] | when (n == 1) f.read:true -> F[n] | f.write -> "
        "F[1]);"
        "W = (a.lock -> (f.read:false -> a.wait:ready -> a.resume | f.read:true) -> a.unlock); P = (W); Q = (W);";
    EXPECT_TRUE(locksAreLive(waiters + "R = (a.lock -> f.write -> a.notifyAll:ready -> a.unlock);"));
    EXPECT_FALSE(locksAreLive(waiters + "R = (a.lock -> f.write -> a.notify:ready -> a.unlock);"));
    EXPECT_FALSE(locksAreLive(waiters + "R = (a.lock -> f.write -> a.notifyAll:other -> a.unlock);"));
    EXPECT_TRUE(locksAreLive("P = (a.lock -> a.wait -> a.timeout -> a.unlock);"));
}

TEST(OwnedLocks, HaveResultsThatFormulasCanName) {
    const Loaded loaded(withLocks("P = (a.tryLock:true -> a.unlock -> P | a.tryLock:false -> P);"
                                  "assert NEVER_FAILS = []!a.tryLock.false; assert NEVER_TRIES = []!P.a.tryLock;"));
    EXPECT_EQ(loaded.holdsIn("NEVER_FAILS"), 1U);
    EXPECT_EQ(loaded.holdsIn("NEVER_TRIES"), 0U);
}

TEST(OwnedLocks, AreRefusedWhereTheyMakeNoSense) {
    using ::testing::HasSubstr;
    EXPECT_THAT(errorOf(withLocks("lock x; P = (a.lock);")), HasSubstr("no instance or component x"));
    EXPECT_THAT(errorOf(withLocks("lock f; P = (a.lock);")), HasSubstr("f cannot be a lock"));
    EXPECT_THAT(errorOf(withLocks("P = (Q:true); Q = (a.lock);")), HasSubstr("only a call can have a value"));
}

TEST(DataFlows, AreSkipped) {
    const Loaded loaded("interface component cA { void x(); } interface component cB { void y(); }"
                        "interface connector c (cA, cB) { cA = cA.x -> cB.y -> cA; }"
                        "interface dflow d (dOne, cA, item) { dOne = |item|->> cA.x ->>dOne; }");
    EXPECT_EQ(loaded.threads(), Names{"cA"});
    EXPECT_THAT(loaded.warnings(), ::testing::ElementsAre(::testing::HasSubstr("dflow")));
}

} // namespace
} // namespace partialmodel::testing
