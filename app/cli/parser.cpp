#include "app/cli/parser.h"

#include "core/base/version.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace sidelobe::cli {
namespace {

const std::string programName = "sidelobe-cli";

std::string spellingOf(const Option& option) {
    return option.spelling.empty() ? "--" + option.name : option.spelling;
}

void declare(CLI::App& app, const Option& option) {
    const std::string names = spellingOf(option);
    if (option.valueName.empty()) {
        app.add_flag(names)->description(option.help)->disable_flag_override()->group(option.group);
        return;
    }
    app.add_option(names)
        ->description(option.help)
        ->type_name(option.valueName)
        ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                             : CLI::MultiOptionPolicy::TakeLast)
        ->group(option.group);
}

void declare(CLI::App& parent, const std::vector<Command>& commands) {
    parent.require_subcommand(0, 1);
    for (const Command& command : commands) {
        CLI::App& app = *parent.add_subcommand(command.name, command.summary);
        app.group("Commands");
        app.footer("Example:\n  " + programName + " " + command.example);
        if (command.operandKind == Operands::AfterExpression)
            app.add_option("EXPRESSION")->description("The word straight after the command")->required();
        if (command.operandKind != Operands::One)
            app.add_option(command.operand)
                ->description(command.operandHelp)
                ->expected(0, -1)
                ->allow_extra_args()
                ->take_all();
        else if (!command.operand.empty())
            app.add_option(command.operand)->description(command.operandHelp)->required();
        for (const Option& option : command.options)
            declare(app, option);
        declare(app, command.members);
    }
}

Invocation invocationOf(const CLI::App& parent, const std::vector<Command>& commands) {
    std::string names;
    for (const Command& command : commands) {
        names += (names.empty() ? "" : ", ") + command.name;
        const CLI::App& app = *parent.get_subcommand(command.name);
        if (!app.parsed())
            continue;
        if (!command.members.empty())
            return invocationOf(app, command.members);
        Invocation invocation{&command};
        if (command.operandKind != Operands::One)
            invocation.arguments.operands = app.get_option(command.operand)->results();
        else if (!command.operand.empty())
            invocation.arguments.operand = app.get_option(command.operand)->results().front();
        for (const Option& option : command.options)
            if (const CLI::Option& given = *app.get_option(splitAtCommas(spellingOf(option)).front());
                given.count() > 0)
                invocation.arguments.values[option.name] =
                    option.valueName.empty() ? std::vector<std::string>{"true"} : given.results();
        return invocation;
    }
    throw Error(ErrorKind::Usage,
                "After \"" + parent.get_name() + "\" comes one of: " + names + ". Add --help for more.");
}

/// Puts a plain word in the place of an expression, which CLI11 could take for an option.
std::optional<std::string> takeExpression(const std::vector<Command>& commands,
                                          std::vector<std::string>& words) {
    if (words.size() < 3 || words[2] == "--help" || (words[2] == "-h" && words.size() == 3))
        return std::nullopt;
    const auto command = std::ranges::find(commands, words[1], &Command::name);
    if (command == commands.end() || command->operandKind != Operands::AfterExpression)
        return std::nullopt;
    return std::exchange(words[2], "EXPRESSION");
}

} // namespace

std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands,
                                           const std::vector<std::string>& words) {
    CLI::App app("Spectra and measurements of recordings of any size, on the GPU or the CPU.", programName);
    app.allow_windows_style_options(false);
    app.get_formatter()->column_width(28);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", programName + " " + version());
    declare(app, commands);
    app.footer("Each command has a --help of its own, with an example.");
    std::vector<std::string> rest = words;
    const std::optional<std::string> expression = takeExpression(commands, rest);
    try {
        app.parse(std::vector<std::string>(rest.rbegin(), rest.rend() - 1));
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        // A mistyped command is best answered with the list of them, which this throws.
        if (error.get_exit_code() == int(CLI::ExitCodes::ExtrasError))
            invocationOf(app, commands);
        throw Error(ErrorKind::Usage, std::string(error.what()) + ". Add --help to see the usage.");
    }
    Invocation invocation = invocationOf(app, commands);
    if (expression)
        invocation.arguments.operand = *expression;
    return invocation;
}

} // namespace sidelobe::cli
