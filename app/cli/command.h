#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sidelobe::cli {

class Session;

struct Option {
    std::string name;      ///< without its dashes
    std::string valueName; ///< such as "HZ"; empty for a flag
    std::string help;
    std::string group = "Options";
    bool repeats = false; ///< otherwise the last value counts
    /// What is typed for it, such as "-o,--output", if that is not its name after two dashes.
    std::string spelling;
};

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

enum class Operands {
    One,
    Many,            ///< any number, in Arguments::operands
    AfterExpression, ///< likewise, after a first word that may start with a dash
};

/// A command, or a family of them such as `measure`.
struct Command {
    std::string name;
    std::string summary;
    std::string example; ///< what follows the program's name
    std::string operand; ///< such as "FILE"; empty if there is none
    std::string operandHelp;
    Operands operandKind = Operands::One;
    Options options;
    /// Ends with Session::finish, or throws an Error.
    std::function<void(Session&)> run;
    std::vector<Command> members;
};

} // namespace sidelobe::cli
