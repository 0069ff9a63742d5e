// Every size that a back end may have a kernel of its own for, with every kind of sample and of pool, against
// the long-double reference.

#include "core/compute/cross_check.h"
#include "core/compute/products_job.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <bit>

using namespace sidelobe;
using reference::Number;
using reference::StoredSignal;

namespace {

constexpr int typeCount = int(NumberType::F64) + 1;
constexpr std::array everyPool{Pool::Mean, Pool::Max, Pool::Min};

/// The hop is odd, so that pairs of real samples lie on and off their alignment.
FrameGrid gridFor(int64_t size, int64_t frames) {
    return {0, size / 2 + 1, frames};
}

int64_t samplesFor(int64_t size, int64_t frames) {
    return gridFor(size, frames).start(frames - 1) + size;
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    StoredSignal stored(const std::vector<Number>& signal, NumberType type, bool complex) {
        return reference::store(scratch.path(std::to_string(files++)), signal, {type}, complex, 1);
    }

    void checkPath(const JobReport& report, bool general) const {
        // The CPU keeps to FFTW wherever that is faster.
        if (general || subject.name == "gpu")
            QCOMPARE(report.path == "fused", !general);
    }

    /// With each pool by itself and with all at once, on the general path, and in double.
    void checkFrames(const StoredSignal& signal, int64_t size, std::vector<int64_t> columnEdges,
                     bool removeMean = false) {
        FramesJob all{.source = signal.source,
                      .window = testing::lopsidedWindow(size),
                      .grid = gridFor(size, columnEdges.back()),
                      .removeMean = removeMean,
                      .powerScale = 0.5,
                      .edgePowerScale = 0.125};
        for (const Pool pool : everyPool)
            all.outputs.push_back({pool, columnEdges, all.everyBin()});
        std::vector<FramesJob> jobs(5, all);
        for (size_t index = 0; index < everyPool.size(); ++index)
            jobs[index].outputs = {all.outputs[index]};
        jobs.back().forceCufft = jobs.back().forceFftw = true;
        for (size_t index = 0; index < everyPool.size() && size <= 8192; ++index)
            jobs.emplace_back(FramesJob(jobs[index])).precision = Precision::Double;

        const reference::Frames frames(all, signal.values);
        for (size_t index = 0; index < jobs.size(); ++index) {
            const FramesResult result = runFrames(subject.backend(), jobs[index]);
            const double error = frames.errorOf(jobs[index], result);
            QVERIFY2(error <= errorLimit(size, jobs[index].precision),
                     qPrintable(QString("error %1 in job %2, type %3, detrend %4")
                                    .arg(error)
                                    .arg(index)
                                    .arg(int(signal.source.encoding.type))
                                    .arg(removeMean)));
            if (jobs[index].precision == Precision::Single)
                checkPath(result.report, jobs[index].forceCufft);
        }
    }

    /// Large sizes take the reference long, so only a GPU, which has kernels of their own, gets them all.
    bool isTooSlow(int size) const { return size > 1 << 16 && size != 1 << 18 && subject.name != "gpu"; }

    void addSizes(std::initializer_list<int> sizes) const {
        QTest::addColumn<int>("size");
        QTest::addColumn<bool>("complex");
        for (const int size : sizes)
            for (const bool complex : {false, true})
                if (!isTooSlow(size))
                    QTest::addRow("%d %s", size, complex ? "complex" : "real") << size << complex;
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void everyPowerOfTwo_data() {
        addSizes({256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 1 << 17, 1 << 18, 1 << 19, 1 << 20});
    }

    void everyPowerOfTwo() {
        QFETCH(int, size);
        QFETCH(bool, complex);
        // Segments of unequal length, and more of them than share a warp.
        const std::vector<int64_t> edges =
            size <= 1024 ? std::vector<int64_t>{0, 1, 4, 6, 77} : std::vector<int64_t>{0, 1, 3};
        const auto signal = reference::testSignal(samplesFor(size, edges.back()), complex, size);
        checkFrames(stored(signal, NumberType::I16, complex), size, edges);
        const int turn = std::countr_zero(unsigned(size));
        if (!isTooSlow(2 * size))
            checkFrames(stored(signal, NumberType(turn % typeCount), complex), size, edges, turn % 2 == 0);
    }

    void everyType_data() { addSizes({256, 2048, 16384}); }

    void everyType() {
        QFETCH(int, size);
        QFETCH(bool, complex);
        const auto signal = reference::testSignal(samplesFor(size, 2), complex, 1);
        for (int type = 0; type < typeCount; ++type)
            for (const bool removeMean : {false, true})
                checkFrames(stored(signal, NumberType(type), complex), size, {0, 2}, removeMean);
    }

    void noFrameSpoilsItsNeighbour_data() { addSizes({256, 4096, 16384, 1 << 18}); }

    void noFrameSpoilsItsNeighbour() {
        QFETCH(int, size);
        QFETCH(bool, complex);
        auto signal = reference::testSignal(samplesFor(size, 4), complex, 2);
        // The first sample is in the first frame alone, and the last in the last.
        signal.front() = 1e9L;
        signal.back() = NAN;
        checkFrames(stored(signal, NumberType::F32, complex), size, {0, 4});
        if (!isTooSlow(2 * size))
            checkFrames(stored(signal, NumberType::F32, complex), size, {0, 1, 2, 3, 4});
    }

    void products_data() { everyPowerOfTwo_data(); }

    /// The second channel is always real, and lacks a sample of its last frame.
    void products() {
        QFETCH(int, size);
        QFETCH(bool, complex);
        const int64_t frames = size <= 1024 ? 75 : size <= 16384 ? 10 : 2;
        auto second = reference::testSignal(samplesFor(size, frames), false, 2);
        second.back() = NAN;
        const std::array channels{
            stored(reference::testSignal(std::ssize(second), complex, 1), NumberType::I16, complex),
            stored(second, NumberType::F32, false)};
        const ProductsJob job{.sources = {channels[0].source, channels[1].source},
                              .window = testing::lopsidedWindow(size),
                              .grid = gridFor(size, frames)};
        const ProductsResult result = runProducts(subject.backend(), job);
        const double error = reference::productsError(job, {channels[0].values, channels[1].values}, result);
        QVERIFY2(error <= errorLimit(size, Precision::Single), qPrintable(QString::number(error)));
        checkPath(result.report, false);
    }
};

QTEST_GUILESS_MAIN(KernelsTest)
#include "kernels_test.moc"
