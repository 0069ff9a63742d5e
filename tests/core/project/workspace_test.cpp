#include "core/project/arranging.h"
#include "core/project/channel_words.h"
#include "core/project/history.h"
#include "core/project/limits_file.h"
#include "core/project/recovery.h"
#include "core/project/workspace_file.h"
#include "tests/support/scratch.h"

#include <QTest>

using namespace sidelobe;
namespace fs = std::filesystem;

namespace {

Workspace fullWorkspace(const Path& first, const Path& second) {
    Workspace workspace;
    workspace.addFile(first, {{"format", "ci16"}, {"rate", "2.4M"}});
    workspace.addFile(second, {});
    workspace.files[0].annotations = {
        {(int64_t(1) << 60) + 1, 20, 2.4e9, 2.400001e9, "<b>µ</b>", "two\nlines"}};
    workspace.active = {1, 2};
    workspace.overlays = {{0, 0}};
    workspace.settings = {
        {.size = 1000, .rbwHz = 0.3, .window = {WindowKind::Kaiser, 7.5}, .average = Pool::Min},
        {false, true, 50}};
    workspace.settings.arrangement.panes[2] = {
        2,
        PaneKind::Spectrum,
        {{1, 0}, {0, 3}},
        false,
        0,
        AnalysisSettings{.size = 64},
        {true, "grey", Interval{-90, -10}, {false, true, false}, true, true, true, true, true, false, false},
        false,
        false,
        {-0.5}};
    workspace.settings.arrangement.panes[0].wholeFile = true;
    workspace.files[1].shiftSeconds = -0.125;
    workspace.backend = "cpu";
    workspace.view = {
        Interval{0.1, 0.3}, Interval{2.4e9 + 0.001, 2.4e9 + 1000}, {{{0, "amplitude"}, {-1e-19, 1e-19}}}};
    workspace.selectionSeconds = {1.0 / 3, 2.0 / 3};
    workspace.cursors[1] = {0.25, 997, -3};
    workspace.markersSeconds = {0.5};
    workspace.markersHz = {50, 150.5};
    workspace.notes = "Prüfung 試験";
    workspace.inputs = {{"x", {1, 2}, "X axis"}};
    workspace.derived = {{2, "twice", "2 * x", {{5, 6, {}, {}, "here", ""}}, "mm/s"}};
    workspace.settings.measurements = {
        {"cross", {{"input", "b.wav: 1"}, {"output", "twice"}}, {{"delay_s", 0.0, {}}}}};
    tidy(workspace);
    placeBeside(workspace, 4, 3, Side::Right);
    return workspace;
}

std::string refusalOf(const Path& path) {
    try {
        loadWorkspace(path);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void everythingSurvivesTheFile() {
        const testing::Scratch scratch;
        Workspace workspace = fullWorkspace(scratch.write("ä.bin", "x"), scratch.write("b.wav", "x"));
        const Trace reference{"Reference", "dBFS", {2.4e9, 1, 0.5, 3}, {-1.5F, -80.25F, -3077}, true};
        workspace.reference = std::make_shared<const Trace>(reference);
        workspace.savedAs = absolutePath(scratch.path("work.sidelobe"));
        saveWorkspace(workspace.savedAs, workspace);

        Workspace loaded = loadWorkspace(workspace.savedAs);
        QVERIFY(*loaded.reference == reference);
        loaded.reference = workspace.reference;
        QVERIFY(loaded == workspace);
    }

    void aFileOfVersion1OpensWhole() {
        const Workspace loaded = loadWorkspace("tests/core/project/version1.sidelobe");
        const Path folder = absolutePath("tests/core/project/data");
        Workspace expected{.savedAs = loaded.savedAs, .active = ChannelRef{1, 1}, .overlays = {{0, 0}}};
        expected.addFile(folder / "run7.f32", {{"rate", "1k"}});
        expected.addFile(folder / "run8.f32", {{"rate", "1k"}, {"channels", "2"}});
        expected.files[0].annotations = {{100, 250, 50, 200, "Rattle", "at start-up"}};
        expected.settings.analysis = {.size = 16,
                                      .window = {WindowKind::Kaiser, 7.5},
                                      .overlap = 0.75,
                                      .removeMean = true,
                                      .scale = Scale::Asd,
                                      .average = Pool::Max,
                                      .pool = Pool::Mean,
                                      .precision = Precision::Double};
        expected.settings.display = {.harmonics = true, .sidebandHz = 25};
        for (Pane& pane : expected.settings.arrangement.panes)
            pane.display = {.logFrequency = true,
                            .colorMap = "grey",
                            .colorRangeDb = Interval{-90, -10},
                            .extraTraces = {false, false, true}};

        expected.backend = "cpu";
        expected.view.seconds = {0.5, 3};
        expected.selectionSeconds = {1, 2};
        expected.cursors[0] = {1.5, 125};
        expected.markersHz = {95.5};
        expected.notes = "Prüfstand 3";
        expected.reference = loaded.reference;
        QVERIFY(loaded == expected);
        QVERIFY(loaded.reference->axis == (FrequencyAxis{0, 0, 62.5, 9}));
        QCOMPARE(std::lround(loaded.reference->levelsDb[0]), -24);
        QVERIFY(loaded.reference->suits({.rateHz = 1000}) && loaded.reference->suits({}));
    }

    void aFileOfVersion2KeepsItsChannelsAndFrames() {
        const Workspace loaded = loadWorkspace("tests/core/project/version2.sidelobe");
        QCOMPARE(loaded.inputs.at(0).channel.channel, 1);
        QVERIFY(loaded.derived.at(0).expression == "2 * x");
        QCOMPARE(loaded.settings.analysis.size, 256);
        const Request band{"band", {{"from", "10"}, {"to", "100"}}, {{"rms", {}, 2.0}}};
        const Request cross{"cross",
                            {{"input", "0"},
                             {"output", "twice"},
                             {"result", "h2"},
                             {"max-lag", "0.25"},
                             {"size", "256"},
                             {"window", "hann"},
                             {"overlap", "0.5"},
                             {"detrend", "none"},
                             {"scale", "power"}}};
        QVERIFY(loaded.settings.measurements == (std::vector{band, cross}));
        const std::vector<Page>& pages = loaded.settings.arrangement.pages;
        QCOMPARE(pages.size(), 3U);
        for (const size_t page : {1, 2})
            QCOMPARE(
                loaded.settings.arrangement.pane(leadingPane(loaded.settings.arrangement, page))->measurement,
                page - 1);
        QVERIFY(loadLimits("tests/core/project/version2.sidelobe") == std::vector{band});

        const testing::Scratch scratch;
        saveWorkspace(scratch.path("again.sidelobe"), loaded);
        QVERIFY(loadWorkspace(scratch.path("again.sidelobe")).settings == loaded.settings);
    }

    void theRangesOfAFileWithoutPagesGoToTheirPanes() {
        const testing::Scratch scratch;
        const Workspace loaded =
            loadWorkspace(scratch.write("w.sidelobe", R"({"format": "sidelobe-workspace", "version": 2,
            "view": {"level_db": [-80, 0], "amplitude": [-2, 2]}})"));
        QVERIFY(loaded.view.own ==
                (std::map<AxisKey, Interval>{{{0, "amplitude"}, {-2, 2}}, {{2, "level"}, {-80, 0}}}));
    }

    void aFileOfVersion3OpensWhole() {
        const Workspace loaded = loadWorkspace("tests/core/project/version3.sidelobe");
        const Arrangement& arrangement = loaded.settings.arrangement;
        const Layout expected{.parts = {{-1, 2, true, {{0, 3}, {1, 1}}}, {2, 1}}};
        QVERIFY(arrangement.pages.size() == 2 && arrangement.pages[0] == (Page{"Rig", expected, false}));
        QVERIFY(arrangement.panes[0].wholeFile && arrangement.panes[0].display.overlaid &&
                !arrangement.panes[0].linksTime);
        QVERIFY(arrangement.panes[1].channels == (std::vector<ChannelRef>{{0, 1}, {1, 0}}));
        QVERIFY(arrangement.panes[1].analysis.value().size == 256 && arrangement.panes[1].display.linear);
        QVERIFY(arrangement.panes[2].kind == PaneKind::Measurement && arrangement.panes[2].measurement == 1);
        QVERIFY(loaded.view.own.at({0, "time"}) == (Interval{1, 2}) && loaded.focus.pane == 1);
        QVERIFY(loaded.files[0].shiftSeconds == 0.25 && loaded.derived[0].unit == "mm/s");
    }

    void aStoredViewOfTwoChannelsKeepsItsFiles() {
        const testing::Scratch scratch;
        const auto measurementsWith = [&](const std::string& cross) {
            const std::string head =
                R"({"format": "sidelobe-workspace", "version": 2, "analysis": {"scale": "asd"},)"
                R"("files": [{"path": "a/run.wav"}, {"path": "b/run.wav"}], "cross": )";
            return loadWorkspace(scratch.write("w.sidelobe", head + cross + "}")).settings.measurements;
        };
        QVERIFY(
            measurementsWith(R"({"input": null, "output": null, "view": "h1", "max_lag_s": null})").empty());
        const Request expected{"cross", {{"input", "run.wav #2: 1"}, {"output", "run.wav: 0"}}};
        QVERIFY(measurementsWith(
                    R"({"input": {"file": 1, "channel": 1}, "output": {"file": 0, "channel": 0}})") ==
                std::vector{expected});
    }

    void eachChannelHasAWordThatNamesIt() {
        Workspace workspace;
        OpenRecordings recordings;
        const auto add = [&](int id, const std::vector<std::string>& names) {
            Recording recording;
            for (const std::string& name : names)
                recording.channels.push_back({.name = name});
            recordings[id] = std::make_shared<const Recording>(std::move(recording));
        };
        add(workspace.addFile("a/run.wav", {}), {"1", "x", "x", "all", "left, front", "Acc"});
        add(workspace.addFile("b/run.wav", {}), {"Acc", "Mic"});
        add(workspace.addFile("one, two.wav", {}), {"Acc"});
        add(define(workspace, recordings, {}, "twice", "2 * Mic"), {"twice"});
        for (const auto& [id, recording] : recordings) {
            int index = 0;
            for (const std::string& word : wordsFor(workspace, id, *recording)) {
                const std::vector<ChannelRef> expected{{id, index++}};
                for (const int active : {0, 1, 2})
                    QVERIFY2(channelsNamed(workspace, recordings, active, word) == expected, word.c_str());
            }
        }
        QVERIFY(channelsNamed(workspace, recordings, 1, "Acc, twice, run.wav: 1-2") ==
                (std::vector<ChannelRef>{{1, 0}, {3, 0}, {0, 1}, {0, 2}}));
        QVERIFY_THROWS_EXCEPTION(Error, channelsNamed(workspace, recordings, 0, "Mic"));

        workspace.active = {1, 0};
        workspace.settings.measurements = {
            {"cross", {{"input", "run.wav #2: Mic"}, {"output", "run.wav: x"}}}};
        QVERIFY(portableMeasurements(workspace).at(0).parameters ==
                (Parameters{{"input", "Mic"}, {"output", "run.wav: x"}}));

        workspace.settings.measurements = {{"cross", {{"output", "0, twice"}, {"result", "twice"}}}};
        define(workspace, recordings, 3, "doubled", "2 * Mic");
        QVERIFY(workspace.settings.measurements[0].parameters ==
                (Parameters{{"output", "0,doubled"}, {"result", "twice"}}));
    }

    void channelsFollowTheirFileWhenAnotherIsClosed() {
        const testing::Scratch scratch;
        Workspace workspace = fullWorkspace(scratch.write("a", "x"), scratch.write("b", "x"));
        workspace.removeFile(0);
        saveWorkspace(scratch.path("w.sidelobe"), workspace);
        const Workspace loaded = loadWorkspace(scratch.path("w.sidelobe"));
        QVERIFY(loaded.overlays.empty());
        QCOMPARE(loaded.file(loaded.active->file)->path.filename(), Path("b"));
    }

    void recordingsAreFoundAfterAMove() {
        const testing::Scratch scratch;
        fs::create_directories(scratch.path("old/data"));
        saveWorkspace(scratch.path("old/w.sidelobe"),
                      fullWorkspace(scratch.write("old/data/a", "x"), scratch.write("old/data/b", "x")));
        const auto firstOf = [&](const char* name) {
            return loadWorkspace(scratch.path(name)).files[0].path;
        };

        fs::copy_file(scratch.path("old/w.sidelobe"), scratch.path("alone.sidelobe"));
        QCOMPARE(firstOf("alone.sidelobe"), scratch.path("old/data/a"));
        fs::rename(scratch.path("old"), scratch.path("new"));
        QCOMPARE(firstOf("new/w.sidelobe"), scratch.path("new/data/a"));
        fs::rename(scratch.path("new/data/a"), scratch.path("new/a"));
        QCOMPARE(firstOf("new/w.sidelobe"), scratch.path("new/a"));

        const auto byTheSameMove = [&](const char* name) {
            return relocated(scratch.path(name), scratch.path("old/a"), scratch.path("new/a"));
        };
        QCOMPARE(byTheSameMove("old/data/b"), scratch.path("new/data/b"));
        QVERIFY(byTheSameMove("old/data/c").empty());
    }

    void aNameThatIsNotUtf8IsKept() {
#ifdef Q_OS_WIN
        QSKIP("Windows has no such names.");
#endif
        const testing::Scratch scratch;
        const Path stored =
            scratch.write("old.sidelobe", "{\"format\": \"sidelobe-workspace\", \"version\": 2, "
                                          "\"files\": [{\"path\": {\"bytes\": \"gr%FCn.wav\"}}]}");
        saveWorkspace(scratch.path("new.sidelobe"), loadWorkspace(stored));
        QCOMPARE(loadWorkspace(scratch.path("new.sidelobe")).files.at(0).path.filename(),
                 Path("gr\xfcn.wav"));
    }

    void badFilesNameTheirCause() {
        const testing::Scratch scratch;
        const std::string head = R"({"format": "sidelobe-workspace", "version": )";
        const std::vector<std::pair<std::string, std::string>> cases{
            {"", "damaged"},
            {head + "1, \"files\": [", "damaged"},
            {"[1, 2]", "not a Sidelobe workspace"},
            {head + "4}", "newer"},
            {head + R"(3, "pages": [{"layout": {"pane": "radar"}}]})", "radar"},

            {head + R"(1, "analysis": {"size": "1"}})", "size"},
            {head + R"(2, "derived": [{"name": "a"}, {"name": "a"}]})", "used twice"},
            {head + R"(1, "reference": {"bins": 9, "step_hz": 1}})", "reference"}};
        for (const auto& [text, cause] : cases) {
            const std::string message = refusalOf(scratch.write("bad.sidelobe", text));
            QVERIFY2(message.find("bad.sidelobe") != std::string::npos &&
                         message.find(cause) != std::string::npos,
                     text.c_str());
        }
        const Workspace edited = loadWorkspace(scratch.write(
            "edited.sidelobe",
            "\xef\xbb\xbf" + head +
                R"(1, "analysis": {"size": 512}, "active": {"file": 7}, "view": {"time_s": [2, 1]}})"));
        QCOMPARE(edited.settings.analysis.size, int64_t(512));
        QVERIFY(!edited.active && !edited.view.seconds);
    }

    void aRecordingIsNeverOverwritten() {
        const testing::Scratch scratch;
        const Path recording = scratch.write("a.sidelobe", "samples");
        QVERIFY_THROWS_EXCEPTION(Error,
                                 saveWorkspace(recording, fullWorkspace(recording, scratch.path("b"))));
        QCOMPARE(fs::file_size(recording), uintmax_t(7));
    }

    void onlyAbandonedCopiesAreRecovered() {
        const testing::Scratch scratch;
        const Path folder = scratch.path("recovery");
        const Workspace workspace = fullWorkspace(scratch.write("a", "x"), scratch.write("b", "x"));
        Recovery next(folder);
        {
            Recovery running(folder);
            running.save(workspace);
            QVERIFY(next.findAbandoned().empty());
        }
        QVERIFY(fs::is_empty(folder));

        saveWorkspace(folder / "crashed.sidelobe", workspace);
        QVERIFY(next.adopt(next.findAbandoned()) == workspace);
        QVERIFY(Recovery(folder).findAbandoned().empty());
        QVERIFY(
            Recovery::wasAdopted(std::ranges::min(std::vector<Path>(fs::directory_iterator(folder), {}))));

        scratch.write("recovery/torn.sidelobe", "{");
        QVERIFY_THROWS_EXCEPTION(Error, next.adopt(next.findAbandoned()));
        QVERIFY(next.findAbandoned().empty());
    }

    void aGestureIsOneStepOfHistory() {
        History<int> history;
        history.record(1);
        history.record(2, 7);
        history.record(3, 7);
        QCOMPARE(history.back(4), 2);
        QCOMPARE(history.back(2), 1);
        QCOMPARE(history.back(1), 1);
        QCOMPARE(history.forward(1), 2);
        history.record(2, 7);
        QVERIFY(!history.canGoForward());
        QCOMPARE(history.back(5), 2);
    }
};

QTEST_GUILESS_MAIN(WorkspaceTest)
#include "workspace_test.moc"
