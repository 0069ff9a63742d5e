#pragma once

#include "core/base/platform/system.h"
#include "core/engine/engine.h"

#include <QTest>

namespace sidelobe::testing {

/// The back end that SIDELOBE_TEST_BACKEND names: cpu (the default), test-worker or gpu.
class Subject {
public:
    const std::string name = environmentVariable("SIDELOBE_TEST_BACKEND").value_or("cpu");

    explicit Subject(int64_t gpuMemoryBytes = 0)
        : engine_(
              {.threads = 3,
               .gpu = {.memoryLimitBytes = gpuMemoryBytes},
               .workerProgram = name == "test-worker" ? siblingProgram("sidelobe-test-worker") : Path()}) {}

    Backend& backend() { return engine_.backend(name == "cpu" ? BackendChoice::Cpu : BackendChoice::Gpu); }
    Engine& engine() { return engine_; }

    /// For initTestCase(): skips without a GPU, and fails with one that is wrong.
    void requireUsable() {
        if (name == "cpu")
            return;
        const GpuStatus status = engine_.gpuStatus();
        if (name == "gpu" && !status.usable() && status.reason != GpuReason::SelfTestFailed)
            QSKIP(status.message.c_str());
        QVERIFY2(status.usable(), status.message.c_str());
    }

private:
    Engine engine_;
};

} // namespace sidelobe::testing
