#include <partialmodel/session.hpp>

#include <gmock/gmock.h>

#include <sstream>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Model lossyLink() {
    return Model::parse({{"link.fsp", R"(const MOST = 3
        decision RETRY  decision WINDOW : 1..MOST  decision MODE : {Plain, Logged}
        require (RETRY -> WINDOW > 1)
        P = (send -> (ack -> P | lose -> (when (RETRY) again -> P | when (MODE == Logged) log -> P))).
        assert QUIET = []!log)"}});
}

TEST(Session, AssumesAndRetractsInAnyOrder) {
    Session session(lossyLink());
    EXPECT_EQ(session.check().overall->result.verdict, Verdict::Maybe);
    const Session::Assumption plain = session.assume("MODE == Plain");
    const Session::Assumption narrow = session.assume("WINDOW < MOST - 1");
    EXPECT_THAT(session.check().overall->conflict, ElementsAre("deadlock"));
    session.retract(plain);
    EXPECT_THAT(session.explain().overall->conflict, ElementsAre("deadlock", "QUIET"));
    const Session::Assumption retry = session.assume("RETRY");
    EXPECT_EQ(session.check().results[0].verdict, Verdict::Inconsistent);
    EXPECT_THROW(session.choose(), InputError);
    session.retract(narrow);
    EXPECT_EQ(session.explain().overall->result.explanation->fix, "MODE == Plain");
    EXPECT_EQ(session.choose({.cost = "WINDOW"}).choices.at(0).cost, 2);
    session.retract(retry);
    EXPECT_THROW(session.retract(retry), InputError);
    EXPECT_EQ(session.check().designs, "10");
}

TEST(Session, SurvivesBadInputAndCancellation) {
    Session session(lossyLink());
    EXPECT_THAT([&] { session.assume("WINDOW == RETRI"); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("assumption:1:11: error: unknown name")));
    EXPECT_THROW(session.assume("6 / (WINDOW - 1)"), InputError);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_EQ(session.check({.stop = stop.get_token()}).overall->result.verdict, Verdict::Unknown);
    EXPECT_EQ(session.explain().results[0].explanation->holdsIn, "7");
}

TEST(Session, ABoundProvesNothing) {
    Session session(lossyLink(), {.properties = {"deadlock"}, .engine = EngineKind::Bmc, .bound = 1});
    EXPECT_FALSE(session.check().overall->result.proved);
    EXPECT_FALSE(session.explain().results[0].explanation);
    EXPECT_FALSE(session.choose().optimal);
    EXPECT_THROW(session.holding(), Interrupted);
}

TEST(Session, AsksNoEngineOnceItKnowsEnough) {
    Session session(lossyLink());
    session.explain();
    session.assume("WINDOW == 3");
    EXPECT_EQ(session.check().overall->result.statistics.rounds, 0);
}

TEST(SetOfDesigns, IsAValue) {
    std::optional<Session> session(lossyLink());
    const SetOfDesigns live = session->holding("deadlock");
    const SetOfDesigns loud = session->failing("QUIET");
    EXPECT_EQ(live - loud, session->holding());
    EXPECT_THROW(live & Session(lossyLink()).designs(), InputError);
    session->assume(loud);
    EXPECT_EQ(session->where("RETRY").count(), "2");
    session.reset();
    EXPECT_EQ((live & loud).count(), "5");
    EXPECT_EQ((live | loud).count(), "7");
    EXPECT_TRUE((loud - live).empty());
    EXPECT_FALSE((loud - live).sample(1));
    EXPECT_TRUE(live.contains({{"RETRY", 1}, {"WINDOW", 2}, {"MODE", 0}}));
    EXPECT_FALSE(live.contains({{"RETRY", 1}, {"WINDOW", 1}, {"MODE", 0}}));
    EXPECT_EQ((std::ostringstream() << live << "; " << (loud - live)).str(), "RETRY || MODE == Logged; 0");
    std::map<Design, int> drawn;
    for (std::uint64_t seed = 0; seed < 1400; ++seed) {
        ++drawn[live.sample(seed).value()];
    }
    EXPECT_EQ(drawn.size(), 7);
    for (const auto& [design, times] : drawn) {
        EXPECT_TRUE(live.contains(design));
        EXPECT_NEAR(times, 200, 60);
    }
}

} // namespace
} // namespace partialmodel::testing
