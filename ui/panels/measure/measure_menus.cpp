#include "core/present/plot_file.h"
#include "ui/panels/measure/measure_panel.h"

#include "core/present/presentation.h"
#include "core/project/limits_file.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/panels/measure/calibration_dialog.h"
#include "ui/panels/measure/request_form.h"
#include "ui/shell/commands/command_line.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

Path suggestionFor(const Session& session, const std::string& what) {
    const Path recording = session.activeFile() ? session.activeFile()->path : Path();
    return recording.parent_path() / pathFromUtf8(toUtf8(recording.stem()) + '-' + what);
}

void exportNumbers(MainWindow& window, const MeasurePanel& panel, const std::string& key) {
    const QList<SaveFormat> formats{
        {"CSV", "csv"}, {"NumPy", "npy"}, {"CSV in decibels", "csv"}, {"NumPy in decibels", "npy"}};
    Session& session = window.session();
    askWhereToSave(&window, "Export the numbers", suggestionFor(session, panel.result()->name), formats,
                   [&window, &session, result = panel.result(), key](const Path& path, int format) {
                       exportInBackground(
                           session, &window, path, [=, inputs = inputsOf(session)](const Control& control) {
                               writeNumbers(path, exportedTable(*result, key, format >= 2), inputs, control);
                               return Warnings();
                           });
                   });
}

void addExports(MainWindow& window, QMenu* menu, MeasurePanel& panel) {
    Session& session = window.session();
    const auto hasResult = [&] { return panel.result() != nullptr; };
    window.addCommand(menu, {"exportResultTable",
                             "This &table…",
                             {},
                             {},
                             [&] { exportNumbers(window, panel, panel.tableKey()); },
                             hasResult});
    window.addCommand(menu, {"exportResultSpectrum",
                             "Its &spectrum…",
                             {},
                             {},
                             [&] { exportNumbers(window, panel, "spectrum"); },
                             [&] { return panel.result() && panel.result()->spectrum; }});
    const auto savePlot = [&] {
        askWhereToSave(&window, "Export the picture", suggestionFor(session, panel.result()->name),
                       {{"PNG", "png"}, {"PDF", "pdf"}}, [&, result = panel.result()](const Path& path, int) {
                           exportInBackground(session, &window, path, [=](const Control& control) {
                               savePicture(path, figureOf(*result), control);
                               return Warnings();
                           });
                       });
    };
    window.addCommand(menu, {"exportResultPicture", "Its &picture…", {}, {}, savePlot, [&] {
                                 return panel.plot() != nullptr;
                             }});
    const auto copy = [&] {
        copyCommands(session, commandsFor(session, *panel.request(), panel.result()->origin));
    };
    window.addCommand(menu, {"copyResultCommand", "Copy its command &line", {}, {}, copy, hasResult});
}

void addLimitsFiles(MainWindow& window, QMenu* menu, MeasurePanel& panel) {
    Session& session = window.session();
    const auto load = [&] {
        askWhatToOpen(&window, "Load limits", suggestionFor(session, "").parent_path(),
                      "Limits and workspaces (*.json *.sidelobe)", [&](const Path& path) {
                          try {
                              panel.add(loadLimits(path));
                          } catch (const Error& error) {
                              session.tell({Severity::Error, messageOf(error)});
                          }
                      });
    };
    const auto save = [&] {
        askWhereToSave(&window, "Save the measurements and their limits", suggestionFor(session, "limits"),
                       {{"Limits", "json"}}, [&](const Path& path, int) {
                           exportInBackground(
                               session, &window, path,
                               [path, requests = session.workspace().settings.measurements](const Control&) {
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
    auto* addMenu = new QMenu("Measure the &selection", &window);
    auto* exportMenu = new QMenu(&window);
    auto* panel = new MeasurePanel(window, addMenu, exportMenu);
    window.tabs()->insertTab(2, panel, "Results");
    for (const QMenu* menu : {addMenu, exportMenu})
        QObject::connect(menu, &QMenu::aboutToShow, &window, &MainWindow::refreshCommands);

    addMenu->setToolTipsVisible(true);
    for (const Measurement& measurement : measurementTable()) {
        const auto add = [&, panel] { panel->add({suggestedRequest(session, measurement)}); };
        window
            .addCommand(addMenu, {"measure-" + toQString(measurement.name),
                                  toQString(measurement.title),
                                  {},
                                  {},
                                  add,
                                  [&] { return session.activeChannel() != nullptr; }})
            ->setToolTip(toQString(measurement.summary));
    }
    addExports(window, exportMenu, *panel);

    QMenu* const menu = window.menu(Menu::Measure);
    QAction* const first = menu->actions().front();
    menu->insertMenu(first, addMenu);
    menu->insertSeparator(first);
    window.menu(Menu::Plot)->insertMenu(window.action("cursorA"), addMenu);
    menu->addSeparator();
    const auto isOfFile = [&] {
        return session.activeChannel() && session.workspace().file(session.workspace().active->file);
    };
    window.menu(Menu::Recording)
        ->addAction(window.addCommand(menu, {"calibrate",
                                             "Ca&librate the channel…",
                                             {"Ctrl+L"},
                                             {},
                                             [&] { askForCalibration(session, &window); },
                                             isOfFile}));
    addLimitsFiles(window, menu, *panel);
    exportMenu->addSeparator();
    exportMenu->addAction(window.action("saveLimits"));
}

} // namespace sidelobe::ui
