#include "core/engine/speeds.h"

#include "core/base/platform/cache_file.h"
#include "core/compute/products_job.h"
#include "core/compute/recipe.h"
#include "core/compute/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <sstream>

namespace sidelobe {
namespace {

constexpr const char* fileName = "speeds.txt";
constexpr double requestSeconds = 5e-4;
// A modest card. Any card spends most of a single pass waiting for the bus.
constexpr double gpuPointsPerSecond = 3e10;
constexpr double leastTellingSeconds = 0.05;

double pointsOf(int64_t size, int64_t count, Precision precision) {
    const double perPoint = std::log2(double(std::max<int64_t>(size, 64))) / 12;
    // Both back ends are about twice as fast where they have kernels of their own.
    const double path = precision == Precision::Double ? 3 : std::has_single_bit(uint64_t(size)) ? 1 : 2;
    return double(size) * double(count) * perPoint * path;
}

Workload workloadOf(const FramesJob& job) {
    const RecipeCost cost = costOf(job.source);
    const auto samples = double(job.sampleCount());
    return {pointsOf(job.size(), Schedule(job).frames(), job.precision) * job.source.parts() / 2 +
                samples * cost.operations,
            samples * cost.storedBytes};
}

Workload workloadOf(const SamplesJob& job) {
    const RecipeCost cost = costOf(job.source);
    return {double(job.count) * cost.operations,
            double(job.count) * cost.storedBytes + double(job.resultSize() * sizeof(double))};
}

Workload workloadOf(const ProductsJob& job) {
    constexpr double pointsPerProduct = 0.15;
    const ProductsLayout layout(job);
    const double products = double(layout.pairs * layout.bins) * double(job.grid.count);
    Workload workload{products * pointsPerProduct * (job.precision == Precision::Double ? 2 : 1),
                      double(layout.size() * sizeof(double))};
    const double samples = double(job.sampleCount()) / double(job.sources.size());
    for (const SampleSource& source : job.sources) {
        const RecipeCost cost = costOf(source);
        workload.points += pointsOf(job.size(), job.grid.count, job.precision) * source.parts() / 2 +
                           samples * cost.operations;
        workload.busBytes += samples * cost.storedBytes;
    }
    return workload;
}

} // namespace

Workload workloadOf(std::span<const ListedJob> jobs) {
    Workload sum{.jobs = double(jobs.size())};
    for (const ListedJob& listed : jobs) {
        const Workload own = std::visit([](const auto* job) { return workloadOf(*job); }, listed.job);
        sum.points += own.points;
        sum.busBytes += own.busBytes;
    }
    return sum;
}

Workload workloadOf(const TransformJob& job) {
    return {pointsOf(job.size, job.batch, job.precision), 2 * double(job.bytes())};
}

Speeds Speeds::load() {
    Speeds speeds;
    std::istringstream text(readCacheFile(fileName));
    text.imbue(std::locale::classic());
    text >> speeds.pointsPerCoreSecond >> speeds.busBytesPerSecond >> speeds.gpuStartupSeconds;
    const bool sane =
        speeds.pointsPerCoreSecond > 0 && speeds.busBytesPerSecond > 0 && speeds.gpuStartupSeconds > 0;
    return text && sane ? speeds : Speeds{};
}

void Speeds::save() const {
    writeCacheFile(fileName,
                   fmt::format("{} {} {}\n", pointsPerCoreSecond, busBytesPerSecond, gpuStartupSeconds));
}

double Speeds::gpuSavingSeconds(const Workload& workload, int threads) const {
    const double cpuSeconds = workload.points / (pointsPerCoreSecond * threads);
    const double gpuSeconds =
        std::max(workload.busBytes / busBytesPerSecond, workload.points / gpuPointsPerSecond);
    return cpuSeconds - gpuSeconds - workload.jobs * requestSeconds;
}

bool Speeds::learn(const Workload& workload, const JobReport& report) {
    // Reading is left out on both sides: a slow disk holds up either back end alike.
    const Timing& timing = report.timing;
    if (report.backend == "cpu" && timing.compute > leastTellingSeconds && workload.points > 0) {
        // One job on a busy PC must not make the next small one look large.
        pointsPerCoreSecond =
            std::max(workload.points / (timing.compute * report.threads), 0.8 * pointsPerCoreSecond);
        return true;
    }
    if (report.uploadedBytes > 0 && timing.upload > leastTellingSeconds) {
        busBytesPerSecond = double(report.uploadedBytes) / timing.upload;
        return true;
    }
    return false;
}

} // namespace sidelobe
