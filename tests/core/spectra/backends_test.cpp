// The analyses that set two back ends against each other.

#include "core/cpu/cpu_backend.h"
#include "core/diagnostics/compare.h"
#include "core/diagnostics/speed_sweep.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <random>

using namespace sidelobe;

namespace {

/// Computes on the CPU, but reports like a GPU that starts up and keeps samples resident.
class PretendGpu final : public Backend {
public:
    std::function<void(FramesJob&)> spoilJob = [](FramesJob&) {};
    std::function<void(std::span<double>)> spoilResult = [](std::span<double>) {};
    bool resident = false;
    int jobs = 0;

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        FramesJob changed = job;
        spoilJob(changed);
        cpu_.frames(changed, out, control);
        spoilResult(out);
        const double startup = jobs++ == 0 ? 6 : 0;
        const bool uploads = !std::exchange(resident, true);
        return {.backend = "gpu",
                .path = job.forceCufft ? "cufft" : "fused",
                .timing = {.startup = startup, .total = startup + (uploads ? 2 : 1)},
                .uploadedBytes = uploads ? 1 : 0};
    }

    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        cpu_.products(job, out, control);
        spoilResult(out);
        return {.backend = "gpu", .path = "cufft"};
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        return cpu_.samples(job, out, control);
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        cpu_.transform(job, in, out, control);
        return {.backend = "gpu", .path = "cufft", .timing = {.compute = 1e-12}};
    }

private:
    CpuBackend cpu_;
};

SweepPoint pointOf(const char* backend, int64_t size, double seconds, double secondsWithoutTransfers) {
    return {.size = size,
            .backend = backend,
            .seconds = seconds,
            .secondsWithoutTransfers = secondsWithoutTransfers};
}

} // namespace

class BackendsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    CpuBackend cpu;
    Channel channel;

    Comparison compareWith(PretendGpu& gpu, Precision precision = Precision::Single) {
        return compareBackends(cpu, gpu, channel, wholeOf(channel),
                               {.size = 100, .scale = Scale::Rms, .precision = precision});
    }

    std::vector<SweepPoint> sweep(const SweepPlan& plan, PretendGpu& gpu) {
        std::vector<SweepPoint> points;
        runSweep(plan, {&cpu, &gpu, [&] { gpu.resident = false; }},
                 [&](const SweepPoint& point) { points.push_back(point); });
        return points;
    }

private slots:
    void initTestCase() {
        std::vector<double> numbers(5000);
        std::ranges::generate(numbers,
                              [random = std::mt19937()]() mutable { return double(random()) - 0x1p31; });
        channel = scratch.channel(numbers, false, 1000);
    }

    void aRightBackendAgrees() {
        PretendGpu gpu;
        const Comparison comparison = compareWith(gpu);
        QVERIFY(comparison.check.agrees() && comparison.check.error > 0);
        QCOMPARE(comparison.check.limit, 3e-6);
        QCOMPARE(std::ranges::max(comparison.errors), comparison.check.error);
        QCOMPARE(comparison.subjectName, "GPU (fused), single");
        QVERIFY(verdictOf(comparison, true).starts_with("The GPU and the CPU agree"));
    }

    void eachSpeedupSaysWhatItIncludes() {
        PretendGpu gpu;
        using Kinds = std::vector<std::tuple<double, bool, bool>>;
        const auto kindsOf = [](const Comparison& comparison) {
            Kinds kinds;
            for (const Speedup& speedup : comparison.speedups)
                kinds.emplace_back(speedup.gpuSeconds, speedup.withTransfers, speedup.withStartup);
            return kinds;
        };
        const Comparison cold = compareWith(gpu);
        QCOMPARE(kindsOf(cold), (Kinds{{2, true, false}, {1, false, false}, {8, true, true}}));
        QCOMPARE(cold.speedups[2].factor, cold.cpu.timing.total / 8);
        QVERIFY(cold.speedups[0].description.starts_with("with transfers, without start-up, against "));
        QCOMPARE(kindsOf(compareWith(gpu)), (Kinds{{1, false, false}}));
    }

    void oneWrongBinIsNamed() {
        PretendGpu gpu;
        gpu.spoilResult = [](std::span<double> out) { out[17] *= 1.001; };
        const Comparison comparison = compareWith(gpu);
        QVERIFY(!comparison.check.agrees());
        QCOMPARE(comparison.worstFrequencyHz, 170.0);
        QVERIFY(std::abs(comparison.differenceDb[17] - 10 * std::log10(1.001)) < 1e-5);
        QVERIFY(verdictOf(comparison, true).find("DISAGREE") != std::string::npos);
    }

    void everyKindOfFaultDisagrees() {
        std::array<PretendGpu, 6> gpus;
        gpus[0].spoilJob = [](FramesJob& job) { job.powerScale *= 1.001; };
        gpus[1].spoilJob = [](FramesJob& job) { job.outputs[0].columnEdges[1] -= 8; };
        gpus[2].spoilResult = [](std::span<double> out) { out[3] = qQNaN(); };
        gpus[3].spoilResult = [](std::span<double> out) { std::ranges::fill(out, 0); };
        gpus[4].spoilResult = [&](std::span<double> out) { out[9] *= gpus[4].resident ? 2 : 1; };
        gpus[5].spoilJob = [](FramesJob& job) { job.precision = Precision::Single; };
        for (PretendGpu& gpu : gpus)
            QVERIFY(!compareWith(gpu, Precision::Double).check.agrees());
    }

    void withoutAGpuThePrecisionsAreCompared() {
        PretendGpu gpu;
        gpu.spoilJob = [](FramesJob&) { throw Error(ErrorKind::GpuUnusable, "No driver."); };
        const Comparison comparison = compareWith(gpu, Precision::Double);
        QVERIFY(comparison.check.agrees() && !comparison.gpu && comparison.speedups.empty());
        QCOMPARE(comparison.gpuProblem, "No driver.");
        QCOMPARE(comparison.subjectName, "CPU (fftw), single");
        QCOMPARE(comparison.referenceName, "CPU (fftw), double");
    }

    void aSweepTimesBothBackends() {
        PretendGpu gpu;
        const auto points =
            sweep({.sizes = {64, 100}, .batches = {1, 3}, .maxSamples = 200, .secondsPerPoint = 0}, gpu);
        QCOMPARE(points.size(), 12);
        QCOMPARE(points[0].path, "fftw");
        QCOMPARE(points[0].secondsWithoutTransfers, points[0].seconds);
        QCOMPARE(points[1].backend, "gpu");
        QCOMPARE(points[1].secondsWithoutTransfers, 1e-12);
    }

    void aSweepOfFramesCanForceCufftAndLeavesNoFile() {
        PretendGpu gpu;
        std::vector<int64_t> frameCounts;
        Path noiseFile;
        gpu.spoilJob = [&](FramesJob& job) {
            frameCounts.push_back(job.grid.count);
            noiseFile = job.source.path;
        };
        const auto points =
            sweep({SweepOperation::Frames, {63}, {5}, {Precision::Single}, 1000, 0, true}, gpu);
        QCOMPARE(points.at(1).path, "cufft");
        QCOMPARE(std::ranges::count(frameCounts, 5), std::ssize(frameCounts));
        QVERIFY(!noiseFile.empty() && !std::filesystem::exists(noiseFile));
    }

    void theCrossoverIsWhereTheGpuStaysAhead() {
        std::vector<SweepPoint> points{pointOf("gpu", 1, 0.5, 0.5), pointOf("gpu", 2, 2, 0.5),
                                       pointOf("gpu", 4, 0.5, 0.5), pointOf("gpu", 8, 0.9, 0.5)};
        QVERIFY(findCrossovers(points).empty());
        for (const int64_t size : {16, 8, 4, 2, 1})
            points.push_back(pointOf("cpu", size, 1, 1));
        QCOMPARE(findCrossovers(points).at(0).withTransfers, 4);
        QCOMPARE(findCrossovers(points).at(0).withoutTransfers, 1);
        points.push_back(pointOf("gpu", 16, 3, 0.5));
        QVERIFY(!findCrossovers(points).at(0).withTransfers);
    }
};

QTEST_GUILESS_MAIN(BackendsTest)
#include "backends_test.moc"
