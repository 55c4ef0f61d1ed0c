#include "shard/identity.hpp"

#include "api/model_data.hpp"
#include "certify/digest.hpp"
#include "shard_version.hpp"
#include "support/text.hpp"
#include "verdict/checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel::shard {
namespace {

Flags flagsOf(const LoadOptions& load, const ShardOptions& options) {
    const CheckOptions& check = options.check;
    std::vector<std::string> named = check.properties;
    for (const auto& [stem, count] :
         {std::pair("possible", load.possibilities.size()), std::pair("ltl", load.formulas.size())}) {
        for (std::size_t number = count; number > 0 && !named.empty() && named.back() == stem + std::to_string(number);
             --number) {
            named.pop_back();
        }
    }
    Flags flags{{"--assume", load.assumptions},
                {"--decide", load.decisions},
                {"--ltl", load.formulas},
                {"--possible", load.possibilities},
                {"--property", named}};
    for (const auto& [name, value] : load.constants) {
        flags["-D"].push_back(fmt::format("{}={}", name, value));
    }
    for (const auto& [name, text] : load.macros) {
        flags["-D"].push_back(fmt::format("{}={}", name, text));
    }
    const auto set = [&](const char* flag, bool isGiven, const std::string& value = "true") {
        flags[flag].assign(isGiven ? 1 : 0, value);
    };
    const auto choose = [&](const char* flag, auto choice, const std::vector<const char*>& words) {
        set(flag, choice != decltype(choice)(), words.at(static_cast<std::size_t>(choice)));
    };
    choose("--engine", check.engine, {"auto", "bmc", "induction", "ic3", "explicit"});
    choose("--encoding", check.encoding, {"onehot", "binary"});
    choose("--fairness", check.fairness, {"choice", "none", "weak", "strong"});
    choose("--solver", check.solver, {"cryptominisat", "cadical"});
    if (check.fairChoiceInPromela) {
        set("--fairness", true, "choice");
    }
    set("--processes", load.processes > 0, std::to_string(load.processes));
    set("--system", !load.system.empty(), load.system);
    set("--bound", check.bound.has_value(), std::to_string(check.bound.value_or(0)));
    set("--steps", check.steps.has_value(), check.steps == Steps::Parallel ? "parallel" : "interleaving");
    set("--no-reduce", !check.reduce);
    set("--together", check.together);
    set("--counterexamples", check.counterexamples != 1, std::to_string(check.counterexamples));
    set("--explain", options.explains);
    set("--certificate", options.certificates.has_value(), options.certificates.value_or("").string());
    std::erase_if(flags, [](const auto& flag) { return flag.second.empty(); });
    return flags;
}

/// The system shows in the model, and only `combine` heeds the other two.
Flags affectingFindings(Flags flags) {
    for (const char* flag : {"--system", "--together", "--counterexamples"}) {
        flags.erase(flag);
    }
    if (flags.contains("--certificate")) {
        flags["--certificate"] = {"true"};
    }
    return flags;
}

std::string spelt(const std::string& flag, const Flags& flags) {
    if (!flags.contains(flag)) {
        return "no " + flag;
    }
    std::vector<std::string> uses;
    for (const std::string& value : flags.at(flag)) {
        uses.push_back(value == "true" ? flag : fmt::format("{} '{}'", flag, withoutControls(value)));
    }
    return fmt::to_string(fmt::join(uses, " "));
}

} // namespace

Identity::Identity(const Model& model, const ShardOptions& options)
    : version(PARTIALMODEL_VERSION), flags(flagsOf(model.data().options, options)) {
    const model::PartialModel& inner = model.data().model;
    std::string whole = version + proof::fingerprint(inner);
    // That covers what the sources import, but not what a formula or a statement says.
    for (model::FileId file = 0; file < inner.sources.size(); ++file) {
        std::string_view source = inner.sources.text(file);
        source.remove_prefix(source.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        std::string text;
        for (const char next : source) {
            if (next == '\n' && text.ends_with('\r')) {
                text.pop_back();
            }
            text += next;
        }
        whole += proof::digest(text);
    }
    for (const auto& [flag, values] : affectingFindings(flags)) {
        for (const std::string& value : values) {
            whole += flag + proof::digest(value);
        }
    }
    for (const model::Property* property : verdict::selectProperties(inner, options.check)) {
        whole += ' ' + std::to_string(property - inner.properties.data());
    }
    fingerprint = proof::digest(whole);
}

std::string Identity::difference(const Identity& other) const {
    if (other.version != version) {
        return fmt::format("it is from version {} of pm-sat, and this is {}", withoutControls(other.version), version);
    }
    const Flags own = affectingFindings(flags);
    const Flags others = affectingFindings(other.flags);
    if (own.contains("--explain") != others.contains("--explain")) {
        return own.contains("--explain") ? "it is from `check`, and not from `explain`"
                                         : "it is from `explain`, and not from `check`";
    }
    for (const Flags* side : {&own, &others}) {
        for (const auto& flag : *side) {
            if (spelt(flag.first, own) != spelt(flag.first, others)) {
                return fmt::format("it has other options: {} in place of {}", spelt(flag.first, others),
                                   spelt(flag.first, own));
            }
        }
    }
    return spelt("--system", flags) == spelt("--system", other.flags)
               ? "it is for another model"
               : fmt::format("it is for another model, with {}", spelt("--system", other.flags));
}

} // namespace partialmodel::shard
