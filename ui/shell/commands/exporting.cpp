#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/plot_picture.h"
#include "ui/shell/commands/command_line.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

namespace sidelobe::ui {
namespace {

PlotKind currentKind(const MainWindow& window) {
    return PlotKind(std::ranges::find(window.plots(), window.currentPlot()) - window.plots().begin());
}

/// Such as "take-spectrum", beside the recording.
Path suggestionFor(const Session& session, const QString& what) {
    const Path& recording = session.activeFile()->path;
    const DerivedChannel* derived = activeDerived(session);
    const QString channel = derived ? '-' + toQString(derived->name) : QString();
    return recording.parent_path() / toPath(pathText(recording.stem()) + channel + '-' + what);
}

void exportPicture(MainWindow& window) {
    askAndSavePicture(window.session(), &window, {window.currentPlot()},
                      suggestionFor(window.session(), plotName(currentKind(window))));
}

void exportAllPictures(MainWindow& window) {
    askAndSavePicture(window.session(), &window, {window.plots().begin(), window.plots().end()},
                      suggestionFor(window.session(), "plots"));
}

void exportNumbers(MainWindow& window) {
    Session& session = window.session();
    const PlotKind kind = currentKind(window);
    QList<SaveFormat> formats{{"CSV", "csv"}, {"NumPy", "npy"}};
    const qsizetype linearFormats = formats.size();
    if (kind != PlotKind::Waveform)
        formats.append({{"CSV in decibels", "csv"}, {"NumPy in decibels", "npy"}});
    askWhereToSave(&window, "Export the numbers of the " + plotName(kind),
                   suggestionFor(session, plotName(kind)), formats,
                   [&window, &session, kind, linearFormats](const Path& path, int format) {
                       if (session.activeChannel())
                           exportInBackground(session, &window, path,
                                              numbersExport(session, kind, path, format >= linearFormats));
                   });
}

void exportSamples(MainWindow& window, bool allChannels) {
    Session& session = window.session();
    QList<SaveFormat> formats{{"WAV", "wav"}, {"SigMF", "sigmf-meta"}, {"NumPy", "npy"}, {"CSV", "csv"}};
    if (session.activeChannel()->source.complex)
        formats.swapItemsAt(0, 1);
    askWhereToSave(&window, "Export the selection", suggestionFor(session, "selection"), formats,
                   [&window, &session, allChannels](const Path& path, int) {
                       if (const ChannelPointer channel = session.activeChannel())
                           exportInBackground(
                               session, &window, path,
                               samplesExport(session, session.selectedRange(*channel), allChannels, path));
                   });
}

void copyPicture(MainWindow& window) {
    QApplication::clipboard()->setImage(pictureOf({window.currentPlot()}));
    window.session().tell({Severity::Note, "Copied the " + plotName(currentKind(window)) + " as a picture."});
}

} // namespace

void addExporting(MainWindow& window) {
    Session& session = window.session();
    auto* menu = new QMenu("&Export", &window);
    window.menu(Menu::File)->insertMenu(window.action("afterSave"), menu);
    const auto isOpen = [&] { return session.activeChannel() != nullptr; };

    // In their texts, %1 is the plot that they act on.
    const std::array<Command, 4> ofPlot{
        {{"exportPicture",
          "Export the %1 as a &picture…",
          {"Ctrl+P"},
          {},
          [&] { exportPicture(window); },
          isOpen},
         {"exportNumbers",
          "Export the %1 as &numbers…",
          {"Ctrl+E"},
          {},
          [&] { exportNumbers(window); },
          isOpen},
         {"copyPicture",
          "&Copy the %1 as a picture",
          {"Ctrl+Shift+C"},
          {},
          [&] { copyPicture(window); },
          isOpen},
         {"copyCommand",
          "Copy the command &line of the %1",
          {"Ctrl+Shift+L"},
          {},
          [&] { copyCommands(session, commandsFor(session, currentKind(window))); },
          isOpen}}};
    window.menu(Menu::Plot)->addSeparator();
    for (const Command& command : ofPlot) {
        QAction* action = window.addCommand(menu, command);
        window.menu(Menu::Plot)->addAction(action);
        const auto rename = [&window, action, text = command.text] {
            action->setText(text.arg(plotName(currentKind(window))));
        };
        rename();
        for (const QMenu* holder : {menu, window.menu(Menu::Plot)})
            QObject::connect(holder, &QMenu::aboutToShow, action, rename);
    }
    window.addCommand(menu, {"exportPlots",
                             "Export all &three plots as a picture…",
                             {},
                             {},
                             [&] { exportAllPictures(window); },
                             isOpen});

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
}

} // namespace sidelobe::ui
