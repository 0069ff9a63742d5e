// Every analysis in the Results panel, on several channels and several files.

#include "core/present/result_figure.h"
#include "core/present/result_json.h"
#include "core/present/result_text.h"
#include "core/project/arranging.h"
#include "tests/ui/copied_python.h"
#include "tests/ui/dialog_hands.h"
#include "ui/session/defining.h"
#include "ui/shell/commands/command_line.h"

#include <QProcess>

#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

constexpr int rateHz = 16384;

Path openThree(Workbench& bench, const char* name, const std::vector<float>& samples) {
    const Path path = bench.scratch.write(name, std::as_bytes(std::span(samples)));
    bench.window.open({path}, {{"rate", std::to_string(rateHz)}, {"channels", "3"}});
    returnTo(bench.window);
    return path;
}

/// Three channels of different levels, with a steady tone, a burst, noise, and perhaps a second tone.
Path openRig(Workbench& bench, double secondTone = 0) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-4);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const double at = double(index) / rateHz;
        const double shared = sine(1000, at) + 1e-3 * sine(3000, at) + secondTone * sine(1170, at) +
                              (at >= 3 && at < 3.2 ? 0.01 * sine(5500, at) : 0);
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float(gain * shared + noise(random)));
    }
    return openThree(bench, secondTone > 0 ? "pair.f32" : "rig.f32", samples);
}

/// Bursts of a keyed tone in all three channels.
Path openKeying(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-3);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const int symbol = index % rateHz / 128;
        const bool on = symbol < 32 && (0xabcd5a93U >> symbol & 1) != 0;
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float((on ? gain : 0) * sine(3000, double(index) / rateHz) + noise(random)));
    }
    return openThree(bench, "keying.f32", samples);
}

/// QPSK of 512 symbols a second in all three channels.
Path openModem(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-3);
    std::vector<float> samples;
    double turns = 0;
    for (int index = 0; index < 4 * rateHz; ++index) {
        turns = index % 32 == 0 ? double(random() % 4) / 4 : turns;
        for (const double gain : {0.4, 0.2, 0.05})
            samples.push_back(float(gain * sine(1, 3000.0 * index / rateHz + turns) + noise(random)));
    }
    return openThree(bench, "modem.f32", samples);
}

/// A hit each second in the first channel, and the ringing of a mode in the other two.
Path openKnocks(Workbench& bench) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise(0, 1e-4);
    std::vector<float> samples;
    for (int index = 0; index < 4 * rateHz; ++index) {
        const double since = double((index + rateHz / 4) % rateHz) / rateHz;
        const double ringing = std::exp(-20 * since) * sine(700, since);
        for (const double value : {since == 0 ? 0.5 : 0, 0.2 * ringing, 0.05 * ringing})
            samples.push_back(float(value + noise(random)));
    }
    return openThree(bench, "knocks.f32", samples);
}

void trigger(Workbench& bench, const QString& action) {
    bench.window.refreshCommands();
    bench.window.action(action)->trigger();
    returnTo(bench.window);
}

/// Picks the entry of a list, or else types the text.
void enter(Workbench& bench, const std::string& name, const QString& text) {
    returnTo(bench.window);
    auto* box = bench.find<QComboBox>(name.c_str());
    if (const int index = box != nullptr ? box->findText(text) : -1; index >= 0) {
        box->setCurrentIndex(index);
        emit box->activated(index);
    } else {
        bench.type(name.c_str(), text);
    }
    returnTo(bench.window);
}

QString textOf(const Workbench& bench, const char* label) {
    return bench.find<QLabel>(label)->text();
}

Json printedBy(const QStringList& words) {
    QProcess command;
    command.start(QCoreApplication::applicationDirPath() + "/sidelobe-cli", words + QStringList{"--json"});
    command.waitForFinished();
    if (command.exitCode() != 0 && command.exitCode() != int(ErrorKind::CheckFailed))
        qFatal("%s", command.readAllStandardError().constData());
    return Json::parse(command.readAllStandardOutput().toStdString());
}

QString baselineOf(const Path& rig) {
    QString output = pathText(rig) + ".json";
    printedBy({"baseline", pathText(rig), "--channels=3", "--rate", QString::number(rateHz), "-o", output});
    return output;
}

/// Adds it for all channels. If it needs more, the values of its example are tried one by one.
bool add(Workbench& bench, const Analysis& analysis, const Path& rig) {
    trigger(bench, "measure-" + toQString(analysis.name));
    if (analysis.runJointly == nullptr)
        enter(bench, "parameter-channel", "All");
    for (const Parameter& parameter : analysis.inputs + analysis.parameters) {
        const QRegularExpression option("--" + toQString(parameter.name) + "[ =](\\S+)");
        const QString value = parameter.name == "baseline"
                                  ? baselineOf(rig)
                                  : option.match(toQString(analysis.example)).captured(1);
        if (bench.measured().result() || value.isEmpty() ||
            !bench.find(("parameter-" + parameter.name).c_str()))
            continue;
        const Workspace before = bench.session.workspace();
        enter(bench, "parameter-" + parameter.name, value);
        if (!bench.measured().result())
            bench.session.edit([&](Workspace& workspace) { workspace = before; });
        returnTo(bench.window);
    }
    return bench.measured().result() &&
           std::ranges::count(*bench.measured().results(), "no result", &Result::summary) == 0;
}

/// Opens one recording after another, until one suits the analysis.
Path openAndMeasure(Workbench& bench, const Analysis& analysis) {
    Path path;
    const auto oneTone = +[](Workbench& own) { return openRig(own); };
    const auto twoTones = +[](Workbench& own) { return openRig(own, 1); };
    for (const auto open : {oneTone, twoTones, &openKnocks, &openKeying, &openModem}) {
        bench.session.edit([](Workspace& workspace) { workspace.settings.measurements.clear(); });
        path = open(bench);
        selectTime(bench.session, {0.5, 3.5});
        if (add(bench, analysis, path))
            break;
    }
    return path;
}

bool agree(double one, double other) {
    return one == other || (std::isnan(one) && std::isnan(other)) ||
           within(one, other, 1e-9 * std::abs(other));
}

/// How many numbers `expected` holds, or a negative count if `own` lacks one of them.
int numbersAlike(const Json& own, const Json& expected) {
    constexpr int differs = -1'000'000;
    if (expected.isNumber() || expected.isNull())
        return agree(own.numberOr(NAN), expected.numberOr(NAN)) ? int(expected.isNumber()) : differs;
    int count = 0;
    const auto include = [&](int more) { count = count < 0 || more < 0 ? differs : count + more; };
    for (size_t index = 0; expected.isArray() && index < expected.size(); ++index)
        include(own.size() == expected.size() ? numbersAlike(own.item(index), expected.item(index))
                                              : differs);
    // The window looks for every doubt, and the command line only for those that it needs.
    for (const auto& [key, value] : expected.members())
        include(key == "doubts" || key == "notes" ? 0 : numbersAlike(own[key], value));
    return count;
}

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

    void everyAnalysisGivesTheNumbersOfTheCommandLine_data() {
        QTest::addColumn<QString>("name");
        for (const Analysis& analysis : analysisTable())
            QTest::newRow(analysis.name.c_str()) << toQString(analysis.name);
    }

    void everyAnalysisIsCopiedAsPython_data() { everyAnalysisGivesTheNumbersOfTheCommandLine_data(); }

    void everyAnalysisIsCopiedAsPython() {
        if (*whyNoPython() != 0)
            QSKIP(whyNoPython());
        QFETCH(QString, name);
        Workbench bench;
        openAndMeasure(bench, analysisNamed(name.toStdString()));
        QVERIFY(bench.measured().result());
        bench.measured().takeFocus();
        const Json printed = valueAfter(copiedPython(bench), "result['channels']");
        QVERIFY(printed.size() > 0);
        QVERIFY(numbersAlike(channelsJson(*bench.measured().results(), false)["channels"], printed) > 0);
    }

    void everyAnalysisGivesTheNumbersOfTheCommandLine() {
        QFETCH(QString, name);
        const std::string wanted = name.toStdString();
        const Analysis& analysis = analysisNamed(wanted);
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
