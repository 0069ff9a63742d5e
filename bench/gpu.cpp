// Times the GPU on a ci16 file, from request to reply through a warm worker, beside the bus and the CPU.
// Usage: bench_gpu FILE. Prints JSON; each time is the best of several runs, in seconds.

#include "core/base/stopwatch.h"
#include "core/engine/engine.h"
#include "core/spectra/spectrogram.h"
#include "core/spectra/spectrum.h"

#include <fmt/core.h>

#include <complex>

using namespace sidelobe;

namespace {

void printBest(
    const char* name, const std::function<JobReport()>& work, const std::function<void()>& prepare = [] {}) {
    double best = HUGE_VAL;
    Timing stages;
    for (int run = 0; run < 7; ++run) {
        prepare();
        const Stopwatch watch;
        const JobReport report = work();
        if (watch.seconds() < best) {
            best = watch.seconds();
            stages = report.timing;
        }
    }
    fmt::print(R"("{}": {{"seconds": {})", name, best);
    for (const TimingField& field : timingFields)
        fmt::print(R"(, "{}": {:.6f})", field.name, stages.*field.seconds);
    fmt::print("}},\n");
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    Engine engine;
    fmt::print("{{");
    Backend& gpu = engine.backend(BackendChoice::Gpu);
    const auto samples = int64_t(std::filesystem::file_size(argv[1]) / 4);
    const Channel channel{.source = interleavedSource(argv[1], {NumberType::I16}, true, 0, samples)};
    const auto spectrum = [&](Backend& backend, const AnalysisSettings& settings) {
        return computeSpectrum(backend, channel, wholeOf(channel), settings).report;
    };

    printBest(
        "file", [&] { return spectrum(gpu, {}); }, [&] { engine.forgetResident(); });
    printBest("resident", [&] { return spectrum(gpu, {}); });
    printBest("resident_cufft", [&] { return spectrum(gpu, {.forceCufft = true}); });
    printBest("spectrogram", [&] {
        return computeSpectrogram(gpu, channel, wholeOf(channel), {}, {2000, 1000}).report;
    });
    printBest("cpu", [&] { return spectrum(engine.backend(BackendChoice::Cpu), {}); });

    const TransformJob job{.size = 1 << 24, .precision = Precision::Double};
    const std::vector<std::complex<double>> in(job.size, {0.3, 0.7});
    std::vector<std::byte> out(job.bytes());
    printBest("transform", [&] {
        return gpu.transform(job, reinterpret_cast<const std::byte*>(in.data()), out.data(), {});
    });

    fmt::print("\"bus_bytes_per_second\": {}}}\n", engine.measureBus().uploadBytesPerSecond);
}
