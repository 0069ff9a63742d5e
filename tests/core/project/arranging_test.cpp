#include "core/project/arranging.h"
#include "core/project/ready_layouts.h"

#include <QTest>
#include <random>
#include <set>

using namespace sidelobe;

namespace {

/// Such as "(0/(1|2))", for a column that ends in a row.
std::string shapeOf(const Layout& layout) {
    std::string text;
    for (const Layout& part : layout.parts)
        text += (text.empty() ? "(" : layout.sideBySide ? "|" : "/") + shapeOf(part);
    return text.empty() ? std::to_string(layout.pane) : text + ")";
}

std::string pageInView(const Workspace& workspace) {
    return workspace.settings.arrangement.pages.at(workspace.focus.page).name;
}

} // namespace

class ArrangingTest : public QObject {
    Q_OBJECT

private slots:
    void aSplitTakesHalfAndACloseGivesItBack() {
        Workspace workspace;
        Arrangement& arrangement = workspace.settings.arrangement;
        placeBeside(workspace, enlist(arrangement, {}), 2, Side::Left);
        placeBeside(workspace, enlist(arrangement, {}), 1, Side::Below);
        QCOMPARE(shapeOf(arrangement.pages[0].layout), "(0/1/4/(3|2))");
        QCOMPARE(arrangement.pages[0].layout.parts[2].share, 21.0);
        swapPanes(workspace, 0, 3);
        QCOMPARE(shapeOf(arrangement.pages[0].layout), "(3/1/4/(0|2))");
        closePanes(workspace, {0});
        QCOMPARE(shapeOf(arrangement.pages[0].layout), "(3/1/4/2)");
        QCOMPARE(arrangement.pages[0].layout.parts[3].share, 42.0);
        closePanes(workspace, {1, 2, 3, 4});
        QVERIFY(arrangement == standardArrangement());
    }

    void eachMeasurementKeepsItsPaneThroughAnyEdits() {
        std::mt19937 random(7);
        Workspace workspace;
        Arrangement& arrangement = workspace.settings.arrangement;
        std::map<int, std::string> named;
        for (int step = 0; step < 2000; ++step) {
            const auto any = [&] { return arrangement.panes[random() % arrangement.panes.size()].id; };
            const Request request{"band", {{"to", std::to_string(step)}}};
            const int one = any();
            const int other = any();
            const auto what = random() % 8;
            switch (what) {
            case 0: showMeasurement(workspace, request); break;
            case 1: replacePane(workspace, one, measurementPane(workspace, request)); break;
            case 2: placeBeside(workspace, one, other, Side(random() % 4)); break;
            case 3: moveToPage(workspace, one, random() % 4); break;
            case 4: swapPanes(workspace, one, other); break;
            case 5: placeBeside(workspace, enlist(arrangement, {}), other, Side(random() % 4)); break;
            default: closePanes(workspace, {one, other});
            }
            if (what < 2)
                named[workspace.focus.pane] = request.parameters.at("to");
            std::multiset<int> placed;
            for (const Page& page : arrangement.pages)
                for (const int id : panesIn(page.layout))
                    placed.insert(id);
            QCOMPARE(placed.size(), arrangement.panes.size());
            size_t measurements = 0;
            for (const Pane& pane : arrangement.panes) {
                QCOMPARE(placed.count(pane.id), 1U);
                if (pane.kind != PaneKind::Measurement)
                    continue;
                ++measurements;
                QCOMPARE(workspace.settings.measurements.at(pane.measurement).parameters.at("to"),
                         named.at(pane.id));
            }
            QCOMPARE(measurements, workspace.settings.measurements.size());
            QCOMPARE(pageOf(arrangement, workspace.focus.pane), workspace.focus.page);
        }
    }

    void aRecordingGetsThePagesOfItsKind() {
        Workspace workspace;
        const auto open = [&](size_t channels, const char* unit) {
            arrangeFor(workspace, {.channels = std::vector(channels, Channel{.unit = unit})});
            return pageInView(workspace);
        };
        QCOMPARE(open(32, "g"), "Channels");
        QCOMPARE(open(2, "mV"), "Traces");
        QCOMPARE(open(2, ""), "Signal");
        QVERIFY(workspace == Workspace());
        arrangeFor(workspace, {.channels = {{.source = {.complex = true}}}});
        QVERIFY(pageInView(workspace) == "Signal" && workspace.settings.arrangement.pages.at(1).name == "IQ");
        QCOMPARE(open(2, ""), "Signal");
        arrangeFor(workspace, {.channels = std::vector(2, Channel{.source = {.complex = true}})});
        QCOMPARE(pageInView(workspace), "IQ");
        closePanes(workspace, {0});
        QCOMPARE(open(32, "g"), "IQ");
    }
};

QTEST_APPLESS_MAIN(ArrangingTest)
#include "arranging_test.moc"
