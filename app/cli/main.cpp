#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/parser.h"
#include "app/cli/session.h"
#include "core/platform/system.h"

namespace sidelobe::cli {
namespace {

int run(const std::vector<std::string>& words) {
    const std::vector<Command> commands = commandTable();
    std::optional<Invocation> invocation = parseCommandLine(commands, words);
    if (!invocation)
        return 0;
    const Interruption interruption;
    Session session(std::move(invocation->arguments), interruption.token());
    invocation->command->run(session);
    return 0;
}

int fail(const std::string& message, int exitCode) {
    printMessage("error", message);
    return exitCode;
}

} // namespace
} // namespace sidelobe::cli

int main(int argc, char** argv) {
    using namespace sidelobe;
    try {
        return cli::run(programArguments(argc, argv));
    } catch (const Error& error) {
        return cli::fail(error.what(), int(error.kind()));
    } catch (const Cancelled&) {
        return cli::fail("Interrupted. Nothing was written.", cli::interruptedExitCode);
    } catch (const std::bad_alloc&) {
        return cli::fail("There is not enough memory. Choose a smaller size, or fewer columns and rows.",
                         int(ErrorKind::InputOutput));
    } catch (const std::exception& error) {
        return cli::fail(error.what(), int(ErrorKind::InputOutput));
    }
}
