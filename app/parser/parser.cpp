#include "app/parser/parser.h"

#include "core/base/version.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <utility>

namespace sidelobe::cli {

namespace {

std::string spellingOf(const Parameter& option) {
    return option.spelling.empty() ? "--" + option.name : option.spelling;
}

void declare(CLI::App& app, const Parameter& option) {
    const std::string names = spellingOf(option);
    CLI::Option* const added =
        option.isFlag() ? app.add_flag(names)->disable_flag_override()
                        : app.add_option(names)
                              ->type_name(option.valueName)
                              ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                                                   : CLI::MultiOptionPolicy::TakeLast);
    added->description(fullHelp(option))->group(option.group.empty() ? "Options" : option.group);
}

void declare(CLI::App& app, const Command& command, const std::string& programName,
             const std::vector<std::string>& words) {
    if (!command.example.empty())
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
    for (const Parameter& option : command.options)
        declare(app, option);
    app.require_subcommand(0, 1);
    for (const Command& member : command.members) {
        CLI::App& own = *app.add_subcommand(member.name, member.summary)->group("Commands");
        // The options of all commands would take longer to declare than a small file takes to analyse.
        if (std::ranges::count(words, member.name) > 0)
            declare(own, member, programName, words);
    }
}

Invocation invocationOf(const CLI::App& app, const Command& command) {
    std::string names;
    for (const Command& member : command.members) {
        if (const CLI::App& own = *app.get_subcommand(member.name); own.parsed())
            return invocationOf(own, member);
        names += (names.empty() ? "" : ", ") + member.name;
    }
    if (!command.members.empty())
        throw Error(ErrorKind::Usage,
                    "After \"" + command.name + "\" comes one of: " + names + ". Add --help for more.");

    Invocation invocation{&command};
    if (command.operandKind != Operands::One)
        invocation.operands = app.get_option(command.operand)->results();
    else if (!command.operand.empty())
        invocation.operand = app.get_option(command.operand)->results().front();
    Parameters values;
    for (const Parameter& option : command.options) {
        for (const std::string& value :
             app.get_option(splitAtCommas(spellingOf(option)).front())->results()) {
            if (!option.repeats)
                values.erase(option.name);
            addValue(values, option.name, option.isFlag() ? "true" : value);
        }
    }
    invocation.arguments = Given(std::move(values));
    return invocation;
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

std::optional<Invocation> parseCommandLine(const Command& program, const std::vector<std::string>& words) {
    CLI::App app(program.summary, program.name);
    app.allow_windows_style_options(false);
    app.get_formatter()->column_width(28);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", program.title + " " + version());
    declare(app, program, program.name, words);
    if (!program.members.empty())
        app.footer("Each command has a --help of its own, with an example.");

    std::vector<std::string> rest = words;
    const std::optional<std::string> expression = takeExpression(program.members, rest);
    try {
        app.parse(std::vector<std::string>(rest.rbegin(), rest.rend() - 1));
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        // A mistyped command is best answered with the list of them, which this throws.
        if (error.get_exit_code() == int(CLI::ExitCodes::ExtrasError))
            invocationOf(app, program);
        throw Error(ErrorKind::Usage, std::string(error.what()) + ". Add --help to see the usage.");
    }
    Invocation invocation = invocationOf(app, program);
    if (expression)
        invocation.operand = *expression;
    return invocation;
}

} // namespace sidelobe::cli
