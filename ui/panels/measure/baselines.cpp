#include "ui/panels/measure/baselines.h"

#include "core/project/arranging.h"
#include "core/project/batch/learning.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/format.h"
#include "ui/session/plans.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

namespace sidelobe::ui {
namespace {

void learn(MainWindow& window, const std::vector<Path>& recordings, const Path& output) {
    Session& session = window.session();
    const auto learnt = std::make_shared<std::optional<Learnt>>();
    const auto write = [planner = Planner(session), recordings, output, learnt](const Control& control) {
        *learnt = learnBaseline({planner.plan(control), recordings, {}, output}, planner.backends, control);
        return Warnings();
    };
    exportInBackground(session, &window, output, write,
                       [&window, &session, output, learnt](const Message& message) {
                           if (!*learnt) {
                               session.tell(message);
                               return;
                           }
                           session.tell({(*learnt)->odd.empty() ? Severity::Note : Severity::Warning,
                                         message.text + ' ' + toQString((*learnt)->text()).simplified()});
                           session.edit([&](Workspace& workspace) {
                               showMeasurement(workspace, {"deviation", {{"baseline", toUtf8(output)}}});
                           });
                           if (session.activeChannel())
                               window.pageBar().turnTo(session.workspace().focus.page);
                       });
}

} // namespace

void learnBaselineFrom(MainWindow& window, const std::vector<Path>& recordings) {
    if (recordings.empty()) {
        window.session().tell({Severity::Note, "There is no good recording to learn from."});
        return;
    }
    askWhereToSave(&window, "Save the baseline", recordings.front().parent_path() / "good",
                   {{"Baseline", "json"}},
                   [&window, recordings](const Path& output, int) { learn(window, recordings, output); });
}

void addBaselines(MainWindow& window) {
    const auto ask = [&window] {
        askForFiles(
            &window, "The recordings that are known to be good", activeFolder(window.session()), {},
            [&window](const std::vector<Path>& recordings) { learnBaselineFrom(window, recordings); });
    };
    window.addCommand(window.menu(Menu::Measure), {"learnBaseline", "Learn a baseline…", {}, {}, ask});
}

} // namespace sidelobe::ui
