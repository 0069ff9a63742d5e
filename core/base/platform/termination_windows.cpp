#include "core/base/platform/termination.h"

#include "core/base/platform/unfinished.h"
#include "core/base/platform/win32.h"

#include <csignal>
#include <cstdlib>
#include <mutex>

namespace sidelobe {
namespace {

constexpr int exitCode = 128 + SIGINT;

struct Reaction {
    std::function<void(int)> react;
    std::mutex mutex;
};

/// It is never destroyed, since an event may come while the program ends.
Reaction* reaction = nullptr;

BOOL WINAPI onEvent(DWORD event) {
    {
        const std::scoped_lock lock(reaction->mutex);
        reaction->react(exitCode);
    }
    if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT)
        return TRUE;
    // A closing console ends the process when this returns, and after 5 s at the latest.
    Sleep(3000);
    exitWithoutUnfinished(exitCode);
}

LONG WINAPI onCrash(EXCEPTION_POINTERS* /*details*/) {
    TerminateProcess(GetCurrentProcess(), 1);
    return EXCEPTION_EXECUTE_HANDLER;
}

} // namespace

void onTermination(std::function<void(int)> react) {
    reaction = new Reaction{std::move(react)};
    SetConsoleCtrlHandler(onEvent, TRUE);
}

void crashQuietly() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(onCrash);
    std::signal(SIGABRT, [](int) { onCrash(nullptr); });
}

} // namespace sidelobe
