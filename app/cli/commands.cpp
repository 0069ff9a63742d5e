#include "app/cli/commands.h"

namespace sidelobe::cli {

std::vector<Command> commandTable() {
    std::vector<Command> commands = plainCommands();
    commands.insert(commands.begin(), infoCommand());
    commands.insert(commands.end(),
                    {measureCommand(), analysesCommand(), evalCommand(), fftCommand(), exportCommand(),
                     generateCommand(), recordCommand(), reportCommand(), batchCommand(), baselineCommand(),
                     compareCommand(), benchCommand(), doctorCommand()});
    return commands;
}

} // namespace sidelobe::cli
