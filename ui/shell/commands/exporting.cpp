#include "core/io/export/annotation_export.h"
#include "core/io/export/output_path.h"
#include "core/present/result_table.h"
#include "core/present/result_uff.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/panes/measurement_view.h"
#include "ui/session/annotations.h"
#include "ui/shell/commands/command_line.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/commands/python_script.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace sidelobe::ui {
namespace {

const QList<SaveFormat>& numberFormats() {
    static const QList<SaveFormat> formats{{"CSV", "csv"},
                                           {"NumPy", "npy"},
                                           {"Excel", "xlsx"},
                                           {"CSV in decibels", "csv"},
                                           {"NumPy in decibels", "npy"},
                                           {"Excel in decibels", "xlsx"}};
    return formats;
}
/// So many of those come first.
constexpr int sampleFormats = 2;
constexpr int linearFormats = 3;

/// Such as "take-spectrum", beside the recording.
Path suggestionFor(const Session& session, QString what) {
    const Path recording = session.activeFile() ? session.activeFile()->path : Path();
    const DerivedChannel* derived = activeDerived(session);
    const QString channel = derived ? '-' + toQString(derived->name) : QString();
    return recording.parent_path() /
           toPath(pathText(recording.stem()) + channel + '-' + what.replace(' ', '-'));
}

const MeasurementView* measuredIn(const MainWindow& window) {
    const auto* view = dynamic_cast<const MeasurementView*>(&window.currentPane());
    return view != nullptr && view->result() ? view : nullptr;
}

void exportResult(MainWindow& window, const MeasurementView& view, const std::string& key) {
    Session& session = window.session();
    Properties definitions;
    for (const Subject::Entry& entry : subjectFor(session, view.request()).entries)
        for (const auto& definition : definitionsOf(session, entry.place.file))
            if (std::ranges::count(definitions, definition) == 0)
                definitions.push_back(definition);
    const auto save = [&window, &session, results = view.results(), key, definitions](const Path& path,
                                                                                      int format) {
        exportInBackground(session, &window, path, [=, inputs = inputsOf(session)](const Control& control) {
            if (extensionOf(path) == "uff") {
                refuseToOverwrite(path, inputs);
                writeTransferFunctions(path, *results, control);
                return Warnings();
            }
            sidelobe::Table table = exportedTable(*results, key, format >= linearFormats);
            std::ranges::copy(definitions, std::back_inserter(table.properties));
            writeNumbers(path, table, inputs, control);
            return Warnings();
        });
    };
    QList<SaveFormat> formats = numberFormats();
    if (hasTransferFunction(*view.result()))
        formats.append(SaveFormat{"UFF 58", "uff"});
    askWhereToSave(&window, "Export the numbers", suggestionFor(session, view.name()), formats, save);
}

void exportNumbers(MainWindow& window) {
    if (const MeasurementView* view = measuredIn(window)) {
        const Result& result = *view->result();
        exportResult(window, *view,
                     !result.arrays.empty() ? result.arrays.front().key
                     : result.spectrum      ? "spectrum"
                                            : view->tableKey());
        return;
    }
    const PaneView& view = window.currentPane();
    if (view.model()->lead() == nullptr)
        return;
    askWhereToSave(
        &window, "Export the numbers of the " + view.name(), suggestionFor(window.session(), view.name()),
        numberFormats().mid(0, showsSamples(view.pane()) ? sampleFormats : -1),
        [&window, held = std::weak_ptr(view.model())](const Path& path, int format) {
            if (const std::shared_ptr<PaneModel> model = held.lock(); model && model->lead() != nullptr)
                exportInBackground(window.session(), &window, path,
                                   numbersExport(*model, path, format >= linearFormats));
        });
}

void exportSamples(MainWindow& window, bool allChannels) {
    Session& session = window.session();
    QList<SaveFormat> formats{{"WAV", "wav"}, {"SigMF", "sigmf-meta"}, {"NumPy", "npy"}, {"CSV", "csv"}};
    if (session.activeChannel()->source.complex)
        formats.swapItemsAt(0, 1);
    askWhereToSave(&window, "Export the selection", suggestionFor(session, "selection"), formats,
                   [&window, &session, allChannels](const Path& path, int) {
                       const ChannelPointer channel = session.activeChannel();
                       if (!channel)
                           return;
                       const ChannelRef active = *session.workspace().active;
                       exportInBackground(session, &window, path,
                                          samplesExport(session, active.file,
                                                        allChannels ? session.activeRecording()->channels
                                                                    : std::vector{*channel},
                                                        session.selectedRange(active), path));
                   });
}

void exportOwnAnnotations(MainWindow& window) {
    Session& session = window.session();
    askWhereToSave(&window, "Export the annotations", suggestionFor(session, "annotations"),
                   {{"SigMF metadata", "sigmf-meta"}},
                   [&window, &session, recording = session.activeRecording(),
                    channel = session.activeChannel(), own = ownAnnotations(session)](const Path& path, int) {
                       exportInBackground(session, &window, path, [=](const Control&) {
                           return exportAnnotations(path, *recording, *channel, own);
                       });
                   });
}

void copyPicture(MainWindow& window) {
    const PaneView& view = window.currentPane();
    QApplication::clipboard()->setImage(figureImage(window.pageView(), usualFigureOptions(view.pane().id)));
    window.session().tell({Severity::Note, "Copied the " + view.name() + " as a picture."});
}

Computation computationIn(const PaneView& pane) {
    const auto* view = dynamic_cast<const MeasurementView*>(&pane);
    if (view == nullptr)
        return computationOf(*pane.model());
    if (!view->result())
        throw Error(ErrorKind::Usage, "This measurement has no result yet, so there is nothing to copy.");
    Request request = view->request();
    // A joint analysis may have passed over the active channel, as orders do over the speed.
    if (analysisNamed(request.name).runJointly != nullptr && measuresActive(request))
        request.parameters["channel"] = view->result()->channelName;
    return computationOf(pane.model()->session(), request);
}

/// These two put it on the clipboard, and give what to tell the user.
QString copyCommands(const Computation& computation) {
    QStringList lines;
    for (const QStringList& words : commandsFor(computation))
        lines << quotedFor(nativeShell, words);
    const QString text = lines.join('\n');
    QApplication::clipboard()->setText(text);
    return (nativeShell == Shell::Windows && text.contains(" '") ? "Copied, for PowerShell: " : "Copied: ") +
           text;
}

QString copyPython(const Computation& computation) {
    QApplication::clipboard()->setText(pythonFor(computation));
    return "Copied the pane as Python.";
}

void copyComputation(MainWindow& window, QString (*copy)(const Computation&)) {
    try {
        const Computation computation = computationIn(window.currentPane());
        window.session().tell({Severity::Note, (copy(computation) + '\n' + computation.caveat).trimmed()});
    } catch (const Error& error) {
        window.session().tell({Severity::Note, messageOf(error)});
    }
}

} // namespace

void addExporting(MainWindow& window) {
    Session& session = window.session();
    auto* menu = new QMenu("&Export", &window);
    window.menu(Menu::File)->insertMenu(window.action("afterSave"), menu);
    QObject::connect(menu, &QMenu::aboutToShow, &window, &MainWindow::refreshCommands);
    const auto isOpen = [&] { return session.activeChannel() != nullptr; };
    const auto hasPanes = [&window, isOpen] { return isOpen() && window.showsPanes(); };
    const auto figure = [&] {
        askForFigure(window, window.currentPane().pane().id,
                     suggestionFor(session, window.currentPane().name()));
    };
    const auto table = [&] {
        if (const MeasurementView* view = measuredIn(window))
            exportResult(window, *view, view->tableKey());
    };
    const std::array<Command, 6> ofPane{
        {{"exportPicture", "Export a &figure…", {"Ctrl+P"}, "image", figure, hasPanes},
         {"exportNumbers",
          "Export the pane's &numbers…",
          {"Ctrl+E"},
          {},
          [&] { exportNumbers(window); },
          hasPanes},
         {"exportResultTable",
          "Export the measurement's &table…",
          {},
          {},
          table,
          [&] { return measuredIn(window) != nullptr; }},
         {"copyPicture",
          "&Copy the pane as a picture",
          {"Ctrl+Shift+C"},
          {},
          [&] { copyPicture(window); },
          hasPanes},
         {"copyCommand",
          "Copy the pane's command &line",
          {"Ctrl+Shift+L"},
          {},
          [&] { copyComputation(window, copyCommands); },
          hasPanes},
         {"copyPython",
          "Copy the pane as P&ython",
          {"Ctrl+Shift+Y"},
          {},
          [&] { copyComputation(window, copyPython); },
          hasPanes}}};
    window.menu(Menu::Plot)->addSeparator();
    for (const Command& command : ofPane)
        window.menu(Menu::Plot)->addAction(window.addCommand(menu, command));
    window.toolBar()->insertAction(window.toolBar()->actions().at(2), window.action("exportPicture"));

    menu->addSeparator();
    QAction* selection = window.addCommand(menu, {"exportSelection",
                                                  "Export the &selection…",
                                                  {"Ctrl+Shift+E"},
                                                  {},
                                                  [&] { exportSamples(window, false); },
                                                  isOpen});
    window.menu(Menu::Plot)->addAction(selection);
    window.addCommand(
        menu, {"exportChannels",
               "Export the selection of &all channels…",
               {},
               {},
               [&] { exportSamples(window, true); },
               [&session, isOpen] { return isOpen() && session.activeRecording()->channels.size() > 1; }});
    window.addCommand(menu, {"exportAnnotations",
                             "Export the ann&otations as SigMF…",
                             {},
                             {},
                             [&] { exportOwnAnnotations(window); },
                             isOpen});
}

} // namespace sidelobe::ui
