#include "app/arguments.h"
#include "core/base/platform/file.h"
#include "core/base/platform/termination.h"
#include "core/base/platform/unfinished.h"
#include "core/io/channel_list.h"
#include "core/io/export/output_path.h"
#include "core/present/plot_file.h"
#include "ui/format.h"
#include "ui/live/recorder.h"
#include "ui/render/render_plot.h"
#include "ui/session/live.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace_files.h"
#include "ui/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QLoggingCategory>
#include <QSettings>
#include <QStandardPaths>

#include <iostream>

using namespace sidelobe;
using namespace sidelobe::ui;

namespace {

/// Without a display, Qt would abort before even --help or --screenshot could run.
bool goOffscreenWithoutDisplay() {
#ifdef Q_OS_LINUX
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty))
        return qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
    return false;
}

/// Less those that Qt has taken for itself.
std::vector<std::string> wordsOf([[maybe_unused]] std::span<char*> given) {
#ifdef Q_OS_WIN
    std::vector<std::string> words;
    for (const QString& word : QApplication::arguments())
        words.push_back(word.toStdString());
    return words;
#else
    // Qt's own list would spoil a name that is not UTF-8.
    return {given.begin(), given.end()};
#endif
}

void chooseChannels(Workspace& workspace, const Recording& recording, const std::string& wanted) {
    const int file = workspace.active->file;
    // The channels that were asked for are the ones to show.
    for (Pane& pane : workspace.settings.arrangement.panes)
        pane.wholeFile = pane.wholeFile && pane.kind != PaneKind::Waveform && pane.kind != PaneKind::Spectrum;
    const ChannelList list = findChannels(recording.channels, wanted, recording.path);
    workspace.active = {file, int(list.indices.front())};
    for (size_t at = 0; !list.namesOne && at < list.indices.size(); ++at)
        workspace.overlays.push_back({file, int(list.indices[at])});
}

/// Applies the options that need the first recording to be open.
void applySelection(Session& session, const Arguments& arguments) {
    if (!session.activeChannel())
        return;
    try {
        if (arguments.channel)
            session.edit([&](Workspace& edited) {
                chooseChannels(edited, *session.activeRecording(), *arguments.channel);
            });
        if (arguments.selection == Selection())
            return;
        const double rateHz = session.activeChannel()->rateOrOne();
        const SampleRange range = arguments.selection.rangeOf(*session.activeChannel());
        session.edit([&](Workspace& edited) {
            edited.selectionSeconds = {double(range.first) / rateHz, double(range.end) / rateHz};
        });
    } catch (const Error& error) {
        session.tell({Severity::Error, messageOf(error)});
    }
}

void openFiles(MainWindow& window, const Arguments& arguments) {
    Session& session = window.session();
    QObject::connect(
        &session.library(), &Library::opened, &window, [&] { applySelection(session, arguments); },
        Qt::SingleShotConnection);
    window.open(arguments.files, arguments.openOptions);
    if (!arguments.followed.empty())
        session.live().follow(arguments.followed, arguments.openOptions);
    if (arguments.live) {
        RecorderJob job{
            .source = *arguments.live, .values = arguments.sourceOptions, .options = arguments.openOptions};
        if (!arguments.screenshot.empty())
            job.values["duration"] = "2";
        window.findChild<Recorder*>()->start(job);
    }
    session.edit([&](Workspace& workspace) {
        workspace.settings.analysis = settingsFrom(arguments.settings, workspace.settings.analysis);
        workspace.backend = arguments.backend.value_or(workspace.backend);
    });
}

int takeScreenshot(MainWindow& window, const Arguments& arguments) {
    Session& session = window.session();
    refuseToOverwrite(arguments.screenshot, arguments.files);
    OutputFile file(arguments.screenshot);
    int status = 0;
    // Nobody is there to answer a dialog, or wants these files among the recent ones.
    window.setProperty("unattended", true);
    QObject::disconnect(&session.library(), &Library::needsOptions, nullptr, nullptr);
    const QObject listener;
    QObject::connect(&session, &Session::told, &listener, [&status](const Message& message) {
        std::cerr << message.text.toStdString() << '\n';
        if (message.severity == Severity::Error)
            status = int(ErrorKind::InputOutput);
    });
    window.show();
    openFiles(window, arguments);
    while (arguments.live && (window.findChild<Recorder*>()->isRunning() || session.live().isFollowing()))
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    window.waitUntilIdle();

    QBuffer png;
    window.grab().save(&png, "PNG");
    file.write(png.data().toStdString());
    file.commit();
    return status;
}

int runWindow(const Arguments& arguments) {
    QSettings settings;
    const bool interactive = arguments.screenshot.empty();
    const bool dark = arguments.dark.value_or(!interactive || settings.value("window/dark", true).toBool());
    applyTheme(dark ? darkTheme() : lightTheme());
    if (QIcon::hasThemeIcon("sidelobe"))
        QApplication::setWindowIcon(QIcon::fromTheme("sidelobe"));
    Session session({.threads = arguments.threads});
    MainWindow window(session);
    if (interactive)
        window.restoreLayout(settings.value("window/layout").toMap());
    if (arguments.windowSize.isValid()) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(arguments.windowSize);
    }
    if (!interactive)
        return takeScreenshot(window, arguments);

    window.show();
    const Path data = toPath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation));
    window.workspaceFiles().startRecovery(
        data / "recovery", arguments.files.empty() && arguments.followed.empty() && !arguments.live);
    openFiles(window, arguments);
    const int status = QApplication::exec();
    settings.setValue("window/layout", window.layoutState());
    if (theme().dark != dark)
        settings.setValue("window/dark", theme().dark);
    return status;
}

} // namespace

int main(int argc, char** argv) {
    // Without unwinding, the copy of the work stays, as after a crash.
    onTermination(exitWithoutUnfinished);
    const bool noDisplay = goOffscreenWithoutDisplay();
    // Offscreen, Qt complains of the desktop that is not there.
    if (qgetenv("QT_QPA_PLATFORM") == "offscreen")
        QLoggingCategory::setFilterRules("default.warning=false");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Sidelobe");
    QApplication::setApplicationName("Sidelobe");
    QApplication::setDesktopFileName("sidelobe");
    try {
        const std::optional<Arguments> parsed = parseArguments(wordsOf({argv, size_t(argc)}));
        if (!parsed)
            return 0;
        const Arguments& arguments = *parsed;
        if (!arguments.render.empty()) {
            applyTheme(lightTheme());
            return renderPlotFile(arguments.render, arguments.output);
        }
        if (noDisplay && arguments.screenshot.empty())
            throw Error(ErrorKind::Usage, "There is no display. Use --screenshot OUT.png, or sidelobe-cli.");
        return runWindow(arguments);
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return int(error.kind());
    }
}
