// The engine that all of a process's calls share, and its devices.
#include "app/capi/library.h"

#include "app/capi/call.h"
#include "app/capi/options.h"
#include "core/base/platform/host.h"
#include "core/base/platform/system.h"
#include "core/base/version.h"
#include "core/engine/engine.h"

#include <fmt/core.h>

#include <mutex>
#include <utility>

namespace sidelobe::capi {
namespace {

/// An engine, as one process may use it.
struct Shared {
    std::mutex mutex;
    EngineOptions options;
    std::shared_ptr<Engine> engine;
    int64_t process = processId();
    bool forked = false;
};

Shared& shared() {
    static std::mutex mutex;
    static Shared* current = nullptr;
    const std::scoped_lock lock(mutex);
    if (current == nullptr)
        current = new Shared;
    // After a fork, the parent's worker and threads are not ours, so its engine is neither used nor
    // destroyed.
    if (current->process != processId())
        current = new Shared{.options = current->options, .forked = true};
    return *current;
}

std::shared_ptr<Engine> engine() {
    Shared& state = shared();
    const std::scoped_lock lock(state.mutex);
    if (!state.engine) {
        EngineOptions options = state.options;
        // FFTW would wait for the threads that it had started in the parent.
        if (state.forked)
            options.threads = 1;
        state.engine = std::make_shared<Engine>(options);
    }
    return state.engine;
}

void dropEngine(const std::optional<EngineOptions>& newOptions) {
    Shared& state = shared();
    // The worker ends with this, after the lock is released.
    std::shared_ptr<Engine> old;
    const std::scoped_lock lock(state.mutex);
    state.options = newOptions.value_or(state.options);
    old.swap(state.engine);
}

sidelobe_device cpuDevice() {
    sidelobe_device device{.backend = SIDELOBE_CPU, .in_use = 1};
    copyText(processorName(), device.name);
    return device;
}

std::vector<sidelobe_device> allDevices(JobReport& report) {
    const GpuStatus status = engine()->gpuStatus(threadsControl());
    if (!status.usable())
        report.warn(status.message + " " + status.fix);
    std::vector devices{cpuDevice()};
    for (const GpuDevice& gpu : status.devices) {
        devices.push_back({.backend = SIDELOBE_GPU,
                           .index = gpu.index,
                           .in_use = status.usable() && gpu.index == status.device,
                           .compute_capability = gpu.computeCapability,
                           .memory_bytes = gpu.memoryBytes});
        copyText(gpu.name, devices.back().name);
    }
    return devices;
}

} // namespace

int configuredThreads() {
    Shared& state = shared();
    const std::scoped_lock lock(state.mutex);
    return state.options.threads;
}

std::shared_ptr<Backend> backendFor(int backend) {
    constexpr std::array choices{BackendChoice::Auto, BackendChoice::Cpu, BackendChoice::Gpu};
    require(backend >= 0 && backend < std::ssize(choices), "`backend` must be 0 (auto), 1 (cpu) or 2 (gpu).");
    const std::shared_ptr<Engine> owner = engine();
    return {owner, &owner->backend(choices[backend])};
}

} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

const char* sidelobe_version() {
    return version();
}

int sidelobe_api_version() {
    return SIDELOBE_API_VERSION;
}

int sidelobe_configure(const char* options) {
    return guardedCall([&](JobReport&) {
        const Given given = readOptions(options,
                                        {{"threads", "N"},
                                         {"gpu-device", "INDEX"},
                                         {"gpu-memory", "MIB"},
                                         {.name = "gpu-libraries", .valueName = "FOLDER", .repeats = true}},
                                        "sidelobe_configure");
        EngineOptions chosen{
            .threads = int(given.whole("threads", 1, 1024).value_or(0)),
            .gpu = {.device = int(given.whole("gpu-device", 0, 1023).value_or(0)),
                    .memoryLimitBytes = given.whole("gpu-memory", 1, 1 << 24).value_or(0) << 20},
            .gpuLibrariesAreOptional = given.has("gpu-libraries")};
        for (const std::string& folder : given.texts("gpu-libraries")) {
            if (chosen.workerArguments.empty())
                chosen.workerArguments.emplace_back("--libraries");
            if (!folder.empty())
                chosen.workerArguments.push_back(folder);
        }
        dropEngine(chosen);
    });
}

int sidelobe_release_gpu() {
    return guardedCall([](JobReport&) { dropEngine(std::nullopt); });
}

int sidelobe_device_count(int* count) {
    return guardedCall([&](JobReport& report) {
        requirePointer(count, "count");
        *count = int(allDevices(report).size());
    });
}

int sidelobe_get_device(int device, sidelobe_device* info) {
    return guardedCall([&](JobReport& report) {
        const std::vector devices = device == 0 ? std::vector{cpuDevice()} : allDevices(report);
        require(device >= 0 && device < std::ssize(devices),
                fmt::format("There is no device {}. The last is {}.", device, devices.size() - 1));
        writeStruct(devices[device], info, "info");
    });
}
