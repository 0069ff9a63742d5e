// Filters and other steps, calibration, and the places of files in time.

#include "core/project/shifts.h"
#include "ui/dialogs/step_dialog.h"
#include "ui/format.h"
#include "ui/panels/measure/calibration_dialog.h"
#include "ui/panels/setting_fields.h"
#include "ui/session/navigation.h"
#include "ui/session/subject.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"

#include <QInputDialog>
#include <QMenu>
#include <QToolBar>

namespace sidelobe::ui {
namespace {

void setShift(Session& session, int file, double seconds) {
    session.edit([&](Workspace& workspace) {
        if (FileEntry* entry = workspace.file(file))
            entry->shiftSeconds = seconds;
    });
}

void askForShift(MainWindow& window) {
    Session& session = window.session();
    auto* dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Shift " + pathText(session.activeFile()->path.filename()));
    dialog->setLabelText(session.activeChannel()->rateHz
                             ? "Later than the other files by, such as 1.5 or -20 ms:"
                             : "Later than the other files by, in samples:");
    dialog->setTextValue(QString::number(session.activeFile()->shiftSeconds, 'g', 12));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &window,
                     [&session, file = session.activeFile()->id](const QString& text) {
                         try {
                             setShift(session, file, std::clamp(numberIn(text), -1e12, 1e12));
                         } catch (const Error& error) {
                             session.tell({Severity::Note, messageOf(error)});
                         }
                     });
    dialog->open();
}

/// The first chosen channel that stems from another file than the active one does.
std::optional<ChannelRef> chosenOfOtherFile(const Session& session) {
    const Workspace& workspace = session.workspace();
    for (const ChannelRef chosen : workspace.overlays)
        if (const FileEntry* file = fileBehind(workspace, chosen.file);
            file != nullptr && file != session.activeFile() && session.library().channel(chosen))
            return chosen;
    return std::nullopt;
}

/// Shifts the other file by the delay at which the two channels are most alike.
void align(Session& session, JobRunner& runner) {
    const ChannelRef other = *chosenOfOtherFile(session);
    Subject subject{.inputs = {{"input", "0"}, {"output", "1"}}};
    for (const ChannelRef place : {*session.workspace().active, other})
        subject.entries.push_back({place, session.library().channel(place), nameOf(session, place),
                                   session.library().recording(place.file)->path});
    // The shift at which the two would be drawn as the subject has them.
    const double level = shiftOf(session.workspace(), other.file) - session.startOf(other) +
                         startsLater(*subject.entries[1].channel, 0, *subject.entries[0].channel, 0);
    runner.start(
        [subject, &backend = session.backend()](const Control& control) {
            return subject.run(backend, {"cross", {{"result", "correlation"}}}, control).front();
        },
        [&session, subject, level,
         file = fileBehind(session.workspace(), other.file)->id](const Result& result) {
            const auto reading = [&](const char* key) {
                const auto found = std::ranges::find_if(
                    result.readings, [&](const Reading& each) { return each.quantity.key == key; });
                return found == result.readings.end() ? NAN : found->value;
            };
            const Channel& channel = *subject.entries[0].channel;
            const double delay = reading("delay_samples") / channel.rateOrOne();
            const auto doubt = std::ranges::find_if(result.doubts, [](const Doubt& each) {
                return each.kind == DoubtKind::Averages && each.touches("", "delay_samples");
            });
            if (std::isnan(delay) || doubt != result.doubts.end()) {
                session.tell({Severity::Warning,
                              "Nothing was shifted, since the two channels have no clear delay. " +
                                  (doubt != result.doubts.end() ? toQString(doubt->reason) : QString())});
                return;
            }
            setShift(session, file, level - delay);
            session.tell({Severity::Note,
                          QString("%1 was %2 %3 than %4, and has been shifted. Their correlation is %5.")
                              .arg(toQString(subject.entries[1].name),
                                   formatSi(std::abs(delay), channel.rateHz ? "s" : "samples", 6),
                                   delay < 0 ? "earlier" : "later", toQString(subject.entries[0].name),
                                   formatFixed(reading("correlation"), 3))});
        });
}

} // namespace

void addChannelCommands(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Channel);
    const auto isOpen = [&session] { return session.activeChannel() != nullptr; };
    QMenu* const ofList = window.menu(Menu::Recording);
    QAction* const top = ofList->actions().value(0);
    for (const EverydayStep& step : everydaySteps()) {
        if (step.isFilter() && &step != everydaySteps().data())
            continue;
        const auto ask = [&window, &session, &step] { askForStep(session, step, &window); };
        QAction* added = window.addCommand(
            menu,
            step.isFilter()
                ? Command{"filter", "&Filter…", {"Ctrl+F"}, "filter_alt", ask, isOpen}
                : Command{"step-" + toQString(step.name), toQString(step.title) + "…", {}, {}, ask, isOpen});
        if (step.isFilter())
            ofList->insertAction(top, added);
    }

    menu->addSeparator();
    const auto isOfFile = [&session] {
        return session.activeChannel() && session.workspace().file(session.workspace().active->file);
    };
    const auto calibrate = [&window, &session] {
        (chosenChannels(session).size() > 1 ? askForCalibrations : askForCalibration)(session, &window);
    };
    ofList->insertAction(
        top, window.addCommand(menu, {"calibrate", "Ca&librate…", {"Ctrl+L"}, {}, calibrate, isOfFile}));
    window.addCommand(menu, {"calibrateAll",
                             "Calibrate &all channels of the file…",
                             {},
                             {},
                             [&window, &session] { askForCalibrations(session, &window); },
                             isOfFile});

    menu->addSeparator();
    auto* runner = new JobRunner(session.jobs(), "Aligning", &window);
    ofList->insertAction(top, window.addCommand(menu, {"shiftFile",
                                                       "&Shift the file in time…",
                                                       {},
                                                       {},
                                                       [&window] { askForShift(window); },
                                                       [&session, isOpen] {
                                                           return isOpen() && session.activeFile() &&
                                                                  session.workspace().files.size() > 1;
                                                       }}));
    ofList->insertAction(top, window.addCommand(menu, {"align",
                                                       "Ali&gn the other chosen file by the delay",
                                                       {},
                                                       "vertical_align_center",
                                                       [&session, runner] { align(session, *runner); },
                                                       [&session, isOpen] {
                                                           return isOpen() && session.activeFile() &&
                                                                  chosenOfOtherFile(session);
                                                       }}));
    ofList->insertSeparator(top);
    window.toolBar()->addSeparator();
    for (const char* name : {"filter", "align"})
        window.toolBar()->addAction(window.action(name));
}

} // namespace sidelobe::ui
