#include "core/dsp/scale.h"
#include "core/dsp/window_response.h"

#include <QTest>

#include <numbers>

using namespace sidelobe;

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void windowsArePeriodic() {
        const std::vector<double> hann = makeWindow({WindowKind::Hann}, 4);
        const std::vector<double> expected{0, 0.5, 1, 0.5};
        for (size_t n = 0; n < 4; ++n)
            QVERIFY(std::abs(hann[n] - expected[n]) < 1e-15);
        QCOMPARE(makeWindow({WindowKind::Hann}, 1), std::vector{1.0});
        QCOMPARE(makeWindow({WindowKind::Kaiser, 0}, 3), (std::vector{1.0, 1.0, 1.0}));
    }

    void noiseBandwidthsHaveTheirClosedForm() {
        QCOMPARE(sumsOf(makeWindow({WindowKind::Rectangular}, 77)).noiseBins, 1.0);
        QCOMPARE(sumsOf(makeWindow({WindowKind::Hann}, 77)).noiseBins, 1.5);
        QCOMPARE(sumsOf(makeWindow({WindowKind::Hamming}, 64)).noiseBins,
                 1 + 0.46 * 0.46 / (2 * 0.54 * 0.54));
    }

    void theResponseEqualsADirectSum() {
        const std::vector<Window> windows{{WindowKind::Hann},      {WindowKind::Hamming},
                                          {WindowKind::FlatTop},   {WindowKind::Rectangular},
                                          {WindowKind::Kaiser, 2}, {WindowKind::Kaiser, 14}};
        for (const Window& window : windows) {
            for (const int64_t size : {9, 64, 255, 1000}) {
                const std::vector<double> values = makeWindow(window, size);
                const WindowResponse response(window, size);
                for (const double offset : {0.0, 0.3, -1.0, 2.5, -40.2, double(size) - 1.4, double(size)}) {
                    std::complex<double> sum;
                    for (int64_t n = 0; n < size; ++n)
                        sum += values[n] * std::polar(1.0, std::numbers::pi * offset * double(size - 2 * n) /
                                                               double(size));
                    const double limit = window.kind == WindowKind::Kaiser ? 1 / double(size * size) : 1e-12;
                    QVERIFY(std::abs(response.at(offset) - sum / sumsOf(values).sum) < limit);
                }
            }
        }
    }

    void aFullScaleToneIsZeroDbfs() {
        QCOMPARE(toDecibels(2, Scale::Amplitude), fullScaleDecibels(2, Scale::Amplitude, false));
        QCOMPARE(toDecibels(std::numbers::sqrt2, Scale::Rms), fullScaleDecibels(2, Scale::Rms, false));
        QCOMPARE(toDecibels(2, Scale::Power), fullScaleDecibels(2, Scale::Power, false));
        QCOMPARE(toDecibels(4, Scale::Power), fullScaleDecibels(2, Scale::Power, true));
    }

    void unitsAreGrouped() {
        QCOMPARE(levelUnit(Scale::Density, "V", true), "V²/Hz");
        QCOMPARE(levelUnit(Scale::Asd, "m/s²", true), "(m/s²)/√Hz");
        QCOMPARE(levelUnit(Scale::Density, "", false), "unit²/(cycle/sample)");
    }
};

QTEST_GUILESS_MAIN(WindowTest)
#include "window_test.moc"
