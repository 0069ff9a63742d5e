// `products` against the long-double reference, on the back end that subject.h chooses.

#include "core/compute/products_check.h"
#include "core/compute/recipe.h"
#include "core/compute/verifying_backend.h"
#include "tests/conformance/subject.h"
#include "tests/reference/reference.h"
#include "tests/reference/wrong_backend.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace sidelobe;
using reference::Number;
using reference::StoredSignal;
using reference::testSignal;

namespace {

/// All the frames that fit at half overlap, with a window that is not symmetric.
ProductsJob jobFor(const std::vector<StoredSignal>& channels, int64_t size) {
    const int64_t hop = (size + 1) / 2;
    ProductsJob job{.grid = {1, hop, (std::ssize(channels[0].values) - 1 - size) / hop + 1},
                    .powerScale = 0.5,
                    .edgePowerScale = 0.125};
    for (const StoredSignal& signal : channels)
        job.sources.push_back(signal.source);
    job.window = testing::lopsidedWindow(size);
    return job;
}

} // namespace

class ProductsTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    testing::Subject subject;
    int files = 0;

    StoredSignal stored(const std::vector<Number>& signal, NumberType type, bool complex = false,
                        long double amplitude = 1) {
        return reference::store(scratch.path(std::to_string(files++)), signal, {type}, complex, amplitude);
    }

    std::vector<StoredSignal> rig(int channels, int64_t samples, NumberType type, bool complex = false) {
        std::vector<StoredSignal> all;
        all.reserve(channels);
        for (int channel = 0; channel < channels; ++channel)
            all.push_back(stored(testSignal(samples, complex, channel), type, complex));
        return all;
    }

    /// As one input against the rest and as a matrix, in both precisions and on each path.
    void check(ProductsJob job, const std::vector<StoredSignal>& channels) {
        std::vector<std::vector<Number>> values;
        values.reserve(channels.size());
        for (const StoredSignal& channel : channels)
            values.push_back(channel.values);
        for (int variant = 0; variant < 6; ++variant) {
            job.matrix = variant % 2 == 1;
            job.precision = variant / 2 == 1 ? Precision::Double : Precision::Single;
            job.forceCufft = job.forceFftw = variant / 2 == 2;
            validate(job);
            ProductsResult result{ProductsLayout(job), Values(ProductsLayout(job).size(), -7)};
            const JobReport report = subject.backend().products(job, result.data, {});
            const double error = reference::productsError(job, values, result);
            QVERIFY2(
                error <= errorLimit(job.size(), job.precision),
                qPrintable(
                    QString("error %1 by %2, variant %3").arg(error).arg(report.path.c_str()).arg(variant)));
            QCOMPARE(report.backend, subject.name == "gpu" ? "gpu" : "cpu");
        }
    }

    void check(const std::vector<StoredSignal>& channels, int64_t size) {
        check(jobFor(channels, size), channels);
    }

private slots:
    void initTestCase() { subject.requireUsable(); }

    void everySize_data() {
        QTest::addColumn<int>("size");
        for (const int size : {1, 2, 3, 16, 100, 255, 256, 512, 1024, 2048, 4096, 8192})
            QTest::addRow("%d", size) << size;
    }

    void everySize() {
        QFETCH(int, size);
        const int64_t samples = (size + 1) / 2 * (size <= 256 ? 70 : 3) + size;
        check(rig(3, samples, NumberType::I16), size);
        check(rig(2, samples, NumberType::F32, true), size);
    }

    void realAndComplexChannelsOfEveryEncoding() {
        std::vector<StoredSignal> channels;
        for (int type = 0; type <= int(NumberType::F64); ++type)
            channels.push_back(
                stored(testSignal(1500, type % 3 == 1, type), NumberType(type), type % 3 == 1));
        channels[0].source.gain *= -3;
        for (Number& value : channels[0].values)
            value *= -3;
        for (const int size : {75, 256}) {
            ProductsJob job = jobFor(channels, size);
            job.removeMean = size == 256;
            check(job, channels);
        }
    }

    void realChannelsOfEveryEncoding() {
        std::vector<StoredSignal> channels;
        for (int type = 0; type <= int(NumberType::F64); ++type) {
            std::vector<Number> signal = testSignal(3000, false, type);
            if (isFloat(NumberType(type)))
                signal[200 * type + type % 2] = type % 2 == 0 ? NAN : INFINITY;
            channels.push_back(stored(signal, NumberType(type)));
        }
        ProductsJob job = jobFor(channels, 512);
        for (const bool removeMean : {false, true}) {
            job.removeMean = removeMean;
            check(job, channels);
        }
    }

    void manyInterleavedChannels() {
        for (const int count : {9, 64, 101})
            check(reference::interleave(scratch.path("rig" + std::to_string(count)),
                                        rig(count, 330, NumberType::I16)),
                  16);
    }

    void aWeakChannelKeepsItsAccuracy() {
        std::vector<StoredSignal> channels;
        for (const long double amplitude : {1.0L, 1e-6L, 1e30L, 1e-30L, 0.0L, 1e-6L, 1.0L, 1e-12L})
            channels.push_back(stored(testSignal(3000, false, files), NumberType::F32, false, amplitude));
        check(channels, 256);
        check(channels, 512);
    }

    void anOverloadMarkerSpoilsOnlyItsFrames() {
        std::vector<StoredSignal> channels = rig(8, 3000, NumberType::F32);
        std::vector<Number> marked = testSignal(3000, false, 9);
        marked[1000] = 9.9e37L;
        channels[1] = stored(marked, NumberType::F32);
        // The pair of these two has only the quiet frames.
        marked[1000] = NAN;
        channels[0] = stored(marked, NumberType::F32);
        check(channels, 256);
    }

    void aFrameWithNanIsLeftOutOnlyOfItsPairs() {
        std::vector<StoredSignal> channels;
        for (int channel = 0; channel < 9; ++channel) {
            std::vector<Number> signal = testSignal(9000, false, channel);
            if (channel != 2)
                signal[700 * channel + 300] = channel % 2 == 0 ? NAN : INFINITY;
            if (channel == 5)
                std::ranges::fill(signal, NAN);
            channels.push_back(stored(signal, NumberType::F32));
        }
        check(channels, 256);
    }

    void sparseFrames() {
        const std::vector<StoredSignal> channels = rig(2, 9000, NumberType::I24);
        ProductsJob job = jobFor(channels, 256);
        job.grid = {5, 700, 12};
        check(job, channels);
    }

    void derivedChannelsAndSamplesInMemory() {
        std::vector<StoredSignal> channels = rig(3, 5000, NumberType::I16);
        const std::vector<double> inMemory = [&] {
            std::vector<double> values;
            for (const Number value : channels[1].values)
                values.push_back(double(value.real()));
            return values;
        }();
        channels[1].source = memorySource(inMemory, false);
        channels[2].source = recipeSource({JoinStep{7}, {channels[2].source}}, false, 4993);
        channels[2].values.erase(channels[2].values.begin(), channels[2].values.begin() + 7);
        channels[0].source = recipeSource({copyStep(false), {channels[0].source}}, false, 5000);
        channels[0].source.gain = 4;
        for (Number& value : channels[0].values)
            value *= 4;
        ProductsJob job = jobFor(channels, 256);
        --job.grid.count;
        check(job, channels);
    }

    void aSteadyToneDoesNotDrift() {
        std::vector<Number> tone(300'000);
        for (size_t index = 0; index < tone.size(); ++index)
            tone[index] = index % 4 == 0 ? 0.3L : index % 4 == 2 ? -0.3L : 0;
        const StoredSignal channel = stored(tone, NumberType::F32);
        ProductsJob job = jobFor({channel, channel}, 8);
        check(job, {channel, channel});
    }

    void theCrossCheckTellsRightFromWrong() {
        Backend& cpu = subject.engine().backend(BackendChoice::Cpu);
        std::vector<StoredSignal> channels = rig(2, 3000, NumberType::I16);
        channels.push_back(stored(testSignal(3000, false, 3), NumberType::F32, false, 1e-6L));
        ProductsJob job = jobFor(channels, 256);
        for (const bool matrix : {false, true}) {
            job.matrix = job.removeMean = matrix;
            VerifyingBackend right(subject.backend(), cpu);
            QVERIFY(runProducts(right, job).report.warnings.empty());
            QVERIFY(right.worst().agrees() && right.worst().error > 0);
            // The mistakes strike the last pair, which is 120 dB down.
            for (const char* mistake : reference::mistakes) {
                reference::WrongBackend wrong(subject.backend(), mistake);
                VerifyingBackend checked(wrong, cpu);
                QVERIFY2(runProducts(checked, job).report.warnings.size() == 1, mistake);
            }
        }
    }
};

QTEST_GUILESS_MAIN(ProductsTest)
#include "products_test.moc"
