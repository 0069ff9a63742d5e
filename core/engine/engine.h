#pragma once

#include "core/compute/backend.h"
#include "core/compute/gpu_status.h"
#include "core/compute/self_test.h"

#include <memory>

namespace sidelobe {

enum class BackendChoice { Auto, Cpu, Gpu };

struct EngineOptions {
    int threads = 0; ///< for the CPU back end; 0 for all cores
    GpuOptions gpu;
    /// For a program that stays open: the worker starts in the background, and `auto` uses it once it is
    /// warm. Otherwise `auto` starts it only for a job that repays the wait.
    bool interactive = false;
    /// The worker's program and arguments. By default, sidelobe-gpu beside this module.
    Path workerProgram;
    std::vector<std::string> workerArguments;
    /// A worker that says nothing for this long in a job is given up.
    double workerSilenceSeconds = 8;
    /// Whether `auto` takes the CPU without a warning if NVIDIA's libraries are not installed.
    bool gpuLibrariesAreOptional = false;
};

/// The result of `doctor`.
struct Diagnosis {
    GpuStatus gpu;
    std::optional<SelfTest> gpuSelfTest; ///< none if the GPU did not get that far
    std::string processor;
    int threads = 0;
    std::string instructionSet; ///< the one that the CPU loops use, such as "AVX2"
    std::string fftwVersion;
    SelfTest cpuSelfTest;
};

/// Owns the back ends. Everything here may be called from any thread.
class Engine {
public:
    explicit Engine(const EngineOptions& options = {});
    ~Engine();

    /// Gpu throws ErrorKind::GpuUnusable where Auto finishes the job on the CPU. Auto gives its reason in
    /// each report's note, and warns once of each fault.
    Backend& backend(BackendChoice choice);

    /// Starts the worker if need be, and waits until its state is known.
    GpuStatus gpuStatus(const Control& control = {});
    /// Whether the worker is warm. It never waits.
    bool gpuIsWarm() const;
    /// Takes effect with the next job, by a restart of the worker. It never waits.
    void setGpuOptions(const GpuOptions& options);

    /// Tries the GPU again if it was unusable, and runs both self-tests.
    Diagnosis diagnose(const Control& control = {});
    /// Throws ErrorKind::GpuUnusable without a GPU.
    BusRates measureBus(const Control& control = {});
    /// Drops the resident recordings, so that the next job reads and uploads its samples.
    void forgetResident();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace sidelobe
