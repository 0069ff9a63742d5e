#pragma once

#include "ui/session/session.h"

#include <QMainWindow>
#include <QVariantMap>

class QHBoxLayout;
class QStackedWidget;

namespace sidelobe::ui {

class MainWindow;
class NavigablePlot;
class PageBar;
class PageView;
class PaneView;
class WorkspaceFiles;

enum class Menu { File, Edit, View, Panes, Channel, Measure, Tools, Help, Plot, Recording, Pages };

/// Something that the user can ask for. `enabled` and `checked` are asked again whenever the session changes.
struct Command {
    QString name; ///< the action's object name
    QString text;
    QStringList keys; ///< such as "Ctrl+S"
    QString icon;     ///< for icon()
    std::function<void()> run;
    std::function<bool()> enabled;
    std::function<bool()> checked; ///< makes it a toggle
};

/// The command, made into one that turns a display setting on and off: in the current pane if that is of
/// one of these kinds, and else in the page's first that is.
Command toggleOf(MainWindow& window, Command command, bool PaneDisplay::*flag,
                 const std::vector<PaneKind>& kinds);

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session);

    Session& session() const { return session_; }
    WorkspaceFiles& workspaceFiles() const { return *workspaceFiles_; }

    /// Opens recordings, of which the first is shown, or a workspace.
    void open(const std::vector<Path>& paths, const OpenOptions& options = {});
    /// Runs the event loop until no job is left and the plots show the result.
    void waitUntilIdle();

    /// Plot, Recording and Pages are the context menus of the panes, of the list of recordings and of the
    /// pages' tabs. A menu without entries is hidden.
    QMenu* menu(Menu which) const { return menus_.at(size_t(which)); }
    QToolBar* toolBar() const { return toolBar_; }
    /// Above the pages, and above the start page.
    void addBar(QWidget* bar);
    /// Below the panes.
    QTabWidget* tabs() const { return tabs_; }
    /// Turns to the tab of that title, and unfolds the tabs.
    void showTab(const QString& title);
    /// The row of lists on the page that is shown while nothing is open.
    QHBoxLayout* welcomeRow() const { return welcomeRow_; }
    /// Adds to the menu, before the action of that name or at the end.
    QAction* addCommand(QMenu* to, const Command& command, const QString& before = {});
    /// The action of a command, or a named separator. Null if there is none.
    QAction* action(const QString& name) const { return findChild<QAction*>(name); }
    /// Asks each command again whether it is enabled and checked.
    void refreshCommands();

    PageBar& pageBar() const { return *pageBar_; }
    PageView& pageView() const { return *pageView_; }
    /// Whether a page of the workspace is in view.
    bool showsPanes() const;
    /// The one with a plot under the pointer, or else the one with the focus.
    PaneView& currentPane() const;
    /// Of that pane, the plot under the pointer, or else the one with the focus. Null if it has none.
    NavigablePlot* currentPlot() const;

    /// For the settings of this user: the size of the window and of its panes.
    QVariantMap layoutState() const;
    void restoreLayout(const QVariantMap& state);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void makeMenus();
    QWidget* makeMiddle();
    void unfoldTabs(bool unfolded);
    QWidget* makeWelcomePage();
    void makeStatusBar();
    void followSession();

    Session& session_;
    WorkspaceFiles* workspaceFiles_;
    std::array<QMenu*, 11> menus_{};
    QToolBar* toolBar_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    QStackedWidget* start_ = nullptr; ///< the start page, or all the rest
    QStackedWidget* pages_ = nullptr;
    QHBoxLayout* welcomeRow_ = nullptr;
    PageBar* pageBar_ = nullptr;
    PageView* pageView_ = nullptr;
    QWidget* overview_ = nullptr;
    QList<QWidget*> sidePanels_;
    std::vector<std::pair<QPointer<QAction>, Command>> commands_;
};

/// Each of these fills some menus and the toolbar.
void addFileCommands(MainWindow& window);
void addViewCommands(MainWindow& window);
void addPaneCommands(MainWindow& window);
void addMeasureCommands(MainWindow& window);
void addHelpCommands(MainWindow& window);

/// Adds the dialogs, the exports and the GPU pages. The constructor calls it last.
void installFeatures(MainWindow& window);

} // namespace sidelobe::ui
