#include "ui/shell/main_window.h"

#include "core/project/workspace_file.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panes/navigable_plot.h"
#include "ui/panes/overview_strip.h"
#include "ui/panes/page_view.h"
#include "ui/shell/page_bar.h"
#include "ui/shell/tab_room.h"
#include "ui/shell/workspace_files.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

namespace sidelobe::ui {
namespace {

constexpr const char* pointerHint = "Wheel: zoom     Drag: pan     Shift+drag: select time     Ctrl+drag: "
                                    "zoom to a box     B, drag: measure a box";

/// Ends the keys of the splitters' sizes, which suit only splitters of the same parts.
const QString layoutVersion = "2";

QWidget* columnOf(const QList<QWidget*>& widgets) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == widgets.back() ? 1 : 0);
    return column;
}

struct Part {
    QWidget* widget;
    int size;
    int stretch;
    bool collapsible = true;
};

QSplitter* splitterOf(const QString& name, Qt::Orientation orientation, const QList<Part>& parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(1);
    QList<int> sizes;
    for (const Part& part : parts) {
        splitter->addWidget(part.widget);
        splitter->setStretchFactor(int(sizes.size()), part.stretch);
        splitter->setCollapsible(int(sizes.size()), part.collapsible);
        sizes.append(part.size);
    }
    splitter->setSizes(sizes);
    return splitter;
}

Path localPathOf(const QUrl& url) {
#ifdef Q_OS_WIN
    return toPath(url.toLocalFile());
#else
    // toLocalFile() would spoil a name that is not UTF-8.
    return QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString();
#endif
}

std::vector<Path> localFiles(const QMimeData& data) {
    std::vector<Path> paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths.push_back(localPathOf(url));
    return paths;
}

bool mayAbandonExports(MainWindow& window) {
    const auto isExporting = [](const JobRunner* runner) {
        return runner->active() && runner->title() == "Exporting";
    };
    return std::ranges::none_of(window.findChildren<JobRunner*>(), isExporting) ||
           QMessageBox::question(
               &window, "Sidelobe", "An export is not finished, and would be lost. Close all the same?",
               QMessageBox::Close | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Close;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : session_(session), workspaceFiles_(new WorkspaceFiles(session, this)) {
    setAcceptDrops(true);
    makeMenus();
    start_ = new QStackedWidget;
    start_->addWidget(makeWelcomePage());
    start_->addWidget(makeMiddle());
    sidePanels_ = {makeFilesPanel(session, menu(Menu::Recording)), makeSettingsPanel(*this)};
    setCentralWidget(splitterOf("columns", Qt::Horizontal,
                                {{sidePanels_[0], 180, 0},
                                 {columnOf({makeMessageBar(session), start_}), 850, 1, false},
                                 {sidePanels_[1], 250, 0}}));
    lendRoomTo(tabs_);
    makeStatusBar();
    resize(1440, 900);

    addFileCommands(*this);
    addViewCommands(*this);
    addPaneCommands(*this);
    addMeasureCommands(*this);
    addHelpCommands(*this);
    pageView_->followSession();
    installFeatures(*this);
    for (QMenu* each : menus_)
        each->menuAction()->setVisible(!each->isEmpty());
    connect(&session, &Session::contentChanged, pageView_, &PageView::followSession);
    connect(&session, &Session::changed, this, &MainWindow::followSession);
    connect(&session, &Session::doneTyping, this, [this] {
        if (showsPanes() && QApplication::activeModalWidget() == nullptr)
            pageView_->current().takeFocus();
    });
    followSession();
}

void MainWindow::makeMenus() {
    const QStringList titles{"&File", "&Edit", "&View", "&Panes", "&Channel", "&Measure", "&Tools", "&Help"};
    for (int index = 0; index < std::ssize(menus_); ++index) {
        menus_[index] = index < titles.size() ? menuBar()->addMenu(titles[index]) : new QMenu(this);
        connect(menus_[index], &QMenu::aboutToShow, this, &MainWindow::refreshCommands);
    }
    toolBar_ = addToolBar("Tools");
    toolBar_->setMovable(false);
    toolBar_->setIconSize({18, 18});
    toolBar_->toggleViewAction()->setVisible(false);
}

QWidget* MainWindow::makeMiddle() {
    pageView_ = new PageView(*this);
    overview_ = new OverviewStrip(session_);
    tabs_ = new QTabWidget;
    tabs_->setObjectName("tabs");
    tabs_->tabBar()->setToolTip("A click on the open tab folds it away");
    tabs_->addTab(makePeaksPanel(session_), "Peaks");
    tabs_->addTab(makeCursorsPanel(*this), "Cursors");
    tabs_->addTab(makeMarkersPanel(*this), "Markers");
    tabs_->addTab(makeAnnotationsPanel(session_), "Annotations");
    tabs_->addTab(makeNotesPanel(session_), "Notes");
    addScalarsTab(session_, *tabs_);
    connect(tabs_, &QTabWidget::tabBarClicked, this, [this](int index) {
        const Workspace& workspace = session_.workspace();
        unfoldTabs(index != tabs_->currentIndex() ||
                   !workspace.settings.arrangement.pages[workspace.focus.page].tables);
    });
    pages_ = new QStackedWidget;
    // Sizes above any screen's are scaled down in proportion.
    pages_->addWidget(splitterOf(
        "rows", Qt::Vertical, {{columnOf({overview_, pageView_}), 8000, 1, false}, {tabs_, 2000, 1, false}}));
    pageBar_ = new PageBar(*this, *pages_);
    return columnOf({pageBar_, pages_});
}

void MainWindow::addBar(QWidget* bar) {
    auto* column = static_cast<QVBoxLayout*>(start_->parentWidget()->layout());
    column->insertWidget(column->indexOf(start_), bar);
}

void MainWindow::unfoldTabs(bool unfolded) {
    session_.edit([&](Workspace& workspace) {
        workspace.settings.arrangement.pages[workspace.focus.page].tables = unfolded;
    });
}

void MainWindow::showTab(const QString& title) {
    pageBar_->showOwnPage(pages_->widget(0));
    unfoldTabs(true);
    for (int index = 0; index < tabs_->count(); ++index)
        if (tabs_->tabText(index) == title)
            tabs_->setCurrentIndex(index);
}

QWidget* MainWindow::makeWelcomePage() {
    auto* page = new QWidget;
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* button = new QPushButton("Open a recording…");
    button->setMinimumSize(170, 30);
    connect(button, &QPushButton::clicked, this, [this] { action("open")->trigger(); });
    auto* live = new QPushButton("Watch or record…");
    live->setMinimumSize(170, 30);
    connect(live, &QPushButton::clicked, this, [this] { action("record")->trigger(); });
    auto* column = new QVBoxLayout;
    column->setSpacing(12);
    for (QWidget* widget : QList<QWidget*>{
             plainLabel("Sidelobe", "title"),
             plainLabel("Drop a recording of any size here, or a workspace.", "faint"), button, live})
        column->addWidget(widget, 0, Qt::AlignHCenter);
    auto* lists = new QWidget;
    welcomeRow_ = new QHBoxLayout(lists);
    welcomeRow_->setSpacing(40);
    column->addWidget(lists, 0, Qt::AlignHCenter);
    column->addWidget(plainLabel("F1 opens the manual, and Ctrl+Shift+P finds any command.", "faint"), 0,
                      Qt::AlignHCenter);
    auto* layout = new QVBoxLayout(page);
    layout->addStretch(2);
    layout->addLayout(column);
    layout->addStretch(3);
    return page;
}

void MainWindow::makeStatusBar() {
    QLabel* readout = plainLabel();
    readout->setObjectName("readout");
    readout->setIndent(8);
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // A fixed height keeps each new text from laying out the whole window again.
    readout->setFixedHeight(18);
    const auto show = [this, readout](const QString& text) {
        readout->setEnabled(!text.isEmpty());
        readout->setText(text.isEmpty() && session_.activeChannel() ? pointerHint : text);
    };
    connect(&session_, &Session::readOut, readout, show);
    connect(&session_, &Session::channelChanged, readout, [show] { show({}); });
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(readout, 1);
    statusBar()->addPermanentWidget(makeJobStatus(session_));
}

void MainWindow::followSession() {
    const Workspace& workspace = session_.workspace();
    if (const int page = workspace.files.empty() && !workspace.batch ? 0 : 1;
        page != start_->currentIndex()) {
        start_->setCurrentIndex(page);
        pageView_->current().takeFocus();
    }
    for (QWidget* panel : sidePanels_)
        panel->setVisible(!workspace.files.empty());
    overview_->setVisible(pageView_->beginsWithTime());
    const bool unfolded = workspace.settings.arrangement.pages[workspace.focus.page].tables;
    tabs_->setMaximumHeight(unfolded ? QWIDGETSIZE_MAX : tabs_->tabBar()->sizeHint().height());

    QStringList names;
    if (const DerivedChannel* derived = activeDerived(session_))
        names.append(toQString(derived->name));
    if (const FileEntry* file = session_.activeFile())
        names.append(pathText(file->path.filename()));
    if (!workspace.savedAs.empty())
        names.append(pathText(workspace.savedAs.stem()) + (workspaceFiles_->hasUnsavedWork() ? "*" : ""));
    names.append("Sidelobe");
    setWindowTitle(names.join(" – "));
    refreshCommands();
}

QAction* MainWindow::addCommand(QMenu* to, const Command& command, const QString& before) {
    auto* added = new QAction(command.icon.isEmpty() ? QIcon() : icon(command.icon), command.text, this);
    added->setObjectName(command.name);
    added->setCheckable(bool(command.checked));
    added->setIconVisibleInMenu(false);
    QList<QKeySequence> keys;
    for (const QString& key : command.keys)
        keys.append(QKeySequence(key));
    added->setShortcuts(keys);
    if (!keys.isEmpty())
        added->setToolTip(added->toolTip() + " (" + keys[0].toString(QKeySequence::NativeText) + ")");
    connect(added, &QAction::triggered, this, [this, run = command.run] {
        run();
        refreshCommands();
    });
    to->insertAction(before.isEmpty() ? nullptr : action(before), added);
    commands_.emplace_back(added, command);
    return added;
}

void MainWindow::refreshCommands() {
    for (const auto& [added, command] : commands_) {
        if (added && command.enabled)
            added->setEnabled(command.enabled());
        if (added && command.checked)
            added->setChecked(command.checked());
    }
}

bool MainWindow::showsPanes() const {
    return start_->currentIndex() == 1 && pages_->currentIndex() == 0;
}

PaneView& MainWindow::currentPane() const {
    for (PaneView* view : pageView_->views())
        if (view->isVisible() && std::ranges::any_of(view->plots(), &NavigablePlot::hasPointer))
            return *view;
    return pageView_->current();
}

NavigablePlot* MainWindow::currentPlot() const {
    const QList<NavigablePlot*> plots = currentPane().plots();
    auto found = std::ranges::find_if(plots, &NavigablePlot::hasPointer);
    found = found != plots.end() ? found : std::ranges::find_if(plots, &QWidget::hasFocus);
    return found != plots.end() ? *found : plots.value(0);
}

void MainWindow::open(const std::vector<Path>& paths, const OpenOptions& options) {
    if (const auto found = std::ranges::find_if(paths, isWorkspacePath); found != paths.end())
        workspaceFiles_->open(*found);
    bool first = true;
    for (const Path& path : paths)
        if (!isWorkspacePath(path))
            session_.library().open(path, options, std::exchange(first, false));
}

void MainWindow::waitUntilIdle() {
    /// Notes the events that may post others: a result leads to a layout, that to a drawing, and that to a
    /// panel's refresh or a job for more detail.
    struct Watcher : QObject {
        bool stirred = false;
        bool eventFilter(QObject*, QEvent* event) override {
            const QEvent::Type type = event->type();
            stirred = stirred || type == QEvent::MetaCall || type == QEvent::LayoutRequest ||
                      type == QEvent::UpdateRequest;
            return false;
        }
    } watcher;
    QCoreApplication::instance()->installEventFilter(&watcher);
    // What moves by itself, as a playhead does, may never leave a quiet round.
    constexpr int mostIdleRounds = 50;
    for (int quietRounds = 0, idleRounds = 0; quietRounds < 3 && idleRounds < mostIdleRounds;) {
        QCoreApplication::processEvents(session_.jobs().idle() ? QEventLoop::AllEvents
                                                               : QEventLoop::WaitForMoreEvents);
        idleRounds = session_.jobs().idle() ? idleRounds + 1 : 0;
        quietRounds = std::exchange(watcher.stirred, false) || idleRounds == 0 ? 0 : quietRounds + 1;
    }
}

QVariantMap MainWindow::layoutState() const {
    QVariantMap state{{"geometry", saveGeometry()}};
    for (const char* name : {"columns", "rows"})
        state[name + layoutVersion] = findChild<QSplitter*>(name)->saveState();
    return state;
}

void MainWindow::restoreLayout(const QVariantMap& state) {
    // The frame needs some room too.
    const QSize room = screen()->availableSize() - QSize(20, 50);
    if (!restoreGeometry(state["geometry"].toByteArray()) && size() != size().boundedTo(room)) {
        resize(size().boundedTo(room));
        setWindowState(Qt::WindowMaximized);
    }
    for (const char* name : {"columns", "rows"})
        findChild<QSplitter*>(name)->restoreState(state[name + layoutVersion].toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayAbandonExports(*this) && workspaceFiles_->mayDiscard());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    // Later, so that a question to the user does not hold up the program that the files came from.
    QTimer::singleShot(0, this, [this, paths = localFiles(*event->mimeData())] { open(paths); });
}

} // namespace sidelobe::ui
