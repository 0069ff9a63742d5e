#pragma once

#include "ui/session/session.h"

#include <QMainWindow>

class QLabel;
class QSplitter;
class QStackedWidget;
class QVBoxLayout;

namespace sidelobe::ui {

class NavigablePlot;
class WorkspaceFiles;

enum class Menu { File, Edit, View, Measure, Tools, Help, Plot, Recording };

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

/// The command, made into one that turns a display setting on and off.
Command toggleOf(Session& session, Command command, bool DisplaySettings::*flag);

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

    /// Plot and Recording are the context menus of the plots and of the list of recordings. A menu without
    /// entries is hidden.
    QMenu* menu(Menu which) const { return menus_.at(size_t(which)); }
    QToolBar* toolBar() const { return toolBar_; }
    /// Below the plots.
    QTabWidget* tabs() const { return tabs_; }
    /// The column on the page that is shown while nothing is open.
    QVBoxLayout* welcomeColumn() const { return welcomeColumn_; }
    /// Adds to the menu, before the action of that name or at the end.
    QAction* addCommand(QMenu* to, const Command& command, const QString& before = {});
    /// The action of a command, or a named separator. Null if there is none.
    QAction* action(const QString& name) const { return findChild<QAction*>(name); }
    /// Asks each command again whether it is enabled and checked.
    void refreshCommands();

    NavigablePlot* waveformPlot() const { return plots_[0]; }
    NavigablePlot* spectrogramPlot() const { return plots_[1]; }
    NavigablePlot* spectrumPlot() const { return plots_[2]; }
    const std::array<NavigablePlot*, 3>& plots() const { return plots_; }
    /// The one under the pointer, or else the one that last had the focus, or else the spectrogram.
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
    QWidget* makePlots();
    QWidget* makeWelcomePage();
    void makeStatusBar();
    void followSession();

    Session& session_;
    WorkspaceFiles* workspaceFiles_;
    std::array<QMenu*, 8> menus_{};
    QToolBar* toolBar_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    QVBoxLayout* welcomeColumn_ = nullptr;
    std::array<NavigablePlot*, 3> plots_{};
    NavigablePlot* focusedPlot_ = nullptr;
    std::vector<std::pair<QPointer<QAction>, Command>> commands_;
};

/// Each of these fills some menus and the toolbar.
void addFileCommands(MainWindow& window);
void addViewCommands(MainWindow& window);
void addMeasureCommands(MainWindow& window);
void addHelpCommands(MainWindow& window);

/// Adds the dialogs, the exports and the GPU pages. The constructor calls it last.
void installFeatures(MainWindow& window);

} // namespace sidelobe::ui
