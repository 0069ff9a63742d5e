#include "core/present/drawing/layout.h"
#include "core/present/drawing/lettering.h"
#include "core/present/drawing/probe.h"
#include "core/present/ticks.h"

#include <QTest>

#include <random>

using namespace sidelobe;
using namespace sidelobe::drawing;

namespace {

template <class Kind>
std::vector<Kind> shapesOf(const Drawing& drawing) {
    std::vector<Kind> found;
    for (const Shape& shape : drawing.shapes)
        if (const Kind* part = std::get_if<Kind>(&shape))
            found.push_back(*part);
    return found;
}

/// Of the last lines in the first trace's colour, which come after the legend's.
std::vector<std::vector<Point>> firstTraceOf(const Drawing& drawing) {
    std::vector<std::vector<Point>> runs;
    for (const Lines& lines : shapesOf<Lines>(drawing))
        if (lines.ink == traceInk(0))
            runs = lines.runs;
    return runs;
}

PlotTrace noiseBetween(double low, double high, int count, int colour = 0) {
    std::mt19937 random(colour);
    PlotTrace trace{.name = "Channel " + std::to_string(colour), .colour = colour};
    for (int index = 0; index < count; ++index) {
        trace.x.push_back(std::lerp(low, high, double(index) / (count - 1)));
        trace.y.push_back(-100 + double(random() % 1000) / 100);
    }
    return trace;
}

PlotPane spectrumOf(std::vector<PlotTrace> traces) {
    return {{"Frequency", "Hz"}, {"Level", "dB re 1 V²/Hz"}, std::move(traces)};
}

PlotPane manyChannels() {
    PlotPane pane = spectrumOf({});
    for (int channel = 0; channel < 64; ++channel)
        pane.traces.push_back(noiseBetween(0, 24e3, 50, channel));
    return pane;
}

PlotPane imageOf(int64_t columns, int64_t rows) {
    return {.x = {"Time", "s"},
            .y = {"Frequency", "Hz"},
            .image = PlotImage{columns,
                               rows,
                               0,
                               10,
                               433.915e6,
                               433.925e6,
                               std::vector<double>(columns * rows, -90),
                               {"Level", "dB re 1 V²/Hz"}}};
}

std::string textsOf(const AxisTicks& ticks) {
    std::string texts = ticks.title + ":";
    for (const Tick& tick : ticks.ticks)
        texts += " " + tick.text;
    return texts;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void aMillionPointsKeepTheirPeakAndTheirGap() {
        for (const bool logarithmic : {false, true}) {
            PlotPane pane = spectrumOf({noiseBetween(0, 1e6, 1'000'001)});
            pane.x.logarithmic = logarithmic;
            std::vector<double>& levels = pane.traces[0].y;
            levels[123'457] = -3;
            std::fill(&levels[400'000], &levels[600'000], NAN);
            for (size_t index = 700'000; index < levels.size(); index += 2)
                levels[index] = NAN;
            const Drawing drawing = layOut({.panes = {pane}}, {1000, 300, 2});
            const PaneMap& map = drawing.panes.at(0);
            Point top{0, HUGE_VAL};
            size_t points = 0;
            for (const std::vector<Point>& run : firstTraceOf(drawing)) {
                points += run.size();
                QVERIFY(map.x.value(run.back().x) < 402e3 || map.x.value(run.front().x) > 597e3);
                for (const Point& point : run) {
                    QVERIFY(map.area().contains(point));
                    top = point.y < top.y ? point : top;
                }
            }
            QVERIFY(points > 1500 && points < 6000);
            QCOMPARE(map.x.value(top.x), 123'457.0);
            QCOMPARE(map.y.value(top.y), -3.0);
            const Probe probe = probeNear(pane, map, {top.x + 1, top.y + 9}).value();
            QCOMPARE(probe.place + " " + probe.value, "123.457 kHz −3.00 dB re 1 V²/Hz");
        }
    }

    void aLineReachesTheEdgesOfAZoom() {
        const PlotPane pane{
            {.range = Interval{2, 3}}, {.range = Interval{0, 100}}, {{"", {0, 10}, {0, 100}}}};
        const Drawing drawing = layOut({.panes = {pane}}, {400, 300});
        const std::vector<Point> run = firstTraceOf(drawing).at(0);
        QCOMPARE(drawing.panes[0].y.value(run.front().y), 20.0);
        QCOMPARE(drawing.panes[0].y.value(run.back().y), 30.0);
    }

    void eachCellOfAnImageShowsInItsPlace() {
        for (const auto& [columns, rows] : {std::pair{7, 5}, {1501, 777}}) {
            for (const double share : {0.0, 0.3, 1.0}) {
                PlotPane pane = imageOf(columns, rows);
                const auto column = int(share * (columns - 1));
                const auto row = int(share * (rows - 1));
                pane.image->values[column * rows + row] = 0;
                const Raster raster = shapesOf<Raster>(layOut({.panes = {pane}}, {600, 300})).back();
                QCOMPARE(std::ranges::count(raster.cells, 255), 1);
                const auto at = int(std::ranges::find(raster.cells, 255) - raster.cells.begin());
                QCOMPARE(at % raster.columns, int((column + 0.5) / columns * raster.columns));
                QCOMPARE(raster.rows - 1 - at / raster.columns, int((row + 0.5) / rows * raster.rows));
            }
        }
    }

    void theLegendGivesEachNameItsOwnColour() {
        const Drawing drawing = layOutPage({.panes = {manyChannels()}}, 2);
        int named = 0;
        for (size_t index = 1; index < drawing.shapes.size(); ++index) {
            const Label* label = std::get_if<Label>(&drawing.shapes[index]);
            if (!label || !label->text.starts_with("Channel"))
                continue;
            for (const QString& name : QString::fromStdString(label->text).split(", ")) {
                QCOMPARE(std::get<Lines>(drawing.shapes[index - 1]).ink, traceInk(name.mid(8).toInt()));
                ++named;
            }
        }
        QCOMPARE(named, 64);
    }

    void noLabelIsCutOrCovered() {
        PlotPane peaks = spectrumOf({noiseBetween(433.915e6, 433.925e6, 999)});
        for (const double offsetHz : {0, 10, 20, 4000, 4010, 9999})
            peaks.markers.push_back(
                {433.915e6 + offsetHz, -20 - offsetHz / 1e3, "433.9200012 MHz\n-20.00 dB"});
        PlotPane decades = spectrumOf({noiseBetween(0, 1e7, 9999)});
        decades.x.logarithmic = true;
        decades.title = std::string(300, 'W');
        const PlotPane tiny{{"Lag", "s"}, {"Error", "", true}, {{"", {-1e-9, 1e-9}, {1e-17, 1e-3}}}};
        const std::vector<std::vector<PlotPane>> figures{{peaks},
                                                         {decades},
                                                         {manyChannels()},
                                                         {imageOf(9, 9)},
                                                         {tiny},
                                                         {peaks, imageOf(3, 3), tiny},
                                                         {spectrumOf({})},
                                                         {spectrumOf({{"", {1, 2}, {NAN, -HUGE_VAL}}})},
                                                         {spectrumOf({{"", {1}, {1e308}}})}};
        for (const std::vector<PlotPane>& panes : figures) {
            const Figure figure{std::string(200, 'm'), "one\n" + std::string(400, 'x'), panes};
            for (const Drawing& drawing : {layOutPage(figure, 2), layOut(figure, {1000, 272}),
                                           layOut(figure, {900, 130}), layOut(figure, {330, 500})}) {
                const Box sheet{0, 0, drawing.width, drawing.height};
                std::vector<Box> taken;
                for (const Label& label : shapesOf<Label>(drawing)) {
                    const Box box = boxOf(label);
                    QVERIFY2(sheet.contains({box.left, box.top}) && sheet.contains({box.right, box.bottom}),
                             label.text.c_str());
                    QVERIFY2(
                        std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(box); }),
                        label.text.c_str());
                    taken.push_back(box);
                }
                QVERIFY(taken.size() >= 2);
            }
        }
    }

    void ticksAreRoundAndShort() {
        const PlotAxis frequency{"Frequency", "Hz"};
        QCOMPARE(textsOf(chooseTicks(frequency, {0, 24e3}, 400, true)), "Frequency (kHz): 0 5 10 15 20");
        QCOMPARE(textsOf(chooseTicks(frequency, {433.915e6, 433.925e6}, 300, true)),
                 "Frequency (MHz): 433.915 433.920 433.925");
        QCOMPARE(textsOf(chooseTicks(frequency, {2.4e9 - 5, 2.4e9 + 5}, 300, true)),
                 "Frequency (Hz from 2.4 GHz): −5 0 5");
        QCOMPARE(textsOf(chooseTicks({"f", "Hz", true}, {10, 20e3}, 300, true)), "f (Hz): 10 100 1 k 10 k");
        QCOMPARE(textsOf(chooseTicks({"Error", "", true}, {1e-9, 2e-3}, 60, false)), "Error: 10⁻⁸ 10⁻⁶ 10⁻⁴");
        QCOMPARE(textsOf(chooseTicks({"", "dB"}, {-3e-8, 3e-8}, 60, false)), "×10⁻⁹ dB: −20 0 20");
        QCOMPARE(textsOf(chooseTicks({"Size", "", true, {}, true}, {60, 5000}, 300, true)),
                 "Size: 64 256 1 Ki 4 Ki");
        QCOMPARE(textsOf(chooseTicks(frequency, {1, NAN}, 300, true)), "Frequency (Hz):");
    }
};

QTEST_GUILESS_MAIN(LayoutTest)
#include "layout_test.moc"
