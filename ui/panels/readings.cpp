// The tables of peaks, cursors and markers.

#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/page_view.h"
#include "ui/session/spectrum_model.h"
#include "ui/shell/main_window.h"
#include "ui/tools/marker_commands.h"

#include <QAction>

namespace sidelobe::ui {
namespace {

struct Sheet {
    QList<Table::Column> columns;
    QList<QList<Cell>> rows;
};

Cell spanCell(const Session& session, const Axis& axis, double span) {
    return {formatSpan(session, axis, span), span, toQString(axis.meaning.unit)};
}

Cell placeCell(const Session& session, const Axis& axis, double place) {
    return spanCell(session, axis, place + axis.origin);
}

/// One less the other, if both are numbers in one unit.
Cell differenceCell(const Cell& one, const Cell& other) {
    if (one.unit != other.unit || std::isnan(one.number - other.number))
        return {};
    const bool isLevel = one.unit.startsWith("dB") || one.unit.startsWith("0 dB");
    return isLevel ? decibelCell(one.number - other.number, "dB")
                   : quantityCell(one.number - other.number, one.unit);
}

/// The traces beside the leading one that the legend names.
std::vector<const ShownTrace*> othersOf(const Traces& traces) {
    std::vector<const ShownTrace*> others;
    for (size_t index = 1; index < traces.shown.size(); ++index)
        if (const ShownTrace& shown = traces.shown[index];
            shown.color != crowdColor && !shown.trace.levelsDb.empty())
            others.push_back(&shown);
    return others;
}

/// Adds each other trace's level at these frequencies, and how far the leading one lies above that.
void addOtherTraces(Sheet& sheet, const Traces& traces, const std::vector<TracePoint>& points) {
    const qsizetype own = sheet.columns.size();
    for (QList<Cell>& row : sheet.rows)
        row.resize(own);
    for (const ShownTrace* other : othersOf(traces)) {
        // A frozen trace has no window to interpolate by, so both are read at its bins.
        sheet.columns += {{toQString(other->trace.name) + (other->spectrum ? "" : " (at the bin)"), 90},
                          {"Difference", 80}};
        const bool alike = other->trace.reference == traces.main().reference;
        for (size_t row = 0; row < points.size(); ++row) {
            const double hz = points[row].frequencyHz;
            const double levelDb = other->levelNear(hz);
            const double leadDb = other->spectrum
                                      ? points[row].levelDb
                                      : traces.main().levelsDb[highestBin(traces.main(), {hz, hz})];
            sheet.rows[qsizetype(row)] +=
                {decibelCell(levelDb, toQString(alike ? traces.reference.unit : other->trace.reference)),
                 alike ? decibelCell(leadDb - levelDb, "dB") : Cell()};
        }
    }
}

Sheet peakSheet(const Session& session) {
    const Traces& traces = *tracesInView(session);
    Sheet sheet{{{"", 34},
                 {"Frequency", 110},
                 {"Level", 100},
                 {"Amplitude", 100},
                 {"Δ frequency", 110},
                 {"Δ level", 80}}};
    if (traces.empty())
        return sheet;
    const Axis axis = frequencyAxis(session, session.panes().foremost({PaneKind::Spectrum}));
    const QString unit =
        amplitudeUnit(*std::ranges::find(traces.rows, 0U, &ChannelRow::trace)->shown.channel);
    if (traces.shown.size() > 1)
        sheet.columns[2].title = toQString(traces.main().name);
    std::vector<TracePoint> points;
    for (const Peak& peak : traces.peaks) {
        const Peak& strongest = traces.peaks.front();
        points.push_back({peak.frequencyHz, traces.levelDb(peak)});
        sheet.rows.append(
            {{QString::number(points.size()), double(points.size())},
             placeCell(session, axis, peak.frequencyHz),
             decibelCell(traces.levelDb(peak), toQString(traces.reference.unit)),
             {formatToStep(peak.amplitude, unit, peak.amplitude / 10000), peak.amplitude, unit}});
        if (&peak != &strongest)
            sheet.rows.back() += {spanCell(session, axis, peak.frequencyHz - strongest.frequencyHz),
                                  decibelCell(traces.levelDb(peak) - traces.levelDb(strongest), "dB")};
    }
    addOtherTraces(sheet, traces, points);
    return sheet;
}

/// A column for each axis that the page's plots have, and one for each of their traces.
Sheet cursorSheet(const MainWindow& window) {
    const Session& session = window.session();
    const auto& cursors = session.workspace().cursors;
    Sheet sheet{{{"", 48, false}}, {{{"A"}}, {{"B"}}, {{"B − A"}}, {{"1 / Δ"}}}};
    if (!cursors[0] && !cursors[1])
        return {sheet.columns};
    const Cursor a = cursors[0].value_or(Cursor());
    const Cursor b = cursors[1].value_or(Cursor());
    const auto add = [&](const QString& title, const QList<Cell>& cells) {
        sheet.columns.append({title, 80});
        for (qsizetype row = 0; row < sheet.rows.size(); ++row)
            sheet.rows[row].append(cells.value(row));
    };
    std::map<Dimension, Axis> axes;
    for (const NavigablePlot* plot : window.pageView().plots())
        for (const Qt::Orientation orientation : {Qt::Horizontal, Qt::Vertical})
            if (const Axis axis = plot->axis(orientation); axis.dimension != Dimension::Value)
                axes.emplace(axis.dimension, axis);
    for (const auto& [dimension, axis] : axes) {
        const double apart = b.*placeOn(dimension) - a.*placeOn(dimension);
        const QString inverse =
            QMap<QString, QString>{{"s", "Hz"}, {"Hz", "s"}, {"samples", "cycles/sample"}}.value(
                toQString(axis.meaning.unit));
        add(toQString(axis.meaning.label),
            {placeCell(session, axis, a.*placeOn(dimension)), placeCell(session, axis, b.*placeOn(dimension)),
             spanCell(session, axis, apart),
             inverse.isEmpty() ? Cell() : quantityCell(1 / std::abs(apart), inverse)});
    }
    for (const NavigablePlot* plot : window.pageView().plots()) {
        const std::vector<TraceValue> atA = plot->valuesAt(a);
        const std::vector<TraceValue> atB = plot->valuesAt(b);
        for (size_t index = 0; index < atA.size(); ++index)
            add(atA[index].name,
                {atA[index].value, atB[index].value, differenceCell(atB[index].value, atA[index].value)});
    }
    if (!cursors[0] || !cursors[1])
        sheet.rows = {sheet.rows[cursors[0] ? 0 : 1]};
    return sheet;
}

/// The plot whose markers are listed: one of the current pane if that has any, and else the spectrum.
NavigablePlot* markedPlot(const MainWindow& window) {
    const PaneModel* spectrum = window.session().panes().foremost({PaneKind::Spectrum});
    QList<NavigablePlot*> plots = window.pageView().current().plots();
    for (const PaneView* view : window.pageView().views())
        if (view->model().get() == spectrum)
            plots += view->plots();
    const auto found =
        std::ranges::find_if(plots += window.pageView().plots(),
                             [](const NavigablePlot* plot) { return !plot->markedPoints().empty(); });
    return found == plots.end() ? nullptr : *found;
}

void addSpectrumMarkers(Sheet& sheet, const Session& session, const Axis& axis, const Traces& traces) {
    const std::vector<Marker> markers = markersOf(traces, session.workspace());
    sheet.columns += {{traces.shown.size() > 1 ? toQString(traces.main().name) : "Level", 100},
                      {"Δ frequency", 110},
                      {"Δ level", 80}};
    std::vector<TracePoint> points;
    for (const Marker& marker : markers) {
        // Harmonics and sidebands are relative to their carrier, and other markers to the first.
        const bool placed = marker.kind == Marker::Kind::Placed;
        const Marker& base = markers[placed ? 0 : session.workspace().markersHz.size() - 1];
        points.push_back(marker.point);
        sheet.rows.append({{toQString(labelOf(marker))},
                           placeCell(session, axis, marker.point.frequencyHz),
                           decibelCell(marker.point.levelDb, toQString(traces.reference.unit))});
        if (&marker != &base)
            sheet.rows.back() +=
                {spanCell(session, axis, marker.point.frequencyHz - base.point.frequencyHz),
                 decibelCell(marker.point.levelDb - base.point.levelDb, placed ? "dB" : "dBc")};
    }
    addOtherTraces(sheet, traces, points);
}

Sheet markerSheet(const MainWindow& window) {
    const Session& session = window.session();
    const NavigablePlot* marked = hasMarkers(session.workspace()) ? markedPlot(window) : nullptr;
    Sheet sheet{{{"", 36, false}}};
    if (marked == nullptr)
        return sheet;
    const Axis axis = marked->axis(Qt::Horizontal);
    sheet.columns.append({toQString(axis.meaning.label), 110});
    if (const auto* spectra = dynamic_cast<const SpectrumModel*>(&marked->model());
        spectra != nullptr && spectra->pane().kind == PaneKind::Spectrum) {
        addSpectrumMarkers(sheet, session, axis, *spectra->traces());
        return sheet;
    }
    const std::vector<MarkedPoint> points = marked->markedPoints();
    sheet.columns.append({"From the first", 110});
    for (const MarkedPoint& point : points) {
        sheet.rows.append({{point.label},
                           placeCell(session, axis, point.x),
                           point.index == 0 ? Cell() : spanCell(session, axis, point.x - points[0].x)});
        for (const NavigablePlot* plot : window.pageView().plots()) {
            if (&plot->model() != &marked->model() || plot->axis(Qt::Horizontal).dimension != axis.dimension)
                continue;
            for (const TraceValue& value : plot->valuesAt({point.x, point.x, point.x})) {
                sheet.rows.back().append(value.value);
                if (point.index == 0)
                    sheet.columns.append({value.name, 90});
            }
        }
    }
    return sheet;
}

void removeChosenMarkers(const MainWindow& window, const Table& table) {
    const NavigablePlot* plot = markedPlot(window);
    if (plot == nullptr)
        return;
    window.session().edit([&](Workspace& workspace) {
        std::vector<double>& places = plot->markersIn(workspace);
        for (int row = int(places.size()) - 1; row >= 0; --row)
            if (table.selectionModel()->isRowSelected(row))
                places.erase(places.begin() + row);
    });
}

Table* tableOf(MainWindow& window, const char* name, const QString& hint,
               Sheet (*sheetOf)(const MainWindow&)) {
    auto* table = new Table({{"", 36}}, hint);
    table->setObjectName(name);
    // What the plots read follows from what they have drawn.
    for (const auto signal : {&Session::drawn, &Session::contentChanged, &Session::tracesChanged})
        QObject::connect(
            &window.session(), signal, table,
            [table, &window, sheetOf] {
                const Sheet sheet = sheetOf(window);
                table->setCells(sheet.columns, sheet.rows);
            },
            Qt::QueuedConnection);
    return table;
}

} // namespace

QWidget* makePeaksPanel(Session& session) {
    auto* table = new Table({{"", 34}}, {});
    table->setObjectName("peaks");
    const auto refresh = [table, &session, listed = std::shared_ptr<const Traces>()]() mutable {
        if (std::exchange(listed, tracesInView(session)) == listed)
            return;
        const bool hasSpectrum = session.panes().foremost({PaneKind::Spectrum}) != nullptr;
        table->setHint(!hasSpectrum      ? "This page has no spectrum."
                       : listed->empty() ? ""
                                         : "No peak stands out from the noise.");
        const Sheet sheet = peakSheet(session);
        table->setCells(sheet.columns, sheet.rows);
    };
    auto* timer = new QTimer(table);
    timer->setSingleShot(true);
    QObject::connect(timer, &QTimer::timeout, table, refresh);
    for (const auto signal : {&Session::tracesChanged, &Session::contentChanged})
        QObject::connect(&session, signal, timer, [timer] { timer->start(0); });
    const auto mark = [&session](const QModelIndex& cell) {
        if (const std::vector<Peak>& peaks = tracesInView(session)->peaks; cell.row() < std::ssize(peaks))
            placeMarker(session, peaks[cell.row()].frequencyHz);
    };
    QObject::connect(table, &Table::clicked, table, mark);
    QObject::connect(table, &Table::activated, table, mark);
    return table;
}

QWidget* makeCursorsPanel(MainWindow& window) {
    return tableOf(window, "cursors", "C shows the cursors. 1 and 2 put A and B at the pointer.",
                   cursorSheet);
}

QWidget* makeMarkersPanel(MainWindow& window) {
    Table* table = tableOf(window, "markers", "M or a double click marks a peak.", markerSheet);
    auto* remove = new QAction(table);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    table->addAction(remove);
    QObject::connect(remove, &QAction::triggered, table,
                     [table, &window] { removeChosenMarkers(window, *table); });
    return table;
}

} // namespace sidelobe::ui
