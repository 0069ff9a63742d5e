#pragma once

#include "core/base/parameter.h"

#include <functional>
#include <string>
#include <vector>

namespace sidelobe::cli {

class Session;

enum class Operands {
    One,
    Many,            ///< any number, in Invocation::operands
    AfterExpression, ///< likewise, after a first word that may start with a dash
};

/// A program, a command of it, or a family of commands such as `measure`.
struct Command {
    std::string name;
    std::string title; ///< of a program, before its version
    std::string summary;
    std::string example; ///< what follows the program's name
    std::string operand; ///< such as "FILE"; empty if there is none
    std::string operandHelp;
    Operands operandKind = Operands::One;
    ParameterList options;
    /// Ends with Session::finish, or throws an Error.
    std::function<void(Session&)> run;
    std::vector<Command> members;
};

} // namespace sidelobe::cli
