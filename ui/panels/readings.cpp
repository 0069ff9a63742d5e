// The tables of peaks, cursors and markers.

#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/session/file_clock.h"
#include "ui/session/navigation.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"
#include "ui/tools/marker_commands.h"

#include <QAction>
#include <QHeaderView>
#include <QSplitter>

namespace sidelobe::ui {
namespace {

using Cells = QList<QStringList>;

void show(Table& table, const Cells& cells) {
    table.setRows({int(cells.size()), [cells](int row, int column) { return cells[row].value(column); }});
}

Cells peakCells(const Session& session) {
    const Traces& traces = *session.spectra().traces();
    const ChannelPointer channel = session.activeChannel();
    if (!channel)
        return {};
    const QString unit = amplitudeUnit(*channel);
    Cells cells;
    for (const Peak& peak : traces.peaks) {
        const Peak& strongest = traces.peaks.front();
        cells.append({QString::number(cells.size() + 1), formatFrequency(session, peak.frequencyHz),
                      formatDecibels(traces.levelDb(peak), toQString(traces.reference.unit)),
                      formatToStep(peak.amplitude, unit, peak.amplitude / 10000)});
        if (&peak != &strongest)
            cells.back() += {formatFrequency(session, peak.frequencyHz - strongest.frequencyHz),
                             formatDecibels(traces.levelDb(peak) - traces.levelDb(strongest), "dB")};
    }
    return cells;
}

Cells cursorCells(const Session& session) {
    struct Reading {
        Cursor at;
        double spectrumDb = 0;
        double spectrogramDb = 0;
    };
    const Traces& traces = *session.spectra().traces();
    const double firstSeconds = shownClock(session).firstSeconds;
    Cells cells;
    const auto add = [&](const QString& name, const Reading& reading, const QString& unit) {
        cells.append({name, formatTime(session, reading.at.seconds),
                      formatFrequency(session, reading.at.frequencyHz),
                      formatDecibels(reading.spectrumDb, unit), formatDecibels(reading.spectrogramDb, unit)});
    };
    std::vector<Reading> readings;
    for (size_t index = 0; index < session.workspace().cursors.size(); ++index) {
        const std::optional<Cursor>& cursor = session.workspace().cursors[index];
        if (!cursor)
            continue;
        readings.push_back({{cursor->seconds + firstSeconds, cursor->frequencyHz},
                            traces.empty() ? NAN : traces.main().levelAt(cursor->frequencyHz),
                            session.pictures().levelAt(cursor->seconds, cursor->frequencyHz)});
        add(QChar('A' + int(index)), readings.back(), toQString(traces.reference.unit));
    }
    if (readings.size() == 2) {
        const Reading& a = readings[0];
        const Reading& b = readings[1];
        const Cursor apart{b.at.seconds - a.at.seconds, b.at.frequencyHz - a.at.frequencyHz};
        add("B − A", {apart, b.spectrumDb - a.spectrumDb, b.spectrogramDb - a.spectrogramDb}, "dB");
        cells.append({"1 / Δt", "", formatSi(1 / std::abs(apart.seconds), frequencyUnit(session), 5)});
    }
    return cells;
}

Cells markerCells(const Session& session) {
    const Traces& traces = *session.spectra().traces();
    const std::vector<Marker> markers = markersOf(traces, session.workspace());
    Cells cells;
    for (const Marker& marker : markers) {
        // Harmonics and sidebands are relative to their carrier, and other markers to the first.
        const Marker& base =
            markers[marker.kind == Marker::Kind::Placed ? 0 : session.workspace().markersHz.size() - 1];
        cells.append({toQString(labelOf(marker)), formatFrequency(session, marker.point.frequencyHz),
                      formatDecibels(marker.point.levelDb, toQString(traces.reference.unit))});
        if (&marker != &base)
            cells.back() += {formatFrequency(session, marker.point.frequencyHz - base.point.frequencyHz),
                             formatDecibels(marker.point.levelDb - base.point.levelDb,
                                            marker.kind == Marker::Kind::Placed ? "dB" : "dBc")};
    }
    return cells;
}

void removeChosenMarkers(Session& session, const Table& table) {
    session.edit([&](Workspace& workspace) {
        for (int row = int(workspace.markersHz.size()) - 1; row >= 0; --row)
            if (table.selectionModel()->isRowSelected(row))
                workspace.markersHz.erase(workspace.markersHz.begin() + row);
    });
}

} // namespace

QWidget* makePeaksPanel(Session& session) {
    auto* table = new Table({{"", 34},
                             {"Frequency", 170},
                             {"Level", 130},
                             {"Amplitude", 130},
                             {"Δ frequency", 170},
                             {"Δ level", 100}},
                            {});
    table->setObjectName("peaks");
    QObject::connect(&session.spectra(), &SpectrumModel::changed, table, [table, &session] {
        table->setHint(session.spectra().traces()->empty() ? "" : "No peak stands out from the noise.");
        show(*table, peakCells(session));
    });
    const auto mark = [&session](const QModelIndex& cell) {
        placeMarker(session, session.spectra().traces()->peaks.at(cell.row()).frequencyHz);
    };
    QObject::connect(table, &Table::clicked, table, mark);
    QObject::connect(table, &Table::activated, table, mark);
    return table;
}

QWidget* makeMeasurementsPanel(Session& session) {
    auto* cursors =
        new Table({{"", 48, false}, {"Time", 85}, {"Frequency", 110}, {"Spectrum", 92}, {"Spectrogram", 92}},
                  "C shows the cursors. 1 and 2 put A and B at the pointer.");
    auto* markers =
        new Table({{"", 36, false}, {"Frequency", 110}, {"Level", 92}, {"Δ frequency", 100}, {"Δ level", 82}},
                  "M or a double click in the spectrum marks a peak.");
    cursors->setObjectName("cursors");
    markers->setObjectName("markers");
    auto* remove = new QAction(markers);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    markers->addAction(remove);
    QObject::connect(remove, &QAction::triggered, markers,
                     [=, &session] { removeChosenMarkers(session, *markers); });

    auto* panel = new QSplitter;
    panel->setHandleWidth(1);
    for (Table* table : {cursors, markers}) {
        table->header()->setSectionResizeMode(QHeaderView::Stretch);
        table->header()->setSectionResizeMode(0, QHeaderView::Fixed);
        panel->addWidget(table);
    }
    const auto refresh = [=, &session] {
        show(*cursors, cursorCells(session));
        show(*markers, markerCells(session));
    };
    QObject::connect(&session, &Session::marksChanged, panel, refresh);
    QObject::connect(&session, &Session::displayChanged, panel, refresh);
    QObject::connect(&session.spectra(), &SpectrumModel::changed, panel, refresh);
    QObject::connect(&session.pictures(), &PictureModel::pictureMade, panel, refresh, Qt::QueuedConnection);
    return panel;
}

} // namespace sidelobe::ui
