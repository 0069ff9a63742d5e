// Times the GPU on a ci16 file, from request to reply through a warm worker, beside the bus and bare cuFFT.
// Usage: bench_gpu FILE. Prints JSON; each time is the best of several runs, in seconds.

#include "core/base/stopwatch.h"
#include "core/engine/engine.h"
#include "core/spectra/spectrogram.h"
#include "core/spectra/spectrum.h"
#include "gpu/cuda/device_memory.h"
#include "gpu/cuda/plans.h"

#include <fmt/core.h>

#include <array>
#include <complex>
#include <random>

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

/// As many FFTs as the spectrum takes, in place in large batches on two streams, and nothing else.
void printBareCufft(int64_t frames) {
    const gpu::PlanShape shape{4096, 8192};
    const size_t batchBytes = shape.size * shape.batch * sizeof(std::complex<float>);
    const std::array<gpu::Plan, 2> plans{gpu::Plan(shape), gpu::Plan(shape)};
    const std::array<gpu::Stream, 2> streams;
    const size_t laneBytes = batchBytes + plans[0].workBytes();
    gpu::DeviceMemory memory(2 * laneBytes);
    std::byte* const data = memory.scratch(2 * laneBytes);
    // Each pass multiplies the noise by 64, so it starts small enough to stay finite.
    std::vector<float> noise(batchBytes / sizeof(float));
    std::minstd_rand random(1);
    for (float& number : noise)
        number = std::uniform_real_distribution(-1e-25F, 1e-25F)(random);
    const auto fill = [&] {
        for (size_t lane = 0; lane < streams.size(); ++lane) {
            streams[lane].copy(data + lane * laneBytes, noise.data(), batchBytes);
            streams[lane].wait();
        }
    };
    const auto transformAll = [&] {
        for (int64_t batch = 0; batch * shape.batch < frames; ++batch) {
            std::byte* const lane = data + batch % 2 * laneBytes;
            plans[batch % 2].execute(lane, lane + batchBytes, false, streams[batch % 2]);
        }
        for (const gpu::Stream& stream : streams)
            stream.wait();
        return JobReport{};
    };
    printBest("bare_cufft", transformAll, fill);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    Engine engine;
    const Stopwatch startup;
    const GpuStatus status = engine.gpuStatus();
    if (!status.usable()) {
        fmt::print("{{\"reason\": \"{}\"}}\n", nameOf(status.reason));
        return 0;
    }
    fmt::print("{{\"startup\": {},\n", startup.seconds());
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

    engine.forgetResident();
    printBareCufft(samples / 2048);
    fmt::print("\"bus_bytes_per_second\": {}}}\n", engine.measureBus().uploadBytesPerSecond);
}
