#include "app/cli/commands.h"

namespace sidelobe::cli {

std::vector<Command> commandTable() {
    const std::vector<Command> measurements{
        peaksCommand(),
    };
    return {
        infoCommand(),
        spectrumCommand(),
        spectrogramCommand(),
        {.name = "measure",
         .summary = "Read numbers off a recording",
         .example = measurements.front().example,
         .members = measurements},
        crossCommand(),
        fftCommand(),
        exportCommand(),
        generateCommand(),
        compareCommand(),
        benchCommand(),
        doctorCommand(),
    };
}

} // namespace sidelobe::cli
