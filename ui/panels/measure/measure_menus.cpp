#include "ui/panels/measure/measure_menus.h"

#include "core/project/arranging.h"
#include "core/project/channel_words.h"
#include "core/project/limits_file.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QMenu>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

/// Adds those that the workspace lacks, and turns to the first.
void show(MainWindow& window, const std::vector<Request>& requests) {
    window.session().edit([&](Workspace& workspace) {
        for (const Request& request : requests)
            showMeasurement(workspace, request);
        if (!requests.empty())
            showMeasurement(workspace, requests.front());
    });
    window.pageBar().turnTo(window.session().workspace().focus.page);
}

void addLimitsFiles(MainWindow& window, QMenu* menu) {
    Session& session = window.session();
    const auto recording = [&session] { return session.activeFile() ? session.activeFile()->path : Path(); };
    const auto load = [&] {
        askWhatToOpen(&window, "Load limits", activeFolder(session),
                      "Limits and workspaces (*.json *.sidelobe)", [&](const Path& path) {
                          try {
                              show(window, loadLimits(path));
                          } catch (const Error& error) {
                              session.tell({Severity::Error, messageOf(error)});
                          }
                      });
    };
    const auto save = [&, recording] {
        askWhereToSave(&window, "Save the measurements and their limits",
                       recording().parent_path() / (recording().stem() += "-limits"), {{"Limits", "json"}},
                       [&](const Path& path, int) {
                           exportInBackground(
                               session, &window, path,
                               [path, requests = portableMeasurements(session.workspace())](const Control&) {
                                   std::ranges::for_each(requests, checkRequest);
                                   saveLimits(path, requests);
                                   return Warnings();
                               });
                       });
    };
    window.addCommand(menu, {"loadLimits", "Load limits…", {}, {}, load});
    window.addCommand(menu, {"saveLimits", "Save limits…", {}, {}, save, [&] {
                                 return !session.workspace().settings.measurements.empty();
                             }});
}

} // namespace

void addMeasurements(MainWindow& window) {
    Session& session = window.session();
    const auto isOpen = [&session] { return session.activeChannel() != nullptr; };
    auto* addMenu = new QMenu("Measure the &selection", &window);
    addMenu->setToolTipsVisible(true);
    for (const Analysis& analysis : analysisTable()) {
        const auto add = [&] { show(window, {suggestedRequest(session, analysis)}); };
        window
            .addCommand(
                addMenu,
                {"measure-" + toQString(analysis.name), toQString(analysis.title), {}, {}, add, isOpen})
            ->setToolTip(toQString(analysis.summary));
    }
    QMenu* const menu = window.menu(Menu::Measure);
    QAction* const first = menu->actions().front();
    menu->insertMenu(first, addMenu);
    window.menu(Menu::Plot)->insertMenu(window.action("cursorA"), addMenu);

    // It shows the workspace's first, or else adds one.
    const auto twoChannels = [&] {
        const std::vector<Request>& held = session.workspace().settings.measurements;
        const auto known = std::ranges::find(held, "cross", &Request::name);
        show(window, {known == held.end() ? suggestedRequest(session, analysisNamed("cross")) : *known});
    };
    window.toolBar()->addAction(window.addCommand(menu,
                                                  {"twoChannels",
                                                   "&Two channels: transfer function and delay",
                                                   {"Ctrl+R"},
                                                   "sync_alt",
                                                   twoChannels,
                                                   isOpen},
                                                  first->objectName()));
    menu->insertSeparator(first);
    menu->addSeparator();
    addLimitsFiles(window, menu);
    addBoxMenu(window);
}

} // namespace sidelobe::ui
