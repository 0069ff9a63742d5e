#include "app/cli/interruption.h"

#include "core/platform/stopwatch.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>

namespace sidelobe::cli {
namespace {

std::atomic<bool> signalled = false;

void onSignal(int number) {
    signalled = true;
    // The system may have put the default handler back.
    std::signal(number, onSignal);
}

/// A signal handler may not request a stop itself, since that runs callbacks.
void watch(const std::stop_token& done, std::stop_source& source) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    Stopwatch sinceRequest;
    while (
        !pause.wait_for(lock, done, std::chrono::milliseconds(20), [&] { return done.stop_requested(); })) {
        if (!signalled.exchange(false))
            continue;
        if (source.request_stop())
            sinceRequest.lap();
        else if (sinceRequest.seconds() > 1)
            std::_Exit(interruptedExitCode);
    }
}

} // namespace

Interruption::Interruption() : watcher_([this](const std::stop_token& done) { watch(done, source_); }) {
    std::signal(SIGINT, onSignal);
    std::signal(SIGTERM, onSignal);
}

} // namespace sidelobe::cli
