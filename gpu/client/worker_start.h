#pragma once

#include "core/compute/self_test.h"
#include "gpu/client/remote_backend.h"

namespace sidelobe {

/// The outcome of one try at starting the worker. There is a back end if the status is usable.
struct StartedWorker {
    GpuStatus status;
    std::optional<SelfTest> selfTest;
    std::shared_ptr<RemoteBackend> backend;
    double seconds = 0;
    bool leftOut = false; ///< this build or installation has no worker
};

/// Starts the program, checks its version, opens the device and runs the self-test. A stop ends it at once.
StartedWorker startWorker(WorkerCommand command, const GpuOptions& options, const std::stop_token& stop);

/// A worker that failed loses its back end, and its status says why.
void recordSelfTest(StartedWorker& worker, const SelfTest& test);

} // namespace sidelobe
