// The error of each path against the long-double reference, by size and precision. Prints a JSON list.

#include "core/compute/cross_check.h"
#include "core/engine/engine.h"
#include "core/spectra/spectrum.h"
#include "tests/reference/reference.h"

#include <fmt/format.h>

using namespace sidelobe;

namespace {

template <class Real>
double transformError(Backend& backend, const TransformJob& job, const std::vector<reference::Number>& signal,
                      JobReport& report) {
    std::vector<std::complex<Real>> data(signal.begin(), signal.begin() + job.size);
    const auto expected = reference::dft({data.begin(), data.end()});
    auto* bytes = reinterpret_cast<std::byte*>(data.data());
    report = backend.transform(job, bytes, bytes, {});
    return reference::l2Error({data.begin(), data.end()}, expected);
}

void measure(Backend& backend, const reference::StoredSignal& signal, AnalysisSettings settings,
             std::vector<std::string>& rows) {
    const auto add = [&](const char* operation, const JobReport& report, double error) {
        rows.push_back(fmt::format(
            R"({{"operation": "{}", "path": "{}", "size": {}, "precision": "{}", "error": {}, "limit": {}}})",
            operation, report.backend + " " + report.path, settings.size, setting("precision").get(settings),
            error, errorLimit(settings.size, settings.precision)));
    };
    const Channel channel{.source = signal.source};
    for (const bool general : {false, true}) {
        settings.forceCufft = settings.forceFftw = general;
        const FramesJob job = spectrumFraming(channel, wholeOf(channel), settings).job;
        const FramesResult result = runFrames(backend, job);
        add("spectrum", result.report, reference::framesError(job, signal.values, result));
        if (result.report.path != "fused")
            break;
    }
    const TransformJob job{.size = settings.size, .precision = settings.precision};
    JobReport report;
    const double error = job.precision == Precision::Single
                             ? transformError<float>(backend, job, signal.values, report)
                             : transformError<double>(backend, job, signal.values, report);
    add("transform", report, error);
}

} // namespace

/// Usage: bench_accuracy SCRATCH_FOLDER
int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    Engine engine;
    std::vector<std::string> rows;
    for (const int64_t size : {64, 256, 1000, 1009, 1024, 4096, 65536, 1 << 20}) {
        const int64_t samples = size <= 4096 && size != 1009 ? 40 * size : size * 3 / 2;
        const auto signal =
            reference::store(Path(argv[1]) / std::to_string(size), reference::testSignal(samples, true, 1),
                             {NumberType::F32}, true, 1);
        for (const Precision precision : {Precision::Single, Precision::Double}) {
            measure(engine.backend(BackendChoice::Cpu), signal, {.size = size, .precision = precision}, rows);
            if (engine.gpuStatus().usable())
                measure(engine.backend(BackendChoice::Gpu), signal, {.size = size, .precision = precision},
                        rows);
        }
    }
    fmt::print("[{}]\n", fmt::join(rows, ",\n"));
}
