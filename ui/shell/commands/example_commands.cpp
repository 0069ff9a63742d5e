#include "core/project/examples.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/shell/commands/exchange.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace_files.h"

#include <QBoxLayout>
#include <QMenu>
#include <QStandardPaths>
#include <QToolButton>

namespace sidelobe::ui {

void addExamples(MainWindow& window) {
    auto* runner = new JobRunner(window.session().jobs(), "Making the example", &window);
    auto* menu = new QMenu("Open an e&xample", &window);
    window.menu(Menu::File)->insertMenu(window.action("afterOpen"), menu);
    auto* list = new QWidget;
    auto* grid = new QGridLayout(list);
    grid->setVerticalSpacing(1);
    QLabel* heading = plainLabel("Examples", "faint");
    heading->setContentsMargins(6, 8, 0, 2);
    grid->addWidget(heading, 0, 0);
    for (const Example& example : examples()) {
        const auto open = [&window, runner, &example] {
            const Path folder =
                toPath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "examples";
            runner->start(
                [&example, folder](const Control& control) { return makeExample(example, folder, control); },
                [&window](const Workspace& workspace) { window.workspaceFiles().start(workspace); });
        };
        QAction* action = window.addCommand(
            menu, {"example-" + toQString(example.name), toQString(example.title), {}, {}, open});
        action->setToolTip(toQString(example.summary));
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        const int row = grid->rowCount();
        grid->addWidget(button, row, 0);
        grid->addWidget(plainLabel(toQString(example.summary), "faint"), row, 1);
    }
    window.welcomeRow()->addWidget(list, 0, Qt::AlignTop);
}

} // namespace sidelobe::ui
