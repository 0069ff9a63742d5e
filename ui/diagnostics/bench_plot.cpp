#include "ui/diagnostics/bench_plot.h"

#include "ui/dialogs/trace_plot.h"
#include "ui/format.h"
#include "ui/panes/painting.h"

#include <bit>

namespace sidelobe::ui {
namespace {

QString sizeText(double size) {
    constexpr double kibi = 1024;
    if (size >= kibi * kibi)
        return QString::number(size / (kibi * kibi)) + " Mi";
    return size >= kibi ? QString::number(size / kibi) + " Ki" : QString::number(size);
}

} // namespace

BenchPlot::BenchPlot() {
    setObjectName("benchPlot");
    setAccessibleName("Throughput by FFT size");
    setMinimumSize(420, 200);
    for (QCPAxis* axis : {xAxis, yAxis})
        axis->setScaleType(QCPAxis::stLogarithmic);
    xAxis->setTicker(powerTicker(4, sizeText));
    xAxis->ticker()->setTickCount(12);
    xAxis->setLabel("FFT size");
    yAxis->setTicker(powerTicker(10, [](double rate) { return formatSi(rate, "S/s"); }));
    yAxis->ticker()->setTickCount(8);
    yAxis->setLabel("Throughput");
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignBottom | Qt::AlignRight);
    legend->setRowSpacing(-2);
    addPainter("overlay", [this](QPainter& painter) { drawCrossovers(painter); });
    setPane({}, {});
}

void BenchPlot::setPane(PlotPane pane, const QString& title) {
    pane_ = std::move(pane);
    setCaptions({{"Throughput by FFT size", Caption::Style::Title}, {title}},
                {{"Crosses: sizes that are not powers of two"}});
    makeGraphs();
    xAxis->setRange(64, 1 << 24);
    yAxis->setRange(1e7, 1e10);
    rescaleAxes();
    xAxis->setRange(xAxis->range().lower / 1.3, xAxis->range().upper * 1.3);
    // The room below is for the legend.
    yAxis->setRange(std::pow(10.0, std::floor(std::log10(yAxis->range().lower) - 0.3)),
                    std::pow(10.0, std::ceil(std::log10(yAxis->range().upper) + 0.1)));
    replotSoon();
}

void BenchPlot::restyle() {
    Plot::restyle();
    makeGraphs();
}

void BenchPlot::makeGraphs() {
    clearGraphs();
    for (const PlotTrace& trace : pane_.traces) {
        const QColor color = theme().trace(trace.colour);
        QCPGraph* const curve = addGraph();
        curve->setName(toQString(trace.name));
        curve->setPen(QPen(color, 1.4, trace.dashed ? Qt::DashLine : Qt::SolidLine));
        curve->setScatterStyle(
            {QCPScatterStyle::ssCircle, QPen(color), trace.dashed ? theme().canvas : color, 4});
        // Other sizes are several times slower, and would make a saw of the curve.
        QCPGraph* const others = addGraph();
        others->removeFromLegend();
        others->setLineStyle(QCPGraph::lsNone);
        others->setScatterStyle(
            {trace.dashed ? QCPScatterStyle::ssPlus : QCPScatterStyle::ssCross, color, 6});
        for (size_t index = 0; index < trace.x.size(); ++index) {
            QCPGraph* const graph = std::has_single_bit(uint64_t(trace.x[index])) ? curve : others;
            graph->addData(trace.x[index], trace.y[index]);
        }
    }
    legend->setVisible(!pane_.traces.empty());
}

void BenchPlot::drawCrossovers(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const PlotMarker& marker : pane_.markers) {
        const QPointF point(pixelOf(*xAxis, marker.x), pixelOf(*yAxis, marker.y));
        painter.setPen(QPen(theme().text, 1.2));
        painter.drawEllipse(point, 6, 6);
        drawTag(painter, point + QPointF(-50, -24), toQString(marker.label), theme().faintText,
                axisRect()->rect());
    }
}

} // namespace sidelobe::ui
