#include "ui/shell/main_window.h"

#include "core/project/workspace_file.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panes/overview_strip.h"
#include "ui/panes/spectrogram_plot.h"
#include "ui/panes/spectrum_plot.h"
#include "ui/panes/waveform_plot.h"
#include "ui/shell/tab_room.h"
#include "ui/shell/workspace_files.h"

namespace sidelobe::ui {
namespace {

constexpr const char* pointerHint =
    "Wheel: zoom     Drag: pan     Shift+drag: select time     Ctrl+drag: zoom to a box";

QWidget* columnOf(const QList<QWidget*>& widgets) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == widgets.back() ? 1 : 0);
    return column;
}

struct Pane {
    QWidget* widget;
    int size;
    int stretch;
    bool collapsible = true;
};

QSplitter* splitterOf(const QString& name, Qt::Orientation orientation, const QList<Pane>& panes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(1);
    QList<int> sizes;
    for (const Pane& pane : panes) {
        splitter->addWidget(pane.widget);
        splitter->setStretchFactor(int(sizes.size()), pane.stretch);
        splitter->setCollapsible(int(sizes.size()), pane.collapsible);
        sizes.append(pane.size);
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
    pages_ = new QStackedWidget;
    pages_->addWidget(makeWelcomePage());
    pages_->addWidget(makePlots());
    setCentralWidget(splitterOf("columns", Qt::Horizontal,
                                {{makeFilesPanel(session, menu(Menu::Recording)), 190, 0},
                                 {columnOf({makeMessageBar(session), pages_}), 850, 1, false},
                                 {makeSettingsPanel(session), 240, 0}}));
    lendRoomTo(tabs_);
    makeStatusBar();
    resize(1440, 900);

    addFileCommands(*this);
    addViewCommands(*this);
    addMeasureCommands(*this);
    addHelpCommands(*this);
    installFeatures(*this);
    for (QMenu* each : menus_)
        each->menuAction()->setVisible(!each->isEmpty());
    connect(&session, &Session::changed, this, &MainWindow::followSession);
    followSession();
}

void MainWindow::makeMenus() {
    const QStringList titles{"&File", "&Edit", "&View", "&Measure", "&Tools", "&Help"};
    for (int index = 0; index < std::ssize(menus_); ++index) {
        menus_[index] = index < titles.size() ? menuBar()->addMenu(titles[index]) : new QMenu(this);
        connect(menus_[index], &QMenu::aboutToShow, this, &MainWindow::refreshCommands);
    }
    toolBar_ = addToolBar("Tools");
    toolBar_->setMovable(false);
    toolBar_->setIconSize({18, 18});
    toolBar_->toggleViewAction()->setVisible(false);
}

QWidget* MainWindow::makePlots() {
    plots_ = {new WaveformPlot(session_), new SpectrogramPlot(session_), new SpectrumPlot(session_)};
    focusedPlot_ = spectrogramPlot();
    for (NavigablePlot* plot : plots_) {
        plot->setMinimumSize(360, plot == waveformPlot() ? 70 : 110);
        plot->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(plot, &QWidget::customContextMenuRequested, this, [this, plot](QPoint point) {
            focusedPlot_ = plot;
            menu(Menu::Plot)->popup(plot->mapToGlobal(point));
        });
        connect(qApp, &QApplication::focusChanged, plot, [this, plot](QWidget*, const QWidget* now) {
            if (now == plot)
                focusedPlot_ = plot;
        });
    }
    tabs_ = new QTabWidget;
    tabs_->setObjectName("tabs");
    tabs_->addTab(makePeaksPanel(session_), "Peaks");
    tabs_->addTab(makeMeasurementsPanel(session_), "Measurements");
    tabs_->addTab(makeAnnotationsPanel(session_), "Annotations");
    tabs_->addTab(makeNotesPanel(session_), "Notes");
    // Sizes above any screen's are scaled down in proportion.
    return splitterOf("rows", Qt::Vertical,
                      {{columnOf({new OverviewStrip(session_), waveformPlot()}), 1900, 1},
                       {spectrogramPlot(), 3500, 1, false},
                       {spectrumPlot(), 2900, 1, false},
                       {tabs_, 1800, 1}});
}

QWidget* MainWindow::makeWelcomePage() {
    auto* page = new QWidget;
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* button = new QPushButton("Open a recording…");
    button->setMinimumSize(170, 30);
    connect(button, &QPushButton::clicked, this, [this] { action("open")->trigger(); });
    welcomeColumn_ = new QVBoxLayout;
    welcomeColumn_->setSpacing(12);
    for (QWidget* widget :
         QList<QWidget*>{plainLabel("Sidelobe", "title"),
                         plainLabel("Drop a recording of any size here, or a workspace.", "faint"), button})
        welcomeColumn_->addWidget(widget, 0, Qt::AlignHCenter);
    auto* layout = new QVBoxLayout(page);
    layout->addStretch(2);
    layout->addLayout(welcomeColumn_);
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
    for (const NavigablePlot* plot : plots_)
        connect(plot, &NavigablePlot::readoutChanged, readout, show);
    connect(&session_, &Session::channelChanged, readout, [show] { show({}); });
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(readout, 1);
    statusBar()->addPermanentWidget(makeJobStatus(session_));
}

void MainWindow::followSession() {
    const Workspace& workspace = session_.workspace();
    if (const int page = workspace.files.empty() ? 0 : 1; page != pages_->currentIndex()) {
        pages_->setCurrentIndex(page);
        spectrogramPlot()->setFocus();
    }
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

NavigablePlot* MainWindow::currentPlot() const {
    const auto found = std::ranges::find_if(plots_, &NavigablePlot::hasPointer);
    return found == plots_.end() ? focusedPlot_ : *found;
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
    // A drawing may ask for more detail, so it takes a few quiet rounds to be sure.
    for (int quietRounds = 0; quietRounds < 3; quietRounds = session_.jobs().idle() ? quietRounds + 1 : 0)
        QCoreApplication::processEvents(session_.jobs().idle() ? QEventLoop::AllEvents
                                                               : QEventLoop::WaitForMoreEvents);
}

QVariantMap MainWindow::layoutState() const {
    QVariantMap state{{"geometry", saveGeometry()}};
    for (const char* name : {"columns", "rows"})
        state[name] = findChild<QSplitter*>(name)->saveState();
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
        findChild<QSplitter*>(name)->restoreState(state[name].toByteArray());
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
