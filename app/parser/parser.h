#pragma once

#include "app/parser/command.h"
#include "core/base/given.h"

namespace sidelobe::cli {

struct Invocation {
    const Command* command = nullptr;
    std::string operand;
    std::vector<std::string> operands;
    Given arguments;
};

/// `words` starts with the program's name, and `program` must outlive the result. Returns nothing once it has
/// printed the help or the version, and throws ErrorKind::Usage for anything that it cannot make sense of.
std::optional<Invocation> parseCommandLine(const Command& program, const std::vector<std::string>& words);

} // namespace sidelobe::cli
