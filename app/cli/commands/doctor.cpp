#include "app/cli/commands.h"
#include "app/cli/session.h"
#include "core/base/version.h"
#include "core/diagnostics/doctor_report.h"

namespace sidelobe::cli {
namespace {

Json selfTestJson(const SelfTest& test) {
    return Json::object({{"passed", test.passed}, {"message", test.message}, {"seconds", test.seconds}});
}

Json gpuJson(const GpuStatus& gpu, const std::optional<SelfTest>& selfTest) {
    Json devices = Json::array();
    for (const GpuDevice& device : gpu.devices)
        devices.push(Json::object({{"index", device.index},
                                   {"name", device.name},
                                   {"memory_bytes", device.memoryBytes},
                                   {"compute_capability", capabilityText(device.computeCapability)}}));
    Json architectures = Json::array();
    for (const int architecture : gpu.architectures)
        architectures.push(capabilityText(architecture));
    return Json::object({{"usable", gpu.usable()},
                         {"reason", Json::textOrNull(nameOf(gpu.reason))},
                         {"message", gpu.message},
                         {"fix", Json::textOrNull(gpu.fix)},
                         {"driver_version", Json::textOrNull(gpu.driverVersion)},
                         {"runtime_version", Json::textOrNull(gpu.runtimeVersion)},
                         {"cufft_version", Json::textOrNull(gpu.cufftVersion)},
                         {"architectures", architectures},
                         {"devices", devices},
                         {"device", gpu.usable() ? Json(gpu.device) : Json()},
                         {"self_test", selfTest ? selfTestJson(*selfTest) : Json()}});
}

void run(Session& session) {
    const Diagnosis diagnosis = session.engine().diagnose(session.control());
    const Json cpu = Json::object({{"usable", diagnosis.cpuSelfTest.passed},
                                   {"processor", diagnosis.processor},
                                   {"threads", diagnosis.threads},
                                   {"instruction_set", diagnosis.instructionSet},
                                   {"fftw_version", diagnosis.fftwVersion},
                                   {"self_test", selfTestJson(diagnosis.cpuSelfTest)}});
    session.finish(
        Json::object(
            {{"version", version()}, {"gpu", gpuJson(diagnosis.gpu, diagnosis.gpuSelfTest)}, {"cpu", cpu}}),
        doctorReport(diagnosis));
    if (!diagnosis.cpuSelfTest.passed)
        throw Error(ErrorKind::CheckFailed, "The CPU back end failed its self-test. Install Sidelobe again.");
}

} // namespace

Command doctorCommand() {
    return {.name = "doctor",
            .summary = "Test the GPU and the CPU, and say what to do if the GPU cannot be used",
            .example = "doctor --json",
            .options = jsonOption() + engineOptions(),
            .run = run};
}

} // namespace sidelobe::cli
