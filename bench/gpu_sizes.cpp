// Times a resident Welch PSD of a 16-bit file, from request to reply, beside bare cuFFT on as many frames.
// Usage: bench_gpu_sizes FILE CASE..., where a case is SIZE,complex|real,single|double. Prints JSON: for each
// case, the best of several runs, in seconds.

#include "core/base/stopwatch.h"
#include "core/engine/engine.h"
#include "core/spectra/spectrum.h"
#include "gpu/cuda/device_memory.h"

#include <fmt/core.h>

#include <array>
#include <random>
#include <span>
#include <utility>

using namespace sidelobe;
using gpu::api;
using gpu::check;

namespace {

double bestSeconds(const std::function<void()>& work) {
    double best = HUGE_VAL;
    for (int run = 0; run < 6; ++run) {
        const Stopwatch watch;
        work();
        best = std::min(best, watch.seconds());
    }
    return best;
}

/// Only the FFTs of a job, from one array of noise into another, in large batches.
template <class Real>
double bareCufftSeconds(const FramesJob& job) {
    constexpr int64_t points = 1 << 25;
    constexpr size_t bytes = 2 * points * sizeof(Real);
    const int64_t batch = points / job.size();
    gpu::DeviceMemory memory(2 * bytes);
    std::byte* const in = memory.scratch(2 * bytes);
    std::vector<Real> noise(1 << 22);
    std::minstd_rand random(1);
    for (Real& number : noise)
        number = std::uniform_real_distribution<Real>(-1, 1)(random);
    const gpu::Stream stream;
    for (size_t at = 0; at < bytes; at += noise.size() * sizeof(Real))
        stream.copy(reinterpret_cast<Real*>(in + at), noise);
    stream.wait();

    const cufftType type = std::is_same_v<Real, double> ? CUFFT_Z2Z
                           : job.source.complex         ? CUFFT_C2C
                                                        : CUFFT_R2C;
    cufftHandle plan = 0;
    long long size = job.size();
    size_t workBytes = 0;
    check(api().cufftCreate(&plan), "planning");
    check(api().cufftMakePlanMany64(plan, 1, &size, nullptr, 1, 0, nullptr, 1, 0, type, batch, &workBytes),
          "planning");
    check(api().cufftSetStream(plan, stream.get()), "planning");
    const auto transform = [&] {
        auto* const from = reinterpret_cast<cufftComplex*>(in);
        auto* const to = reinterpret_cast<cufftComplex*>(in + bytes);
        if (type == CUFFT_Z2Z)
            return api().cufftExecZ2Z(plan, reinterpret_cast<cufftDoubleComplex*>(from),
                                      reinterpret_cast<cufftDoubleComplex*>(to), CUFFT_FORWARD);
        return type == CUFFT_C2C ? api().cufftExecC2C(plan, from, to, CUFFT_FORWARD)
                                 : api().cufftExecR2C(plan, &from->x, to);
    };
    const int64_t batches = (job.grid.count + batch - 1) / batch;
    const double seconds = bestSeconds([&] {
        for (int64_t done = 0; done < batches; ++done)
            check(transform(), "transforming");
        stream.wait();
    });
    api().cufftDestroy(plan);
    return seconds * double(job.grid.count) / double(batches * batch);
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 3)
        return 2;
    Engine engine;
    Backend& backend = engine.backend(BackendChoice::Gpu);
    const auto numbers = int64_t(std::filesystem::file_size(argv[1]) / 2);
    const char* separator = "{";
    for (const std::string name : std::span(argv + 2, argc - 2)) {
        const bool complex = name.find("complex") != std::string::npos;
        const bool single = name.ends_with("single");
        const Channel channel{
            .source = interleavedSource(argv[1], {NumberType::I16}, complex, 0, numbers / (complex ? 2 : 1))};
        const AnalysisSettings settings{.size = std::stoll(name),
                                        .precision = single ? Precision::Single : Precision::Double};
        const FramesJob job = spectrumFraming(channel, wholeOf(channel), settings).job;
        Values out(FramesLayout(job).size);
        JobReport report;
        const double seconds = bestSeconds([&] { report = backend.frames(job, out, {}); });
        const double bare = single ? bareCufftSeconds<float>(job) : bareCufftSeconds<double>(job);
        fmt::print(
            R"({}"{}": {{"seconds": {:.6f}, "plan": {:.6f}, "compute": {:.6f}, "path": "{}", "bare": {:.6f}}})",
            std::exchange(separator, ",\n"), name, seconds, report.timing.plan, report.timing.compute,
            report.path, bare);
    }
    fmt::print("}}\n");
}
