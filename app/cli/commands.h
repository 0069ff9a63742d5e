#pragma once

#include "app/parser/command.h"

namespace sidelobe::cli {

// Each of these has a file in commands/.
Command analysesCommand();
Command baselineCommand();
Command batchCommand();
Command benchCommand();
Command compareCommand();
Command doctorCommand();
Command evalCommand();
Command exportCommand();
Command fftCommand();
Command generateCommand();
Command infoCommand();
Command measureCommand();
Command recordCommand();
Command reportCommand();

/// Those of the plain analyses, which `measure` has too.
std::vector<Command> plainCommands();

/// In the order of --help.
std::vector<Command> commandTable();

} // namespace sidelobe::cli
