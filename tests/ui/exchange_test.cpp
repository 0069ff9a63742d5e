// Getting things out: exports, the command line and sound.

#include "core/base/json.h"
#include "core/base/platform/system.h"
#include "core/signal/block_reader.h"
#include "tests/ui/dialog_hands.h"
#include "tests/ui/stepped_tone.h"
#include "ui/session/annotations.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/commands/command_line.h"

#ifdef Q_OS_LINUX
#include <csignal>
#include <sys/resource.h>
#endif

using namespace sidelobe;
using namespace sidelobe::ui;
namespace fs = std::filesystem;

namespace {

constexpr Qt::KeyboardModifiers controlShift = Qt::ControlModifier | Qt::ShiftModifier;

[[maybe_unused]] void useSoundConfiguration(const Workbench& bench, const std::string& text) {
    // ALSA would not see that a file has changed within the same second.
    const std::string name = std::to_string(text.size()) + ".conf";
    qputenv("ALSA_CONFIG_PATH", toUtf8(bench.scratch.write(name, text)).c_str());
    qputenv("JACK_DEFAULT_SERVER", "sidelobe-tests");
}

} // namespace

class ExchangeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void closingAsksAboutAnUnfinishedExport() {
        Workbench bench;
        exportInBackground(bench.session, &bench.window, bench.scratch.path("slow.wav"),
                           [](const Control& control) {
                               while (!control.stop.stop_requested())
                                   std::this_thread::sleep_for(std::chrono::milliseconds(1));
                               return Warnings();
                           });
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Close}) {
            QTimer::singleShot(0, &bench.window, [answer] {
                if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
                    box->button(answer)->click();
            });
            QCOMPARE(bench.window.close(), answer == QMessageBox::Close);
        }
    }

    void aPlotGoesOutAsAPicture() {
        Workbench bench;
        bench.open(writeTone(bench), "8192");
        bench.focus(bench.spectrum());
        const auto save = [&](const QString& format) {
            bench.press(Qt::Key_P, Qt::ControlModifier);
            bench.click(bench.find("saveFigure"));
            nameFile(bench.window, bench.scratch.path("plot"), format);
        };
        save("PNG");
        const QImage saved(pathText(bench.scratch.path("plot.png")));
        QCOMPARE(saved.size(), QSize(1920, 1080));
        QVERIFY(bench.spectrum()->rect().contains(bench.spectrum()->axisRect()->rect()));
        const int toneX = 2 * (leftMargin + (960 - leftMargin - rightMargin) * 1000 / 4096);
        int bluest = 0;
        for (int x = toneX - 6; x <= toneX + 6; ++x) {
            const QRgb color = saved.pixel(x, saved.height() / 3);
            bluest = std::max(bluest, qBlue(color) - qRed(color));
        }
        QCOMPARE_GT(bluest, 60);

        bench.press(Qt::Key_C, controlShift);
        QCOMPARE(QApplication::clipboard()->image(), saved);

        save("PDF");
        const QByteArray pdf = contentsOf(bench.scratch.path("plot.pdf"));
        QVERIFY(pdf.startsWith("%PDF") && pdf.trimmed().endsWith("%%EOF"));
    }

    void numbersGoOutWithTheirSettings() {
        Workbench bench;
        bench.open(writeTone(bench), "8192");
        selectTime(bench.session, {1, 2});
        bench.tick("alsoMax");
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("levels.csv"));
        const std::vector<double> row = numbersIn(bench.scratch.path("levels.csv")).at(500);
        QCOMPARE(row.size(), size_t(3));
        QVERIFY(row[0] == 1000 && within(row[1], 0.25 * 0.25 / 2, 1e-7) && within(row[2], row[1], 1e-7));
        QVERIFY(contentsOf(bench.scratch.path("levels.csv")).contains("# window: hann"));

        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("levels"), "Excel");
        QVERIFY(contentsOf(bench.scratch.path("levels.xlsx")).startsWith("PK"));

        bench.focus(bench.spectrogram());
        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("cells"), "NumPy in");
        const Json json = Json::parse(contentsOf(bench.scratch.path("cells.npy.json")).toStdString());
        QCOMPARE(json["settings"]["size"].text(), "4096");
        QCOMPARE(json["columns"].item(500).number(), 1000.0);
        const QByteArray cells = contentsOf(bench.scratch.path("cells.npy"));
        QVERIFY(cells.contains("(7, 2049"));
        const qsizetype toneCell = cells.size() - (7 * 2049 - 500) * qsizetype(sizeof(double));
        QVERIFY(within(qFromLittleEndian<double>(cells.data() + toneCell), 10 * std::log10(0.125), 1e-4));
    }

    void aSelectionGoesOutAndComesBack() {
        Workbench bench;
        bench.open(writeTone(bench), "8192");
        annotate(bench.session, {1.25, 1.5}, std::nullopt);
        selectTime(bench.session, {1, 1.5});
        for (const char* name : {"part.wav", "part.npy", "part.csv", "part.sigmf-meta"}) {
            bench.press(Qt::Key_E, controlShift);
            nameFile(bench.window, bench.scratch.path(name));
            const Channel channel = openRecording(bench.scratch.path(name)).channels.at(0);
            QCOMPARE(channel.sampleCount(), 4096);
            std::array<double, 1> value{};
            BlockReader(channel.source).readValues(3, value);
            QVERIFY(within(value[0], 0.25 * sine(1000, 3 / 8192.0), 1e-7));
        }
        for (const char* name : {"part.wav", "part.csv", "part.sigmf-meta"}) {
            const Recording part = openRecording(bench.scratch.path(name));
            QCOMPARE(part.annotations.at(0).firstSample, 2048);
            QCOMPARE(part.channels[0].start.value().total(), 1.0);
            QCOMPARE(part.channels[0].rateHz.value(), 8192.0);
        }
    }

    void noExportReplacesAnInput() {
        Workbench bench;
        const Path other = writeTone(bench, "other.csv");
        const QByteArray before = contentsOf(other);
        bench.open(other, "8192");
        bench.open(writeTone(bench), "8192");
        for (const Qt::KeyboardModifiers modifiers :
             {controlShift, Qt::KeyboardModifiers(Qt::ControlModifier)}) {
            bench.messages.clear();
            bench.press(Qt::Key_E, modifiers);
            nameFile(bench.window, other);
            QVERIFY(bench.messages.back().text.contains("is an input"));
        }
        QCOMPARE(contentsOf(other), before);
    }

    void aWriteThatFailsLeavesTheOldFile() {
#ifdef Q_OS_LINUX
        Workbench bench;
        bench.open(writeTone(bench), "8192");
        const testing::Scratch folder;
        const Path path = folder.write("old.wav", "kept");
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{20000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        bench.press(Qt::Key_E, controlShift);
        nameFile(bench.window, path);
        setrlimit(RLIMIT_FSIZE, &usual);
        QVERIFY(bench.messages.back().severity == Severity::Error &&
                bench.messages.back().text.contains("old.wav"));
        QCOMPARE(contentsOf(path), "kept");
        QCOMPARE(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
#else
        QSKIP("Only Linux can limit the size of a file here.");
#endif
    }

    void theCopiedCommandGivesTheSameNumbers() {
#ifdef Q_OS_LINUX
        Workbench bench;
        bench.window.open({writeTone(bench, "it's $HOME; a \"tone\".f32")}, {{"rate", "8192"},
                                                                             { "gain",
                                                                               "-2" }});
        bench.window.waitUntilIdle();
        bench.session.edit([](Workspace& workspace) {
            setting("window").set(workspace.settings.analysis, "kaiser:7.5");
            setting("rbw").set(workspace.settings.analysis, "20");
            setting("scale").set(workspace.settings.analysis, "asd");
            workspace.view.seconds = {0.4, 1.7};
        });
        selectTime(bench.session, {0.3, 1.9});
        const std::array names{"waveform.csv", "spectrogram.csv", "spectrum.csv"};
        for (size_t plot = 0; plot < names.size(); ++plot) {
            bench.window.pageView().plots()[qsizetype(plot)]->setFocus();
            bench.window.waitUntilIdle();
            bench.press(Qt::Key_L, controlShift);
            QProcess shell;
            shell.setWorkingDirectory(pathText(bench.scratch.path("")));
            shell.setEnvironment(QProcess::systemEnvironment() << "PATH=" + pathText(moduleFolder()));
            shell.start("/bin/sh", {"-c", QApplication::clipboard()->text().replace(".npy", ".csv")});
            QVERIFY2(shell.waitForFinished() && shell.exitCode() == 0, shell.readAllStandardError());
            bench.press(Qt::Key_E, Qt::ControlModifier);
            nameFile(bench.window, bench.scratch.path("window.csv"));

            const auto ofWindow = numbersIn(bench.scratch.path("window.csv"));
            const auto ofCommand = numbersIn(bench.scratch.path(names[plot]));
            QVERIFY(ofWindow.size() > 10 && ofCommand.size() == ofWindow.size());
            for (size_t row = 0; row < ofWindow.size(); ++row)
                for (size_t column = 0; column < ofWindow[row].size(); ++column)
                    QVERIFY(within(ofCommand[row].at(column), ofWindow[row][column], 1e-6));
        }
#else
        QSKIP("This needs a POSIX shell.");
#endif
    }

    void windowsShellsTakeEveryWordAsItIs() {
        QCOMPARE(quotedFor(Shell::Windows, {"-o", R"(C:\R&D\a b.wav)", "0,1", ""}),
                 R"(-o "C:\R&D\a b.wav" "0,1" "")");
        QCOMPARE(quotedFor(Shell::Windows, {R"(\\pc\c$\Jo's.wav)", "%PATH%"}),
                 R"('\\pc\c$\Jo''s.wav' '%PATH%')");
    }

    void theSelectionIsPlayedOrTheLackOfADeviceIsTold() {
#ifdef Q_OS_LINUX
        Workbench bench;
        bench.open(writeTone(bench), "8192");
        selectTime(bench.session, {1, 1.5});
        for (const char* configuration : {"", "pcm.default { type missing }"}) {
            useSoundConfiguration(bench, configuration);
            bench.messages.clear();
            bench.press(Qt::Key_Space);
            QVERIFY(bench.messages.value(0).text.contains("no sound device"));
        }

        const Path heard = bench.scratch.path("heard.raw");
        useSoundConfiguration(bench, "pcm.default { type file; format raw; slave.pcm { type null } file \"" +
                                         toUtf8(heard) + "\" }");
        bench.messages.clear();
        bench.press(Qt::Key_Space);
        QVERIFY2(bench.messages.isEmpty(), qPrintable(bench.messages.value(0).text));
        const QByteArray bytes = contentsOf(heard);
        int periods = 0;
        float peak = 0;
        bool high = false;
        for (qsizetype at = 0; at + 8 <= bytes.size(); at += 8) {
            const auto left = qFromLittleEndian<float>(bytes.data() + at);
            periods += !high && left > 0.1 ? 1 : 0;
            high = left > 0.1;
            peak = std::max(peak, left);
        }
        QCOMPARE(periods, 500);
        QVERIFY(within(peak, 0.25, 0.02));
        QVERIFY(!bench.window.action("play")->isChecked());
#else
        QSKIP("This needs ALSA's file device.");
#endif
    }
};

QTEST_MAIN(ExchangeTest)
#include "exchange_test.moc"
