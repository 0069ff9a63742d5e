#include "app/cli/commands.h"

namespace sidelobe::cli {

std::vector<Command> commandTable() {
    return {
        infoCommand(),  spectrumCommand(), spectrogramCommand(), measureCommand(),  crossCommand(),
        evalCommand(),  fftCommand(),      exportCommand(),      generateCommand(), reportCommand(),
        batchCommand(), compareCommand(),  benchCommand(),       doctorCommand(),
    };
}

} // namespace sidelobe::cli
