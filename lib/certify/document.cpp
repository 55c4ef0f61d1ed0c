#include "certify/document.hpp"

#include <nlohmann/json.hpp>

namespace partialmodel::proof {
namespace {

using Json = nlohmann::json;

constexpr int version = 1;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A JSON list with a line for each item. Writing the items one by one keeps a long trace from filling the memory.
template <class Item, class Write>
std::string lines(const std::vector<Item>& items, Write write) {
    std::string text = "[";
    for (const Item& item : items) {
        text += (text.size() == 1 ? "\n" : ",\n") + write(item);
    }
    return text + "]";
}

std::string writeInvariant(const Invariant& invariant) {
    const auto node = [](const Invariant::Node& n) {
        return dump(n.variable.empty() ? Json(n.operands) : Json::array({n.variable, n.low, n.high}));
    };
    return R"({"nodes":)" + lines(invariant.nodes, node) + ",\n\"sums\":" + lines(invariant.sums, dump) +
           (invariant.ranking ? ",\n\"heights\":" + lines(invariant.ranking->heights, dump) +
                                    ",\n\"paths\":" + lines(invariant.ranking->paths, dump)
                              : "") +
           "}";
}

std::string writeTrace(const Trace& trace) {
    const auto step = [](const Trace::Step& s) {
        return dump(Json::array({s.action, Json::object_t(s.moves.begin(), s.moves.end())}));
    };
    return R"({"design":)" + dump(trace.design) +
           ",\n\"loop_start\":" + (trace.loopStart ? std::to_string(*trace.loopStart) : "null") +
           ",\n\"steps\":" + lines(trace.steps, step) + "}";
}

std::string writeClaim(const Claim& claim) {
    return R"({"property":)" + dump(claim.property) + R"(,"verdict":)" + dump(toString(claim.verdict)) +
           R"(,"missing":)" + dump(claim.missing) +
           (claim.fairness != Fairness::Choice ? R"(,"fairness":)" + dump(nameOf(claim.fairness)) : "") +
           ",\n\"witness\":" + (claim.witness ? dump(*claim.witness) : "null") +
           ",\n\"invariant\":" + (claim.invariant ? writeInvariant(*claim.invariant) : "null") +
           ",\n\"traces\":" + lines(claim.traces, writeTrace) + "}";
}

const Json::array_t& list(const Json& json) {
    return json.get_ref<const Json::array_t&>();
}

const Json::object_t& fields(const Json& json) {
    return json.get_ref<const Json::object_t&>();
}

const std::string& text(const Json& json) {
    return json.get_ref<const std::string&>();
}

int integer(const Json& json) {
    if (!json.is_number_integer() || json.get<double>() != json.get<int>()) {
        throw std::invalid_argument("a 32-bit integer was expected");
    }
    return json.get<int>();
}

template <class Read>
auto each(const Json& json, Read read) {
    std::vector<std::decay_t<decltype(read(json))>> items;
    std::ranges::transform(list(json), std::back_inserter(items), read);
    return items;
}

std::map<std::string, int> readValues(const Json& json) {
    std::map<std::string, int> values;
    for (const auto& [name, value] : fields(json)) {
        values.emplace_hint(values.end(), name, integer(value));
    }
    return values;
}

Invariant::Node readNode(const Json& json) {
    if (!list(json).empty() && json[0].is_string()) {
        return {text(json[0]), integer(json.at(1)), integer(json.at(2))};
    }
    return {.operands = each(json, integer)};
}

Invariant::Sum readSum(const Json& json) {
    Invariant::Sum sum;
    for (const auto& [process, terms] : fields(json)) {
        for (const Json& term : list(terms)) {
            sum[process][integer(term.at(0))] = integer(term.at(1));
        }
    }
    return sum;
}

Trace readTrace(const Json& json) {
    Trace trace{readValues(json.at("design")), each(json.at("steps"), [](const Json& step) {
                    const auto moves = readValues(step.at(1));
                    return Trace::Step{text(step.at(0)), {moves.begin(), moves.end()}};
                })};
    if (const Json& start = json.at("loop_start"); !start.is_null()) {
        trace.loopStart = integer(start);
    }
    return trace;
}

Verdict readVerdict(const std::string& name) {
    using enum Verdict;
    for (const Verdict verdict : {True, Maybe, False, Unknown, Inconsistent}) {
        if (toString(verdict) == name) {
            return verdict;
        }
    }
    throw std::invalid_argument("'" + name + "' is not a verdict");
}

Fairness readFairness(const std::string& name) {
    for (const Fairness fairness : {Fairness::Choice, Fairness::None, Fairness::Weak, Fairness::Strong}) {
        if (nameOf(fairness) == name) {
            return fairness;
        }
    }
    throw std::invalid_argument("'" + name + "' is not a kind of fairness");
}

Ranking readRanking(const Json& invariant) {
    const auto readHeights = [](const Json& process) {
        return std::pair(text(process.at(0)), each(process.at(1), integer));
    };
    return {each(invariant.at("heights"), readHeights),
            each(invariant.at("paths"), [](const Json& path) { return each(path, text); })};
}

Claim readClaim(const Json& json) {
    Claim claim{text(json.at("property")), readVerdict(text(json.at("verdict"))), text(json.at("missing"))};
    if (const Json& witness = json.at("witness"); !witness.is_null()) {
        claim.witness = readValues(witness);
    }
    if (const Json& invariant = json.at("invariant"); !invariant.is_null()) {
        claim.invariant = {each(invariant.at("nodes"), readNode), each(invariant.at("sums"), readSum),
                           invariant.contains("paths") ? std::optional(readRanking(invariant)) : std::nullopt};
    }
    if (json.contains("fairness")) {
        claim.fairness = readFairness(text(json.at("fairness")));
    }
    claim.traces = each(json.at("traces"), readTrace);
    return claim;
}

} // namespace

std::string nameOf(Fairness fairness) {
    return std::array{"choice", "none", "weak", "strong"}.at(static_cast<std::size_t>(fairness));
}

std::string toText(const Document& document) {
    Json model{{"files", Json::array()},
               {"system", document.options.system},
               {"constants", document.options.constants},
               {"assumptions", document.options.assumptions},
               {"formulas", document.options.formulas},
               {"fingerprint", document.fingerprint}};
    if (!document.options.possibilities.empty()) {
        model["possibilities"] = document.options.possibilities;
    }
    if (const LoadOptions& given = document.options;
        !given.macros.empty() || !given.decisions.empty() || given.processes > 0) {
        model["promela"] = {{"macros", given.macros}, {"decide", given.decisions}, {"processes", given.processes}};
    }
    for (const Document::File& file : document.files) {
        model["files"].push_back({{"path", file.path}, {"relative_path", file.relativePath}, {"digest", file.digest}});
    }
    return std::string(documentSignature) + R"(,"version":)" + std::to_string(version) + ",\n\"model\":" + dump(model) +
           ",\n\"results\":" + lines(document.claims, writeClaim) + "}\n";
}

Document parseDocument(const std::string& source) {
    try {
        const Json json = Json::parse(source);
        if (integer(json.at("version")) != version) {
            throw std::invalid_argument("only version " + std::to_string(version) + " can be read");
        }
        const Json& model = json.at("model");
        const auto readFile = [](const Json& file) {
            return Document::File{text(file.at("path")), text(file.at("relative_path")), text(file.at("digest"))};
        };
        Document document{each(model.at("files"), readFile)};
        document.options.system = text(model.at("system"));
        document.options.constants = readValues(model.at("constants"));
        document.options.assumptions = each(model.at("assumptions"), text);
        document.options.formulas = each(model.at("formulas"), text);
        if (model.contains("possibilities")) {
            document.options.possibilities = each(model.at("possibilities"), text);
        }
        if (model.contains("promela")) {
            model["promela"].at("macros").get_to(document.options.macros);
            document.options.decisions = each(model["promela"].at("decide"), text);
            document.options.processes = integer(model["promela"].at("processes"));
        }
        document.fingerprint = text(model.at("fingerprint"));
        document.claims = each(json.at("results"), readClaim);
        return document;
    } catch (const Json::exception& error) {
        throw std::invalid_argument(error.what());
    }
}

bool isJson(const std::string& source) {
    return Json::accept(source);
}

std::string asStored(const std::string& name) {
    const bool isAscii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
    return isAscii ? name : text(Json::parse(dump(name)));
}

} // namespace partialmodel::proof
