#include "ui/shell/page_bar.h"

#include "ui/format.h"
#include "ui/panes/measurement_view.h"
#include "ui/shell/main_window.h"
#include "ui/theme.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace sidelobe::ui {

PageBar::PageBar(MainWindow& window, QStackedWidget& stack)
    : window_(window), stack_(stack), tabs_(new QTabBar) {
    Session& session = window.session();
    tabs_->setObjectName("pages");
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setFocusPolicy(Qt::NoFocus);
    tabs_->setContextMenuPolicy(Qt::CustomContextMenu);
    auto* add = new QToolButton;
    add->setIcon(icon("add"));
    add->setIconSize({14, 14});
    add->setToolTip("Add, rename or close a page");
    add->setAccessibleName(add->toolTip());
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(tabs_);
    row->addWidget(add);
    row->addStretch();

    connect(add, &QToolButton::clicked, this,
            [this, add] { window_.menu(Menu::Pages)->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
        const int own = index - int(window_.session().workspace().settings.arrangement.pages.size());
        if (own >= 0)
            showOwnPage(stack_.widget(own + 1));
        else
            turnTo(size_t(index));
    });
    connect(tabs_, &QTabBar::tabBarDoubleClicked, this, [this] { window_.action("renamePage")->trigger(); });
    connect(tabs_, &QWidget::customContextMenuRequested, this, [this](QPoint point) {
        tabs_->setCurrentIndex(tabs_->tabAt(point));
        window_.menu(Menu::Pages)->popup(tabs_->mapToGlobal(point));
    });
    connect(&session.measurements(), &MeasureModel::changed, this, &PageBar::refresh);
    refresh();
}

void PageBar::addOwnPage(const QString& title, QWidget* page) {
    page->setAccessibleName(title);
    stack_.addWidget(page);
    refresh();
}

void PageBar::removeOwnPage(QWidget* page) {
    if (stack_.currentWidget() == page)
        stack_.setCurrentIndex(0);
    stack_.removeWidget(page);
    refresh();
}

void PageBar::showOwnPage(QWidget* page) {
    stack_.setCurrentWidget(page);
    refresh();
    window_.refreshCommands();
}

QString PageBar::ownTitle() const {
    return stack_.currentWidget()->accessibleName();
}

void PageBar::turnTo(size_t page) {
    stack_.setCurrentIndex(0);
    window_.session().edit([&](Workspace& workspace) {
        if (page != workspace.focus.page)
            focusOn(workspace, leadingPane(workspace.settings.arrangement, page));
    });
    refresh();
    window_.refreshCommands();
    emit window_.session().doneTyping();
}

void PageBar::refresh() {
    const Session& session = window_.session();
    const Arrangement& arrangement = session.workspace().settings.arrangement;
    const Focus& focus = session.workspace().focus;
    // Whatever moves the focus means to show something.
    if (std::exchange(seen_, focus.page) != focus.page)
        stack_.setCurrentIndex(0);
    QStringList titles;
    for (const Page& page : arrangement.pages) {
        // The worst that any of its measurements says.
        QString verdict;
        const QStringList order{"", ": PASS", ": no result", ": INCONCLUSIVE", ": FAIL"};
        for (const int id : panesIn(page.layout))
            if (const Pane& pane = *arrangement.pane(id); pane.kind == PaneKind::Measurement)
                if (const QString own = verdictSuffix(session.measurements().outcome(pane.measurement));
                    order.indexOf(own) > order.indexOf(verdict))
                    verdict = own;
        titles << fontMetrics()
                          .elidedText(toQString(page.name).simplified(), Qt::ElideRight, 180)
                          .replace('&', "&&") +
                      verdict;
    }
    for (int own = 1; own < stack_.count(); ++own)
        titles << stack_.widget(own)->accessibleName();

    const QSignalBlocker quiet(tabs_);
    while (tabs_->count() > titles.size())
        tabs_->removeTab(tabs_->count() - 1);
    for (int index = 0; index < titles.size(); ++index) {
        if (index == tabs_->count())
            tabs_->addTab(titles[index]);
        else if (tabs_->tabText(index) != titles[index])
            tabs_->setTabText(index, titles[index]);
    }
    tabs_->setCurrentIndex(stack_.currentIndex() == 0
                               ? int(focus.page)
                               : int(arrangement.pages.size()) + stack_.currentIndex() - 1);
    // Qt keeps the size of a bar that got its tabs while it was hidden.
    tabs_->updateGeometry();
}

} // namespace sidelobe::ui
