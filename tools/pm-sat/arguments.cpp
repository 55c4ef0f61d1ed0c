#include "arguments.hpp"

#include <partialmodel/text.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pmsat {
namespace {

using Kind = Flag::Kind;

constexpr const char* overview = R"(
Examples:
  pm-sat check copier.arch          does each property hold in all designs, in some, or in none?
  pm-sat explain copier.arch        which decisions matter, and which can wait?
  pm-sat check table.fsp -D N=100   the same for FSP, with a constant changed
  pm-sat check --help               the flags of one command

Exit codes: 0 True, 3 Maybe, 1 False, 4 Unknown or not proved, 2 bad input or Inconsistent.)";

std::vector<Flag> flagsOf(const Command& command) {
    std::vector<Flag> flags = command.flags;
    if (command.readsModel) {
        flags.insert(
            flags.end(),
            {{"FILE",
              Kind::Texts,
              "",
              ".arch files, or .pml, .fsp, .lts, .aut, .uvl, .dimacs or .cnf files",
              {},
              command.needsModel},
             {"--system", Kind::Text, "NAME", "the connector or process; by default the last"},
             {"-D", Kind::Texts, "NAME=VALUE", "override a constant, or define a macro of Promela; repeatable"},
             {"--assume", Kind::Texts, "EXPR", "one more `require`; repeatable"},
             {"--processes", Kind::Count, "N", "in Promela, the room for each kind of process that a loop starts"}});
        if (std::ranges::count(flags, "--decide", &Flag::names) == 0) {
            flags.push_back({"--decide", Kind::Texts, "NAME=LO..HI",
                             "in Promela, make the first value of a global variable a decision; repeatable"});
        }
    }
    flags.insert(flags.end(),
                 {{"--timeout", Kind::Text, "SECONDS", "stop after this long, and print what was settled"},
                  {"--memory", Kind::Count, "MB", "stop at this much memory (default 4096)"},
                  {"--strict", Kind::Switch, "", "treat warnings as errors"},
                  {"--progress", Kind::Switch, "", "print a plain line on standard error every few seconds"},
                  {"--json", Kind::Switch, "", "print one JSON document"}});
    return flags;
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
    if (flag.kind == Kind::Switch) {
        return app.add_flag(flag.names, flag.help)->take_last();
    }
    CLI::Option* option = app.add_option(flag.names, flag.help)->type_name(flag.placeholder)->required(flag.required);
    if (flag.kind == Kind::Texts || flag.kind == Kind::List) {
        option->take_all();
        if (option->get_positional() || flag.kind == Kind::List) {
            option->expected(1, -1)->allow_extra_args();
        }
    }
    if (!flag.choices.empty()) {
        option->check(CLI::IsMember(flag.choices).description(""))
            ->type_name(fmt::to_string(fmt::join(flag.choices, "|")));
    }
    return option;
}

} // namespace

std::optional<Arguments> parseArguments(int count, const char* const* words, const std::string& version) {
    CLI::App app("A model checker for designs that still have open decisions.", "pm-sat");
    app.set_version_flag("--version", "pm-sat " + version);
    app.footer(overview);
    app.require_subcommand(1);

    std::vector<Command>& commands = Registration::all();
    std::ranges::sort(commands, {}, &Command::name);
    std::vector<std::string> names;
    std::map<std::string, std::map<std::string, CLI::Option*>> options;
    for (const Command& command : commands) {
        CLI::App& subcommand = *app.add_subcommand(names.emplace_back(command.name), command.summary);
        std::string examples = "Examples:";
        for (const std::string& example : command.examples) {
            examples += "\n  " + example;
        }
        subcommand.footer(examples);
        for (const Flag& flag : flagsOf(command)) {
            options[command.name][flag.names.substr(flag.names.rfind(',') + 1)] = declare(subcommand, flag);
        }
    }

    try {
        app.parse(count, words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        if (!app.get_subcommands().empty()) {
            throw partialmodel::InputError(std::string(error.what()) + "; see pm-sat " +
                                           app.get_subcommands()[0]->get_name() + " --help");
        }
        const std::string hint = count > 1 ? partialmodel::didYouMean(words[1], names) : "";
        throw partialmodel::InputError(
            (count > 1 ? "'" + std::string(words[1]) + "' is not a command" : "a command is needed") +
            (hint.empty() ? "; see pm-sat --help" : hint));
    }
    Arguments arguments{&*std::ranges::find(commands, app.get_subcommands()[0]->get_name(), &Command::name)};
    for (const auto& [name, option] : options[arguments.command->name]) {
        // A switch may be given a value, as in `--strict=false`.
        bool isOn = true;
        try {
            isOn = option->get_expected_max() > 0 || (option->count() > 0 && option->as<bool>());
        } catch (const CLI::ConversionError&) {
            throw partialmodel::InputError(
                fmt::format("{} takes true or false, not '{}'", name, option->results().back()));
        }
        arguments.values[name] = isOn ? option->results() : CLI::results_t();
    }
    return arguments;
}

} // namespace pmsat
