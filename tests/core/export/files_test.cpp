#include "core/diagnostics/bench_results.h"
#include "core/io/export/csv.h"
#include "core/io/export/signal_headers.h"
#include "core/io/open.h"
#include "core/present/plot_file.h"
#include "core/spectra/labels.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace sidelobe;

namespace {

std::string contentsOf(const Path& path) {
    const InputFile file(path);
    std::string text(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(text)));
    return text;
}

BenchResults twoSizes() {
    BenchResults results{"Lab 2", "A processor", 8, "A card", "1.0", BusRates{12e9, 11e9}};
    for (const int64_t size : {64, 4096}) {
        results.points.push_back(
            {.size = size, .backend = "cpu", .path = "fftw", .seconds = 2, .secondsWithoutTransfers = 2});
        results.points.push_back({.size = size,
                                  .backend = "gpu",
                                  .path = "cufft",
                                  .seconds = 256 / double(size),
                                  .secondsWithoutTransfers = 0.01});
    }
    return results;
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;

private slots:
    void csvTextStaysText() {
        CsvWriter csv(scratch.path("a.csv"), {{"file", "a,=1;\"@b\n=2"}});
        for (const char* cell : {"=SUM(A1)", " +x", "-1.5", "-1+1", "a;=b", "5\" \xff", "#1"})
            csv.text(cell);
        csv.endRow();
        for (const double cell : {0.1, -qInf(), -qQNaN(), 1e-19})
            csv.number(cell);
        csv.commit();
        QCOMPARE(contentsOf(scratch.path("a.csv")),
                 "# file: a,'=1;''@b =2\n"
                 "'=SUM(A1), '+x,-1.5,'-1+1,\"a;'=b\",\"5\"\" \uFFFD\",\"#1\"\n"
                 "0.1,-inf,nan,1e-19");
    }

    void wavBecomesRf64WhereSizesEnd() {
        std::vector<std::string> warnings;
        SignalHeader header{.channels = {{"x"}}, .rateHz = 8000, .type = NumberType::I16};
        header.sampleCount = (int64_t(1) << 31) - 19;
        QVERIFY(wavHeader(header, warnings).starts_with("RIFF\xfe\xff\xff\xff"));
        header.sampleCount += 1;
        const std::string bytes = wavHeader(header, warnings);
        QVERIFY(bytes.starts_with("RF64\xff\xff\xff\xffWAVEds64"));
        std::array<int64_t, 3> sizes{};
        std::memcpy(sizes.data(), &bytes[20], sizeof sizes);
        const int64_t dataBytes = 2 * header.sampleCount;
        QCOMPARE(sizes,
                 (std::array<int64_t, 3>{std::ssize(bytes) - 8 + dataBytes, dataBytes, header.sampleCount}));
        QCOMPARE(openRecording(scratch.write("a.wav", bytes + "1234")).channels[0].sampleCount(), 2);
    }

    void aFigureReadsBack() {
        const PlotPane pane{{"Time", "s"},
                            {"Size", "", true, Interval{1, 9}},
                            {{"a", {1, 2}, {-qInf(), 4}, 3, true}},
                            {{1, NAN, "top"}},
                            PlotImage{2, 1, 0, 1, 2, 3, {5, 6}, {"Level", "dB"}}};
        writePlotFile(scratch.path("plot.json"), {"Title", "More", {pane}});
        const PlotPane read = readPlotFile(scratch.path("plot.json")).panes.at(0);
        QVERIFY(read.y.logarithmic && read.traces.at(0).dashed);
        QCOMPARE(read.traces[0].y, pane.traces[0].y);
        QCOMPARE(read.markers.at(0).label, "top");
        QVERIFY(std::isnan(read.markers[0].y) && read.y.range == pane.y.range && !read.x.range);
        QCOMPARE(read.image.value().values, pane.image->values);
    }

    void benchResultsReadBack() {
        writeBenchResults(scratch.path("bench.json"), twoSizes());
        const BenchResults read = readBenchResults(scratch.path("bench.json"));
        QVERIFY(read.points == twoSizes().points);
        QCOMPARE(computerText(read), "Lab 2: A processor, 8 threads, A card");
        QCOMPARE(benchFindings(read),
                 (std::vector<std::string>{
                     "The bus carries 12 GB/s to the GPU and 11 GB/s back, from pinned memory.",
                     "For transform, batch 1, single: with transfers the GPU wins from size 4096 "
                     "on; without them the GPU wins from size 64 on."}));
    }

    void benchResultsOfFormat1Open() {
        const BenchResults read = readBenchResults("tests/core/export/bench_version1.json");
        QCOMPARE(read.computer, "bench-pc");
        QCOMPARE(read.points.size(), 2);
        QCOMPARE(read.points[1], (SweepPoint{SweepOperation::Transform, 100, 1, Precision::Single, "cpu",
                                             "fftw", 4.71e-7, 4.71e-7}));
    }

    void otherFilesAreNotTakenForBenchResults() {
        for (const char* text : {"", "[1]", "{\"format\": \"sidelobe-plot\", \"version\": 1}",
                                 "{\"format\": \"sidelobe-bench\", \"version\": 2}",
                                 "{\"format\": \"sidelobe-bench\", \"version\": 1, \"computer\": 5}"})
            QVERIFY_THROWS_EXCEPTION(Error,
                                     readBenchResults(scratch.write("other.json", std::string_view(text))));
    }

    void anOverlayHasCurvesForEachComputer() {
        const std::vector computers{twoSizes(), twoSizes()};
        const PlotPane pane = benchPane(computers, SweepOperation::Transform, 1, Precision::Single);
        QCOMPARE(pane.traces.size(), 6);
        QCOMPARE(pane.traces[1].name, "Lab 2: GPU with transfers");
        QCOMPARE(pane.traces[1].y, (std::vector{16.0, 65536.0}));
        QCOMPARE(pane.markers.at(0).x, 4096.0);
    }

    void quantitiesTakePrefixes() {
        QCOMPARE(quantityText(2.4e6, "Hz"), "2.4 MHz");
        QCOMPARE(quantityText(999.99, "Hz"), "1 kHz");
        QCOMPARE(quantityText(3600, "s", 3), "3600 s");
        QCOMPARE(quantityText(-2e-4, "s"), "-200 µs");
        QCOMPARE(frequencyText(2400000123.456, {.stepHz = 10}, {.rateHz = 1}), "2.4000001235 GHz");
    }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "files_test.moc"
