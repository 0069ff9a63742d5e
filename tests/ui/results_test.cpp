// Every analysis in the Results panel, on several channels and several files.

#include "core/present/result_figure.h"
#include "core/present/result_json.h"
#include "core/present/result_text.h"
#include "core/project/arranging.h"
#include "tests/ui/measuring_rigs.h"
#include "ui/session/defining.h"
#include "ui/shell/commands/command_line.h"

#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// The share of the widget's columns in which something is not grey, as data are and axes are not.
double colouredShare(QWidget& widget) {
    const QImage picture = widget.grab().toImage();
    int coloured = 0;
    for (int x = 0; x < picture.width(); ++x) {
        int y = 0;
        while (y < picture.height() && picture.pixelColor(x, y).hsvSaturation() < 80)
            ++y;
        coloured += int(y < picture.height());
    }
    return double(coloured) / picture.width();
}

double curveAt(const Workbench& bench, size_t pane, double x) {
    return valueAt(bench.resultPane(pane).traces.at(0), x);
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void everyAnalysisGivesTheNumbersOfTheCommandLine_data() { addRowForEachAnalysis(); }

    void everyAnalysisGivesTheNumbersOfTheCommandLine() {
        QFETCH(QString, name);
        const Analysis& analysis = analysisNamed(name.toStdString());
        Workbench bench;
        const Path path = openAndMeasure(bench, analysis);
        const MeasurementView& panel = bench.measured();
        QVERIFY2(panel.result(), qPrintable(textOf(bench, "resultNotice")));

        QStringList words{"measure",       name,     pathText(path),         "--channels=3",
                          "--backend=cpu", "--rate", QString::number(rateHz)};
        if (!analysis.ignoresSelection)
            words << "--start=0.5"
                  << "--end=3.5";
        for (const auto& [parameter, value] : panel.request().parameters)
            words << toQString("--" + parameter) + '=' + toQString(value);
        const Json printed = printedBy(words)["channels"];
        QCOMPARE(panel.results()->size(), printed.size());
        QVERIFY(analysis.runJointly != nullptr ? printed.size() > 0 : printed.size() == 3);
        const Json copied =
            printedBy(commandsFor(computationOf(bench.session, panel.request())).back().mid(1));
        QVERIFY(numbersAlike(copied["channels"], printed) > 0);

        for (size_t channel = 0; channel < printed.size(); ++channel) {
            enter(bench, "resultChannel", bench.find<QComboBox>("resultChannel")->itemText(int(channel)));
            const Result& result = *panel.result();
            const Json expected = printed.item(channel);
            QVERIFY(numbersAlike(resultJson(result), expected) > std::ssize(result.readings));
            for (int row = 0; row < std::ssize(result.readings); ++row) {
                const Quantity& quantity = result.readings[row].quantity;
                Json value = expected;
                for (const QString& key : toQString(quantity.key).split('.'))
                    value = value[key.toStdString()];
                QCOMPARE(bench.cell("result-readings", row, 1),
                         toQString(valueText(quantity, value.numberOr(NAN)))
                             .replace('-', "−")
                             .remove(QChar(0x202f)));
            }
            for (const ResultTable& table : result.tables)
                QCOMPARE(size_t(bench.find<QTreeView>(("result-" + table.key).c_str())->model()->rowCount()),
                         expected[table.key].size());
            if (result.spectrum || result.panes || !result.plot.traces.empty())
                QVERIFY(colouredShare(*panel.plots().at(0)) > 0.1);
        }

        if (panel.result()->arrays.empty() && !panel.result()->spectrum)
            return;
        if (words.removeOne("--channel=all")) {
            enter(bench, "parameter-channel", "Channel 1");
            words << "--channel=1";
        }
        trigger(bench, "exportNumbers");
        nameFile(bench.window, bench.scratch.path("window.csv"));
        const std::string key = panel.result()->arrays.empty() ? "spectrum" : panel.result()->arrays[0].key;
        printedBy(words << "--table" << toQString(key) << "-o"
                        << pathText(bench.scratch.path("command.csv")));
        const auto exported = numbersIn(bench.scratch.path("window.csv"));
        QVERIFY(exported.size() > 1);
        QVERIFY(std::ranges::equal(
            exported, numbersIn(bench.scratch.path("command.csv")),
            [](const auto& one, const auto& other) { return std::ranges::equal(one, other, agree); }));
    }

    void oneInputIsShownAgainstEachOutput() {
        Workbench bench;
        openRig(bench);
        bench.press(Qt::Key_R, Qt::ControlModifier);
        enter(bench, "parameter-output", "All");
        QCOMPARE(bench.find<QComboBox>("resultChannel")->count(), 2);
        QVERIFY(within(curveAt(bench, 0, 1000), 20 * std::log10(0.2 / 0.4), 0.01));
        enter(bench, "resultChannel", "Channel 2");
        QVERIFY(within(curveAt(bench, 0, 1000), 20 * std::log10(0.05 / 0.4), 0.01));

        bench.press(Qt::Key_L);
        QVERIFY(bench.resultPane(2).x.logarithmic);
        QCOMPARE(bench.measured().plots().at(0)->traceNames(), (QStringList{"Channel 2", "Channel 1"}));
        bench.click(bench.find("swapChannels"));
        QVERIFY(within(curveAt(bench, 0, 1000), 20 * std::log10(0.4 / 0.05), 0.01));
        bench.press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(bench.session.workspace().settings.measurements.size(), 1U);
    }

    void aDeadChannelFailsAndLeavesTheOthers() {
        Workbench bench;
        std::vector<float> samples;
        for (int index = 0; index < rateHz; ++index)
            samples.insert(samples.end(), {0, float(sine(1000, double(index) / rateHz))});
        bench.window.open({bench.scratch.write("dead.f32", std::as_bytes(std::span(samples)))},
                          {{"rate", std::to_string(rateHz)}, {"channels", "2"}});
        returnTo(bench.window);
        bench.session.edit([](Workspace& workspace) {
            showMeasurement(workspace, {"distortion", {{"channel", "all"}}, {{"thd_db", {}, -60}}});
        });
        returnTo(bench.window);
        const auto results = bench.measured().results();
        QVERIFY(results && results->size() == 2);
        for (const Result& result : *results)
            QCOMPARE(result.verdicts.at(0).passed(), result.channel == 1);
        QCOMPARE(bench.measured().result()->channel, 0);
        QCOMPARE(figureOf(*results).panes.size(), 1);
    }

    void theMatrixIsAnImage() {
        Workbench bench;
        openRig(bench);
        bench.press(Qt::Key_R, Qt::ControlModifier);

        enter(bench, "parameter-result", "matrix");
        QCOMPARE(bench.resultPane().image.value().columns, 3);
        enter(bench, "parameter-channel", "1-2");
        QCOMPARE(bench.resultPane().image.value().columns, 2);
        QVERIFY(bench.find("resultTables")->isVisible() && !bench.find("swapChannels")->isEnabled());
    }

    void twoFilesGiveTheirTransferFunctionAndDelay() {
        Workbench bench;
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
        std::vector<double> noise(100'010);
        std::ranges::generate(noise, [&] { return std::normal_distribution<>()(random); });
        const auto noiseAt = [&](double seconds, int64_t offset) {
            return noise[std::llround(seconds * 1000) + offset];
        };
        bench.open(bench.write("in.f32", 1000, 100, [&](double at) { return noiseAt(at, 5); }), "1000");
        bench.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(textOf(bench, "resultNotice").contains("needs two"));
        bench.open(bench.write("out.f32", 1000, 90, [&](double at) { return 0.1 * noiseAt(at, 0); }), "1000");
        QVERIFY(within(curveAt(bench, 0, 50), -20, 0.05));
        QVERIFY(within(curveAt(bench, 1, 50), -90, 0.5));
        QVERIFY(within(curveAt(bench, 2, 50), 1, 1e-3));
        QVERIFY(textOf(bench, "resultFacts").contains("aligned by 5 samples"));
        enter(bench, "parameter-size", "4096");
        QVERIFY(textOf(bench, "resultFacts").endsWith("50 % overlap, RBW 366.2 mHz, mean of 42 frames"));
        bench.session.undo();
        returnTo(bench.window);

        bench.click(bench.find("swapChannels"));
        for (const int file : {0, 1}) {
            bench.session.activate({file});
            returnTo(bench.window);
            QVERIFY(within(curveAt(bench, 0, 50), 20, 0.05));
        }
        QVERIFY_THROWS_EXCEPTION(Error, computationOf(bench.session, bench.measured().request()));
        enter(bench, "parameter-result", "correlation");
        QVERIFY(textOf(bench, "resultFacts").contains("(-5.000 samples)"));
        trigger(bench, "exportNumbers");
        nameFile(bench.window, bench.scratch.path("lags.csv"));
        QVERIFY(within(numbersIn(bench.scratch.path("lags.csv")).at(45'000 - 5)[1], 1, 1e-3));

        // A derived channel that is longer than its partner is cut too.
        defineAndShow(bench.session, {}, "low", "lowpass(" + expressionNameOf(bench.session, {0}) + ", 200)");
        enter(bench, "parameter-output", "low");
        QVERIFY2(textOf(bench, "resultFacts").contains("(-5.000 samples)"),
                 qPrintable(textOf(bench, "resultNotice")));
        enter(bench, "parameter-result", "h1");
        QVERIFY(within(curveAt(bench, 0, 50), 20, 0.05));
        trigger(bench, "exportNumbers");
        nameFile(bench.window, bench.scratch.path("h1.csv"));
        QVERIFY(contentsOf(bench.scratch.path("h1.csv")).contains("low = lowpass("));

        bench.open(bench.scratch.path("in.f32"), "2000");
        enter(bench, "parameter-output", "in.f32 #2");
        QVERIFY(textOf(bench, "resultNotice").contains("same sample rate"));
        QVERIFY(bench.resultPane().traces.empty());
    }

    void aStoredViewOfTwoChannelsIsShown() {
        Workbench bench;
        std::filesystem::create_directory(bench.scratch.path("data"));
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
        std::vector<float> samples;
        for (int index = 0; index < 8000; ++index) {
            const float value = std::normal_distribution<float>()(random);
            samples.insert(samples.end(), {value, 5 * value});
        }
        bench.scratch.write("data/run8.f32", std::as_bytes(std::span(samples)));
        std::filesystem::copy_file("tests/core/project/version2.sidelobe",
                                   bench.scratch.path("old.sidelobe"));
        bench.window.open({bench.scratch.path("old.sidelobe")});
        returnTo(bench.window);
        bench.press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(bench.resultPane().y.label, "H2");
        QCOMPARE(bench.resultPane().traces.at(0).x.size(), 129U);
        QVERIFY(within(curveAt(bench, 0, 100), 20, 1e-4));
    }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
