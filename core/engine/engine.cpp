#include "core/engine/engine.h"

#include "core/base/platform/system.h"
#include "core/dsp/fft_plan.h"
#include "core/engine/auto_backend.h"

namespace sidelobe {

struct Engine::Parts {
    explicit Parts(const EngineOptions& options)
        : cpu(options.threads), gpu({options.workerProgram, options.workerArguments,
                                     options.workerSilenceSeconds, options.gpuLibrariesAreOptional},
                                    options.gpu),
          automatic(cpu, gpu, options.interactive) {}

    CpuBackend cpu;
    GpuClient gpu;
    AutoBackend automatic;
};

Engine::Engine(const EngineOptions& options) : parts_(std::make_unique<Parts>(options)) {
    if (options.interactive)
        parts_->gpu.warmUp();
}

Engine::~Engine() = default;

Backend& Engine::backend(BackendChoice choice) {
    switch (choice) {
    case BackendChoice::Cpu: return parts_->cpu;
    case BackendChoice::Gpu: return parts_->gpu;
    default: return parts_->automatic;
    }
}

GpuStatus Engine::gpuStatus(const Control& control) {
    return parts_->gpu.start(control).status;
}

bool Engine::gpuIsWarm() const {
    return parts_->gpu.state().warm;
}

void Engine::setGpuOptions(const GpuOptions& options) {
    parts_->gpu.setOptions(options);
}

Diagnosis Engine::diagnose(const Control& control) {
    const StartedWorker worker = parts_->gpu.test(control);
    if (worker.backend)
        parts_->automatic.learnStartup(worker.seconds);
    return {.gpu = worker.status,
            .gpuSelfTest = worker.selfTest,
            .processor = processorName(),
            .threads = parts_->cpu.threads(),
            .instructionSet = instructionSet(),
            .fftwVersion = fftwVersion(),
            .cpuSelfTest = runSelfTest(parts_->cpu)};
}

BusRates Engine::measureBus(const Control& control) {
    const BusRates rates = parts_->gpu.measureBus(control);
    parts_->automatic.learnBus(rates.uploadBytesPerSecond);
    return rates;
}

void Engine::forgetResident() {
    parts_->gpu.forgetResident();
}

} // namespace sidelobe
