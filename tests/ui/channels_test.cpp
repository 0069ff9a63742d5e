// Whole tasks with many channels and with two files.

#include "core/project/arranging.h"
#include "core/signal/block_reader.h"
#include "tests/ui/dialog_hands.h"
#include "ui/session/defining.h"
#include "ui/shell/commands/command_line.h"
#include "ui/shell/workspace_files.h"

#include <fmt/format.h>
#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// 32 channels with one tone and noise. Channel 10 also has a fault at 2345 Hz, 21 is dead and 27 clips once.
void openRig(Workbench& bench, const char* name = "rig.i16") {
    std::mt19937 random(4);
    std::normal_distribution<double> noise(0, 100);
    std::vector<int16_t> samples;
    for (int index = 0; index < 1 << 16; ++index) {
        for (int channel = 0; channel < 32; ++channel) {
            const double value = 3000 * sine(512, index / 8192.0) + noise(random) +
                                 (channel == 10 ? 200 * sine(2346, index / 8192.0) : 0);
            samples.push_back(int16_t(channel == 21 ? 0 : channel == 27 && index == 0 ? 32767 : value));
        }
    }
    bench.window.open({bench.scratch.write(name, std::as_bytes(std::span(samples)))},
                      {{"rate", "8192"}, {"channels", "32"}});
    bench.window.waitUntilIdle();
}

QString activeName(const Workbench& bench) {
    return toQString(bench.session.activeChannel()->name);
}

void clickRow(Workbench& bench, const char* name, int row, Qt::KeyboardModifiers modifiers = {}) {
    auto* table = bench.find<QTreeView>(name);
    QTest::mouseClick(table->viewport(), Qt::LeftButton, modifiers,
                      table->visualRect(table->model()->index(row, 0)).center());
    bench.window.waitUntilIdle();
}

void measure(Workbench& bench, const Request& request) {
    bench.session.edit([&](Workspace& workspace) { showMeasurement(workspace, request); });
    bench.window.waitUntilIdle();
}

double readingOf(const Result& result, const char* key) {
    for (const Reading& reading : result.readings)
        if (reading.quantity.key == key)
            return reading.value;
    return NAN;
}

} // namespace

class ChannelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void theFaultyAndTheDeadChannelOf32AreFound() {
        Workbench bench;
        openRig(bench);
        QCOMPARE(bench.find<QLabel>("channelSummary")->text(), "Clipped: Channel 27    Dead: Channel 21");
        QCOMPARE(bench.cell("channelTable", 21, 1), "Dead");
        QCOMPARE(bench.cell("channelTable", 27, 1), "Clipped");
        // The RMS of the tone and the noise, as a share of full scale.
        QCOMPARE(
            bench.cell("channelTable", 0, 4),
            formatSi(std::hypot(3000 / std::numbers::sqrt2, 100) / 32768, "FS", 3).remove(QChar(0x202f)));

        QHeaderView* header = bench.find<QTreeView>("channelTable")->header();
        bench.click(header->viewport(), {header->sectionViewportPosition(2) + 20, 5});
        QCOMPARE(bench.cell("channelTable", 0, 0), "Channel 10");
        QCOMPARE(bench.cell("channelTable", 0, 3), "2.346 kHz");
        clickRow(bench, "channelTable", 0);
        QCOMPARE(bench.spectrum()->traceNames(), (QStringList{"Channel 10", "31 others"}));
    }

    void aChannelThatIsCutBelowItsFormatsLimitIsFlagged() {
        Workbench bench;
        const auto three = [](double at) {
            const int64_t channel = std::llround(at * 3 * 8192) % 3;
            const double value = 0.01 * sine(64, at);
            return channel == 1   ? std::clamp(value, -0.005, 0.005)
                   : channel == 2 ? std::copysign(0.005, value)
                                  : value;
        };
        bench.window.open({bench.write("three.f32", 3 * 8192, 2, three)},
                          {{"format", "f32"}, {"rate", "8192"}, {"channels", "3"}});
        bench.window.waitUntilIdle();
        bench.window.action("addPageChannels")->trigger();
        bench.window.waitUntilIdle();
        // Neither a sine that repeats itself nor a square wave is.
        QCOMPARE(bench.find<QLabel>("channelSummary")->text(), "Clipped: Channel 1");
    }

    void everyChannelWithValuesIsCompared() {
        Workbench bench;
        const auto three = [](double at) {
            return std::llround(at * 3 * 8192) % 3 == 0 ? NAN : sine(100, at);
        };
        bench.window.open({bench.write("three.f32", 3 * 8192, 2, three)},
                          {{"format", "f32"}, {"rate", "8192"}, {"channels", "3"}});
        bench.window.waitUntilIdle();
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_G, Qt::ControlModifier);
        QVERIFY(bench.find<QLabel>("compareSubject")->text().endsWith("the worst of 2 channels"));
    }

    void manyChannelsGetTheirHoldsWhenAsked() {
        Workbench bench;
        openRig(bench);
        bench.session.choose({{0, 27}});
        bench.pressIn("average", Qt::Key_Down);
        const Channel& channel = *bench.session.activeChannel();
        const Spectrum expected =
            computeSpectrum(bench.session.backend(), channel, wholeOf(channel), bench.session.analysis());
        QVERIFY(expected.average == Pool::Max && bench.traces().current);
        for (const size_t bin : {256, 700, 2000})
            QVERIFY(within(bench.traces().spectrum.levels.at(bin) / expected.levels[bin], 1, 1e-4));
    }

    void thePointerNamesTheTraceUnderIt() {
        Workbench bench;
        openRig(bench);
        NavigablePlot* spectra = bench.spectrum();
        const QPoint fault = pointOf(spectra, 2346, -52);
        bench.hover(spectra, fault);
        QVERIFY2(bench.readout().contains("Channel 10 −44.3"), qPrintable(bench.readout()));
        bench.click(spectra, fault);
        QCOMPARE(activeName(bench), "Channel 10");

        NavigablePlot* map = bench.plot(PaneKind::ChannelMap);
        const QPoint dead = pointOf(map, 1000, -21.5);
        QCOMPARE_GT(qGray(map->grab().toImage().pixel(dead)), 200);
        QCOMPARE_LT(qGray(map->grab().toImage().pixel(pointOf(map, 1000, -15.5))), 80);
        const std::vector<ChannelRow>& rows = static_cast<SpectrumModel&>(map->model()).traces()->rows;
        QVERIFY(rows[10].odd.levelDb > 25 && rows[21].odd.levelDb > 100 && std::isnan(rows[11].odd.levelDb));
        bench.hover(map, dead);
        bench.click(map, dead);
        QCOMPARE(activeName(bench), "Channel 21");
    }

    void theListShowsWhatItHighlights() {
        Workbench bench;
        openRig(bench);
        clickRow(bench, "files", 3);
        bench.press(Qt::Key_Down);
        QCOMPARE(activeName(bench), "Channel 3");
        for (int step = 0; step < 2; ++step)
            bench.press(Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(bench.waveform()->traceNames(), (QStringList{"Channel 3", "Channel 4", "Channel 5"}));
        bench.type("filesSearch", "31");
        QCOMPARE(bench.waveform()->traceNames(), QStringList{"Channel 31"});
    }

    void aCalibrationIsPastedForManyAndCarriedToAnotherFile() {
        Workbench bench;
        openRig(bench);
        bench.session.choose({{0, 2}, {0, 3}});
        bench.trigger("calibrate");
        QApplication::clipboard()->setText("100\n10,5\n");
        bench.click(bench.find("pasteCalibration"));
        const auto accept = [&] {
            bench.click(
                bench.find("calibrationTable")->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok));
            returnTo(bench.window);
        };
        accept();
        QCOMPARE(bench.cell("channelTable", 2, 4), "0.648 g");
        QCOMPARE(bench.cell("channelTable", 3, 4), "6.17 g");
        QVERIFY(bench.window.workspaceFiles().hasUnsavedWork());

        openRig(bench, "later.i16");
        bench.trigger("calibrateAll");
        bench.find<QPushButton>("takeCalibration")->menu()->actions().at(0)->trigger();
        accept();
        QCOMPARE(bench.session.library().channel({1, 3})->source.gain,
                 bench.session.library().channel({0, 3})->source.gain);
        QCOMPARE(bench.session.library().channel({1, 3})->unit, "g");
    }

    void aDelayIsReadBetweenFourOscilloscopeTraces() {
        Workbench bench;
        std::string text = "Time (ns),CH1 (V),CH2 (V),CH3 (V),CH4 (V)\n";
        for (int row = 0; row < 20'000; ++row)
            text += fmt::format("{},{},{},{},{}\n", row, int(row >= 10'000), int(row >= 10'052),
                                int(row >= 10'100), 3 * int(row >= 10'135));
        bench.window.open({bench.scratch.write("scope.csv", text)});
        bench.window.waitUntilIdle();
        NavigablePlot* traces = bench.waveform();
        QCOMPARE(traces->traceNames(), (QStringList{"CH1", "CH2", "CH3", "CH4"}));

        const auto pointAt = [&](double seconds, int lane) {
            return QPoint(pointOf(traces, seconds, 0).x(),
                          traces->axisRect()->top() + traces->axisRect()->height() * (2 * lane + 1) / 8);
        };
        bench.turnWheel(traces, pointAt(10.06e-6, 0), 14);
        bench.hover(traces, pointAt(10.000e-6, 0));
        bench.press(Qt::Key_1);
        bench.hover(traces, pointAt(10.1355e-6, 3));
        QVERIFY2(bench.readout().contains("CH4") && bench.readout().endsWith("3 V"),
                 qPrintable(bench.readout()));
        bench.press(Qt::Key_2);
        QVERIFY2(traces->captionText().contains(QRegularExpression("Δt 13[56]\\.\\d ns")),
                 qPrintable(traces->captionText()));
        QCOMPARE(bench.cell("cursors", 2, 6), "3 V");
    }

    void aBeforeAndAfterFigureIsMadeOnWhite() {
        applyTheme(darkTheme());
        Workbench bench;
        std::mt19937 random(1);
        std::vector<double> noise(70'000);
        std::ranges::generate(noise, [&] { return std::normal_distribution<>(0, 0.05)(random); });
        const auto machine = [&](double hum, int late) {
            return [&noise, hum, late](double at) {
                return noise[std::llround(at * 8192) + 1000 - late] + hum * sine(1001, at);
            };
        };
        bench.open(bench.write("before.f32", 8192, 8, machine(0.02, 0)), "8192");
        bench.open(bench.write("after.f32", 8192, 8, machine(0.002, 300)), "8192");
        clickRow(bench, "files", 1, Qt::ControlModifier);
        bench.trigger("align");
        QVERIFY2(within(bench.session.startOf({0, 0}), 300.0 / 8192, 1e-5),
                 qPrintable(bench.messages.back().text));
        selectTime(bench.session, {1, 2});
        QCOMPARE(bench.session.selectedRange({1, 0}).first - bench.session.selectedRange({0, 0}).first, 300);

        bench.open(bench.write("loud.f32", 8192, 8, machine(0.8, 0)), "8192");
        bench.open(bench.write("quiet.f32", 8192, 8, machine(0.08, 0)), "8192");
        bench.session.choose({{3, 0}, {2, 0}});
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_P);
        for (const auto& [table, column] : {std::pair{"markers", 6}, {"peaks", 7}})
            QVERIFY2(within(bench.cell(table, 0, column).replace("−", "-").chopped(3).toDouble(), -20, 0.1),
                     qPrintable(bench.cell(table, 0, column)));
        bench.press(Qt::Key_D);
        QCOMPARE_LT(bench.spectrum()->yAxis->range().lower, -20);
        bench.press(Qt::Key_D);

        bench.press(Qt::Key_P, Qt::ControlModifier);
        const QImage plain = bench.find("figureDialog")->grab().toImage();
        QTest::keyClicks(bench.find("figureTitle"), "Pump 3");
        bench.find<QSpinBox>("figureWidth")->setValue(600);
        QAbstractItemModel* legend = bench.find<QTreeView>("figureLegend")->model();
        QCOMPARE(bench.cell("figureLegend", 1, 0), "loud.f32");
        legend->setData(legend->index(1, 1), "Before");
        QCOMPARE(bench.cell("figureLegend", 1, 1), "Before");
        QVERIFY(bench.find("figureDialog")->grab().toImage() != plain);
        bench.click(bench.find("saveFigure"));
        nameFile(bench.window, bench.scratch.path("figure.png"));
        const QImage figure(pathText(bench.scratch.path("figure.png")));
        QCOMPARE(figure.size(), QSize(1200, 1080));
        QCOMPARE(figure.pixelColor(1190, 500), QColor(Qt::white));
        QCOMPARE(bench.spectrum()->traceNames(), (QStringList{"quiet.f32", "loud.f32"}));
        QCOMPARE(bench.spectrum()->grab().toImage().pixelColor(5, 60), darkTheme().canvas);
        applyTheme(lightTheme());
    }

    void aShiftReachesEveryNumber() {
        Workbench bench;
        std::mt19937 random(1);
        std::vector<double> noise(80'000);
        std::ranges::generate(noise, [&] { return std::normal_distribution<>(0, 0.05)(random); });
        const auto machine = [&](int late) {
            return [&noise, late](double at) { return noise[std::llround(at * 8192) + 1000 - late]; };
        };
        bench.open(bench.write("late.f32", 8192, 8, machine(300)), "8192");
        bench.open(bench.write("early.f32", 8192, 8, machine(0)), "8192");
        const std::string expression =
            expressionNameOf(bench.session, {0, 0}) + " - " + expressionNameOf(bench.session, {1, 0});
        const int difference = defineAndShow(bench.session, {}, "d", expression, {});
        bench.window.waitUntilIdle();
        const auto shift = [&](double seconds) {
            bench.session.edit([&](Workspace& workspace) { workspace.file(1)->shiftSeconds = seconds; });
            bench.window.waitUntilIdle();
        };
        shift(300.0 / 8192);
        const ChannelPointer left = bench.session.library().channel({difference});
        std::vector<double> values(left->sampleCount());
        BlockReader(left->source).readValues(0, values);
        QVERIFY(values == std::vector<double>(65536 - 300));
        QVERIFY(within(bench.session.startOf({0, 0}), -300.0 / 8192, 1e-12));
        QVERIFY(within(bench.session.startOf({1, 0}), 0, 1e-12));
        QVERIFY_THROWS_EXCEPTION(Error, computationOf(bench.spectrum()->model()));

        bench.session.choose({{0, 0}, {1, 0}});
        measure(bench,
                {"cross", {{"result", "correlation"}, {"input", "late.f32"}, {"output", "early.f32"}}});
        QVERIFY(within(readingOf(*bench.measured().result(), "delay_samples"), 0, 0.01));
        shift(100.0 / 8192);
        QVERIFY(within(readingOf(*bench.measured().result(), "delay_samples"), -200, 0.01));
        bench.trigger("align");
        QVERIFY(within(bench.session.startOf({1, 0}), 300.0 / 8192, 1e-6));

        selectTime(bench.session, {1, 2});
        measure(bench, {"band", {{"channel", "late.f32,early.f32"}, {"from", "100"}, {"to", "200"}}});
        const std::vector<Result> bands = *bench.measured().results();
        QCOMPARE(bands.at(0).origin.range.first - bands.at(1).origin.range.first, 300);
        QCOMPARE(bands[0].readings.at(0).value, bands[1].readings.at(0).value);
        shift(5);
        QCOMPARE(bench.measured().results()->at(1).summary, "no result");
    }

    void filesOfOneNameAreToldApart() {
        Workbench bench;
        for (const auto& [name, level] : {std::pair{"old/take.f32", 1.0}, {"new/take.f32", 0.1}}) {
            std::filesystem::create_directories(bench.scratch.path(name).parent_path());
            bench.open(
                bench.write(name, 8192, 1, [gain = level](double at) { return gain * sine(1000, at); }),
                "8192");
        }
        bench.session.choose({{0, 0}, {1, 0}});
        bench.window.waitUntilIdle();
        QCOMPARE(bench.spectrum()->traceNames(), (QStringList{"take.f32", "take.f32 #2"}));
        for (const char* word : {"take.f32", "take.f32 #2"})
            measure(bench, {"spectrum", {{"channel", word}}});
        bench.trigger("close");
        QVERIFY(!bench.session.measurements().outcome(0).results);
        QVERIFY(bench.measured().result() &&
                bench.measured().result()->origin.file == bench.scratch.path("new/take.f32"));
    }

    void levelsAreLinearWhereverTheyArePlotted() {
        Workbench bench;
        const Path path = bench.write("mic.f32", 8192, 8, [](double at) { return 0.5 * sine(1000, at); });
        bench.window.open({path},
                          {{"format", "f32"}, {"rate", "8192"}, {"unit", "Pa"}, {"db-reference", "dBSPL"}});
        bench.window.waitUntilIdle();
        const double rms = 0.5 / std::numbers::sqrt2;
        bench.press(Qt::Key_L, Qt::ShiftModifier);
        QVERIFY(within(bench.spectrogram()->valuesAt({4, 1000}).at(0).value.number, rms, 1e-3));
        const auto drawn = [&](const Request& request) {
            measure(bench, request);
            bench.measured().model()->edit([](Pane& pane) { pane.display.linear = true; });
            bench.window.waitUntilIdle();
            return bench.resultPane();
        };
        const PlotPane peak = drawn({"spectrum", {{"scale", "amplitude"}}});
        QVERIFY(peak.y.unit == "Pa peak" && within(valueAt(peak.traces.at(0), 1000), 0.5, 1e-3));
        QVERIFY(
            within(std::ranges::max(drawn({"spectrogram", {{"scale", "power"}}}).image->values), rms, 5e-3));
        defineAndShow(bench.session, {}, "thrice", "3 * " + expressionNameOf(bench.session, {0, 0}), {});
        bench.window.waitUntilIdle();
        QVERIFY(
            within(valueAt(drawn({"cross", {{"input", "mic.f32"}, {"output", "thrice"}}}).traces.at(0), 1000),
                   3, 1e-3));
        const PlotPane bands = drawn({"octave", {{"channel", "mic.f32"}}});
        QVERIFY(bands.y.unit == "Pa rms" && within(valueAt(bands.traces.at(0), 1000), rms, 1e-3));
        // The band is a filled bar.
        NavigablePlot* plot = bench.measured().plots().at(0);
        const QImage picture = plot->grab().toImage();
        QVERIFY(picture.pixel(pointOf(plot, 1040, 0.17)) != picture.pixel(pointOf(plot, 330, 0.17)));
    }

    void aFilterNeedsNoFormula() {
        Workbench bench;
        bench.open(bench.write("hum.f32", 8192, 8,
                               [](double at) { return 0.5 * sine(100, at) + 0.1 * sine(3000, at); }),
                   "8192");
        bench.press(Qt::Key_F, Qt::ControlModifier);
        bench.find<QComboBox>("stepKind")->setCurrentText("High-pass");
        bench.find<QLineEdit>("step-edge")->setText("9k");
        bench.click(bench.find("makeStep"));
        QVERIFY(bench.find("stepNotice")->isVisible() && bench.session.workspace().derived.empty());
        bench.find<QLineEdit>("step-edge")->setText("1 kHz");
        bench.window.waitUntilIdle();
        const PlotTrace& response = bench.pane("stepPreview").traces.at(0);
        QVERIFY(valueAt(response, 100) < -85 && within(valueAt(response, 3000), 0, 0.01));
        bench.click(bench.find("makeStep"));
        returnTo(bench.window);
        QCOMPARE(bench.spectrum()->traceNames(), (QStringList{"Channel_0_high", "hum.f32"}));
        QVERIFY(within(bench.traces().peaks.at(0).frequencyHz, 3000, 0.01));
    }
};

QTEST_MAIN(ChannelsTest)
#include "channels_test.moc"
