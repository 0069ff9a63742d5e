#pragma once

#include "app/cli/arguments.h"
#include "app/cli/command.h"

namespace sidelobe::cli {

struct Invocation {
    const Command* command = nullptr;
    Arguments arguments;
};

/// `words` starts with the program's name. Returns nothing once it has printed the help or the version, and
/// throws ErrorKind::Usage for anything that it cannot make sense of.
std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands,
                                           const std::vector<std::string>& words);

} // namespace sidelobe::cli
