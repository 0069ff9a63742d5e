#include "gpu/cuda/probe.h"

#include "gpu/cuda/libraries.h"
#include "gpu/kernels/fatbin.h"

#include <fmt/core.h>

#include <array>

namespace sidelobe::gpu {
namespace {

std::string versionText(int version) {
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string cufftVersion() {
    std::array<int, 3> parts{};
    for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL})
        api().cufftGetProperty(part, &parts[part]);
    return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

/// Any driver of a runtime's major version runs it. Windows got CUDA 12 with a later driver than Linux.
std::string driverToInstall(int runtimeVersion) {
    const char* oldest = runtimeVersion >= 13000 ? "580" : "525 (on Windows, 528)";
    return fmt::format(
        "NVIDIA graphics driver {} or later from nvidia.com/drivers, and restart the PC. The CUDA "
        "toolkit is not needed.",
        oldest);
}

} // namespace

Findings probe() {
    Findings findings{.architectures = fatbinArchitectures()};
    if (api().cufftFailure.empty())
        findings.cufftVersion = cufftVersion();
    findings.libraryFailure = api().runtimeFailure.empty() ? api().cufftFailure : api().runtimeFailure;
    if (!api().runtimeFailure.empty())
        return findings;

    // With no driver at all, the other calls say "driver version is insufficient".
    api().cudaDriverGetVersion(&findings.driverVersion);
    if (api().cudaRuntimeGetVersion(&findings.runtimeVersion) != cudaSuccess)
        findings.runtimeVersion = CUDART_VERSION;
    int count = 0;
    cudaError_t status = api().cudaGetDeviceCount(&count);
    for (int index = 0; index < count && status == cudaSuccess; ++index) {
        cudaDeviceProp properties{};
        status = api().cudaGetDeviceProperties(&properties, index);
        if (status == cudaSuccess)
            findings.devices.push_back({index, properties.name, int64_t(properties.totalGlobalMem),
                                        properties.major * 10 + properties.minor});
    }
    findings.driverIsInsufficient = status == cudaErrorInsufficientDriver;
    if (status != cudaSuccess)
        findings.deviceFailure = api().cudaGetErrorString(status);
    return findings;
}

GpuStatus judge(const Findings& findings, int device) {
    GpuStatus status{.driverVersion = versionText(findings.driverVersion),
                     .runtimeVersion = versionText(findings.runtimeVersion),
                     .cufftVersion = findings.cufftVersion,
                     .architectures = findings.architectures,
                     .devices = findings.devices,
                     .device = device};
    const auto verdict = [&](GpuReason reason, const std::string& message, const std::string& fix) {
        status.reason = reason;
        status.message = message;
        status.fix = fix;
        return status;
    };
    const std::string driver = driverToInstall(findings.runtimeVersion);

    if (!findings.libraryFailure.empty())
        return verdict(GpuReason::LibraryMissing, "NVIDIA's library " + findings.libraryFailure + ".",
                       "Install Sidelobe again, with its GPU component (on Debian, sidelobe-gpu; in Python, "
                       "sidelobe[gpu]). If you built it yourself, install the CUDA toolkit that it was built "
                       "with.");
    if (findings.driverVersion == 0)
        return verdict(GpuReason::NoDriver, "No NVIDIA driver is installed.",
                       "If this PC has an NVIDIA card, install " + driver);
    if (findings.driverIsInsufficient || findings.driverVersion / 1000 < findings.runtimeVersion / 1000)
        return verdict(
            GpuReason::DriverTooOld,
            fmt::format("The NVIDIA driver supports CUDA {}, which is too old for this program's CUDA {}.",
                        status.driverVersion, status.runtimeVersion),
            "Install " + driver);
    if (findings.devices.empty())
        return verdict(
            GpuReason::NoDevice,
            fmt::format("The NVIDIA driver offers no GPU{}.",
                        findings.deviceFailure.empty() ? "" : " (" + findings.deviceFailure + ")"),
            "Restart the PC, check that nvidia-smi lists the card, and that the environment variable "
            "CUDA_VISIBLE_DEVICES does not hide it.");
    if (device < 0 || device >= std::ssize(findings.devices))
        return verdict(GpuReason::NoDevice, fmt::format("There is no GPU number {}.", device),
                       fmt::format("Choose a device from 0 to {}.", findings.devices.size() - 1));

    const GpuDevice& chosen = findings.devices[device];
    const int oldest = findings.architectures.front();
    if (chosen.computeCapability < oldest)
        return verdict(
            GpuReason::DeviceTooOld,
            fmt::format("The {} has compute capability {:.1f}, and this program needs {:.1f} or later.",
                        chosen.name, chosen.computeCapability / 10.0, oldest / 10.0),
            oldest > 50 && chosen.computeCapability >= 50
                ? "Install a release package of Sidelobe, which runs on cards back to 5.0 (Maxwell)."
                : "Use the CPU, or fit a newer NVIDIA card.");
    return verdict(GpuReason::None, fmt::format("The {} is ready.", chosen.name), "");
}

} // namespace sidelobe::gpu
