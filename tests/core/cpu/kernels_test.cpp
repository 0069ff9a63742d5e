// The fused kernel of every instruction set that this processor has, against the long-double reference.

#include "core/compute/cross_check.h"
#include "core/cpu/cpu_backend.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>

using namespace sidelobe;
using reference::Number;

namespace {

constexpr std::array precisions{Precision::Single, Precision::Double};

/// No symmetry of it can hide a sample in the wrong place.
Weights windowOf(int64_t size) {
    std::vector<double> window(size);
    for (int64_t index = 0; index < size; ++index)
        window[index] = 0.2 + std::sin(2.5 * double(index) / double(size));
    return window;
}

int64_t samplesFor(int64_t size, int64_t frames) {
    return 1 + size / 2 * (frames + 1);
}

/// Every pool, with rows of each width that has a loop of its own, and one that takes in DC and both ends.
FramesJob jobFor(const SampleSource& source, int64_t size, int64_t frames) {
    FramesJob job{.source = source,
                  .window = windowOf(size),
                  .grid = {1, size / 2, frames},
                  .powerScale = 0.5,
                  .edgePowerScale = 0.125};
    const int64_t bins = job.bins();
    job.outputs = {{Pool::Mean, {0, frames}, job.everyBin()},
                   {Pool::Max, {0, frames}, job.everyBin()},
                   {Pool::Min, {0, frames}, evenEdges(0, bins, bins / 2)},
                   {Pool::Max, {0, frames}, evenEdges(1, bins, bins / 4)},
                   {Pool::Mean, {0, frames}, evenEdges(0, bins, 7)},
                   {Pool::Mean, {0, frames}, {0, bins}}};
    return job;
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    CpuBackend cpu{3};
    int files = 0;

    reference::StoredSignal stored(const std::vector<Number>& signal, NumberType type, bool complex) {
        return reference::store(scratch.path(std::to_string(files++)), signal, {type}, complex, 1);
    }

    static bool hasKernel() { return instructionSet() != "SSE2"; }

    void check(FramesJob job, const std::vector<Number>& values) {
        for (const Precision precision : precisions) {
            job.precision = precision;
            checkOne(job, values);
        }
    }

    void checkOne(const FramesJob& job, const std::vector<Number>& values) {
        FramesResult result{FramesLayout(job), Values(FramesLayout(job).size, -7)};
        const JobReport report = cpu.frames(job, result.data, {});
        QCOMPARE(report.path, hasKernel() ? "fused" : "fftw");
        const double error = reference::framesError(job, values, result);
        QVERIFY2(error <= errorLimit(job.size(), job.precision) / 4,
                 qPrintable(QString("error %1: size %2, type %3, complex %4, detrend %5")
                                .arg(error)
                                .arg(job.size())
                                .arg(int(job.source.encoding.type))
                                .arg(job.source.complex)
                                .arg(job.removeMean)));
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<qint64>("better");
        QTest::addColumn<QString>("name");
        // The better targets have the lower bits.
        QTest::addRow("AVX-512") << qint64(0) << "AVX-512";
        QTest::addRow("AVX2") << qint64(HWY_AVX2 - 1) << "AVX2";
        QTest::addRow("SSE2") << qint64(2 * HWY_AVX2 - 1) << "SSE2";
    }

    void init() {
        QFETCH_GLOBAL(qint64, better);
        QFETCH_GLOBAL(QString, name);
        hwy::DisableTargets(better);
        if (instructionSet() != name.toStdString())
            QSKIP("This processor lacks those instructions.");
    }

    void everySize() {
        for (int64_t size = 256; size <= (hasKernel() ? 1 << 18 : 256); size *= 2) {
            const int64_t frames = size <= 512 ? 40 : size <= 8192 ? 2 : 1;
            for (const bool complex : {false, true}) {
                const auto signal = stored(reference::testSignal(samplesFor(size, frames), complex, 1),
                                           NumberType::I16, complex);
                check(jobFor(signal.source, size, frames), signal.values);
            }
        }
    }

    /// These have rows that outgrow the cache too, and would take the long-double reference too long.
    void theLargestSizesAgreeWithFftwInDouble() {
        if (!hasKernel())
            QSKIP("These instructions have no kernel.");
        for (const auto& [size, complex] : {std::pair{1 << 19, true}, {1 << 21, false}, {1 << 22, true}}) {
            std::vector<double> values(samplesFor(size, 1) * (complex ? 2 : 1));
            for (uint64_t state = 1; double& value : values)
                value = double((state = state * 6364136223846793005 + 1442695040888963407) >> 40) - 0x1p23;
            FramesJob job = jobFor(memorySource(values, complex), size, 1);
            job.outputs.resize(1);
            const FramesReference exact = computeReference(cpu, job);
            QCOMPARE(exact.result.report.path, "fftw");
            for (const Precision precision : precisions) {
                job.precision = precision;
                const FramesResult result = runFrames(cpu, job);
                QCOMPARE(result.report.path, "fused");
                // Noise spreads its power, so a bin that is wrong stands out by less than the usual limit
                // allows.
                const CrossCheck found = checkFrames(job, result.data, exact);
                QVERIFY2(found.error < found.limit / std::sqrt(size),
                         qPrintable(QString::number(found.error)));
            }
        }
    }

    void everyTypeWithAndWithoutItsMean() {
        for (int type = 0; type <= int(NumberType::F64); ++type) {
            for (const auto& [size, complex] :
                 {std::pair{256, false}, {256, true}, {8192, false}, {4096, true}}) {
                const auto signal =
                    stored(reference::testSignal(samplesFor(size, 1), complex, 2), NumberType(type), complex);
                FramesJob job = jobFor(signal.source, size, 1);
                for (const bool removeMean : {false, true}) {
                    job.removeMean = removeMean;
                    check(job, signal.values);
                }
            }
        }
    }

    /// The weight of the first sample is 0, and the scale has to change inside a segment.
    void badSamplesAndJumpsInLevelSpoilNoOtherFrame() {
        constexpr int64_t size = 512;
        constexpr int64_t frames = 40;
        for (const bool complex : {false, true}) {
            std::vector<Number> values = reference::testSignal(samplesFor(size, frames), complex, 3);
            for (int64_t at = 0; at < std::ssize(values); ++at)
                values[at] *= at < 8 * size ? 1e-19L : at < 14 * size ? 1e19L : 1;
            values[1 + 3 * size] = NAN;
            values[5 * size] = complex ? Number(0, INFINITY) : Number(INFINITY);
            const auto signal = stored(values, NumberType::F32, complex);
            FramesJob job = jobFor(signal.source, size, frames);
            std::vector<double> weights(job.window.begin(), job.window.end());
            weights[0] = 0;
            job.window = weights;
            check(job, signal.values);
            job.outputs = {{Pool::Max, evenEdges(0, frames, frames), job.everyBin()}};
            check(job, signal.values);
        }
    }

    void crossProductsOfRealAndComplexChannels() {
        for (const int64_t size : {256, 4096}) {
            for (const bool complex : {false, true}) {
                const int64_t count = samplesFor(size, 3);
                const auto x = stored(reference::testSignal(count, false, 4), NumberType::I24, false);
                const auto y = stored(reference::testSignal(count, complex, 5), NumberType::F32, complex);
                ProductsJob job{
                    .sources = {x.source, y.source}, .window = windowOf(size), .grid = {1, size / 2, 3}};
                for (const auto& [precision, forceFftw] : {std::pair{Precision::Single, false},
                                                           {Precision::Single, true},
                                                           {Precision::Double, false}}) {
                    job.precision = precision;
                    job.forceFftw = forceFftw;
                    const ProductsResult result = runProducts(cpu, job);
                    QCOMPARE(result.report.path, hasKernel() && !forceFftw ? "fused" : "fftw");
                    QVERIFY(reference::productsError(job, {x.values, y.values}, result) <=
                            errorLimit(size, job.precision) / 4);
                }
            }
        }
    }

    /// Long spectra are joined in stripes, from segments of several reads whose levels differ.
    void longSpectraHaveTheSameBitsOnAnyThreads() {
        constexpr int64_t size = 1 << 16;
        constexpr int64_t frames = 130;
        std::vector<float> samples(samplesFor(size, frames));
        uint64_t state = 1;
        for (size_t at = 0; at < samples.size(); ++at) {
            state = state * 6364136223846793005 + 1442695040888963407;
            samples[at] = std::ldexp(float(state >> 40) - 0x1p23F, int(at / size % 5) * 3);
        }
        const Path path = scratch.write("long", std::as_bytes(std::span(samples)));
        FramesJob job =
            jobFor(interleavedSource(path, {NumberType::F32}, false, 0, std::ssize(samples)), size, frames);
        job.outputs.push_back({Pool::Mean, evenEdges(0, frames, 9), job.everyBin()});
        CpuBackend alone(1);
        const FramesResult result = runFrames(alone, job);
        QVERIFY(runFrames(cpu, job).data == result.data);
        const CrossCheck found = checkFrames(job, result.data, computeReference(cpu, job));
        QVERIFY2(found.error < found.limit / 16, qPrintable(QString::number(found.error)));
    }
};

QTEST_GUILESS_MAIN(KernelsTest)
#include "kernels_test.moc"
