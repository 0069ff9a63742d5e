#include "ui/panes/page_view.h"
#include "ui/shell/main_window.h"

#include "ui/panes/navigable_plot.h"
#include "ui/session/file_clock.h"

namespace sidelobe::ui {
namespace {

constexpr double keyZoom = 0.5;

void addTools(MainWindow& window) {
    struct Entry {
        Tool tool;
        Command command;
    };
    const std::array<Entry, 6> tools{
        {{Tool::Pan, {"panTool", "Drag to &pan", {"H"}, "open_with"}},
         {Tool::Select, {"selectTool", "Drag to &select time", {"S"}, "settings_ethernet"}},
         {Tool::Zoom, {"zoomTool", "Drag to &zoom to a box", {"Z"}, "highlight_alt"}},
         {Tool::Annotate, {"annotateTool", "Drag to &annotate", {"A"}, "edit_note"}},
         {Tool::Extract, {"extractTool", "Drag to e&xtract a band", {"X"}, "content_cut"}},
         {Tool::Measure, {"measureTool", "Drag a &box to measure", {"B"}, "center_focus_strong"}}}};
    window.toolBar()->addSeparator();
    for (Entry entry : tools) {
        entry.command.run = [&window, tool = entry.tool] { window.session().setTool(tool); };
        entry.command.checked = [&window, tool = entry.tool] { return window.session().tool() == tool; };
        window.toolBar()->addAction(window.addCommand(window.menu(Menu::Edit), entry.command));
    }
}

void addSelection(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Edit);
    const auto selectAll = [&] {
        session.edit([](Workspace& workspace) { workspace.selectionSeconds.reset(); });
    };
    menu->addSeparator();
    window.addCommand(menu, {"selectVisible", "Select the time on s&creen", {"V"}, {}, [&] {
                                 selectTime(session, shownRange(session, Dimension::Time));
                             }});
    window.addCommand(menu, {"selectAll", "Select the w&hole recording", {"Ctrl+A"}, {}, selectAll, [&] {
                                 return session.workspace().selectionSeconds.has_value();
                             }});
    window.addCommand(
        menu, {"cancelWork", "Cancel work, or else the selection", {"Esc"}, {}, [&session, selectAll] {
                   if (session.jobs().foremost())
                       session.jobs().cancelAll();
                   else
                       selectAll();
               }});
}

void addZoom(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::View);
    const auto isOpen = [&] { return session.activeChannel() != nullptr; };
    const auto zoom = [&](Qt::Orientation orientation, double factor) {
        return [&window, orientation, factor] {
            if (NavigablePlot* plot = window.currentPlot())
                plot->zoom(orientation, factor);
        };
    };
    window.addCommand(
        menu, {"zoomIn", "Zoom &in", {"+", "=", "Ctrl++"}, "zoom_in", zoom(Qt::Horizontal, keyZoom), isOpen});
    window.addCommand(
        menu,
        {"zoomOut", "Zoom &out", {"-", "Ctrl+-"}, "zoom_out", zoom(Qt::Horizontal, 1 / keyZoom), isOpen});
    window.addCommand(
        menu,
        {"zoomInVertically", "Zoom in vertically", {"Shift+Up"}, {}, zoom(Qt::Vertical, keyZoom), isOpen});
    window.addCommand(menu, {"zoomOutVertically",
                             "Zoom out vertically",
                             {"Shift+Down"},
                             {},
                             zoom(Qt::Vertical, 1 / keyZoom),
                             isOpen});
    window.addCommand(menu, {"zoomToSelection",
                             "Zoom to the &selection",
                             {"E"},
                             {},
                             [&] { showRegion(session, *session.workspace().selectionSeconds); },
                             [&] { return session.workspace().selectionSeconds.has_value(); }});
    window.addCommand(menu, {"fit",
                             "&Fit all",
                             {"F", "Ctrl+0"},
                             "fit_screen",
                             [&] { session.edit([](Workspace& workspace) { workspace.view = {}; }); },
                             isOpen});
    window.addCommand(menu, {"back",
                             "&Back",
                             {"Alt+Left", "Backspace"},
                             "arrow_back",
                             [&] { session.goBack(); },
                             [&] { return session.viewHistory().canGoBack(); }});
    window.addCommand(menu, {"forward",
                             "For&ward",
                             {"Alt+Right", "Shift+Backspace"},
                             "arrow_forward",
                             [&] { session.goForward(); },
                             [&] { return session.viewHistory().canGoForward(); }});
    window.toolBar()->addSeparator();
    for (const char* name : {"back", "forward", "zoomIn", "zoomOut", "fit"})
        window.toolBar()->addAction(window.action(name));
    for (const char* name : {"fit", "zoomToSelection", "back"})
        window.menu(Menu::Plot)->addAction(window.action(name));
}

/// Null if the page has none.
const PaneModel* targetAmong(const MainWindow& window, const std::vector<PaneKind>& kinds) {
    const auto suits = [&](const std::shared_ptr<PaneModel>& model) {
        return std::ranges::count(kinds, model->pane().kind) > 0;
    };
    if (suits(window.currentPane().model()))
        return window.currentPane().model().get();
    const auto& models = window.session().panes().models();
    const auto found = std::ranges::find_if(models, suits);
    return found == models.end() ? nullptr : found->get();
}

void addLooks(MainWindow& window) {
    QMenu* const menu = window.menu(Menu::View);
    Session& session = window.session();
    menu->addSeparator();
    window.addCommand(
        menu,
        toggleOf(window, {"log", "&Logarithmic frequency", {"L"}}, &PaneDisplay::logFrequency,
                 {PaneKind::Spectrogram, PaneKind::Spectrum, PaneKind::ChannelMap, PaneKind::Measurement}));
    window.addCommand(
        menu,
        toggleOf(window, {"linearLevels", "Li&near levels", {"Shift+L"}}, &PaneDisplay::linear,
                 {PaneKind::Spectrum, PaneKind::Spectrogram, PaneKind::ChannelMap, PaneKind::Measurement}));
    window.addCommand(menu, toggleOf(window, {"overlayWaveforms", "O&verlay the waveforms", {"O"}},
                                     &PaneDisplay::overlaid, {PaneKind::Waveform}));
    window.addCommand(menu, toggleOf(window, {"showPersistence", "Pe&rsistence", {"Shift+P"}},
                                     &PaneDisplay::persistence, {PaneKind::Spectrum}));
    window.addCommand(menu, {.name = "showAnnotations",
                             .text = "&Annotations",
                             .run =
                                 [&session] {
                                     session.edit([](Workspace& workspace) {
                                         workspace.settings.display.annotations ^= true;
                                     });
                                 },
                             .checked = [&session] { return session.display().annotations; }});
    window.addCommand(menu, {"fileClock",
                             "Time on the file's &clock",
                             {"Shift+T"},
                             {},
                             [&session] { showFileClock(session, !showsFileClock()); },
                             {},
                             showsFileClock});
    menu->addSeparator();
    window.addCommand(menu, {"dark",
                             "&Dark theme",
                             {"Ctrl+T"},
                             {},
                             [] { applyTheme(theme().dark ? lightTheme() : darkTheme()); },
                             {},
                             [] { return theme().dark; }});
}

} // namespace

Command toggleOf(MainWindow& window, Command command, bool PaneDisplay::*flag,
                 const std::vector<PaneKind>& kinds) {
    command.checked = [&window, flag, kinds] {
        const PaneModel* target = targetAmong(window, kinds);
        return target != nullptr && target->display().*flag;
    };
    command.enabled = [&window, kinds] { return targetAmong(window, kinds) != nullptr; };
    command.run = [&window, flag, kinds] {
        const Pane target = targetAmong(window, kinds)->pane();
        window.session().edit([&](Workspace& workspace) {
            // Axes that move together are scaled alike.
            for (const std::shared_ptr<PaneModel>& model : window.session().panes().models())
                if (const Pane& pane = model->pane();
                    pane.id == target.id ||
                    (flag == &PaneDisplay::logFrequency && pane.linksFrequency && target.linksFrequency))
                    workspace.settings.arrangement.pane(pane.id)->display.*flag = !(target.display.*flag);
        });
    };
    return command;
}

void addViewCommands(MainWindow& window) {
    addTools(window);
    addSelection(window);
    addZoom(window);

    addLooks(window);
}

} // namespace sidelobe::ui
