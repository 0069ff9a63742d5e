#include "core/dsp/generator.h"
#include "core/spectra/continuation.h"
#include "core/spectra/framing.h"
#include "core/spectra/statistics.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace sidelobe;

namespace {

Channel channelOf(int64_t samples, bool complex = false) {
    return {.name = "x",
            .source = interleavedSource("x", {}, complex, 0, samples),
            .rateHz = 1000,
            .centerHz = 1e6};
}

} // namespace

class FramingTest : public QObject {
    Q_OBJECT

private slots:
    void thePredictionOfAnEndCanBeStopped() {
        const std::vector<double> ones(10000, 1);
        const BlockReader reader(memorySource(ones, false));
        std::stop_source stop;
        ContinuedStretch stretch(reader, {0, 10000}, 1024, stop.get_token());
        QCOMPARE(stretch.read({10000, 10001}).front(), 1.0);
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, stretch.read({-1, 0}));
    }

    void everySettingReadsWhatItWrites() {
        const AnalysisSettings changed{
            77,        1.5,        {WindowKind::Kaiser, 8.6}, 0.29, true, Scale::Asd,
            Pool::Min, Pool::Mean, Precision::Double,         true};
        AnalysisSettings copy;
        for (const AnalysisSettings& source : {changed, AnalysisSettings()}) {
            for (const Setting& entry : settingsTable())
                entry.set(copy, entry.get(source));
            QVERIFY(copy == source);
        }
    }

    void badSettingsAreRefused() {
        AnalysisSettings settings;
        for (const auto& [name, text] : {std::pair{"size", "2.5"},
                                         {"size", "1G"},
                                         {"overlap", "100%"},
                                         {"window", "kaiser"},
                                         {"window", "kaiser:-1"},
                                         {"rbw", "0"}})
            QVERIFY_THROWS_EXCEPTION(Error, setting(name).set(settings, text));
    }

    void overlapIsRoundedDownAsWritten() {
        QCOMPARE(frame(channelOf(999), {0, 999}, {.size = 100, .overlap = 0.29}).resolution.hop, 71);
        QCOMPARE(frame(channelOf(999), {0, 999}, {.size = 7}).resolution.hop, 4);
    }

    void framesReachPast32Bits() {
        const int64_t samples = (int64_t(1) << 40) + 5;
        const FrameGrid grid = frame(channelOf(samples), {0, samples}, {}).job.grid;
        QCOMPARE(grid.count, (int64_t(1) << 29) - 1);
        QCOMPARE(grid.tailSample, samples - 4096);
    }

    void aComplexAxisLiesAboutTheCentreAndARealOneAboveIt() {
        QCOMPARE(frame(channelOf(5, true), {0, 5}, {}).resolution.axis.at(0), 1e6 - 400);
        QCOMPARE(frame(channelOf(5), {0, 5}, {}).resolution.axis.at(0), 1e6);
    }

    void timesRoundToSamples() {
        QCOMPARE(rangeBetween(channelOf(500), 0.0104, 9), (SampleRange{10, 500}));
        QVERIFY_THROWS_EXCEPTION(Error, rangeBetween(channelOf(500), 0.5, std::nullopt));
    }

    void statisticsDoNotDependOnTheThreads() {
        std::vector<double> numbers(200001);
        generateSamples({.noiseRms = 1}, 0, numbers);
        testing::Scratch scratch;
        const Channel channel = scratch.channel(numbers);
        const Statistics alone = computeStatistics(channel, wholeOf(channel), {}, 1);
        const Statistics shared = computeStatistics(channel, wholeOf(channel), {}, 5);
        QVERIFY(alone.rms == shared.rms && alone.mean == shared.mean);
        QCOMPARE(shared.finiteSamples, 200001);
    }

    void aGeneratedToneKeepsItsPhaseFarIntoAFile() {
        std::vector<double> values(1);
        generateSamples({.rateHz = 6, .tones = {{1}}}, 6'000'000'001, values);
        QVERIFY(std::abs(values[0] - 0.5) < 1e-9);
    }
};

QTEST_GUILESS_MAIN(FramingTest)
#include "framing_test.moc"
