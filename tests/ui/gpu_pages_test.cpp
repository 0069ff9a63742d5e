// The comparison, the timing, the benchmark and the device page. What only a GPU can give is made up here.

#include "tests/reference/wrong_backend.h"
#include "tests/ui/dialog_hands.h"
#include "ui/diagnostics/bench_page.h"
#include "ui/diagnostics/compare_panel.h"
#include "ui/diagnostics/device_page.h"
#include "ui/diagnostics/shipped_results.h"
#include "ui/diagnostics/stage_chart.h"
#include "ui/shell/page_bar.h"

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

void openTone(Workbench& bench) {
    bench.open(bench.write("tone.f32", 8192, 8,
                           [](double seconds) {
                               return 0.5 * sine(1000, seconds) + 0.01 * sine(250 * seconds, seconds);
                           }),
               "8192");
}

/// Compares `subject` with the CPU, and shows that as if it were a GPU with these times.
void presentAsGpu(Workbench& bench, Backend& subject) {
    const Channel& channel = *bench.session.activeChannel();
    const Origin origin{bench.session.activeFile()->path, channel, wholeOf(channel),
                        bench.session.analysis()};
    Comparison comparison = compareBackends(bench.session.engine().backend(BackendChoice::Cpu), subject,
                                            channel, origin.range, origin.settings);
    comparison.subjectName = "GPU (fused), single";
    comparison.cpu.timing = {.plan = 0.05, .read = 0.2, .compute = 0.7, .total = 1};
    comparison.gpu = {.backend = "gpu",
                      .path = "fused",
                      .timing = {0.3, 0.02, 0.15, 0.12, 0.04, 0.001, 0.5},
                      .samples = 1'000'000,
                      .uploadedBytes = 4'000'000};
    comparison.gpuRepeated = {
        .backend = "gpu", .path = "fused", .timing = {.compute = 0.04, .total = 0.05}, .samples = 1'000'000};
    comparison.speedups = {
        {5.28, 0.95, 0.18, true, false, "with transfers, without start-up, against all 8 CPU cores"},
        {19, 0.95, 0.05, false, false, "without transfers, against all 8 CPU cores"}};
    auto* panel = bench.find<ComparePanel>("comparePanel");
    bench.window.pageBar().showOwnPage(panel);
    panel->present(viewOf(origin, comparison));
    bench.window.waitUntilIdle();
}

/// A PC whose GPU overtakes its CPU at size 4096 with transfers, and at 256 without.
BenchResults otherComputer() {
    BenchResults results{"lab-7", "Some CPU", 8, "Some GPU", "0.1.0", BusRates{12e9, 11e9}};
    for (int64_t size = 64; size <= 65536; size *= 4) {
        const double cpuSeconds = 1e-9 * double(size);
        results.points.push_back({{}, size, 1, Precision::Single, "cpu", "fftw", cpuSeconds, cpuSeconds});
        results.points.push_back(
            {{}, size, 1, Precision::Single, "gpu", "cufft", 2e-6 + cpuSeconds / 4, 1e-7 + cpuSeconds / 50});
    }
    return results;
}

/// With SIDELOBE_TEST_PICTURES set to a folder, the pages can be seen as they look with a GPU.
void keepPicture(QWidget* widget, const QString& name) {
    if (const QString folder = qEnvironmentVariable("SIDELOBE_TEST_PICTURES"); !folder.isEmpty())
        widget->grab().save(folder + '/' + name + ".png");
}

} // namespace

class GpuPagesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { prepareApplication(); }

    void oneKeyComparesAndSaysWhoTookPart() {
        Workbench bench;
        openTone(bench);
        bench.focus(bench.spectrum());
        bench.press(Qt::Key_G, Qt::ControlModifier);
        const QString verdict = bench.find<QLabel>("verdict")->text();
        const GpuStatus gpu = bench.session.engine().gpuStatus();
        QVERIFY2(verdict.startsWith(gpu.usable()
                                        ? "The GPU and the CPU agree"
                                        : "No GPU took part. Single and double precision on the CPU agree"),
                 qPrintable(verdict));
        QVERIFY(bench.find<QLabel>("compareFacts")
                    ->text()
                    .contains(gpu.usable() ? "with transfers" : toQString(gpu.message)));
        for (const PlotTrace& trace : bench.pane("comparePlots").traces)
            QVERIFY(within(valueAt(trace, 1000), 20 * std::log10(0.5), 0.05));
        QCOMPARE(bench.pane("comparePlots").traces.at(1).name.starts_with("GPU"), gpu.usable());
        QCOMPARE_GT(bench.find("comparePlots")->height(), 400);
        QCOMPARE(bench.window.size(), QSize(1280, 720));

        QVERIFY(bench.find<QLabel>("compareSubject")->text().startsWith("tone.f32"));
        bench.tick("forceCufft");
        QVERIFY(bench.find<QLabel>("compareSubject")->text().contains("earlier"));
        QVERIFY(bench.session.analysis().forceCufft);
        bench.click(bench.find("exportComparison"));
        nameFile(bench.window, bench.scratch.path("both.csv"));
        QCOMPARE(numbersIn(bench.scratch.path("both.csv")).size(), size_t(2049));
    }

    void aSpectrogramAndAWaveformAreComparedAsSuch() {
        Workbench bench;
        openTone(bench);
        bench.press(Qt::Key_G, Qt::ControlModifier);
        QVERIFY(bench.find<QLabel>("verdict")->text().contains(" agree"));
        const PlotImage cells = bench.pane("comparePlots").image.value();
        QCOMPARE(cells.columns, 31);
        QVERIFY(within(cells.values.at(5 * cells.rows + 250), 20 * std::log10(0.5), 0.05));
        keepPicture(&bench.window, "spectrograms");

        bench.window.pageBar().turnTo(0);
        bench.focus(bench.waveform());
        bench.press(Qt::Key_G, Qt::ControlModifier);
        QVERIFY(bench.find<QLabel>("verdict")->text().contains(" agree"));
        QVERIFY(within(std::ranges::max(bench.pane("comparePlots").traces.at(1).y), 0.51, 0.001));
        keepPicture(&bench.window, "envelopes");

        Backend& cpu = bench.session.engine().backend(BackendChoice::Cpu);
        const Origin origin{{}, *bench.session.activeChannel(), {0, 65536}, bench.session.analysis()};
        int caught = 0;
        for (const char* mistake : reference::mistakes) {
            reference::WrongBackend wrong(cpu, mistake);
            caught +=
                compareAs(PaneKind::Spectrogram, cpu, wrong, origin, {}).comparison.check.agrees() ? 0 : 1;
        }
        QCOMPARE(caught, std::ssize(reference::mistakes));
    }

    void aMeasurementIsComparedByItsNumbers() {
        Workbench bench;
        openTone(bench);
        bench.trigger("measure-band");
        bench.press(Qt::Key_G, Qt::ControlModifier);
        QVERIFY(bench.find("resultComparison")->isVisible());
        QCOMPARE(bench.cell("resultComparison", 0, 2), bench.cell("resultComparison", 0, 3));
        QVERIFY(bench.cell("resultComparison", 0, 2).contains("35"));
        const double difference = bench.cell("resultComparison", 0, 4).toDouble();
        QVERIFY(difference > 0 && difference < 1e-5);
    }

    void eachMistakeOfABackEndShows() {
        Workbench bench;
        openTone(bench);
        for (const char* mistake : reference::mistakes) {
            reference::WrongBackend wrong(bench.session.engine().backend(BackendChoice::Cpu), mistake);
            presentAsGpu(bench, wrong);
            keepPicture(&bench.window, mistake);
            QVERIFY2(bench.find<QLabel>("verdict")->text().contains("DISAGREE"), mistake);
            const std::vector<PlotTrace>& errors = bench.pane("comparePlots", 2).traces;
            QVERIFY2(std::ranges::max(errors.at(0).y) > errors.at(1).y.at(0), mistake);
        }
    }

    void timesAreShownForBothBackEnds() {
        Workbench bench;
        openTone(bench);
        QCOMPARE(bench.cell("timedJobs", 0, 0), "Whole recording");
        presentAsGpu(bench, bench.session.engine().backend(BackendChoice::Cpu));
        keepPicture(&bench.window, "comparison");
        QVERIFY(bench.find<QLabel>("compareFacts")->text().startsWith("Speed-up 5.28× with transfers"));
        bench.window.showTab("Timing");
        bench.window.waitUntilIdle();
        keepPicture(&bench.window, "timing");
        const QString chart = bench.find("stageChart")->accessibleDescription();
        QVERIFY2(chart.contains("GPU (fused): 2 MS/s · with transfers, Start-up 300 ms"), qPrintable(chart));
        QVERIFY2(chart.contains("again: 20 MS/s · resident"), qPrintable(chart));

        emit bench.session.jobs().timed({"Spectrum"},
                                        {.backend = "cpu", .timing = {.total = 2}, .samples = 10});
        QCOMPARE(bench.cell("timedJobs", 0, 2), "–");
        emit bench.session.jobs().timed({"Spectrum"},
                                        {.backend = "gpu", .timing = {.total = 0.1}, .samples = 10});
        QCOMPARE(bench.cell("timedJobs", 0, 1) + ", " + bench.cell("timedJobs", 0, 2), "2 s, 100 ms");
        emit bench.session.jobs().timed({"Spectrum"},
                                        {.backend = "gpu", .timing = {.total = 0.2}, .samples = 20});
        QCOMPARE(bench.cell("timedJobs", 0, 1), "–");
    }

    void everyJobIsTimedAndNavigationTakesOneRow() {
        Workbench bench;
        bench.open(bench.write("long.f32", 1 << 20, 2, [](double seconds) { return sine(1000, seconds); }),
                   "1048576");
        for (int step = 0; step < 6; ++step)
            bench.turnWheel(bench.spectrogram(), {300, 60}, 4);
        for (const double end : {0.5, 0.6, 0.7}) {
            selectTime(bench.session, {0.1, end});
            bench.window.waitUntilIdle();
        }
        bench.press(Qt::Key_P, Qt::ShiftModifier);
        bench.hover(bench.spectrogram(), {300, 60});
        bench.press(Qt::Key_E, Qt::ControlModifier);
        nameFile(bench.window, bench.scratch.path("out.npy"), "NumPy");

        // A job that knows nothing of the list.
        JobRunner runner(bench.session.jobs(), {});
        runner.start([channel = *bench.session.activeChannel(), &backend = bench.session.backend()](
                         const Control&) { computeSpectrum(backend, channel, wholeOf(channel), {}); },
                     [] {});
        bench.window.waitUntilIdle();
        QVERIFY(bench.find("stageChart")->accessibleDescription().startsWith("CPU (f"));

        QStringList names;
        for (int row = 0; !bench.cell("timedJobs", row, 0).isEmpty(); ++row)
            names << bench.cell("timedJobs", row, 0);
        QCOMPARE(names, (QStringList{"Analysis", "Export", "Persistence", "Spectrum", "Zoom detail",
                                     "Whole recording", "Opening"}));
        QCOMPARE(bench.cell("timedJobs", 1, 4), "out.npy");
        QCOMPARE(bench.cell("timedJobs", 3, 3), "3");
        QVERIFY(bench.cell("timedJobs", 4, 3).toInt() > 1);
    }

    void stagesThatOverlapShareTheirStart() {
        std::vector<double> starts;
        for (const StageSpan& span : spansOf({1, 2, 5, 5, 5, 5, 9}))
            starts.push_back(span.startSeconds);
        QCOMPARE(starts, (std::vector<double>{0, 1, 3, 3, 3, 3, 0}));
    }

    void aSweepIsRunExportedAndOverlaid() {
        Workbench bench;
        bench.window.action("benchmark")->trigger();
        bench.find<QComboBox>("benchMachine")->setCurrentIndex(0);
        QTest::keyClick(bench.find("benchLargest"), Qt::Key_End);
        QTest::keyClick(bench.find("benchBatch"), Qt::Key_Down);
        QTest::keyClick(bench.find("benchPrecision"), Qt::Key_Down);
        bench.click(bench.find("runBench"));
        const auto traces = [&] { return bench.pane("benchPlot").traces; };
        QCOMPARE(traces().at(0).x, (std::vector<double>{64, 128, 256, 512, 1024}));
        QCOMPARE(traces().at(1).x, (std::vector<double>{100, 1000}));
        QCOMPARE(bench.find<QComboBox>("benchCase")->count(), 1);
        const size_t ownCurves = traces().size();
        QCOMPARE(ownCurves, size_t(bench.session.engine().gpuStatus().usable() ? 6 : 2));
        for (const char* name : {"own.json", "own.csv"}) {
            bench.click(bench.find("exportBench"));
            nameFile(bench.window, bench.scratch.path(name));
        }
        QCOMPARE(readBenchResults(bench.scratch.path("own.json")).points.at(0).samplesPerSecond(true),
                 traces()[0].y[0]);
        QVERIFY(contentsOf(bench.scratch.path("own.csv")).contains("fftw"));

        bench.click(bench.find("overlayBench"));
        nameFile(bench.window, bench.scratch.write("broken.json", "[1, 2"));
        QVERIFY(bench.find<QLabel>("benchNotice")->text().contains("broken.json"));
        writeBenchResults(bench.scratch.path("other.json"), otherComputer());
        bench.click(bench.find("overlayBench"));
        nameFile(bench.window, bench.scratch.path("other.json"));
        keepPicture(bench.find("benchPage"), "benchmark");
        QCOMPARE(traces().size(), ownCurves + 3);
        QCOMPARE(bench.pane("benchPlot").markers.back().x, 256.0);
        const QString findings = bench.find<QPlainTextEdit>("benchFindings")->toPlainText();
        QVERIFY(findings.contains("12 GB/s") &&
                findings.contains("with transfers the GPU wins from size 4096"));
    }

    void measuredMachinesTellWhatAGpuWouldBring() {
        const testing::Scratch scratch;
        BenchResults machine = otherComputer();
        writeBenchResults(scratch.path("a-transform.json"), machine);
        machine.points = {{SweepOperation::Frames, 4096, 64, Precision::Single, "gpu", "fused", 1e-3, 1e-4},
                          {SweepOperation::Frames, 4096, 4096, Precision::Single, "gpu", "fused", 5e-3, 2e-4},
                          {SweepOperation::Frames, 4096, 4096, Precision::Single, "cpu", "fftw", 1, 1}};
        writeBenchResults(scratch.path("a-frames.json"), machine);
        const std::vector<BenchResults> machines = shippedResults(pathText(scratch.path("")));
        QCOMPARE(machines.size(), 1U);
        const QStringList lines = whatGpusWouldTake(machines, 4096, 409'600, Precision::Single, 9);
        QVERIFY2(lines.at(1).startsWith("Some GPU would take about 500 ms, or 20 ms once"),
                 qPrintable(lines.at(1)));
        QVERIFY(
            whatGpusWouldTake(machines, 4096, 10, Precision::Single, 0.01).at(0).contains("needs no GPU"));

        // Each that comes with the program can be drawn.
        Workbench bench;
        bench.trigger("benchmark");
        auto* beside = bench.find<QComboBox>("benchMachine");
        QCOMPARE(beside->count() > 1,
                 !QDir("resources/benchmarks", "*.json").entryList(QDir::Files).isEmpty());
        for (int index = 1; index < beside->count(); ++index) {
            beside->setCurrentIndex(index);
            QVERIFY(!bench.pane("benchPlot").traces.empty());
        }
    }

    void aCancelledSweepKeepsItsPoints() {
        Workbench bench;
        bench.window.action("benchmark")->trigger();
        bench.find<QComboBox>("benchMachine")->setCurrentIndex(0);
        QTest::mouseClick(bench.find("runBench"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(!bench.pane("benchPlot").traces.empty(), 60000);
        bench.click(bench.find("runBench"));
        QVERIFY(bench.find<QLabel>("benchNotice")->text().contains("cancelled"));
        QVERIFY(!bench.pane("benchPlot").traces.empty() && bench.find("exportBench")->isEnabled());
    }

    void theDevicePageReportsAndKeepsChoices() {
        Workbench bench;
        bench.press(Qt::Key_D, Qt::ControlModifier);
        const GpuStatus gpu = bench.session.engine().gpuStatus();
        QVERIFY(
            bench.find<QLabel>("deviceStatus")->text().contains(toQString(gpu.usable() ? "ready" : gpu.fix)));
        bench.click(bench.find("copyReport"));
        QVERIFY(QApplication::clipboard()->text().contains("CPU: usable"));

        auto* page = bench.find<DevicePage>("devicePage");
        Diagnosis diagnosis = bench.session.engine().diagnose();
        diagnosis.gpu = {
            .driverVersion = "12.4",
            .runtimeVersion = "12.9",
            .cufftVersion = "11.4.1",
            .architectures = {50, 86},
            .devices = {{0, "Small card", int64_t(2) << 30, 61}, {1, "Big card", int64_t(24) << 30, 86}}};
        diagnosis.gpuSelfTest = {true, "all is well", 0.1};
        page->present(diagnosis);
        bench.window.waitUntilIdle();
        keepPicture(page, "devices");
        QStringList facts;
        for (const QLabel* fact : page->findChildren<QLabel*>("fact"))
            facts << fact->text();
        for (const char* fact : {"Small card, 2.0 GiB, compute capability 6.1, in use", "Supports CUDA 12.4",
                                 "12.9", "11.4.1", "5.0, 8.6", "Passed in 100 ms: all is well"})
            QVERIFY2(facts.contains(fact), fact);

        for (const char* path : {"gpu-path", "cpu-path"})
            QTest::keyClick(bench.find(path), Qt::Key_Down);
        QVERIFY(bench.session.analysis().forceCufft && bench.session.analysis().forceFftw);
        QTest::keyClick(bench.find("gpuDevice"), Qt::Key_Down);
        bench.find<QSpinBox>("gpuMemory")->selectAll();
        QTest::keyClicks(bench.find("gpuMemory"), "512\r");
        bench.window.waitUntilIdle();
        Session later;
        const MainWindow laterWindow(later);
        QVERIFY(later.gpuOptions() == (GpuOptions{1, 512 << 20}));
    }
};

QTEST_MAIN(GpuPagesTest)
#include "gpu_pages_test.moc"
