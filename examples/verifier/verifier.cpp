// A small verifier of lock orders. Each job needs two locks, and which it takes first is not yet decided.
// It builds the network in code, explains the verdicts, and checks that the proposed fix works.

#include <partialmodel/builder.hpp>
#include <partialmodel/check.hpp>

#include <iostream>

namespace {

using namespace partialmodel;

struct Job {
    std::string name;
    std::string lock;
    std::string otherLock;
};

ModelBuilder networkOf(const std::vector<Job>& jobs) {
    ModelBuilder builder("JOBS");
    std::map<std::string, std::vector<std::string>> usersOfLock;
    for (const auto& [job, a, b] : jobs) {
        const std::string aFirst = job + "." + a + "First";
        const std::string onA = job + "." + a;
        const std::string onB = job + "." + b;
        builder.decision(aFirst);
        builder.process(job, "IDLE")
            .transition("IDLE", onA + ".get", "HAS_A", aFirst)
            .transition("IDLE", onB + ".get", "HAS_B", "!" + aFirst)
            .transition("HAS_A", onB + ".get", "WORKING")
            .transition("HAS_B", onA + ".get", "WORKING")
            .transition("WORKING", onA + ".put", "LEAVING")
            .transition("LEAVING", onB + ".put", "IDLE");
        usersOfLock[a].push_back(onA);
        usersOfLock[b].push_back(onB);
    }
    for (const auto& [lock, users] : usersOfLock) {
        ModelBuilder::Process& process = builder.process(lock, "FREE");
        for (const std::string& user : users) {
            process.transition("FREE", user + ".get", "TAKEN").transition("TAKEN", user + ".put", "FREE");
        }
    }
    return builder;
}

void print(const Result& result, const std::string& designs) {
    std::cout << result.property << ": " << toString(result.verdict);
    if (result.explanation) {
        std::cout << ", holds in " << result.explanation->holdsIn << " of " << designs << " designs";
    }
    std::cout << '\n';
    if (result.counterexample) {
        for (const std::string& action : result.counterexample->trace) {
            std::cout << "  " << action << '\n';
        }
        std::cout << "  then " << result.counterexample->problem << '\n';
    }
}

} // namespace

int main() {
    try {
        ModelBuilder builder =
            networkOf({{"backup", "disk", "log"}, {"audit", "disk", "log"}, {"upload", "disk", "network"}});
        const CheckOptions options{.properties = {"deadlock"}};
        const Result before = explain(builder.build(), options, {}, print).results.front();
        if (before.explanation && before.explanation->fix) {
            std::cout << "with require (" << *before.explanation->fix << "):\n";
            builder.require(*before.explanation->fix);
        }
        const Result after = check(builder.build(), options, {}, print).results.front();
        return after.verdict == Verdict::True && after.proved ? 0 : 1;
    } catch (const InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
