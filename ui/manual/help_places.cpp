#include "ui/manual/help_places.h"

#include "ui/format.h"
#include "ui/panes/measurement_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QTabWidget>

namespace sidelobe::ui {
namespace {

/// The heading that is its name. The reference comes before a walk-through, the page of its field before that
/// of the commands, and `## peaks` before a "Peaks" that is only a word.
ManualPlace placeOfAnalysis(const QString& name) {
    const auto rank = [&](const ManualSection* section) {
        const QString& page = section->place.page;
        return std::tuple(page.contains('/'), page == "cli.md", section->heading != name);
    };
    QList<const ManualSection*> named;
    for (const ManualSection& section : manualSections())
        if (section.heading.compare(name, Qt::CaseInsensitive) == 0)
            named << &section;
    return named.isEmpty() ? ManualPlace{"measurements.md"} : std::ranges::min(named, {}, rank)->place;
}

ManualPlace placeOfPane(const PaneView& view) {
    switch (view.pane().kind) {
    case PaneKind::Waveform: return {"window.md", "waveform"};
    case PaneKind::Spectrogram: return {"window.md", "spectrogram"};
    case PaneKind::Spectrum: return {"window.md", "spectrum"};
    case PaneKind::ChannelMap: return {"channels.md", "the-map"};
    case PaneKind::ChannelTable: return {"channels.md", "the-table"};
    case PaneKind::XY: return {"panes.md", "x-against-y"};
    case PaneKind::Measurement: break;
    }
    return placeOfAnalysis(toQString(dynamic_cast<const MeasurementView&>(view).request().name));
}

/// By the title of one of the window's own pages, or of a tab below the panes.
const QHash<QString, ManualPlace>& placesByTitle() {
    static const QHash<QString, ManualPlace> places{{"Batch", {"window.md", "batches"}},
                                                    {"CPU vs GPU", {"gpu.md", "compare"}},
                                                    {"Timing", {"gpu.md", "timing"}},
                                                    {"Calculator", {"derived.md", "the-editor"}},
                                                    {"Annotations", {"window.md", "annotations"}},
                                                    {"Peaks", {"window.md", "reading-numbers"}},
                                                    {"Cursors", {"window.md", "reading-numbers"}},
                                                    {"Markers", {"window.md", "reading-numbers"}}};
    return places;
}

} // namespace

ManualPlace helpPlaceFor(const MainWindow& window) {
    if (!window.pageBar().isVisibleTo(&window))
        return {"first-steps.md"};
    if (!window.showsPanes())
        return placesByTitle().value(window.pageBar().ownTitle(), {"window.md"});
    const QTabWidget& tabs = *window.tabs();
    const ManualPlace ofPane = placeOfPane(window.currentPane());
    return tabs.isAncestorOf(window.focusWidget())
               ? placesByTitle().value(tabs.tabText(tabs.currentIndex()), ofPane)
               : ofPane;
}

} // namespace sidelobe::ui
