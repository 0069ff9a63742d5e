#include "core/cpu/cpu_backend.h"
#include "core/project/derived.h"
#include "core/signal/block_reader.h"

#include <QTest>

using namespace sidelobe;

namespace {

const std::vector<double> ramp{1, 2, 3};
const std::vector<double> tens{10, 20, 60};

std::shared_ptr<const Recording>
recordingOf(const Path& path,
            const std::vector<std::pair<std::string, const std::vector<double>*>>& columns) {
    Recording recording{path, {path}};
    for (const auto& [name, values] : columns)
        recording.channels.push_back({name, {}, memorySource(*values, false), 100});
    return std::make_shared<const Recording>(std::move(recording));
}

/// Two files whose channels have the same names.
struct Bench {
    CpuBackend cpu{1};
    Workspace workspace;
    OpenRecordings files{
        {workspace.addFile("one.csv", {}), recordingOf("one.csv", {{"X axis", &ramp}, {"t", &tens}})},
        {workspace.addFile("two.csv", {}), recordingOf("two.csv", {{"X axis", &tens}})}};

    int add(const char* name, const char* expression) {
        return define(workspace, files, {}, name, expression);
    }
    DerivedResult result(size_t place) { return deriveAll(cpu, workspace, files).at(place); }

    std::vector<double> values(size_t place) {
        const DerivedResult made = result(place);
        std::vector<double> values(made.recording ? 3 : 0);
        if (made.recording)
            BlockReader(made.recording->channels[0].source).readValues(0, values);
        return values;
    }

    QString refusal(std::optional<int> id, const char* name, const char* expression) {
        try {
            define(workspace, files, id, name, expression);
        } catch (const Error& error) {
            return error.what();
        }
        return {};
    }
};

} // namespace

class DerivedTest : public QObject {
    Q_OBJECT

private slots:
    void everyChannelHasANameOfItsOwn() {
        const Bench bench;
        const std::vector<NamedInput> offer = namesOnOffer(bench.workspace, bench.files);
        QCOMPARE(offer.size(), 3U);
        QCOMPARE(offer[0].name, "X_axis");
        QVERIFY(isChannelName(offer[1].name));
        QCOMPARE(offer[2].name, "two");
    }

    void channelsAreMadeAfterThoseTheyRestOn() {
        Bench bench;
        const int first = bench.add("first", "X_axis");
        bench.add("centred", "two - mean(two)");
        define(bench.workspace, bench.files, first, "first", "centred + X_axis");
        QCOMPARE(bench.values(0), (std::vector<double>{-19, -8, 33}));
        QCOMPARE(bench.result(0).recording->files, (std::vector<Path>{"two.csv", "one.csv"}));
    }

    void closingAnotherFileLeavesTheMeaningAlone() {
        Bench bench;
        bench.add("kept", "2 * two");
        bench.add("lost", "X_axis + kept");
        bench.add("alsoLost", "lost");
        removeWithDependents(bench.workspace, 0);
        bench.files.erase(0);
        QCOMPARE(bench.workspace.derived.size(), 1U);
        QCOMPARE(bench.values(0), (std::vector<double>{20, 40, 120}));
        QCOMPARE(namesOnOffer(bench.workspace, bench.files).at(0).name, "two");
    }

    void aRenameReachesOnlyThatName() {
        Bench bench;
        const int id = bench.add("max", "X_axis");
        bench.add("max2", "2 * max");
        bench.add("sum3", "max (max, max2)+max");
        define(bench.workspace, bench.files, id, "x", "X_axis");
        QCOMPARE(bench.workspace.derived[2].expression, "max (x, max2)+x");
        QCOMPARE(bench.values(2), (std::vector<double>{3, 6, 9}));
    }

    void badDefinitionsChangeNothing() {
        Bench bench;
        const int id = bench.add("a", "X_axis");
        bench.add("b", "a + 1");
        const Workspace before = bench.workspace;
        QVERIFY(bench.refusal(id, "a", "2 * b").contains("from itself"));
        QVERIFY(bench.refusal(id, "c", "2 * a").contains("from itself"));
        QVERIFY(bench.refusal(id, "b", "X_axis").contains("Another channel"));
        QVERIFY(bench.refusal({}, "two", "X_axis").contains("Another channel"));
        QVERIFY(bench.refusal({}, "my sum", "X_axis").contains("my_sum"));
        QVERIFY(bench.workspace == before);

        // Only a file that was edited can hold a circle.
        bench.workspace.derived[0].expression = "b";
        QVERIFY(QString::fromStdString(bench.result(1).problem).contains("from itself"));
    }

    void anotherRecordingIsMatchedByItsChannelsNames() {
        Bench bench;
        bench.add("a", "X_axis + 1");
        bench.add("b", "2 * a");
        bench.files[0] = recordingOf("next.csv", {{"Y axis", &ramp}, {"X axis", &tens}});
        QCOMPARE(bench.values(1), (std::vector<double>{22, 42, 122}));
        bench.files[0] = recordingOf("last.csv", {{"Y axis", &ramp}});
        QCOMPARE(bench.result(0).problem, "last.csv has no channel \"X axis\".");
        QVERIFY(!bench.result(1).recording && !bench.result(1).problem.empty());
    }
};

QTEST_GUILESS_MAIN(DerivedTest)
#include "derived_test.moc"
