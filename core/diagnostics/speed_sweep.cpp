#include "core/diagnostics/speed_sweep.h"

#include "core/base/platform/cache_file.h"
#include "core/base/stopwatch.h"
#include "core/spectra/spectrum.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <random>

namespace sidelobe {
namespace {

/// A ci16 file of noise in the cache, for as long as this lives.
class NoiseFile {
public:
    NoiseFile(int64_t samples, const Control& control) : file_(createCacheFile("scratch", "noise")) {
        std::vector<uint32_t> block(1 << 16);
        std::ranges::generate(block, std::mt19937());
        for (int64_t done = 0; done < samples; done += std::ssize(block)) {
            control.throwIfStopped();
            file_->write(std::as_bytes(std::span(block)));
        }
        // Writing back must not disturb the timing.
        file_->flush();
        channel_ = {.name = "noise",
                    .source = interleavedSource(file_->temporaryPath(), {NumberType::I16}, true, 0, samples)};
    }

    const Channel& channel() const { return channel_; }

private:
    std::unique_ptr<OutputFile> file_;
    Channel channel_;
};

struct Best {
    double seconds = std::numeric_limits<double>::infinity();
    JobReport report;
};

/// The fastest run after one that warms up. `prepare` comes before each run, and is not timed.
Best bestOf(double budgetSeconds, const std::function<JobReport()>& run,
            const std::function<void()>& prepare = {}) {
    run();
    Best best;
    const Stopwatch budget;
    do {
        if (prepare)
            prepare();
        const Stopwatch watch;
        JobReport report = run();
        if (const double seconds = watch.seconds(); seconds < best.seconds)
            best = {seconds, std::move(report)};
    } while (budget.seconds() < budgetSeconds);
    return best;
}

SweepPoint withResult(SweepPoint point, const Best& best) {
    point.backend = best.report.backend;
    point.path = best.report.path;
    point.seconds = point.secondsWithoutTransfers = best.seconds;
    return point;
}

template <class Real>
SweepPoint timeTransform(Backend& backend, SweepPoint point, const SweepPlan& plan, const Control& control) {
    const TransformJob job{.size = point.size, .batch = point.batch, .precision = point.precision};
    std::vector<Real> in(job.bytes() / sizeof(Real));
    std::vector<Real> out(in.size());
    for (size_t i = 0; i < in.size(); ++i)
        in[i] = Real(int(i * 7919 % 1021) - 510);
    const Best best = bestOf(plan.secondsPerPoint, [&] {
        return backend.transform(job, std::as_bytes(std::span(in)).data(),
                                 std::as_writable_bytes(std::span(out)).data(), control);
    });
    point = withResult(point, best);
    if (point.backend == "gpu" && best.report.timing.compute > 0)
        point.secondsWithoutTransfers = best.report.timing.compute;
    return point;
}

int64_t samplesOfFrames(const SweepPoint& point) {
    return point.size + (point.batch - 1) * (point.size - point.size / 2);
}

SweepPoint timeFrames(Backend& backend, SweepPoint point, const SweepPlan& plan, const Channel& channel,
                      const std::function<void()>& forgetResident, const Control& control) {
    const AnalysisSettings settings{.size = point.size,
                                    .precision = point.precision,
                                    .forceCufft = plan.forceCufft,
                                    .forceFftw = plan.forceFftw};
    const FramesJob job = spectrumFraming(channel, {0, samplesOfFrames(point)}, settings).job;
    std::vector<double> out(FramesLayout(job).size);
    const auto run = [&] { return backend.frames(job, out, control); };
    point = withResult(point, bestOf(plan.secondsPerPoint, run, forgetResident));
    if (point.backend == "gpu")
        if (const Best resident = bestOf(plan.secondsPerPoint, run); resident.report.uploadedBytes == 0)
            point.secondsWithoutTransfers = resident.seconds;
    return point;
}

std::vector<SweepPoint> pointsOf(const SweepPlan& plan) {
    std::vector<SweepPoint> points;
    for (const Precision precision : plan.precisions)
        for (const int64_t batch : plan.batches)
            for (const int64_t size : plan.sizes)
                if (size <= plan.maxSamples / batch)
                    points.push_back({plan.operation, size, batch, precision});
    if (points.empty())
        throw Error(ErrorKind::Usage, fmt::format("Nothing is left to measure: size times batch may be at "
                                                  "most {}. Choose smaller ones, or raise that limit.",
                                                  plan.maxSamples));
    return points;
}

/// The CPU's and the GPU's point, by size.
using Race = std::map<int64_t, std::pair<const SweepPoint*, const SweepPoint*>>;

std::optional<int64_t> firstOfLastWins(const Race& race, bool withTransfers) {
    std::optional<int64_t> from;
    for (const auto& [size, pair] : race) {
        const auto [cpu, gpu] = pair;
        if (gpu->samplesPerSecond(withTransfers) <= cpu->samplesPerSecond(withTransfers))
            from.reset();
        else if (!from)
            from = size;
    }
    return from;
}

} // namespace

std::vector<int64_t> defaultSweepSizes() {
    // 4099 and 65537 are prime, and 19683 is 3^9.
    std::vector<int64_t> sizes{100, 1000, 4099, 19683, 48000, 65537, 1000000};
    for (int power = 6; power <= 24; ++power)
        sizes.push_back(int64_t(1) << power);
    std::ranges::sort(sizes);
    return sizes;
}

void runSweep(const SweepPlan& plan, const SweepBackends& backends,
              const std::function<void(const SweepPoint&)>& measured, const Control& control) {
    const std::vector<SweepPoint> points = pointsOf(plan);
    std::optional<NoiseFile> noise;
    if (plan.operation == SweepOperation::Frames)
        noise.emplace(samplesOfFrames(std::ranges::max(points, {}, samplesOfFrames)), control);

    const Control quiet{.stop = control.stop};
    const auto time = [&](Backend& backend, const SweepPoint& point, const std::function<void()>& forget) {
        if (noise)
            return timeFrames(backend, point, plan, noise->channel(), forget, quiet);
        return point.precision == Precision::Single ? timeTransform<float>(backend, point, plan, quiet)
                                                    : timeTransform<double>(backend, point, plan, quiet);
    };
    for (size_t index = 0; index < points.size(); ++index) {
        control.advance(double(index) / double(points.size()));
        if (backends.cpu)
            measured(time(*backends.cpu, points[index], {}));
        if (backends.gpu)
            measured(time(*backends.gpu, points[index], backends.forgetResident));
    }
    control.advance(1);
}

std::vector<Crossover> findCrossovers(std::span<const SweepPoint> points) {
    std::map<std::tuple<SweepOperation, Precision, int64_t>, Race> races;
    for (const SweepPoint& point : points) {
        auto& [cpu, gpu] = races[{point.operation, point.precision, point.batch}][point.size];
        (point.backend == "gpu" ? gpu : cpu) = &point;
    }
    std::vector<Crossover> crossovers;
    for (auto& [key, race] : races) {
        std::erase_if(race, [](const auto& entry) { return !entry.second.first || !entry.second.second; });
        const auto [operation, precision, batch] = key;
        if (!race.empty())
            crossovers.push_back(
                {operation, batch, precision, firstOfLastWins(race, true), firstOfLastWins(race, false)});
    }
    return crossovers;
}

} // namespace sidelobe
