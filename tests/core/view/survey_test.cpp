// Many channels: one pass for all, their map, and their picture.

#include "core/cpu/cpu_backend.h"
#include "core/view/channel_map.h"
#include "core/view/columns.h"
#include "core/view/plans.h"
#include "core/view/scatter.h"
#include "core/view/survey.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <random>

using namespace sidelobe;

class SurveyTest : public QObject {
    Q_OBJECT

private slots:
    void channelsInStepGiveWhatEachGivesAlone() {
        const testing::Scratch scratch;
        CpuBackend cpu(2);
        constexpr int channels = 5;
        constexpr int64_t samples = 40'000;
        std::mt19937 random(2);
        std::vector<float> values(channels * samples);
        for (size_t index = 0; index < values.size(); ++index)
            values[index] = 3 + float(index % channels) * std::normal_distribution<float>()(random);
        values[channels * 777 + 2] = NAN;
        const Path path = scratch.write("rig.f32", std::as_bytes(std::span(values)));

        const AnalysisSettings settings{.size = 256, .scale = Scale::Power, .precision = Precision::Double};
        const SampleRange range{100, samples};
        std::vector<std::shared_ptr<Scan>> scans;
        std::vector<std::shared_ptr<LevelTally>> tallies;
        for (int index = 0; index < channels; ++index) {
            const Channel channel{
                .name = "x",
                .source = interleavedSource(path, {NumberType::F32}, false, 0, samples, index, channels)};
            scans.push_back(makeSpectraScan(channel, range, settings, 100, index % 2 == 1));
            tallies.push_back(std::make_shared<LevelTally>(channel.source, range));
        }
        while (!scans[0]->complete() || !tallies[0]->complete())
            advanceTogether(cpu, scans, tallies, 7000, {});

        for (int index = 1; index < channels; ++index) {
            const Spectrum alone = computeSpectrum(cpu, scans[index]->channel(), range, settings);
            const Spectrum joint = spectrumOf(*scans[index]->spectra(), Pool::Mean, Scale::Power);
            for (size_t bin = 0; bin < alone.levels.size(); ++bin)
                QVERIFY(std::abs(joint.levels[bin] / alone.levels[bin] - 1) < 1e-10);
            double squares = 0;
            double greatest = 0;
            for (int64_t sample = range.first; sample < samples; ++sample) {
                const double value = values[sample * channels + index];
                squares += std::isnan(value) ? 0 : value * value;
                greatest = std::fmax(greatest, value);
            }
            const int64_t missing = index == 2 ? 1 : 0;
            QCOMPARE(tallies[index]->missing(), missing);
            QVERIFY(std::abs(tallies[index]->rms() / std::sqrt(squares / double(range.count() - missing)) -
                             1) < 1e-12);
            QVERIFY(std::abs(tallies[index]->deviation() / index - 1) < 0.02);
            QCOMPARE(
                composeWaveform(std::array{scans[index]->envelope()}, pixelEdges({99.5, samples - 0.5}, 7))
                    .extent.high,
                greatest);
        }
    }

    void aDeviationIsUnknownWhereAnOffsetDrownsIt() {
        testing::Scratch scratch;
        CpuBackend cpu(1);
        for (const double offset : {0.0, 1e4, 1e8}) {
            LevelTally tally(scratch.channel(std::array{offset + 0.7, offset - 0.7}).source, {0, 2});
            tally.advance(cpu, 2, {});
            QVERIFY(offset > 1e6 ? std::isnan(tally.deviation()) : std::abs(tally.deviation() - 0.7) < 1e-6);
        }
    }

    void theMapShowsTheDistanceFromTheMedian() {
        const FrequencyAxis axis{.stepHz = 10, .bins = 3};
        const Trace usual{"", "dBV", axis, {-60, -50, -40}};
        const Trace loud{"", "dBV", axis, {-60, -20, -40}};
        const Trace quiet{"", "dBV", axis, {-61, -50, -90}};
        const Trace other{"", "dB SPL", axis, {90, 90, 90}};
        const std::array traces{&usual, &loud, &quiet, &other};
        const Trace median = medianTrace(traces);
        QCOMPARE(median.levelsDb, usual.levelsDb);
        const std::unique_ptr<Tile> map = mapOf(traces, axis, &median);
        QVERIFY(std::ranges::equal(map->column(1), std::array{noLevel, 0.0F, 30.0F, 0.0F}));
        QCOMPARE(map->column(2)[1], 50.0F);
    }

    void onlyAChannelThatStandsOutHasAnOddPoint() {
        std::mt19937 random(1);
        std::gamma_distribution<double> noise(24, 1.0 / 24);
        std::vector<Trace> traces(6, {"", "dBV", {.stepHz = 10, .bins = 1025}});
        std::vector<const Trace*> all;
        for (Trace& trace : traces) {
            for (int64_t bin = 0; bin < trace.axis.bins; ++bin)
                trace.levelsDb.push_back(float(10 * std::log10(noise(random)) - 80));
            all.push_back(&trace);
        }
        traces[2].levelsDb[300] = -60;
        traces[5].levelsDb[400] = -60;
        traces[5].reference = "dB SPL";
        const std::vector<TracePoint> points = oddPointsOf(all, std::vector(6, 24.0), {});
        for (size_t index = 0; index < points.size(); ++index)
            QCOMPARE(std::isnan(points[index].frequencyHz), index != 2);
        QVERIFY(std::abs(points[2].frequencyHz - 3000) < 2 && std::abs(points[2].levelDb - 20) < 1.5);
    }

    void aCrowdKeepsAPeakThatIsNarrowerThanAPixel() {
        Trace trace{"", "", {.stepHz = 1, .bins = 1000}, std::vector<float>(1000, -85)};
        trace.levelsDb[555] = -25;
        Crowd crowd(10, 10);
        crowd.add(strokesOf(levelsUnder(trace, pixelEdges({0, 1000}, 10)), {-100, 0}, {0, 9}, 1));
        std::vector<uint32_t> image(100);
        crowd.paint(0xffffff, image.data());
        for (size_t pixel = 0; pixel < image.size(); ++pixel)
            QCOMPARE(image[pixel] != 0,
                     pixel / 10 == 8 || (pixel % 10 == 5 && pixel / 10 >= 2 && pixel / 10 < 8));
    }

    void aScatterCountsEachPair() {
        const std::vector<double> across{9, 0, 1, 1, NAN};
        const std::vector<double> up{5, -5, -5, 0};
        const PlotImage image = scatterOf({.source = memorySource(across, false)}, 1,
                                          {.source = memorySource(up, false)}, 0, 4, {});
        const auto at = [&](double x, double y) {
            return image.values.at(
                size_t((x - image.left) / (image.right - image.left) * double(image.columns)) * image.rows +
                size_t((y - image.bottom) / (image.top - image.bottom) * double(image.rows)));
        };
        QVERIFY(at(0, 5) == 1 && at(1, -5) == 2);
        QCOMPARE(std::ranges::count_if(image.values, [](double count) { return !std::isnan(count); }), 2);
    }
};

QTEST_APPLESS_MAIN(SurveyTest)
#include "survey_test.moc"
