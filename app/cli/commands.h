#pragma once

#include "app/cli/command.h"

namespace sidelobe::cli {

// Each of these has a file in commands/.
Command batchCommand();
Command benchCommand();
Command compareCommand();
Command crossCommand();
Command doctorCommand();
Command evalCommand();
Command exportCommand();
Command fftCommand();
Command generateCommand();
Command infoCommand();
Command measureCommand();
Command reportCommand();
Command spectrogramCommand();
Command spectrumCommand();

/// In the order of --help.
std::vector<Command> commandTable();

} // namespace sidelobe::cli
