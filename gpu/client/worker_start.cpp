#include "gpu/client/worker_start.h"

#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"
#include "core/base/version.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

constexpr const char* reinstall = "Install Sidelobe again, with its GPU component (on Debian, sidelobe-gpu).";
constexpr const char* checkTheCard =
    "If the message names a folder or the memory limit, mend that. Otherwise restart the PC and install the "
    "latest "
    "NVIDIA driver. If it still fails, the card may be faulty: use the CPU, or choose another device.";

GpuStatus missing(const Path& program, bool isDefault) {
    if (isDefault && SIDELOBE_WORKER_IS_BUILT == 0)
        return {GpuReason::NotBuilt, "This copy of Sidelobe was built without GPU support.",
                "Install a release package, or build again with CUDA 12.8 or later, with nvcc on the PATH."};
    if (isDefault)
        return {
            GpuReason::WorkerMissing, "Sidelobe is installed without GPU support.",
            fmt::format("To add it, run the full installer with its GPU component on Windows, install the "
                        "package sidelobe-gpu on Debian, or unpack the archive with GPU support. If it was "
                        "installed, see whether a virus scanner took {}.",
                        toUtf8(program))};
    return {GpuReason::WorkerMissing, fmt::format("The GPU worker, {}, is not there.", toUtf8(program)),
            reinstall};
}

/// Why the program is not the worker that belongs to this release, if it is not.
std::optional<std::string> greet(std::shared_ptr<RemoteBackend>& backend, const WorkerCommand& command,
                                 const std::stop_token& stop) {
    try {
        backend = std::make_shared<RemoteBackend>(command);
        const protocol::Hello hello = backend->connection().greeting({stop});
        if (hello.protocol == protocol::currentVersion && hello.release == version())
            return std::nullopt;
        return fmt::format(
            "The GPU worker is of version {} (protocol {}), but this program is {} (protocol {}).",
            hello.release, hello.protocol, version(), protocol::currentVersion);
    } catch (const std::exception& error) {
        return fmt::format("The GPU worker does not start. {}", error.what());
    }
}

} // namespace

StartedWorker startWorker(WorkerCommand command, const GpuOptions& options, const std::stop_token& stop) {
    const Stopwatch watch;
    const bool isDefault = command.program.empty();
    if (isDefault)
        command.program = siblingProgram("sidelobe-gpu");
    if (std::error_code ignored; !std::filesystem::exists(command.program, ignored))
        return {.status = missing(command.program, isDefault), .leftOut = isDefault};

    std::shared_ptr<RemoteBackend> backend;
    if (const auto refusal = greet(backend, command, stop))
        return {{GpuReason::WorkerMissing, *refusal, reinstall}};

    const std::stop_callback killOnStop(stop, [&] { backend->connection().kill(); });
    StartedWorker started;
    try {
        started.status = backend->connection().call<GpuStatus>(protocol::Open{options}, {});
        started.leftOut = command.librariesAreOptional && started.status.reason == GpuReason::LibraryMissing;
        if (!started.status.usable())
            return started;
        started.backend = backend;
        recordSelfTest(started, runSelfTest(*backend));
    } catch (const Error& error) {
        recordSelfTest(started, {false, error.what()});
    }
    started.seconds = watch.seconds();
    return started;
}

void recordSelfTest(StartedWorker& worker, const SelfTest& test) {
    worker.selfTest = test;
    if (test.passed)
        return;
    worker.backend.reset();
    worker.status.reason = GpuReason::SelfTestFailed;
    worker.status.message =
        "The GPU failed its self-test: " + test.message + (test.message.ends_with('.') ? "" : ".");
    worker.status.fix = checkTheCard;
}

} // namespace sidelobe
