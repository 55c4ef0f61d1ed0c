#include "peer_cases.hpp"

#include "support/files.hpp"
#include "support/random_model.hpp"

namespace partialmodel::testing {
namespace {

Model onlyDesigns(model::PartialModel model, const std::vector<logic::Valuation>& designs) {
    logic::Formulas& formulas = model.network.formulas;
    std::vector<logic::Formula> kept;
    for (const logic::Valuation& design : designs) {
        std::vector<logic::Formula> values;
        for (logic::VariableId id = 0; id < design.size(); ++id) {
            values.push_back(formulas.equals(id, design[id]));
        }
        kept.push_back(formulas.all(values));
    }
    model.constraints.push_back({formulas.any(kept)});
    return publish(std::move(model));
}

constexpr const char* keywords = R"(
decision EOF
decision NULL
decision SAFETY
P = (do -> od -> assume -> (when (EOF && NULL) goto -> STOP | when (!SAFETY) timeout -> done -> P | skip -> P)).
||NEVER = (init:P || proctype:P || linux:P).
)";

constexpr const char* markup = R"arch(
interface component cLock { public void get(); public void put(); [public void spare();] }
interface component cUser { public void run(); }
interface connector cSystem (cUser P, cLock lock) {
  P.run = (lock.get -> @Label("*/ %s %n ??/ é // p cnf") [lock.get] -> lock.put -> P.run);
}
)arch";

constexpr const char* wide = R"(
decision W : -300..700
decision K[i:0..39]
forall [i:0..38] require (K[i] == K[i+1])
P = (when (W == -299 && K[0] && K[2] && K[4] && K[6] && K[8] && K[10] && K[12] && K[14] && K[16] && K[18] && K[20] &&
           K[22] && K[24] && K[26] && K[28] && K[30]) a -> ERROR
    | when (W > 700 || K[0] != K[39]) b -> ERROR
    | c -> P).
)";

// Without SKIPS, the walk stays among the squares modulo 101, and 2 is none.
constexpr const char* irregular = R"(
decision SKIPS
WALK = AT[1],
AT[n:0..100] = ( four -> AT[(4*n) % 101] | when (n % 3 == 0) nine -> AT[(9*n) % 101]
               | when (SKIPS && n == 54) nine -> AT[2] | when (n == 2) fall -> ERROR ).
)";

PeerCase written(const SourceText& source, const std::string& property, bool fails,
                 const std::vector<std::string>& assumptions = {}) {
    return {Model::parse({source}, {.assumptions = assumptions}), property, fails,
            source.name + ", " + property + (assumptions.empty() ? "" : ", " + assumptions[0])};
}

} // namespace

std::vector<PeerCase> randomCases(std::uint64_t seed) {
    const model::PartialModel model = randomModel(seed);
    std::vector<PeerCase> cases;
    for (const model::Property& property : model.properties) {
        if (property.as<model::Progress>() != nullptr) {
            continue;
        }
        std::vector<logic::Valuation> holding;
        std::vector<logic::Valuation> failing;
        for (const logic::Valuation& design : listDesigns(model)) {
            (Oracle(model.network, design).holds(property, false) ? holding : failing).push_back(design);
        }
        const std::string description = "seed " + std::to_string(seed) + ", " + property.name + '\n' + describe(model);
        if (!holding.empty()) {
            cases.push_back({onlyDesigns(model, holding), property.name, false, description});
        }
        if (!failing.empty()) {
            holding.push_back(failing[seed % failing.size()]);
            cases.push_back({onlyDesigns(model, holding), property.name, true, description});
        }
    }
    return cases;
}

std::vector<PeerCase> writtenCases() {
    return {
        written({"keywords.fsp", keywords}, "deadlock", true),
        written({"markup.arch", markup}, "deadlock", true),
        written({"markup.arch", markup}, "consistency", true),
        written({"markup.arch", markup}, "consistency", false, {"!cLock.spare"}),
        written({"wide.fsp", wide}, "safety", true),
        written({"wide.fsp", wide}, "safety", false, {"W != -299 || !K[7]"}),
        written({"irregular.fsp", irregular}, "safety", true),
        written({"irregular.fsp", irregular}, "safety", false, {"!SKIPS"}),
    };
}

} // namespace partialmodel::testing
