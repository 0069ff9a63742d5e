// What the window takes from a batch: its summary from the folder, its plots, and baselines in limits.

#include "core/cpu/cpu_backend.h"
#include "core/project/batch/batch.h"
#include "core/project/batch/batch_plots.h"
#include "core/project/limits_file.h"
#include "tests/support/scratch.h"

#include <QTest>
#include <fmt/core.h>
#include <numbers>
#include <random>

using namespace sidelobe;
namespace fs = std::filesystem;

namespace {

constexpr uint32_t fileCount = 230;
constexpr uint32_t odd = 141;

} // namespace

class BatchTest : public QObject {
    Q_OBJECT

    testing::Scratch scratch_;
    Path folder_ = scratch_.path("stand/out");
    Summary summary_;

private slots:
    /// Noise, with a tone at 1000 Hz in one file. Each file is an hour older than the one before.
    void initTestCase() {
        fs::create_directories(scratch_.path("stand/in"));
        std::mt19937 random(1);
        std::normal_distribution<float> noise;
        const auto now = fs::file_time_type::clock::now();
        for (uint32_t file = 0; file < fileCount; ++file) {
            std::vector<float> samples(8000);
            for (size_t at = 0; at < samples.size(); ++at)
                samples[at] =
                    noise(random) + (file == odd ? float(std::sin(std::numbers::pi * double(at) / 4)) : 0);
            const Path path =
                scratch_.write(fmt::format("stand/in/u{}.f32", file), std::as_bytes(std::span(samples)));
            fs::last_write_time(path, now - std::chrono::hours(file));
        }
        BatchJob job{.plan = {.options = {{"rate", "8000"}, {"format", "f32"}}},
                     .inputs = {scratch_.path("stand/in")},
                     .folder = folder_};
        job.plan.workspace.settings.analysis = {.size = 256};
        CpuBackend cpu;
        summary_ = runBatch(job, {cpu, cpu}, {}).summary;
        QCOMPARE(summary_.outlierFiles, 1);
    }

    void aClickFindsTheOddFileInEveryPlot() {
        const ChannelKind& kind = summary_.kinds.at(0);
        const BatchPlot spectra = spectraPlot(summary_, kind, folder_, 7);
        QCOMPARE(spectra.pane.traces.size(), 3);
        QCOMPARE(spectra.pane.traces.back().name, "8: u7.f32");
        const PlotMarker& top = spectra.pane.markers.at(0);
        QVERIFY(top.label.starts_with("142: u141.f32") && std::abs(top.x - 1000) < 5);
        QCOMPARE(spectra.rowAt(top.x, top.y, 10, 1), odd);
        QCOMPARE_LT(spectra.pane.traces.front().y.at(32), top.y - 10);

        for (const MapOf what : {MapOf::Levels, MapOf::Deviation}) {
            const BatchPlot map = mapPlot(summary_, kind, folder_, what);
            const PlotImage& image = *map.pane.image;
            QCOMPARE_LT(image.rows, fileCount);
            const auto brightest = std::ranges::max_element(image.values) - image.values.begin();
            QCOMPARE(map.imageRows.at(brightest % image.rows), odd);
            QCOMPARE_LE(std::abs(brightest / image.rows - 32), 2);
            QCOMPARE(map.rowAt(1000, odd + 1, 1, 1), odd);
        }

        const BatchPlot byDate = trendPlot(summary_, kind, Summary::deviationColumn, Against::Date);
        QVERIFY(byDate.pane.x.label.starts_with("Days since"));
        QCOMPARE(byDate.points.front().row, fileCount - 1);
        QVERIFY(std::abs(byDate.points.back().x - byDate.points.front().x - (fileCount - 1) / 24.0) < 1e-4);
        const PlotMarker& marker = byDate.pane.markers.at(0);
        QCOMPARE(byDate.rowAt(marker.x, marker.y, 0.01, 0.1), odd);
    }

    void theSummaryComesBackFromItsFolderWhereverThatMoves() {
        QCOMPARE(loadSummary(folder_, {}).files.at(odd).path, summary_.files.at(odd).path);
        fs::copy(folder_, scratch_.path("elsewhere"), fs::copy_options::recursive);
        fs::rename(scratch_.path("stand"), scratch_.path("moved"));
        const Summary loaded = loadSummary(scratch_.path("elsewhere"), {scratch_.path("moved/in")});
        QCOMPARE(loaded.countsText(), summary_.countsText());
        QCOMPARE(loaded.rows.at(odd).values, summary_.rows.at(odd).values);
        QCOMPARE(loaded.files.at(odd).path, scratch_.path("moved/in/u141.f32").lexically_normal());
        QVERIFY_THROWS_EXCEPTION(Error, loadSummary(scratch_.path("moved"), {}));
    }

    void aLimitsFileTakesItsBaselineAlong() {
        fs::create_directories(scratch_.path("kit/limits"));
        const Path baseline = scratch_.write("kit/good.json", "{}");
        const std::vector<Request> requests{{"deviation", {{"baseline", toUtf8(baseline)}}}};
        saveLimits(scratch_.path("kit/limits/pump.json"), requests);
        QVERIFY_THROWS_EXCEPTION(Error, saveLimits(baseline, requests));
        fs::rename(scratch_.path("kit"), scratch_.path("copy"));
        const Request loaded = loadLimits(scratch_.path("copy/limits/pump.json")).at(0);
        QCOMPARE(pathFromUtf8(loaded.parameters.at("baseline")),
                 scratch_.path("copy/good.json").lexically_normal());
    }
};

QTEST_APPLESS_MAIN(BatchTest)
#include "batch_test.moc"
