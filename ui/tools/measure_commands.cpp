#include "ui/shell/main_window.h"

#include "ui/panes/navigable_plot.h"
#include "ui/session/annotations.h"
#include "ui/tools/marker_commands.h"

namespace sidelobe::ui {
namespace {

constexpr double snapPixels = 10;

void showTab(const MainWindow& window, const QString& title) {
    for (int index = 0; index < window.tabs()->count(); ++index)
        if (window.tabs()->tabText(index) == title)
            window.tabs()->setCurrentIndex(index);
}

/// A third of the way across the view for A, and two thirds for B.
Cursor defaultCursor(const Session& session, size_t index) {
    const double fraction = double(index + 1) / 3;
    return {pointAt(shownRange(session, Dimension::Time), fraction),
            pointAt(shownRange(session, Dimension::Frequency), fraction,
                    isLogarithmic(session, Dimension::Frequency))};
}

void placeCursor(MainWindow& window, size_t index) {
    Session& session = window.session();
    const NavigablePlot& plot = *window.currentPlot();
    const Cursor before = session.workspace().cursors[index].value_or(defaultCursor(session, index));
    session.edit([&](Workspace& workspace) {
        workspace.cursors[index] = {plot.underPointer(Dimension::Time).value_or(before.seconds),
                                    plot.underPointer(Dimension::Frequency).value_or(before.frequencyHz)};
    });
    showTab(window, "Measurements");
}

void addCursors(MainWindow& window, const std::function<bool()>& isOpen) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Measure);
    const auto shown = [&] { return session.workspace().cursors[0] || session.workspace().cursors[1]; };
    const auto toggle = [&window, &session, shown] {
        session.edit([&](Workspace& workspace) {
            workspace.cursors = {};
            if (!shown())
                workspace.cursors = {defaultCursor(session, 0), defaultCursor(session, 1)};
        });
        if (shown())
            showTab(window, "Measurements");
    };
    window.addCommand(menu, {"showCursors", "&Cursors", {"C"}, "straighten", toggle, isOpen, shown});
    window.addCommand(
        menu, {"cursorA", "Cursor &A to the pointer", {"1"}, {}, [&] { placeCursor(window, 0); }, isOpen});
    window.addCommand(
        menu, {"cursorB", "Cursor &B to the pointer", {"2"}, {}, [&] { placeCursor(window, 1); }, isOpen});
}

void markAtPointer(MainWindow& window) {
    const NavigablePlot& plot = *window.currentPlot();
    if (const std::optional<double> lowHz = plot.underPointer(Dimension::Frequency, -snapPixels))
        addMarker(window.session(), {*lowHz, *plot.underPointer(Dimension::Frequency, snapPixels)});
    else
        addMarker(window.session());
    showTab(window, "Measurements");
}

void addMarkers(MainWindow& window, const std::function<bool()>& isOpen) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Measure);
    const auto step = [&](PeakStep to) { return [&session, to] { stepMarker(session, to); }; };
    const auto hasHarmonics = [&] { return session.display().harmonics; };
    const auto hasSidebands = [&] { return session.display().sidebandHz.has_value(); };
    menu->addSeparator();
    window.addCommand(
        menu, {"addMarker", "Add a &marker", {"M"}, "add_location", [&] { markAtPointer(window); }, isOpen});
    window.addCommand(menu, {"highestPeak",
                             "Marker to the highest &peak",
                             {"P"},
                             "vertical_align_top",
                             step(PeakStep::Highest),
                             isOpen});
    window.addCommand(menu, {"nextPeak",
                             "Marker to the &next lower peak",
                             {"N"},
                             "trending_down",
                             step(PeakStep::NextLower),
                             isOpen});
    window.addCommand(
        menu, {"peakLeft", "Marker to the peak on the &left", {","}, {}, step(PeakStep::Left), isOpen});
    window.addCommand(
        menu, {"peakRight", "Marker to the peak on the &right", {"."}, {}, step(PeakStep::Right), isOpen});
    window.addCommand(menu, {"harmonics",
                             "&Harmonic markers",
                             {"Shift+H"},
                             "bar_chart",
                             [&session, hasHarmonics] { setHarmonics(session, !hasHarmonics()); },
                             isOpen,
                             hasHarmonics});
    window.addCommand(menu, {"showSidebands",
                             "&Sideband markers",
                             {"Shift+S"},
                             {},
                             [&session, hasSidebands] { setSidebands(session, !hasSidebands()); },
                             isOpen,
                             hasSidebands});
    window.addCommand(menu, {"clearMarkers",
                             "Remo&ve all markers",
                             {"Shift+M"},
                             {},
                             [&] { session.edit([](Workspace& workspace) { workspace.markersHz.clear(); }); },
                             [&] { return !session.workspace().markersHz.empty(); }});
}

void addComparison(MainWindow& window, const std::function<bool()>& isOpen) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Measure);
    const auto frozen = [&] { return session.workspace().reference != nullptr; };
    const auto toggle = [&session, frozen] {
        if (frozen())
            session.edit([](Workspace& workspace) { workspace.reference.reset(); });
        else
            freezeReference(session);
    };
    menu->addSeparator();
    window.addCommand(
        menu, {"freeze", "&Freeze the trace as a reference", {"R"}, "ac_unit", toggle, isOpen, frozen});
    window.addCommand(menu, toggleOf(session,
                                     {"difference",
                                      "&Difference from the reference or first overlay",
                                      {"D"},
                                      "compare_arrows",
                                      {},
                                      isOpen},
                                     &DisplaySettings::difference));
}

} // namespace

void addMeasureCommands(MainWindow& window) {
    Session& session = window.session();
    const auto isOpen = [&] { return session.activeChannel() != nullptr; };
    addCursors(window, isOpen);
    addMarkers(window, isOpen);
    addComparison(window, isOpen);
    const auto annotateSelection = [&] {
        annotate(session, *session.workspace().selectionSeconds, std::nullopt);
        showTab(window, "Annotations");
    };
    window.addCommand(window.menu(Menu::Edit),
                      {"annotateSelection",
                       "A&nnotate the selection",
                       {"Shift+A"},
                       {},
                       annotateSelection,
                       [&] { return session.workspace().selectionSeconds.has_value(); }},
                      "cancelWork");

    window.toolBar()->addSeparator();
    for (const char* name :
         {"showCursors", "addMarker", "highestPeak", "nextPeak", "harmonics", "freeze", "difference"})
        window.toolBar()->addAction(window.action(name));
    window.toolBar()->insertSeparator(window.action("freeze"));
    window.menu(Menu::Plot)->addSeparator();
    for (const char* name : {"cursorA", "cursorB", "addMarker", "annotateSelection"})
        window.menu(Menu::Plot)->addAction(window.action(name));
}

} // namespace sidelobe::ui
