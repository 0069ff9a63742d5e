// Adding, moving and closing panes and pages.

#include "core/project/ready_layouts.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panes/page_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QInputDialog>
#include <QMenu>

namespace sidelobe::ui {
namespace {

using Placing = std::function<void(Workspace&, int target, Pane)>;

/// An entry for each kind of pane and for each analysis. The new pane takes the channels of the target.
void addKinds(MainWindow& window, const QString& name, const QString& title, const Placing& place) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Panes)->addMenu(title);
    const auto isOpen = [&session] { return session.activeChannel() != nullptr; };
    for (const PaneType& type : paneTypes) {
        const auto add = [&window, &session, place, kind = type.kind] {
            const Pane target = window.currentPane().pane();
            const bool isForMany = kind == PaneKind::ChannelMap || kind == PaneKind::ChannelTable;
            Pane added{.kind = kind,
                       .channels = target.channels,
                       .wholeFile = target.wholeFile || isForMany,
                       .analysis = target.analysis,
                       .display = {.logFrequency = target.display.logFrequency,
                                   .difference = kind == PaneKind::ChannelMap}};
            added.channels.resize(isForMany && added.channels.size() < 2 ? 0 : added.channels.size());
            session.edit([&](Workspace& workspace) { place(workspace, target.id, added); });
        };
        if (type.kind != PaneKind::Measurement)
            window.addCommand(menu, {name + '-' + type.name, type.title, {}, {}, add, isOpen});
    }
    QMenu* const measurements = menu->addMenu("&Measurement");
    for (const Analysis& analysis : analysisTable()) {
        const auto add = [&window, &session, &analysis, place] {
            const Request request = suggestedRequest(session, analysis);
            const int target = window.currentPane().pane().id;
            session.edit(
                [&](Workspace& workspace) { place(workspace, target, measurementPane(workspace, request)); });
        };
        window.addCommand(
            measurements,
            {name + "-measure-" + toQString(analysis.name), toQString(analysis.title), {}, {}, add, isOpen});
    }
}

Placing beside(Side side) {
    return [side](Workspace& workspace, int target, Pane pane) {
        // Half of a pane has no room for a measurement's tables beside its plot.
        pane.display.tables = pane.kind != PaneKind::Measurement;
        placeBeside(workspace, enlist(workspace.settings.arrangement, std::move(pane)), target, side);
    };
}

void addMoves(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Panes)->addMenu("Move to &page");
    QObject::connect(menu, &QMenu::aboutToShow, menu, [&window, &session, menu] {
        menu->clear();
        const std::vector<Page>& pages = session.workspace().settings.arrangement.pages;
        for (size_t page = 0; page <= pages.size(); ++page) {
            const QString title =
                page < pages.size() ? toQString(pages[page].name).replace('&', "&&") : "A new page";
            const auto move = [&session, page, pane = window.currentPane().pane().id] {
                session.edit([&](Workspace& workspace) { moveToPage(workspace, pane, page); });
            };
            menu->addAction(title, menu, move)->setEnabled(page != session.workspace().focus.page);
        }
    });
}

void renamePage(MainWindow& window) {
    Session& session = window.session();
    const size_t page = session.workspace().focus.page;
    auto* dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Rename the page");
    dialog->setLabelText("Name");
    dialog->setTextValue(toQString(session.workspace().settings.arrangement.pages[page].name));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &window,
                     [&session, page](const QString& name) {
                         session.edit([&](Workspace& workspace) {
                             if (std::vector<Page>& pages = workspace.settings.arrangement.pages;
                                 page < pages.size() && !name.simplified().isEmpty())
                                 pages[page].name = name.simplified().toStdString();
                         });
                     });
    dialog->open();
}

void addPageCommands(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Pages);
    menu->setTitle("Pa&ges");
    window.menu(Menu::Panes)->addMenu(menu);
    const std::array texts{"one &signal", "a few &traces", "many &channels", "&IQ"};
    for (size_t index = 0; index < texts.size(); ++index) {
        const auto add = [&session, index] {
            session.edit([&](Workspace& workspace) {
                Arrangement& arrangement = workspace.settings.arrangement;
                addReadyPage(arrangement, ReadyPage(index));
                focusOn(workspace, leadingPane(arrangement, arrangement.pages.size() - 1));
            });
        };
        window.addCommand(menu, {QString("addPage") + readyPageNames.at(index),
                                 QString("New page for ") + texts[index],
                                 {},
                                 {},
                                 add});
    }
    menu->addSeparator();
    const auto showsPanes = [&window] { return window.showsPanes(); };
    const auto turn = [&window, &session](size_t step) {
        const size_t count = session.workspace().settings.arrangement.pages.size();
        window.pageBar().turnTo((session.workspace().focus.page + count + step - 1) % count);
    };
    window.addCommand(menu, {"nextPage", "&Next page", {"Ctrl+PgDown", "Ctrl+Tab"}, {}, [turn] { turn(2); }});
    window.addCommand(menu, {"previousPage", "&Previous page", {"Ctrl+PgUp"}, {}, [turn] { turn(0); }});
    window.addCommand(
        menu, {"renamePage", "&Rename the page…", {}, {}, [&window] { renamePage(window); }, showsPanes});
    const auto close = [&session] {
        session.edit([](Workspace& workspace) {
            closePanes(workspace, panesIn(workspace.settings.arrangement.pages[workspace.focus.page].layout));
        });
    };
    window.addCommand(menu, {"closePage", "C&lose the page", {}, {}, close, showsPanes});
}

} // namespace

void addPaneCommands(MainWindow& window) {
    Session& session = window.session();
    QMenu* const menu = window.menu(Menu::Panes);
    addKinds(window, "below", "Add &below", beside(Side::Below));
    addKinds(window, "beside", "Add to the &right", beside(Side::Right));
    addKinds(window, "change", "C&hange to", replacePane);
    addMoves(window);

    const auto showsPanes = [&window] { return window.showsPanes(); };
    const auto maximise = [&window, &session] {
        const int pane = window.currentPane().pane().id;
        session.edit([&](Workspace& workspace) {
            workspace.focus = {workspace.focus.page, pane, !workspace.focus.maximised};
        });
    };
    const auto close = [&window, &session] {
        const int pane = window.currentPane().pane().id;
        session.edit([&](Workspace& workspace) { closePanes(workspace, {pane}); });
    };
    const auto next = [&session] {
        session.edit([](Workspace& workspace) {
            const std::vector<int> panes =
                panesIn(workspace.settings.arrangement.pages[workspace.focus.page].layout);
            workspace.focus.pane =
                panes[(std::ranges::find(panes, workspace.focus.pane) - panes.begin() + 1) % panes.size()];
        });
    };
    window.addCommand(
        menu, {"maximisePane", "&Maximise the pane", {"Ctrl+M"}, {}, maximise, showsPanes, [&session] {
                   return session.workspace().focus.maximised;
               }});
    window.addCommand(menu, {"nextPane", "&Next pane", {"F6"}, {}, next, showsPanes});
    window.addCommand(menu, {"closePane", "&Close the pane", {"Ctrl+Shift+W"}, {}, close, showsPanes});
    menu->addSeparator();
    addPageCommands(window);
    window.menu(Menu::Plot)->addMenu(menu);
}

} // namespace sidelobe::ui
