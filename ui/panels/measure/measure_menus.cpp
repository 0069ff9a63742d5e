#include "core/present/result_table.h"
#include "core/project/channel_words.h"
#include "core/project/limits_file.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/panels/measure/calibration_dialog.h"
#include "ui/panels/measure/measure_panel.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panes/figure_view.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/plot_picture.h"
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
    Properties definitions;
    for (const Subject::Entry& entry : subjectFor(session, *panel.request()).entries)
        for (const auto& definition : definitionsOf(session, entry.place.file))
            if (std::ranges::count(definitions, definition) == 0)
                definitions.push_back(definition);
    const auto save = [&window, &session, results = panel.results(), key, definitions](const Path& path,
                                                                                       int format) {
        exportInBackground(session, &window, path, [=, inputs = inputsOf(session)](const Control& control) {
            sidelobe::Table table = exportedTable(*results, key, format >= 2);
            std::ranges::copy(definitions, std::back_inserter(table.properties));
            writeNumbers(path, table, inputs, control);
            return Warnings();
        });
    };
    askWhereToSave(&window, "Export the numbers", suggestionFor(session, panel.result()->name), formats,
                   save);
}

/// The command, with any Error of it told to the user.
std::function<void()> toldOf(Session& session, std::function<void()> command) {
    return [&session, command = std::move(command)] {
        try {
            command();
        } catch (const Error& error) {
            session.tell({Severity::Note, messageOf(error)});
        }
    };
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
    const auto curveKey = [&] {
        const std::shared_ptr<const Result>& result = panel.result();
        return !result                   ? ""
               : !result->arrays.empty() ? result->arrays.front().key
               : result->spectrum        ? "spectrum"
                                         : "";
    };
    window.addCommand(menu, {"exportResultSpectrum",
                             "Its &curves…",
                             {},
                             {},
                             [&, curveKey] { exportNumbers(window, panel, curveKey()); },
                             [curveKey] { return !curveKey().empty(); }});
    const auto savePlot = [&] {
        askAndSaveFigure(session, &window, panel.figure(), suggestionFor(session, panel.result()->name));
    };
    window.addCommand(menu, {"exportResultPicture", "Its &picture…", {}, {}, toldOf(session, savePlot), [&] {
                                 return !panel.plot()->figure().panes.empty();
                             }});
    const auto copy = [&] { copyCommands(session, commandsFor(session, *panel.request())); };
    window.addCommand(
        menu, {"copyResultCommand", "Copy its command &line", {}, {}, toldOf(session, copy), hasResult});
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

/// A key and a button for an analysis that is much used. They show the workspace's first, or else add one.
void addShortcut(MainWindow& window, MeasurePanel& panel, const Analysis& analysis, Command command) {
    Session& session = window.session();
    command.run = [&] {
        // The focus would otherwise move to a list, in which the next key chooses another channel.
        window.currentPlot()->setFocus();
        const std::vector<Request>& held = session.workspace().settings.measurements;
        const auto first = std::ranges::find(held, analysis.name, &Request::name);
        panel.add({first == held.end() ? suggestedRequest(session, analysis) : *first});
    };
    command.enabled = [&] { return session.activeChannel() != nullptr; };
    window.toolBar()->addAction(window.addCommand(window.menu(Menu::Tools), command));
    window.menu(Menu::Tools)->addSeparator();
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
    for (const Analysis& measurement : analysisTable()) {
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
    addShortcut(window, *panel, analysisNamed("cross"),
                {"twoChannels", "&Two channels: transfer function and delay", {"Ctrl+R"}, "sync_alt"});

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
