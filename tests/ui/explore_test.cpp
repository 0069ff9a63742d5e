// Seeing, moving and reading numbers, by mouse and keyboard.

#include "core/present/color_map.h"
#include "tests/ui/workbench.h"
#include "ui/panes/si_ticker.h"
#include "ui/panes/spectrogram_plot.h"

#include <fstream>
#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// 1 kHz at half of full scale with a third harmonic 40 dB down, and from 6 s on 2.5 kHz in their place.
double twoParts(double seconds) {
    return seconds < 6 ? 0.5 * sine(1000, seconds) + 0.005 * sine(3000, seconds) : 0.1 * sine(2500, seconds);
}

QImage pictureOf(NavigablePlot* plot) {
    return plot->grab(plot->axisRect()->rect()).toImage();
}

/// For each column of the image, the sum of a measure of its pixels.
std::vector<int> columnSums(const QImage& image, const std::function<int(QRgb)>& measure) {
    std::vector<int> sums(image.width());
    for (int x = 0; x < image.width(); ++x)
        for (int y = 0; y < image.height(); ++y)
            sums[x] += measure(image.pixel(x, y));
    return sums;
}

} // namespace

class ExploreTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Workbench> bench_;
    NavigablePlot* spectrogram_ = nullptr;

    Workbench& opened() {
        bench_->open(bench_->write("two.f32", 16000, 10, twoParts), "16k");
        return *bench_;
    }

private slots:
    void init() {
        applyTheme(darkTheme());
        bench_ = std::make_unique<Workbench>();
        spectrogram_ = bench_->spectrogram();
    }

    void cleanup() { bench_.reset(); }

    void aBurstOf200MicrosecondsInAnHourIsOnTheFirstPicture() {
        constexpr int rateHz = 50'000;
        constexpr int burstSecond = 2345;
        std::mt19937 random(3);
        std::string noise(rateHz + 3600, 0);
        std::ranges::generate(noise, [&] { return char(int(random() % 3) - 1); });
        {
            std::ofstream file(bench_->scratch.path("hour.i8"), std::ios::binary);
            for (int second = 0; second < 3600; ++second) {
                std::string samples = noise.substr(second, rateHz);
                for (int index = 0; second == burstSecond && index < 10; ++index)
                    samples[12345 + index] = char(120 * sine(0.2, index));
                file << samples;
            }
        }
        bench_->open(bench_->scratch.path("hour.i8"), "50k", "i8");
        QCOMPARE(bench_->shown(Dimension::Time), (Interval{0, 3600}));

        const auto standsOut = [&](const std::vector<int>& sums, double ratio) {
            const auto highest = std::ranges::max_element(sums);
            const auto rivals = std::ranges::count_if(sums, [&](int sum) { return sum * ratio > *highest; });
            return rivals <= 2 &&
                   within(double(highest - sums.begin()), burstSecond / 3600.0 * double(sums.size()), 1.5);
        };
        const QImage picture = pictureOf(spectrogram_);
        const int noiseGray = qGray(picture.pixel(picture.rect().center()));
        QVERIFY(
            standsOut(columnSums(picture, [&](QRgb pixel) { return qGray(pixel) > noiseGray + 80; }), 10));
        const auto isTrace = [](QRgb pixel) { return pixel == muted(theme().trace(0)).rgb(); };
        QVERIFY(standsOut(columnSums(pictureOf(bench_->waveform()), isTrace), 10));
    }

    void theAxesHideNoEdgeOfThePicture() {
        const auto humAndClick = [](double seconds) {
            return 0.1 * sine(10, seconds) + (seconds > 0.01 && seconds < 0.0101 ? 0.8 : 0);
        };
        bench_->open(bench_->write("hum.f32", 16000, 60, humAndClick), "16k");
        bench_->type("size", "256");
        const QImage picture = pictureOf(spectrogram_);
        const QPoint middle = picture.rect().center();
        QCOMPARE_GT(qGray(picture.pixel(middle.x(), picture.height() - 1)), 180);
        QCOMPARE_GT(qRed(picture.pixel(0, middle.y())), 180);
    }

    void theWheelZoomsAboutThePointerDownToSamples() {
        Workbench& bench = opened();
        NavigablePlot* const waveform = bench.waveform();
        const QPoint point = pointOf(waveform, 2.5, 0);
        const double seconds = waveform->xAxis->pixelToCoord(point.x() + 0.5);
        bench.turnWheel(waveform, point, 5);
        QVERIFY(within(bench.shown(Dimension::Time).size(), 10 * std::pow(0.75, 5), 1e-9));
        QVERIFY(within(waveform->xAxis->pixelToCoord(point.x() + 0.5), seconds, 1e-9));
        QCOMPARE(rangeOf(*spectrogram_->xAxis), rangeOf(*waveform->xAxis));
        QCOMPARE(spectrogram_->axisRect()->width(), waveform->axisRect()->width());

        for (int turn = 0; turn < 40; ++turn)
            bench.turnWheel(waveform, point, 1);
        QVERIFY(within(bench.shown(Dimension::Time).size(), 4.0 / 16000, 1e-9));
        bench.hover(waveform, point);
        const auto sample = std::llround(*waveform->underPointer(Dimension::Time) * 16000);
        QVERIFY2(bench.readout().contains("sample " + QString::number(sample)), qPrintable(bench.readout()));
        QVERIFY(bench.readout().contains(
            formatSi(float(twoParts(double(sample) / 16000)), "FS", 7).remove(QChar(0x202f))));
    }

    void boxPanKeysAndHistoryMoveTheView() {
        Workbench& bench = opened();
        bench.drag(spectrogram_, pointOf(spectrogram_, 2, 6000), pointOf(spectrogram_, 4, 2000),
                   Qt::ControlModifier);
        const Interval boxed = bench.shown(Dimension::Time);
        QVERIFY(within(boxed.low, 2, 0.03) && within(boxed.high, 4, 0.03));
        QVERIFY(within(bench.spectrum()->xAxis->range().lower, 2000, 120));

        bench.drag(spectrogram_, pointOf(spectrogram_, 3.5, 4000), pointOf(spectrogram_, 2.5, 4000));
        QVERIFY(within(bench.shown(Dimension::Time).low, boxed.low + 1, 0.01));
        bench.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(bench.shown(Dimension::Time), boxed);
        bench.press(Qt::Key_Right, Qt::AltModifier);
        bench.press(Qt::Key_Right);
        QVERIFY(within(bench.shown(Dimension::Time).low, boxed.low + 1.25, 0.02));
        bench.press(Qt::Key_Plus);
        QVERIFY(within(bench.shown(Dimension::Time).size(), boxed.size() / 2, 1e-9));

        QWidget* const overview = bench.find("overview");
        bench.click(overview, {leftMargin + spectrogram_->axisRect()->width() * 8 / 10, 15});
        QVERIFY(within(bench.shown(Dimension::Time).center(), 8, 0.03));
        bench.press(Qt::Key_F);
        QCOMPARE(bench.shown(Dimension::Time), (Interval{0, 10}));
        QCOMPARE(bench.shown(Dimension::Frequency), (Interval{0, 8000}));
    }

    void theSpectrumFollowsADraggedRange() {
        Workbench& bench = opened();
        QCOMPARE(bench.cell("peaks", 0, 1), "1.00000 kHz");
        bench.drag(spectrogram_, pointOf(spectrogram_, 6.5, 4000), pointOf(spectrogram_, 9, 4000),
                   Qt::ShiftModifier);
        QCOMPARE(bench.cell("peaks", 0, 1), "2.50000 kHz");
        QCOMPARE(bench.cell("peaks", 0, 2), "−20.00 dBFS");

        const Channel& channel = *bench.session.activeChannel();
        const Interval seconds = *bench.session.workspace().selectionSeconds;
        const Spectrum expected =
            computeSpectrum(bench.session.backend(), channel,
                            rangeBetween(channel, seconds.low, seconds.high), bench.session.analysis());
        QCOMPARE(bench.traces().spectrum.levels, expected.levels);
        const QString captions = bench.spectrum()->captionText();
        for (const QString& fact :
             QStringList{"RBW 5.859 Hz", QString::number(expected.averages) + " averages", "0 dBFS"})
            QVERIFY2(captions.contains(fact), qPrintable(captions));
        bench.press(Qt::Key_Escape);
        QCOMPARE(bench.cell("peaks", 0, 1), "1.00000 kHz");
    }

    void thePointerReadsTheDataOnEitherAxis() {
        Workbench& bench = opened();
        for (int axis = 0; axis < 2; ++axis) {
            QStringList readouts;
            for (const int offset : {-1, 0, 1}) {
                bench.hover(spectrogram_, pointOf(spectrogram_, 3, 1000) + QPoint(0, offset));
                readouts.append(bench.readout());
            }
            QVERIFY2(readouts.filter("−6.02 dBFS").size() == 1, qPrintable(readouts.join('|')));
            bench.press(Qt::Key_L);
        }
    }

    void coloursAndScalesCostNoFft() {
        Workbench& bench = opened();
        const std::shared_ptr<Scan> pass = bench.pictures().view()->firstPass();
        const int64_t pictures = bench.pictures().pictureNumber();
        const QImage before = pictureOf(spectrogram_);
        const Interval automatic = bench.pictures().colorRangeDb();
        const QRect bar = static_cast<SpectrogramPlot*>(spectrogram_)->colorBar();
        bench.drag(spectrogram_, bar.center(), bar.center() + QPoint(0, bar.height() / 4));
        QVERIFY(within(bench.pictures().colorRangeDb().low, automatic.low + automatic.size() / 4, 1));
        QVERIFY(pictureOf(spectrogram_) != before);
        bench.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(pictureOf(spectrogram_), before);

        bench.pressIn("colorMap", Qt::Key_Down);
        bench.pressIn("scale", Qt::Key_Up);
        QCOMPARE(pictureOf(spectrogram_).pixel(10, 10), colorMap("viridis")[0]);
        QVERIFY(bench.cell("peaks", 0, 2).endsWith("dBFS/Hz"));
        QVERIFY(bench.pictures().view()->firstPass() == pass);
        QCOMPARE(bench.pictures().pictureNumber(), pictures);
    }

    void cursorsAndMarkersMeasure() {
        Workbench& bench = opened();
        bench.type("end", "5");
        bench.hover(spectrogram_, pointOf(spectrogram_, 2, 1000));
        bench.press(Qt::Key_1);
        bench.hover(spectrogram_, pointOf(spectrogram_, 7, 2500));
        bench.press(Qt::Key_2);
        bench.drag(spectrogram_, pointOf(spectrogram_, 7, 6000), pointOf(spectrogram_, 8, 6000));
        QVERIFY(within(bench.cell("cursors", 2, 1).chopped(2).toDouble(), 6, 0.03));

        NavigablePlot* const spectrum = bench.spectrum();
        QTest::mouseDClick(spectrum, Qt::LeftButton, {}, pointOf(spectrum, 3040, -70));
        QCOMPARE(bench.cell("markers", 0, 1), "3.00000 kHz");
        bench.press(Qt::Key_P);
        QCOMPARE(bench.cell("markers", 0, 2), "−6.02 dBFS");
        bench.press(Qt::Key_H, Qt::ShiftModifier);
        QCOMPARE(bench.cell("markers", 2, 0), "H3");
        QCOMPARE(bench.cell("markers", 2, 4), "−40.00 dBc");
        bench.press(Qt::Key_N);
        QCOMPARE(bench.cell("markers", 0, 2), "−46.02 dBFS");
    }

    void resolutionIsASizeOrAnRbw() {
        Workbench& bench = opened();
        bench.type("rbw", "24 Hz");
        QCOMPARE(bench.find<QComboBox>("size")->currentText(), "1000");
        bench.type("size", "2k");
        QCOMPARE(bench.find<QLineEdit>("rbw")->text(), "12 Hz");
        bench.type("size", "lots");
        QVERIFY(bench.messages.back().text.contains("lots"));
        bench.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(bench.traces().spectrum.resolution.size, int64_t(1000));
        bench.press(Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(bench.traces().spectrum.resolution.size, int64_t(2000));
    }

    void undoingADifferenceFitsTheLevelsAgain() {
        Workbench& bench = opened();
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_R);
        bench.press(Qt::Key_D);
        bench.press(Qt::Key_Up, Qt::ShiftModifier);
        QVERIFY(!bench.spectrum()->yAxis->range().contains(-20));
        bench.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(bench.spectrum()->yAxis->range().contains(-20));
    }

    void holdsAndPersistenceShowWhatTheMeanHides() {
        Workbench& bench = opened();
        bench.tick("alsoMax");
        bench.tick("alsoMin");
        QVERIFY(within(bench.traces().shown.at(1).trace.levelAt(2500), -20, 0.01));
        QVERIFY(bench.traces().shown.at(2).trace.levelAt(2500) < -100);
        NavigablePlot* const spectrum = bench.spectrum();
        const auto hot = [&] {
            const auto isHot = [](QRgb pixel) { return pixel == colorMap("inferno")[255]; };
            return std::ranges::max(columnSums(pictureOf(spectrum), isHot));
        };
        QCOMPARE(hot(), 0);
        bench.tick("persistence");
        QVERIFY(hot() > 0);
    }

    void aTypedRateIsNotCalledAnOption() {
        QStringList texts;
        for (const QLabel* label : opened().find("files")->parentWidget()->findChildren<QLabel*>())
            texts << label->text();
        QVERIFY(texts.join(' ').contains("rate was entered") && !texts.join(' ').contains("--"));
    }

    void clippingIsFlagged() {
        QVERIFY(!opened().waveform()->captionText().contains("Clipped"));
        std::vector<int16_t> samples(50'000, 100);
        samples[30'000] = 32767;
        bench_->open(bench_->scratch.write("loud.i16", std::as_bytes(std::span(samples))), "8k", "i16");
        QVERIFY(bench_->waveform()->captionText().contains("Clipped"));
    }

    void axesStayReadableAt2400MHzWithA1kHzSpan() {
        Plot plot;
        plot.setViewport({0, 0, 900, 300});
        plot.setQuantity(plot.xAxis, "Frequency", "Hz");
        plot.xAxis->setRange(0, 1e13);
        plot.replot();
        QCOMPARE(plot.xAxis->label(), "Frequency (THz)");
        plot.xAxis->setRange(2.4e9 - 500, 2.4e9 + 500);
        plot.replot();
        QCOMPARE(plot.xAxis->label(), "Frequency (Hz from 2.4 GHz)");
        QVERIFY(plot.xAxis->tickVectorLabels().contains("−400") &&
                plot.xAxis->tickVectorLabels().contains("200"));
        QCOMPARE(formatSi(999.96, "Hz"), "1 kHz");
        QCOMPARE(formatSi(2e-19, "strain"), "200 ×10⁻²¹ strain");
        QCOMPARE(formatToStep(4.2125e-21, "strain", 4e-25), "4.2125 ×10⁻²¹ strain");
    }

    void colourMapsRiseEvenlyInLightness() {
        const auto lightness = [](QRgb color) {
            const auto linear = [](int part) {
                return part <= 10 ? part / 3294.6 : std::pow((part / 255.0 + 0.055) / 1.055, 2.4);
            };
            const double luminance =
                0.2126 * linear(qRed(color)) + 0.7152 * linear(qGreen(color)) + 0.0722 * linear(qBlue(color));
            return luminance > 0.008856 ? 116 * std::cbrt(luminance) - 16 : 903.3 * luminance;
        };
        for (const std::string& name : colorMapNames()) {
            const ColorMap& colors = colorMap(name);
            for (int index = 0; index < 256; ++index)
                QVERIFY(within(lightness(colors[index]),
                               std::lerp(lightness(colors[0]), lightness(colors[255]), index / 255.0), 0.6));
        }
    }
};

QTEST_MAIN(ExploreTest)
#include "explore_test.moc"
