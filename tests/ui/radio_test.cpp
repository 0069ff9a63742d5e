// From a box round a burst to its bits, and from events to annotations.

#include "tests/ui/dialog_hands.h"
#include "ui/panels/table.h"

#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

constexpr int rateHz = 48000;
constexpr double symbolRateHz = 100;
const std::string sent = "10101011001110001011010011";
const std::string neighbour = "11001100101010111100010101";

/// Two bursts from 1 s on, keyed on 6 kHz and on 15 kHz, and the first again from 2 s on.
Path openCapture(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 0.01);
    const auto keyed = [](const std::string& bits, double since) {
        const double place = since * symbolRateHz;
        return place >= 0 && place < double(bits.size()) && bits[size_t(place)] == '1' ? 0.3 : 0;
    };
    const Path path = bench.write("capture.f32", rateHz, 3, [&](double at) {
        return (keyed(sent, at - 1) + keyed(sent, at - 2)) * sine(6000, at) +
               keyed(neighbour, at - 1) * sine(15000, at) + noise(random);
    });
    bench.open(path, "48k");
    return path;
}

void measureBox(Workbench& bench, Interval seconds, Interval bandHz, const char* entry) {
    bench.press(Qt::Key_B);
    NavigablePlot* plot = bench.spectrogram();
    bench.drag(plot, pointOf(plot, seconds.low, bandHz.high), pointOf(plot, seconds.high, bandHz.low));
    auto* menu = bench.find<QMenu>("boxMenu");
    menu->setActiveAction(bench.window.action(entry));
    QTest::keyClick(menu, Qt::Key_Return);
    returnTo(bench.window);
}

QString bitsShown(const Workbench& bench) {
    return bench.find<QPlainTextEdit>("resultTexts")->toPlainText();
}

} // namespace

class RadioTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void threeStepsLeadToTheBits() {
        Workbench bench;
        openCapture(bench);
        measureBox(bench, {0.8, 1.5}, {4000, 8000}, "box-bits");
        QVERIFY2(bitsShown(bench).split('\n').contains(toQString(sent)), qPrintable(bitsShown(bench)));
        QCOMPARE(bench.measured().result()->tables.front().rows.size(), 1U);
        QVERIFY(dynamic_cast<ui::Table&>(*bench.find("result-bursts"))
                    .copiedText()
                    .contains("\t'" + toQString(sent)));

        measureBox(bench, {0.8, 1.5}, {13000, 17000}, "box-bits");
        QVERIFY2(bitsShown(bench).split('\n').contains(toQString(neighbour)), qPrintable(bitsShown(bench)));
        QCOMPARE(bench.session.workspace().settings.measurements.size(), 1U);
    }

    void theGridIsMovedAndStretched() {
        Workbench bench;
        openCapture(bench);
        measureBox(bench, {0.8, 1.5}, {4000, 8000}, "box-bits");
        const auto edges = [&] { return bench.resultPane().grids.at(0).edges; };
        const auto dragStrip = [&](double fromSeconds, double toSeconds) {
            NavigablePlot* plot = bench.measured().plots().front();
            const int y = plot->axisRect()->top() + 6;
            bench.drag(plot, {pointOf(plot, fromSeconds, 0).x(), y}, {pointOf(plot, toSeconds, 0).x(), y});
        };
        const auto offsetFromSent = [&] { return std::remainder(edges().at(1) - 1, 1 / symbolRateHz); };
        QVERIFY(within(offsetFromSent(), 0, 5e-4));

        dragStrip(1.1, 1.103);
        QVERIFY(within(offsetFromSent(), 0.003, 1e-3));
        bench.session.undo();
        returnTo(bench.window);
        QVERIFY(within(offsetFromSent(), 0, 5e-4));

        const Interval before{edges().front(), edges().back()};
        dragStrip(before.high, before.center());
        QVERIFY(within(edges()[1] - edges()[0], 0.5 / symbolRateHz, 1e-4));
        QVERIFY2(bitsShown(bench).contains("110011001100111100"), qPrintable(bitsShown(bench)));
    }

    void eventsBecomeAnnotationsThatSigmfKeeps() {
        Workbench bench;
        const Path capture = openCapture(bench);
        const QByteArray samples = contentsOf(capture);
        bench.session.edit([](Workspace& workspace) {
            showMeasurement(workspace, {"events", {{"gap", "0.1"}}});
        });
        returnTo(bench.window);
        const size_t events = bench.measured().result()->tables.front().rows.size();
        QVERIFY(events >= 3);
        for (int clicks = 0; clicks < 2; ++clicks) {
            bench.click(bench.find("annotateRows"));
            QCOMPARE(bench.session.workspace().files.front().annotations.size(), events);
        }

        bench.trigger("exportAnnotations");
        const Path saved = bench.scratch.path("marked.sigmf-meta");
        nameFile(bench.window, saved);
        const Recording reopened = openRecording(saved, {});
        QCOMPARE(reopened.annotations.size(), events);
        QVERIFY(within(double(reopened.annotations.front().firstSample), rateHz, 600));
        QVERIFY(reopened.channels.front().source.path == capture);
        QVERIFY(!std::filesystem::exists(bench.scratch.path("marked.sigmf-data")));
        QCOMPARE(contentsOf(capture), samples);
    }
};

QTEST_MAIN(RadioTest)
#include "radio_test.moc"
