// Following files while they are written.

#include "core/present/result_json.h"
#include "tests/ui/dialog_hands.h"
#include "ui/live/level_meter.h"
#include "ui/session/defining.h"
#include "ui/session/live.h"
#include "ui/session/scan_store.h"

#include <fstream>
#include <random>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

constexpr int rateHz = 8000;

/// Appends tones in a little noise to a file, in one of several formats.
class Writer {
public:
    Writer(Workbench& bench, const std::string& name) : bench_(bench), path_(bench.scratch.path(name)) {
        if (path_.extension() == ".wav") {
            // Its sizes stay 0, as they do until a recorder closes its file.
            append(std::string_view(
                "RIFF\0\0\0\0WAVEfmt \x10\0\0\0\3\0\1\0\x40\x1f\0\0\0\x7d\0\0\4\0\x20\0data\0\0\0\0", 44));
        } else if (path_.extension() == ".sigmf-data") {
            std::ofstream(Path(path_).replace_extension("sigmf-meta"))
                << R"({"global": {"core:datatype": "rf32_le", "core:sample_rate": 8000}, "captures": []})";
        } else {
            append(path_.extension() == ".csv" ? "volts\n" : "");
        }
    }

    void follow() { bench_.session.live().follow(path_, {{"rate", "8k"}}); }

    void write(double seconds, double amplitude, double frequencyHz = 1000) {
        std::string bytes;
        for (const int64_t end = count_ + std::llround(seconds * rateHz); count_ < end; ++count_) {
            const auto value =
                float(amplitude * sine(frequencyHz, double(count_) / rateHz) + noise_(random_));
            if (path_.extension() == ".csv")
                bytes += QString::number(value, 'g', 9).toStdString() + '\n';
            else
                bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
        append(bytes);
    }

    /// Writes, and waits until the window shows it.
    void show(double seconds, double amplitude, double frequencyHz = 1000) {
        write(seconds, amplitude, frequencyHz);
        await();
    }

    void await() {
        const auto isShown = [this] {
            const std::shared_ptr<const Recording> recording = bench_.session.library().recording(0);
            return recording && recording->channels[0].sampleCount() == count_;
        };
        if (!QTest::qWaitFor(isShown, 20'000))
            qFatal("%lld samples were not shown. %s", qlonglong(count_),
                   qPrintable(bench_.messages.isEmpty() ? bench_.session.live().problem()
                                                        : bench_.messages.back().text));
        bench_.window.waitUntilIdle();
    }

    const Path& path() const { return path_; }

private:
    void append(std::string_view bytes) const {
        std::ofstream(path_, std::ios::binary | std::ios::app) << bytes;
    }

    Workbench& bench_;
    Path path_;
    int64_t count_ = 0;
    std::mt19937 random_{1}; // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> noise_{0, 1e-3};
};

double amplitudeShown(const Workbench& bench) {
    return bench.traces().peaks.at(0).amplitude;
}

bool sameSpectra(const Workbench& one, const Workbench& other) {
    return one.traces().spectrum.averages == other.traces().spectrum.averages &&
           std::ranges::equal(
               one.traces().spectrum.levels, other.traces().spectrum.levels,
               [](double own, double expected) { return within(own, expected, 2e-3 * expected + 1e-13); });
}

} // namespace

class LiveTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void itEndsAsTheFinishedFileOpens_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"a.f32", "a.wav", "a.sigmf-data", "a.csv"})
            QTest::newRow(name) << name;
    }

    void itEndsAsTheFinishedFileOpens() {
        QFETCH(QString, name);
        Workbench bench;
        Writer writer(bench, name.toStdString());
        writer.follow();
        QCOMPARE(bench.find<QLabel>("liveState")->text(), "Waiting");
        for (const double seconds : {0.01, 0.3, 2.1, 3.0, 0.013, 7.7})
            writer.show(seconds, seconds / 10, 100 * seconds + 500);
        QVERIFY(within(bench.shown(Dimension::Time).high, 13.123, 1e-9));
        QVERIFY(within(bench.shown(Dimension::Time).size(), 10, 1e-9));
        writer.write(1, 0.1);
        bench.trigger("stopLive");
        writer.await();
        QTRY_VERIFY(!bench.find("liveBar")->isVisible());
        bench.window.waitUntilIdle();

        Workbench finished;
        finished.window.open({writer.path()}, {{"rate", "8k"}});
        finished.window.waitUntilIdle();
        QVERIFY(sameSpectra(bench, finished));
    }

    void onlyTheNewPartIsRead() {
        Workbench bench;
        Writer writer(bench, "a.f32");
        writer.write(200, 0.5);
        writer.follow();
        writer.await();
        defineAndShow(bench.session, {}, "low",
                      "lowpass(" + expressionNameOf(bench.session, {0}) + ", 2000)");
        bench.window.waitUntilIdle();
        for (int step = 0; step < 3; ++step) {
            writer.show(1, 0.5);
            QCOMPARE(bench.session.activeChannel()->name, "low");
            const ChannelView& view = *bench.pictures().view();
            QCOMPARE(view.channel().sampleCount(), (201 + step) * rateHz);
            QVERIFY(view.firstPass()->complete());
            QVERIFY(view.firstPass()->report().samples < 10 * rateHz);
        }
        QVERIFY(within(amplitudeShown(bench), 0.5, 1e-3));
    }

    void theMeanIsExponentialOrRunning() {
        Workbench bench;
        Writer writer(bench, "a.f32");
        writer.follow();
        writer.show(30, 0.8);
        for (int step = 0; step < 10; ++step)
            writer.show(1, 0.2);
        QVERIFY(within(amplitudeShown(bench), 0.2, 1e-3));
        bench.session.live().setRecentSeconds(0);
        writer.show(0.01, 0.2);
        QVERIFY(within(amplitudeShown(bench), std::sqrt((30 * 0.64 + 10 * 0.04) / 40), 5e-3));
    }

    void whatAFileAlreadyHeldFadesWithAge() {
        Workbench bench;
        Writer writer(bench, "a.f32");
        writer.write(20, 0.8);
        writer.write(10, 0.2);
        writer.follow();
        writer.await();
        QVERIFY(within(amplitudeShown(bench), 0.2, 1e-3));
    }

    void aLookBackPausesAndOneKeyReturns() {
        Workbench bench;
        Writer writer(bench, "a.f32");
        writer.follow();
        writer.show(20, 0.1);
        writer.show(1, 0.5);
        QString level = static_cast<LevelMeter*>(bench.find("levelMeter"))->text();
        QVERIFY(within(level.replace("−", "-").section(' ', 0, 0).toDouble(), -6, 0.15));
        bench.spectrogram()->pan(Qt::Horizontal, -0.5);
        QCOMPARE(bench.find<QLabel>("liveState")->text(), "Paused");
        writer.write(5, 0.1);
        QTest::qWait(100);
        QVERIFY(within(bench.shown(Dimension::Time).high, 16, 1e-6));
        bench.focus(bench.spectrogram());
        bench.press(Qt::Key_End);
        writer.await();
        QVERIFY(within(bench.shown(Dimension::Time).high, 26, 1e-6));
    }

    void aLimitIsHeldOverTheTimeInView() {
        Workbench bench;
        Writer writer(bench, "a.f32");
        writer.follow();
        writer.show(12, 0.1);
        bench.session.edit([](Workspace& workspace) {
            showMeasurement(workspace, {"waveform", {}, {{"max", {}, 0.3}}});
        });
        const auto verdict = [&] { return verdictSuffix(bench.session.measurements().outcome(0)); };
        writer.show(1, 0.1);
        QTRY_COMPARE(verdict(), ": PASS");
        bench.trigger("previousPage");
        writer.show(0.1, 0.5);
        QTRY_COMPARE(verdict(), ": FAIL");
        writer.show(11, 0.1);
        QTRY_COMPARE(verdict(), ": PASS");
        bench.trigger("stopLive");
        bench.trigger("nextPage");
        QTRY_COMPARE(verdict(), ": FAIL");
    }

    void theWarningsAreThoseOfTheFinishedFile() {
        Workbench bench;
        Writer writer(bench, "a.wav");
        writer.write(1, 0.5);
        writer.follow();
        writer.show(1, 0.5);
        QVERIFY(bench.messages.isEmpty());
        bench.trigger("stopLive");
        QTRY_COMPARE(bench.messages.size(), 1);

        Workbench finished;
        finished.window.open({writer.path()}, {{"rate", "8k"}});
        finished.window.waitUntilIdle();
        QCOMPARE(bench.messages.back().text, finished.messages.value(0).text);
    }

    void aFileThatStartsAgainIsReadAgain() {
        Workbench bench;
        Writer first(bench, "a.f32");
        first.follow();
        bench.session.live().setRecentSeconds(0);
        first.show(5, 0.8);
        first.show(1, 0.8);
        std::filesystem::resize_file(first.path(), 0);
        Writer second(bench, "a.f32");
        second.show(8, 0.1);
        QVERIFY(within(amplitudeShown(bench), 0.1, 1e-3));
    }
};

QTEST_MAIN(LiveTest)
#include "live_test.moc"
