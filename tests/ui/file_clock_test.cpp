// The window shows a file's own clock, and its channels meet on that.

#include "tests/ui/dialog_hands.h"

#include <fmt/core.h>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// Two traces of 40 µs, which start at -10 µs and at 5 µs.
void openTraces(Workbench& bench, const OpenOptions& options = {}) {
    std::string text = "Time (ns),a (V),Time (ns),b (V)\n";
    for (int row = 0; row < 4000; ++row)
        text += fmt::format("{0},{2},{1},{2}\n", 10 * row - 10'000, 10 * row + 5000, sine(0.01, row));
    bench.window.open({bench.scratch.write("traces.csv", text)}, options);
    bench.window.waitUntilIdle();
}

} // namespace

class FileClockTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void theAxisAndTheReadoutCanShowIt() {
        Workbench bench;
        openTraces(bench);
        NavigablePlot* plot = bench.waveform();
        const auto labelAt = [&](double seconds) {
            plot->grab();
            for (qsizetype tick = 0; tick < plot->xAxis->tickVector().size(); ++tick)
                if (std::abs(plot->xAxis->tickVector()[tick] - seconds) < 1e-12)
                    return plot->xAxis->tickVectorLabels()[tick];
            return QString();
        };
        QCOMPARE(labelAt(10e-6), "10");
        plot->setFocus();
        bench.press(Qt::Key_T, Qt::ShiftModifier);
        QCOMPARE(labelAt(10e-6), "0");
        QCOMPARE(labelAt(20e-6), "10");
        QCOMPARE(plot->xAxis->label(), "File time (µs)");
        bench.hover(plot, pointOf(plot, 2.5e-6, 0.5));
        QVERIFY2(bench.readout().startsWith("−7."), qPrintable(bench.readout()));
    }

    void aSelectionIsTheSameTimeInEachChannel() {
        Workbench bench;
        openTraces(bench);
        const ChannelRef second{bench.session.workspace().active.value().file, 1};
        selectTime(bench.session, {20e-6, 30e-6});

        QVERIFY(bench.session.selectedRange(second) == (SampleRange{500, 1500}));
        bench.session.activate(second);
        QVERIFY(bench.session.selectedRange(second) == (SampleRange{500, 1500}));
    }

    void keepRowsIgnoresIt() {
        Workbench bench;
        openTraces(bench, {{"keep-rows", "true"}});
        selectTime(bench.session, {20e-6, 30e-6});
        bench.session.activate({bench.session.workspace().active.value().file, 1});
        QVERIFY(bench.session.selectedRange(*bench.session.workspace().active) == (SampleRange{2000, 3000}));
    }
};

QTEST_MAIN(FileClockTest)
#include "file_clock_test.moc"
