#include "core/base/platform/termination.h"

#include <semaphore.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace sidelobe {
namespace {

sem_t signalled;
std::atomic<int> lastSignal = 0;

void onSignal(int number) {
    lastSignal = number;
    sem_post(&signalled);
}

} // namespace

void onTermination(std::function<void(int)> react) {
    sem_init(&signalled, 0, 0);
    std::thread([react = std::move(react)] {
        for (;;)
            if (sem_wait(&signalled) == 0)
                react(128 + lastSignal);
    }).detach();
    std::signal(SIGINT, onSignal);
    std::signal(SIGTERM, onSignal);
    // Under nohup, the work is meant to outlive the terminal.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
        std::signal(SIGHUP, onSignal);
}

void crashQuietly() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

} // namespace sidelobe
