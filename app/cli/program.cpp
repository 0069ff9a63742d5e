#include "app/cli/program.h"

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/session.h"
#include "app/parser/parser.h"

namespace sidelobe::cli {
namespace {

int fail(const std::string& message, int exitCode) {
    printMessage("error", message);
    return exitCode;
}

} // namespace

int runProgram(const std::vector<std::string>& words, const EngineOptions& engineOptions) {
    try {
        const Command program{
            .name = "sidelobe-cli",
            .title = "sidelobe-cli",
            .summary = "Spectra and measurements of recordings of any size, on the GPU or the CPU.",
            .members = commandTable()};
        if (std::optional<Invocation> invocation = parseCommandLine(program, words)) {
            Session session(*invocation, engineOptions, stopOnInterruption());
            invocation->command->run(session);
        }
        return 0;
    } catch (const Error& error) {
        return fail(error.what(), int(error.kind()));
    } catch (const Cancelled&) {
        return fail("Interrupted. No file was left half written.", interruptedExitCode);
    } catch (const std::bad_alloc&) {
        return fail("There is not enough memory. Choose a smaller size, or fewer columns and rows.",
                    int(ErrorKind::InputOutput));
    } catch (const std::exception& error) {
        return fail(error.what(), int(ErrorKind::InputOutput));
    }
}

} // namespace sidelobe::cli
