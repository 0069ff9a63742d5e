#include "core/cpu/cpu_backend.h"
#include "core/spectra/peaks.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <fmt/core.h>

#include <complex>
#include <numbers>
#include <random>

using namespace sidelobe;

namespace {

const std::vector<Window> windows{
    {WindowKind::Hann},           {WindowKind::Hamming},    {WindowKind::Blackman},
    {WindowKind::BlackmanHarris}, {WindowKind::FlatTop},    {WindowKind::Kaiser, 3},
    {WindowKind::Kaiser, 9},      {WindowKind::Kaiser, 25}, {WindowKind::Rectangular}};

/// The rate equals the size, so frequencies are in bins.
struct Sine {
    double bins = 0;
    double amplitude = 1;
    double phase = 0;
};

struct Signal {
    std::vector<Sine> sines;
    bool complex = false;
    int64_t lengthInFrames = 1;
    double noise = 0;
};

double decibelsOff(double value, double expected) {
    return std::abs(20 * std::log10(value / expected));
}

} // namespace

class PeaksTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;
    CpuBackend cpu{1};
    std::mt19937 random{7};

    double uniform(double low, double high) { return low + (high - low) * double(random()) / 0x1p32; }

    Spectrum spectrumOf(const Signal& signal, const AnalysisSettings& settings) {
        std::normal_distribution<double> normal;
        std::vector<double> numbers;
        for (int64_t n = 0; n < signal.lengthInFrames * settings.size; ++n) {
            std::complex<double> value{signal.noise * normal(random), signal.noise * normal(random)};
            for (const Sine& sine : signal.sines)
                value += std::polar(sine.amplitude, sine.phase + 2 * std::numbers::pi * sine.bins *
                                                                     double(n) / double(settings.size));
            numbers.push_back(value.real());
            if (signal.complex)
                numbers.push_back(value.imag());
        }
        const Channel channel = scratch.channel(numbers, signal.complex, double(settings.size));
        return computeSpectrum(cpu, channel, wholeOf(channel), settings);
    }

    void checkCleanTone(const Signal& signal, const AnalysisSettings& settings) {
        const Sine& sine = signal.sines.front();
        const std::vector<Peak> peaks = findPeaks(spectrumOf(signal, settings), 2);
        const Peak first = peaks.empty() ? Peak() : peaks.front();
        const std::string what =
            fmt::format("{} {}, complex {}, {} frames: {} at {} read as {} at {}, of {} peaks",
                        setting("window").get(settings), settings.size, signal.complex, signal.lengthInFrames,
                        sine.amplitude, sine.bins, first.amplitude, first.frequencyHz, peaks.size());
        QVERIFY2(std::abs(first.frequencyHz - sine.bins) < 0.01, what.c_str());
        QVERIFY2(decibelsOff(first.amplitude, sine.amplitude) < 0.01, what.c_str());
        // Rounding has lines of its own, far down.
        QVERIFY2(peaks.size() == 1 || peaks[1].amplitude < 1e-6 * sine.amplitude, what.c_str());
    }

private slots:
    void aCleanToneIsReadAnywhereBetweenBins() {
        for (const Window& window : windows)
            for (const bool complex : {false, true})
                for (const int64_t size : {32, 255, 1024})
                    for (const double offset : {0.0, 0.012, -0.03, 0.25, -0.4, 0.5, uniform(-0.5, 0.5)})
                        checkCleanTone({{{std::round(double(size) / 4) + offset, 0.3, uniform(0, 6)}},
                                        complex,
                                        random() % 2 == 0 ? 1 : 4},
                                       {.size = size, .window = window});
    }

    void aRealToneIsReadNearItsMirrorImage() {
        for (const Window& window : windows) {
            // The two main lobes must still be apart.
            const double nearest = window.beta > 20 || window.kind == WindowKind::FlatTop ? 4 : 2.5;
            for (int trial = 0; trial < 24; ++trial) {
                const double distance = nearest + uniform(0, 6);
                checkCleanTone(
                    {{{trial % 2 == 0 ? distance : 128 - distance, 2, uniform(0, 6)}}, false, 1 + trial % 3},
                    {.size = 256, .window = window});
            }
        }
    }

    void aComplexToneIsReadAtTheCentreAndAtBothEnds() {
        for (const double bins : {0.0, -0.3, -128.0, -127.7, 127.4, 127.8})
            checkCleanTone({{{bins, 1e-19}}, true}, {.size = 256});
    }

    /// A tone on a bin leaks nothing, so its rounding errors stand alone.
    void roundingGivesNoPeaks() {
        for (int trial = 0; trial < 400; ++trial) {
            const Sine sine{std::round(uniform(5, 120)), uniform(1, 2), uniform(0, 6)};
            QCOMPARE(findPeaks(spectrumOf({{sine}, trial % 2 == 0}, {.size = 256}), 5).size(), 1);
        }
    }

    void everyScaleGivesItsLevel() {
        // Hann's noise bandwidth is 1.5 bins.
        const std::vector<std::tuple<Scale, double, double>> levels{{Scale::Amplitude, 3, 3},
                                                                    {Scale::Rms, std::sqrt(4.5), 3},
                                                                    {Scale::Power, 4.5, 9},
                                                                    {Scale::Density, 3, 6},
                                                                    {Scale::Asd, std::sqrt(3), std::sqrt(6)}};
        for (const auto& [scale, realLevel, complexLevel] : levels) {
            for (const bool complex : {false, true}) {
                const Peak peak =
                    findPeaks(spectrumOf({{{40.37, 3}}, complex}, {.size = 256, .scale = scale}), 1).at(0);
                QVERIFY(decibelsOff(peak.amplitude, 3) < 0.001);
                QVERIFY(decibelsOff(peak.level, complex ? complexLevel : realLevel) < 0.001);
            }
        }
    }

    void nyquistIsAPeakAndARealOffsetIsNot() {
        const auto peaks = findPeaks(spectrumOf({{{0, 5}, {128, 2}}, false, 4, 1e-4}, {.size = 256}), 9);
        QCOMPARE(peaks.size(), 1);
        QCOMPARE(peaks[0].frequencyHz, 128.0);
        QVERIFY(decibelsOff(peaks[0].amplitude, 2) < 0.01);
    }

    void anOffsetOrAToneOnABinHidesNoWeakToneBesideIt() {
        for (const WindowKind kind :
             {WindowKind::Hann, WindowKind::BlackmanHarris, WindowKind::Rectangular}) {
            for (const auto& [strong, complex] : {std::pair{0.0, false}, {0.0, true}, {300.0, false}}) {
                const Sine weak{strong + 8.53, 5e-5};
                const auto peaks =
                    findPeaks(spectrumOf({{{strong, 5}, weak}, complex, 8, 1e-6},
                                         {.size = 2048, .window = {kind}, .precision = Precision::Double}),
                              9);
                QCOMPARE(peaks.size(), strong > 0 || complex ? 2 : 1);
                QVERIFY(std::abs(peaks.back().frequencyHz - weak.bins) < 0.01);
                QVERIFY(decibelsOff(peaks.back().amplitude, weak.amplitude) < 0.05);
            }
        }
    }

    void theSidelobesOfAToneNearlyOnABinAreNoPeaks() {
        for (const Window& window : windows)
            for (const double beside : {0.0, 1e-4, -1e-3, 0.01, -0.03})
                for (const int64_t frames : {1, 8})
                    QCOMPARE(findPeaks(spectrumOf({{{0, 5}, {200 + beside, 1, 1}}, false, frames, 1e-5},
                                                  {.size = 1024, .window = window}),
                                       9)
                                 .size(),
                             1);
    }

    void aToneInsideAMainLobeMakesNoPeakOfItsSidelobes() {
        for (const double beside : {0.8, 1.5})
            QCOMPARE(findPeaks(spectrumOf({{{400, 1}, {400 + beside, 0.01}}, false, 8},
                                          {.size = 4096, .window = {WindowKind::Hamming}}),
                               9)
                         .size(),
                     1);
    }

    void theOrderIsByInterpolatedAmplitude() {
        const auto peaks = findPeaks(spectrumOf({{{30, 0.95}, {90.5, 1}}}, {.size = 256}), 1);
        QVERIFY(std::abs(peaks.at(0).frequencyHz - 90.5) < 0.01);
    }

    void aHumpIsOnePeakAtItsOwnLevel() {
        Spectrum spectrum = spectrumOf({}, {.size = 2048, .scale = Scale::Amplitude});
        for (int bin = 0; bin < std::ssize(spectrum.levels); ++bin)
            spectrum.levels[bin] = 1e-4 + std::exp(-std::pow((bin - 400) / 60.0, 2));
        const auto peaks = findPeaks(spectrum, 9);
        QCOMPARE(peaks.size(), 1);
        QCOMPARE(peaks[0].amplitude, 1.0001);
    }

    void noiseAloneHasNoPeaks() {
        for (const Pool average : {Pool::Mean, Pool::Max, Pool::Min}) {
            for (const Window& window : windows) {
                for (const int64_t frames : {1, 30}) {
                    const AnalysisSettings settings{.size = 1024, .window = window, .average = average};
                    QVERIFY2(findPeaks(spectrumOf({{}, false, frames, 1}, settings), 9).empty(),
                             fmt::format("{} {} {}", int(average), int(window.kind), frames).c_str());
                }
            }
        }
    }

    void aWeakSpurOutranksSidelobesAndRipple() {
        for (const Window& window : windows) {
            const bool leaky = window.kind == WindowKind::Rectangular || window.kind == WindowKind::Hamming ||
                               window.beta == 3;
            const double spur = leaky ? 0.01 : 3e-4;
            const auto peaks = findPeaks(
                spectrumOf({{{100.4, 1}, {700.2, spur}}, false, 8, 1e-5}, {.size = 2048, .window = window}),
                9);
            QCOMPARE(peaks.size(), 2);
            QVERIFY(std::abs(peaks[1].frequencyHz - 700.2) < 0.1);
        }
    }
};

QTEST_GUILESS_MAIN(PeaksTest)
#include "peaks_test.moc"
