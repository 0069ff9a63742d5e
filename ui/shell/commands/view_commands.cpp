#include "ui/shell/main_window.h"

#include "ui/panes/navigable_plot.h"
#include "ui/session/file_clock.h"

namespace sidelobe::ui {
namespace {

constexpr double keyZoom = 0.5;
constexpr double keyPan = 0.125;

void addTools(MainWindow& window) {
    struct Entry {
        Tool tool;
        Command command;
    };
    const std::array<Entry, 5> tools{
        {{Tool::Pan, {"panTool", "Drag to &pan", {"H"}, "open_with"}},
         {Tool::Select, {"selectTool", "Drag to &select time", {"S"}, "settings_ethernet"}},
         {Tool::Zoom, {"zoomTool", "Drag to &zoom to a box", {"Z"}, "highlight_alt"}},
         {Tool::Annotate, {"annotateTool", "Drag to &annotate", {"A"}, "edit_note"}},
         {Tool::Extract, {"extractTool", "Drag to e&xtract a band", {"X"}, "content_cut"}}}};
    window.toolBar()->addSeparator();
    for (Entry entry : tools) {
        entry.command.run = [&window, tool = entry.tool] {
            for (NavigablePlot* plot : window.plots())
                plot->setTool(tool);
        };
        entry.command.checked = [&window, tool = entry.tool] {
            return window.spectrogramPlot()->tool() == tool;
        };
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
        return [&window, orientation, factor] { window.currentPlot()->zoom(orientation, factor); };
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

void addPan(MainWindow& window) {
    QMenu* const menu = window.menu(Menu::View)->addMenu("&Pan");
    const auto add = [&](const QString& key, Qt::Orientation orientation, double fraction) {
        QAction* action =
            window.addCommand(menu, {"pan" + key, key, {key}, {}, [&window, orientation, fraction] {
                                         window.currentPlot()->pan(orientation, fraction);
                                     }});
        // Lists and tables keep their own arrow keys.
        action->setShortcutContext(Qt::WidgetShortcut);
        for (NavigablePlot* plot : window.plots())
            plot->addAction(action);
    };
    add("Left", Qt::Horizontal, -keyPan);
    add("Right", Qt::Horizontal, keyPan);
    add("Up", Qt::Vertical, keyPan);
    add("Down", Qt::Vertical, -keyPan);
}

void addLooks(MainWindow& window) {
    QMenu* const menu = window.menu(Menu::View);
    Session& session = window.session();
    menu->addSeparator();
    window.addCommand(
        menu, toggleOf(session, {"log", "&Logarithmic frequency", {"L"}}, &DisplaySettings::logFrequency));
    window.addCommand(menu, toggleOf(session, {"showPersistence", "Pe&rsistence", {"Shift+P"}},
                                     &DisplaySettings::persistence));
    window.addCommand(menu,
                      toggleOf(session, {"showAnnotations", "&Annotations"}, &DisplaySettings::annotations));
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

Command toggleOf(Session& session, Command command, bool DisplaySettings::*flag) {
    command.run = [&session, flag] {
        session.edit(
            [&](Workspace& workspace) { workspace.settings.display.*flag = !(session.display().*flag); });
    };
    command.checked = [&session, flag] { return session.display().*flag; };
    return command;
}

void addViewCommands(MainWindow& window) {
    addTools(window);
    addSelection(window);
    addZoom(window);
    addPan(window);
    addLooks(window);
}

} // namespace sidelobe::ui
