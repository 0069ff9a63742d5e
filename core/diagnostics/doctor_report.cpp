#include "core/diagnostics/doctor_report.h"

#include "core/base/version.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

std::string line(const std::string& name, const std::string& value) {
    return value.empty() ? "" : fmt::format("  {:<17}{}\n", name, value);
}

std::string selfTestText(const SelfTest& test) {
    return fmt::format("{} in {:.2f} s. {}", test.passed ? "passed" : "FAILED", test.seconds, test.message);
}

std::string gpuReport(const GpuStatus& gpu) {
    std::string text =
        gpu.usable() ? "GPU: usable\n" : fmt::format("GPU: not usable ({})\n", nameOf(gpu.reason));
    text += line(gpu.usable() ? "Status" : "Why", gpu.message);
    text += line("What to do", gpu.fix);
    for (const GpuDevice& device : gpu.devices)
        text +=
            line(fmt::format("Device {}", device.index),
                 fmt::format("{}, {:.1f} GiB, compute capability {}{}", device.name,
                             double(device.memoryBytes) / (1 << 30), capabilityText(device.computeCapability),
                             gpu.usable() && device.index == gpu.device ? ", in use" : ""));
    text += line("Driver", gpu.driverVersion.empty() ? "" : "supports CUDA " + gpu.driverVersion);
    text += line("CUDA runtime", gpu.runtimeVersion);
    text += line("cuFFT", gpu.cufftVersion);
    std::string architectures;
    for (const int architecture : gpu.architectures)
        architectures += (architectures.empty() ? "" : ", ") + capabilityText(architecture);
    return text + line("Kernels for", architectures);
}

} // namespace

std::string capabilityText(int computeCapability) {
    return fmt::format("{}.{}", computeCapability / 10, computeCapability % 10);
}

std::string doctorReport(const Diagnosis& diagnosis) {
    std::string text = fmt::format("Sidelobe {}\n\n", version()) + gpuReport(diagnosis.gpu);
    if (diagnosis.gpuSelfTest)
        text += line("Self-test", selfTestText(*diagnosis.gpuSelfTest));
    text += diagnosis.cpuSelfTest.passed ? "\nCPU: usable\n" : "\nCPU: not usable\n";
    text += line("Processor", diagnosis.processor);
    text += line("Threads", std::to_string(diagnosis.threads));
    text += line("Instructions", diagnosis.instructionSet);
    text += line("FFTW", diagnosis.fftwVersion);
    return text + line("Self-test", selfTestText(diagnosis.cpuSelfTest));
}

} // namespace sidelobe
