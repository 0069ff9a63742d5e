// Copying a pane as Python.

#include "core/present/result_json.h"
#include "core/project/arranging.h"
#include "tests/ui/copied_python.h"
#include "tests/ui/measuring_rigs.h"
#include "ui/session/defining.h"
#include "ui/shell/commands/python_script.h"

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// Two channels: 0.5 at 1000 Hz, and 0.1 at 3000 Hz that grows.
void openPair(Workbench& bench, const char* name, OpenOptions options = {}) {
    std::vector<float> samples;
    for (int index = 0; index < 2 * 8192; ++index) {
        const double at = index / 8192.0;
        samples.insert(samples.end(), {float(0.5 * sine(1000, at)), float(0.1 * at * sine(3000, at))});
    }
    options.insert({{"format", "f32"}, {"rate", "8.192k"}, {"channels", "2"}});
    bench.window.open({bench.scratch.write(name, std::as_bytes(std::span(samples)))}, options);
    returnTo(bench.window);
}

void measure(Workbench& bench, const Request& request) {
    bench.session.edit([&](Workspace& workspace) { showMeasurement(workspace, request); });
    returnTo(bench.window);
    bench.window.pageView().current().takeFocus();
}

} // namespace

class PythonTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }
    void init() {
        if (*whyNoPython() != 0)
            QSKIP(whyNoPython());
    }

    void everyPaneGivesTheNumbersThatItExports_data() {
        QTest::addColumn<QString>("kind");
        for (const PaneType& type : paneTypes)
            if (type.kind != PaneKind::Measurement)
                QTest::newRow(type.name) << type.name;
    }

    void everyPaneGivesTheNumbersThatItExports() {
        QFETCH(QString, kind);
        Workbench bench;
        const char* name = "it's \"a\" \\n\npair é\xff.raw";
        // Qt cannot remove a file whose name is not UTF-8.
        const QScopeGuard removal([&] { std::filesystem::remove(bench.scratch.path(name)); });
        openPair(bench, name, {{"gain", "-2"}, {"calibrate", "0:gain=3,unit=V;1:unit=µm"}});
        bench.session.choose({{0, 1}, {0, 0}});
        bench.session.edit([](Workspace& workspace) {
            setting("window").set(workspace.settings.analysis, "kaiser:7.5");
            setting("rbw").set(workspace.settings.analysis, "50");
            setting("scale").set(workspace.settings.analysis, "asd");
            workspace.view.seconds = {0.4, 1.1};
        });
        selectTime(bench.session, {0.3, 1.2});
        bench.trigger("change-" + kind);
        bench.window.pageView().current().takeFocus();
        const PaneModel& model = *bench.window.currentPane().model();
        QCOMPARE(paneTypes.at(size_t(model.pane().kind)).name, kind);

        const bool samples = showsSamples(model.pane());
        const Json got =
            valueAfter(copiedPython(bench), samples ? "samples.tolist()" : "result.array().tolist()");
        numbersExport(model, bench.scratch.path("pane.csv"), false)({});
        const auto rows = numbersIn(bench.scratch.path("pane.csv"));
        // Samples and spectrograms come without their times.
        const size_t skipped = samples || kind == "spectrogram" ? 1 : 0;
        QVERIFY(rows.size() > 10);
        QCOMPARE(got.size(), rows.size());
        for (size_t row = 0; row < rows.size(); ++row) {
            QVERIFY(rows[row].size() >= 3 && got.item(row).size() == rows[row].size() - skipped);
            for (size_t column = skipped; column < rows[row].size(); ++column)
                QVERIFY(within(got.item(row).item(column - skipped).numberOr(NAN), rows[row][column], 1e-6));
        }
    }

    void everyAnalysisGivesTheNumbersOfTheWindow_data() { addRowForEachAnalysis(); }

    void everyAnalysisGivesTheNumbersOfTheWindow() {
        QFETCH(QString, name);
        Workbench bench;
        openAndMeasure(bench, analysisNamed(name.toStdString()));
        QVERIFY(bench.measured().result());
        bench.measured().takeFocus();
        const Json printed = valueAfter(copiedPython(bench), "result['channels']");
        QVERIFY(printed.size() > 0);
        QVERIFY(numbersAlike(channelsJson(*bench.measured().results(), false)["channels"], printed) > 0);
    }

    void derivedChannelsOfSeveralFilesNeedNoFileOfTheirOwn() {
        Workbench bench;
        openPair(bench, "one.raw");
        openPair(bench, "two.raw", {{"gain", "4"}});
        const std::string one = expressionNameOf(bench.session, {0, 0});
        const std::string two = expressionNameOf(bench.session, {1, 0});
        defineAndShow(bench.session, {}, "class", two + " -\n" + one, "g");
        returnTo(bench.window);
        defineAndShow(bench.session, {}, "both", "2 * class - " + one, "m/s²");
        returnTo(bench.window);
        // 2 (2 − 0.5) − 0.5
        constexpr double amplitude = 2.5;
        bench.focus(bench.waveform());
        QVERIFY(within(valueAfter(copiedPython(bench), "samples[1]").numberOr(NAN),
                       amplitude * sine(1000, 1 / 8192.0), 1e-6));

        for (const Parameters& named : {Parameters(), Parameters{{"channel", "both"}}}) {
            measure(bench, {"waveform", named, {{"rms", 1.0, 1.5}, {"rms", 0.5, 2.0}}});
            const QString script = copiedPython(bench);
            QVERIFY(script.endsWith("\nprint(result)\n"));
            const Json got =
                valueAfter(script, "[result['rms'], 'm/s²' in str(result), 'FAIL' in str(result)]");
            QVERIFY(within(got.item(0).numberOr(NAN), amplitude / std::sqrt(2), 1e-6));
            QVERIFY(got.item(1) == Json(true) && got.item(2) == Json(true));
            bench.session.activate({0, 1});
        }
    }

    void textStaysText() {
        using Form = Computation::Option::Form;
        const QStringList texts{"007",
                                "0101",
                                "1.50",
                                "1e3",
                                "-0",
                                "1_0",
                                " 2",
                                "20k",
                                "0,2",
                                "nan",
                                "inf",
                                "0.00001",
                                "12345678901234567890",
                                "٣",
                                "",
                                "True",
                                "\\",
                                "\"\"\"",
                                "{x}\\N{DASH}",
                                "a\r\n\tb",
                                "é\u00a0\u2028😀",
                                "\"); raise SystemExit(1) #"};
        const QStringList numbers{"0", "-3", "48000", "0.5", "-12.25"};
        Computation computation{.files = {{0, "any"}},
                                .analysis = "any",
                                .backend = "gpu",
                                .gpu = {.device = 1, .memoryLimitBytes = 512 << 20}};
        for (const QString& text : texts + numbers)
            computation.options.push_back({"n" + std::to_string(computation.options.size()), text});
        computation.options.insert(computation.options.end(),
                                   {{"from", "5", Form::File}, {"no-iq", {}, Form::Flag}});
        // In place of the package, something that only notes its arguments.
        const QString listener =
            "import sys, unittest.mock\nsys.modules['sidelobe'] = unittest.mock.Mock()\n";
        const Json got =
            valueAfter(listener + pythonFor(computation),
                       "{name: [type(value).__name__, str(value)] for name, value in "
                       "(recording.run.call_args.kwargs | sidelobe.configure.call_args.kwargs).items()}");
        const auto argument = [&](const std::string& name) {
            return toQString(got[name].item(0).textOr() + ' ' + got[name].item(1).textOr());
        };
        for (qsizetype index = 0; index < texts.size() + numbers.size(); ++index) {
            const QString text = (texts + numbers)[index];
            QCOMPARE(argument("n" + std::to_string(index)), (index < texts.size() ? "str "
                                                             : text.contains('.') ? "float "
                                                                                  : "int ") +
                                                                text);
        }
        QCOMPARE(argument("from_"), "str 5");
        QCOMPARE(argument("no_iq"), "bool True");
        QCOMPARE(argument("backend"), "str gpu");
        QCOMPARE(argument("gpu_device"), "int 1");
        QCOMPARE(argument("gpu_memory"), "int 512");
    }

    void theWindowSaysWhatItCannotCopy() {
        Workbench bench;
        openPair(bench, "one.raw");
        openPair(bench, "two.raw");
        bench.session.choose({{0, 0}, {1, 0}});
        bench.focus(bench.spectrum());
        QVERIFY(copiedPython(bench).contains("one.raw"));
        QVERIFY(bench.messages.back().text.endsWith("other files, rates or start times were left out."));

        measure(bench, {"waveform", {{"channel", "one.raw:0,two.raw:1"}}});
        QCOMPARE(bench.measured().results()->size(), 2U);
        QCOMPARE(copiedPython(bench), "");
        QVERIFY(bench.messages.back().text.contains("takes the channels of one file"));

        measure(bench, {"deviation"});
        QCOMPARE(copiedPython(bench), "");
        QVERIFY(bench.messages.back().text.contains("has no result"));
    }
};

QTEST_MAIN(PythonTest)
#include "python_test.moc"
