#include "core/cpu/cpu_backend.h"
#include "core/spectra/large_offset.h"
#include "core/view/channel_view.h"
#include "core/view/markers.h"
#include "core/view/survey.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <numbers>
#include <random>

using namespace sidelobe;

namespace {

std::vector<double> noise(size_t count, double deviation) {
    std::mt19937 random(5);
    std::normal_distribution<double> normal(0, deviation);
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return normal(random); });
    return values;
}

void addTone(std::vector<double>& values, double cyclesPerSample, double amplitude) {
    for (size_t index = 0; index < values.size(); ++index)
        values[index] += amplitude * std::sin(2 * std::numbers::pi * cyclesPerSample * double(index));
}

Waveform finishedWaveform(const Channel& channel, const Viewport& viewport, Backend& backend) {
    const std::shared_ptr<Envelope> envelope = envelopeFor(channel.source, viewport.columnEdges, 1);
    fillEnvelopes(backend, {&channel.source, 1}, {&envelope, 1}, {});
    if (!resolves(*envelope, channel.sampleCount(), viewport.columnEdges))
        throw std::logic_error("The envelope does not satisfy the viewport that it was made for.");
    return composeWaveform(std::array<const Envelope*, 1>{envelope.get()}, viewport.columnEdges);
}

/// Runs the passes that a window would, and gives its picture.
Picture finishedPicture(ChannelView& view, const Viewport& viewport, Backend& backend) {
    view.firstPass()->run(backend, {});
    if (const std::shared_ptr<Scan> detail = view.detailFor(viewport))
        detail->run(backend, {});
    if (view.detailFor(viewport))
        throw std::logic_error("The detail does not satisfy the viewport that it was made for.");
    Picture picture;
    view.drawSpectrogram(viewport, picture);
    return picture;
}

} // namespace

class ChannelViewTest : public QObject {
    Q_OBJECT

    testing::Scratch scratch_;
    CpuBackend cpu_{2};

private slots:
    void pixelsShareTheCellsByTheirCentres() {
        const std::vector<double> cells{0, 1, 2, 3, 4, 5};
        QCOMPARE(cellsOfPixels(cells, std::vector{0.0, 2.6, 5.0}), (std::vector<CellRange>{{0, 3}, {3, 5}}));
        QCOMPARE(cellsOfPixels(cells, std::vector{4.0, 4.2, 4.9, 5.5, 6.0}),
                 (std::vector<CellRange>{{4, 5}, {4, 5}, {}, {}}));
    }

    void slicedSpectraEqualThoseOfOneJob() {
        std::vector<double> values = noise(3'000'001, 0.1);
        addTone(values, 0.123, 0.5);
        values[1'500'000] = NAN;
        for (const bool complex : {false, true}) {
            const Channel channel = scratch_.channel(values, complex, 48000);
            for (const Scale scale :
                 {Scale::Density, Scale::Power, Scale::Amplitude, Scale::Rms, Scale::Asd}) {
                AnalysisSettings settings{.size = 250, .scale = scale, .precision = Precision::Double};
                const SampleRange range{17, channel.sampleCount() - 5};
                const auto scan = makeSpectraScan(channel, range, scanSettings(settings, complex));
                int slices = 0;
                scan->run(cpu_, {{}, [&](double) { ++slices; }});
                QVERIFY(slices > 1);
                for (const Pool average : {Pool::Mean, Pool::Max, Pool::Min}) {
                    settings.average = average;
                    const Spectrum expected = computeSpectrum(cpu_, channel, range, settings);
                    const Spectrum got = spectrumOf(*scan->spectra(), average, scale);
                    QCOMPARE(got.averages, expected.averages);
                    QCOMPARE(got.skippedFrames, int64_t(average == Pool::Max ? 0 : 2));
                    for (size_t bin = 0; bin < expected.levels.size(); ++bin)
                        QVERIFY(std::abs(got.levels[bin] / expected.levels[bin] - 1) < 1e-11);
                }
            }
        }
    }

    void aStoppedPassGoesOnWhereItWas() {
        const Channel channel = scratch_.channel(noise(2'500'000, 1));
        const AnalysisSettings settings{.size = 512, .scale = Scale::Power};
        const ChannelView view(channel, settings);
        const std::stop_source source;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 view.firstPass()->run(cpu_, {source.get_token(), [&](double) {
                                                                  std::stop_source(source).request_stop();
                                                              }}));
        QVERIFY(view.firstPass()->started() && !view.firstPass()->complete());
        view.firstPass()->run(cpu_, {});
        const Spectrum expected = computeSpectrum(cpu_, channel, wholeOf(channel), settings);
        QCOMPARE(view.firstPass()->spectra()->averages[size_t(Pool::Mean)], expected.averages);
        QVERIFY(std::abs(view.firstPass()->spectra()->powers[0][77] / expected.levels[77] - 1) < 1e-5);
    }

    void noViewSkipsAnImpulse() {
        std::mt19937 random(11);
        for (int trial = 0; trial < 30; ++trial) {
            const int64_t samples = 2000 + int64_t(random() % 600'000);
            const int64_t at = trial == 0 ? samples - 1 : trial == 1 ? 0 : int64_t(random() % samples);
            std::vector<double> values(samples);
            values[at] = 1;
            const AnalysisSettings settings{.size = 16 + int64_t(random() % 100),
                                            .window = {WindowKind::Rectangular},
                                            .overlap = trial % 2 * 0.5,
                                            .scale = Scale::Power};
            ChannelView view(scratch_.channel(values), settings);
            const double length =
                trial < 10 ? double(samples) : std::max(300.0, double(samples) / std::exp2(trial - 10));
            const Interval time =
                confined({double(at) - length / 3, double(at) + length * 2 / 3}, {0, double(samples)}, 0);
            const Viewport viewport = view.viewport(time, {0, 0.5}, false, 200 + int(random() % 900), 30);
            const Picture picture = finishedPicture(view, viewport, cpu_);

            // An impulse has the power 2 / N² in each bin.
            const double expectedDb = 10 * std::log10(2.0 / double(settings.size * settings.size));
            const auto brightest = std::ranges::max_element(picture.levels);
            QVERIFY2(std::abs(*brightest - expectedDb) < 1e-3, QByteArray::number(trial));
            const double foundAt = viewport.columnEdges[(brightest - picture.levels.begin()) / picture.rows];
            QVERIFY(std::abs(foundAt - double(at)) <
                    double(settings.size) + 2 * time.size() / double(picture.columns));
            QVERIFY(std::ranges::count(picture.levels, noLevel) == 0);
            QCOMPARE(finishedWaveform(view.channel(), viewport, cpu_).extent, (Interval{0, 1}));
        }
    }

    void meanPoolingKeepsThePower() {
        // White noise of variance 1 has the power 2 · 1.5 / N in each bin of a Hann window.
        ChannelView view(scratch_.channel(noise(3'000'000, 1)),
                         {.size = 256, .scale = Scale::Power, .pool = Pool::Mean});
        const Picture picture =
            finishedPicture(view, view.viewport({0, 3e6}, {0.1, 0.4}, false, 10, 5), cpu_);
        for (const float levelDb : picture.levels)
            QVERIFY(std::abs(levelDb - 10 * std::log10(3.0 / 256)) < 0.15);
    }

    void aZoomResolvesWhatTheFirstPassPooled() {
        std::vector<double> values(1 << 19);
        addTone(values, 6000.0 / 16384, 1);
        addTone(values, 6004.0 / 16384, 0.1);
        ChannelView view(scratch_.channel(values, false, 16384), {.size = 16384, .scale = Scale::Amplitude});
        for (const bool logarithmic : {false, true}) {
            const Picture picture =
                finishedPicture(view, view.viewport({0, 32}, {5999.5, 6004.5}, logarithmic, 8, 5), cpu_);
            QVERIFY(std::abs(picture.at(3, 0)) < 1e-3);
            QVERIFY(picture.at(3, 2) < -100);
            QVERIFY(std::abs(picture.at(3, 4) + 20) < 1e-3);
        }
    }

    void aLargeOffsetLiftsNoFloor() {
        constexpr int64_t size = 1024;
        std::vector<double> values = noise(3 << 20, 1);
        for (double& value : values)
            value += 1e10;
        const Channel channel = scratch_.channel(values);
        const AnalysisSettings settings{.size = size, .scale = Scale::Power, .pool = Pool::Mean};
        // The noise in the bandwidth of a Hann window.
        const double floorDb = 10 * std::log10(3.0 / size);
        ChannelView view(channel, settings);
        for (const Interval seconds : {Interval{0, 3 << 20}, Interval{1e5, 1.5e5}}) {
            const Picture picture =
                finishedPicture(view, view.viewport(seconds, {0.1, 0.5}, false, 2, 8), cpu_);
            for (const float levelDb : picture.levels)
                QVERIFY(std::abs(levelDb - floorDb) < 0.7);
        }
        const std::shared_ptr<const Spectra> spectra = view.firstPass()->spectra();
        QCOMPARE(spectra->resolution.precision, Precision::Double);
        for (const Spectrum& spectrum : {spectrumOf(*spectra, Pool::Mean, Scale::Power),
                                         computeCleanSpectrum(cpu_, channel, wholeOf(channel), settings, {})})
            for (int64_t bin = 2; bin < size / 2; ++bin)
                QVERIFY(std::abs(10 * std::log10(spectrum.levels[bin]) - floorDb) < 0.3);
        const auto persistence = makePersistenceScan(channel, wholeOf(channel), settings, *spectra);
        QCOMPARE(persistence->precision(), Precision::Double);
        QVERIFY(persistence->plan().levels.lowDb < floorDb - 30);
    }

    void aStepDoesNotHideAnOffsetFromTheSpectrogram() {
        std::vector<double> values = noise(1 << 16, 1);
        std::for_each(values.begin() + (1 << 13), values.end(), [](double& value) { value += 1e10; });
        for (const bool complex : {false, true}) {
            ChannelView view(scratch_.channel(values, complex),
                             {.size = 4096, .scale = Scale::Power, .pool = Pool::Mean});
            const Picture picture =
                finishedPicture(view, view.viewport({16e3, 32e3}, {0.1, 0.4}, false, 1, 1), cpu_);
            QVERIFY(std::abs(picture.at(0, 0) - 10 * std::log10(3.0 / 4096)) < 0.5);
        }
    }

    void anOffsetThatComesLaterChangesThePrecisionFromThere() {
        std::vector<double> values = noise(1 << 18, 1);
        std::for_each(values.begin() + (1 << 17), values.end(), [](double& value) { value += 1e10; });
        const Channel channel = scratch_.channel(values);
        const auto scan =
            makeSpectraScan(channel, wholeOf(channel), {.size = 256, .overlap = 0, .scale = Scale::Power});
        scan->advance(cpu_, 1 << 17, {});
        QCOMPARE(scan->precision(), Precision::Single);
        scan->run(cpu_, {});
        QCOMPARE(scan->precision(), Precision::Double);
        QVERIFY(std::abs(scan->spectra()->powers[size_t(Pool::Mean)][64] / (3.0 / 256) - 1) < 0.15);
    }

    void zoomReachesSingleSamples() {
        const std::vector<double> values = noise(2'000'000, 1e-19);
        ChannelView view(scratch_.channel(values, true), {.scale = Scale::Power});
        const Viewport viewport = view.viewport({777'000.2, 777'009.8}, {-0.5, 0.5}, false, 500, 100);
        const Picture picture = finishedPicture(view, viewport, cpu_);
        QVERIFY(picture.at(0, 0) > -450 && picture.at(0, 0) < -380);
        const Waveform waveform = finishedWaveform(view.channel(), viewport, cpu_);
        QCOMPARE(waveform.firstSample, int64_t(777'000));
        QCOMPARE(waveform.samples[1].size(), size_t(11));
        QVERIFY(waveform.samples[0][3] == values[2 * 777'003] &&
                waveform.samples[1][3] == values[2 * 777'003 + 1]);
    }

    void memoryDoesNotFollowTheLength() {
        Channel channel{.source = interleavedSource(scratch_.path("unread"), {NumberType::I16}, true, 0,
                                                    int64_t(1) << 40)};
        QVERIFY(ChannelView(channel, {}).bytes() < (140 << 20));
    }

    void persistenceCountsEachLevel() {
        std::vector<double> values(64 * 1000);
        addTone(values, 0.25, 1);
        std::for_each(values.begin(), values.begin() + 64 * 100, [](double& value) { value *= 0.1; });
        const Channel channel = scratch_.channel(values);
        const AnalysisSettings settings{.size = 64, .overlap = 0, .scale = Scale::Amplitude};
        const auto spectra = makeSpectraScan(channel, wholeOf(channel), settings);
        spectra->run(cpu_, {});
        const auto scan = makePersistenceScan(channel, wholeOf(channel), settings, *spectra->spectra());
        scan->run(cpu_, {});
        const std::shared_ptr<const Tile> tile = scan->persistence();
        Picture picture;
        compose(std::array{tile.get()}, {{-22, -18, -2, 1}, {16, 17}}, Pool::Max, picture);
        QVERIFY(std::abs(picture.at(0, 0) - 10 * std::log10(0.1)) < 1e-4);
        QCOMPARE(picture.at(1, 0), noLevel);
        QVERIFY(std::abs(picture.at(2, 0) - 10 * std::log10(0.9)) < 1e-4);
    }

    void markersReadHarmonicsAndSidebands() {
        std::vector<double> values = noise(100'000, 1e-6);
        for (const auto& [hz, amplitude] : {std::pair{1003.7, 0.5}, {3011.1, 0.005}, {1203.7, 0.05}})
            addTone(values, hz / 16000, amplitude);
        Channel channel = scratch_.channel(values, false, 16000);
        channel.fullScale = 1;
        const Spectrum spectrum = computeSpectrum(cpu_, channel, wholeOf(channel), {.scale = Scale::Rms});
        const LevelReference reference = levelReference(channel, Scale::Rms, spectrum.resolution.rbwHz);
        const std::vector<Marker> markers =
            readMarkers(spectrum, traceOf("", spectrum, reference), reference, std::array{1002.0}, true, 200);
        const auto read = [&](Marker::Kind kind, int number) {
            return std::ranges::find_if(
                       markers,
                       [&](const Marker& each) { return each.kind == kind && each.number == number; })
                ->point;
        };
        QCOMPARE(markers.size(), size_t(1 + 6 + 8));
        QVERIFY(std::abs(read(Marker::Kind::Placed, 1).frequencyHz - 1003.7) < 0.03);
        QVERIFY(std::abs(read(Marker::Kind::Placed, 1).levelDb + 6.0206) < 0.01);
        QVERIFY(std::abs(read(Marker::Kind::Harmonic, 3).levelDb + 46.0206) < 0.01);
        QVERIFY(std::abs(read(Marker::Kind::Sideband, 1).levelDb + 26.0206) < 0.01);
    }

    void aDifferenceInterpolatesTheOtherAxis() {
        const Trace fine{"a", "", {.stepHz = 1, .bins = 4}, {10, 10, 10, 10}};
        const Trace coarse{"b", "", {.stepHz = 2, .bins = 2}, {0, 4}};
        const Trace difference = differenceOf(fine, coarse);
        QCOMPARE(std::vector(difference.levelsDb.begin(), difference.levelsDb.end() - 1),
                 (std::vector<float>{10, 8, 6}));
        QVERIFY(std::isnan(difference.levelsDb[3]));
    }
};

QTEST_APPLESS_MAIN(ChannelViewTest)
#include "channel_view_test.moc"
