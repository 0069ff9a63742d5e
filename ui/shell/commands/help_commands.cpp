#include "ui/shell/main_window.h"

#include "core/base/version.h"
#include "ui/manual/help_places.h"
#include "ui/manual/manual_window.h"
#include "ui/panels/table.h"

#include <QAction>
#include <QDialog>
#include <QMenu>
#include <QMessageBox>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

void addKeys(const QMenu& menu, QList<QStringList>& rows) {
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            addKeys(*action->menu(), rows);
        else if (!action->shortcut().isEmpty())
            rows.append({action->shortcut().toString(QKeySequence::NativeText), action->iconText()});
    }
}

void showKeys(MainWindow& window) {
    QList<QStringList> rows{{"Wheel", "Zoom about the pointer"},
                            {"Ctrl+wheel", "Zoom vertically, as over the left axis"},
                            {"Drag, arrow keys", "Pan"},
                            {"Shift+drag", "Select time"},
                            {"Ctrl+drag", "Zoom to a box"},
                            {"Double click", "Mark a peak"},
                            {"Click a trace", "Among many channels, choose that one"},
                            {"Drag channels", "Onto a pane, or to its edge for a new one"},
                            {"Drag the colour bar", "Move its range or one end; a double click resets it"}};
    for (const Menu which : {Menu::View, Menu::Panes, Menu::Edit, Menu::Channel, Menu::Measure, Menu::Tools,
                             Menu::File, Menu::Help})
        addKeys(*window.menu(which), rows);
    auto* table = new Table({{"Key or gesture", 150, false}, {"Does", 300, false}}, {});
    table->setRows({int(rows.size()), [rows](int row, int column) { return rows[row][column]; }});

    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys and mouse");
    (new QVBoxLayout(dialog))->addWidget(table);
    dialog->resize(520, 620);
    dialog->show();
}

void showAbout(MainWindow& window) {
    QMessageBox::about(
        &window, "About Sidelobe",
        QString("Sidelobe %1\n\nA signal analyser for recordings of any size.\n\nFree software under "
                "the GNU General Public License, version 3 or later, with no warranty. It is built on "
                "Qt, QCustomPlot and FFTW.")
            .arg(version()));
}

} // namespace

void addHelpCommands(MainWindow& window) {
    window.addCommand(window.menu(Menu::Help), {"openManual", "&Manual", {"F1"}, {}, [&] {
                                                    showManual(window, helpPlaceFor(window));
                                                }});
    window.addCommand(window.menu(Menu::Help),
                      {"keys", "&Keys and mouse", {"Shift+F1"}, {}, [&] { showKeys(window); }});
    window.addCommand(window.menu(Menu::Help),
                      {"about", "&About Sidelobe", {}, {}, [&] { showAbout(window); }});
}

} // namespace sidelobe::ui
