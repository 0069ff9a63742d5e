#pragma once

#include "core/base/platform/system.h"
#include "core/engine/engine.h"

#include <QTest>
#include <cmath>

namespace sidelobe::testing {

/// No symmetry of it can hide a sample in the wrong place.
inline std::vector<double> lopsidedWindow(int64_t size) {
    std::vector<double> window(size);
    for (int64_t index = 0; index < size; ++index)
        window[index] = 0.2 + std::sin(2.5 * double(index) / double(size));
    return window;
}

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
