#pragma once

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace sidelobe::ui {

class MainWindow;

/// The tabs of the workspace's pages, and after them those of the window's own.
class PageBar : public QWidget {
public:
    /// The first widget of the stack shows the workspace's page.
    PageBar(MainWindow& window, QStackedWidget& stack);

    void addOwnPage(const QString& title, QWidget* page);
    void removeOwnPage(QWidget* page);
    void showOwnPage(QWidget* page);
    /// That of the window's own page that is in view. Empty while the workspace's is.
    QString ownTitle() const;
    /// Turns to a page of the workspace.
    void turnTo(size_t page);

private:
    void refresh();

    MainWindow& window_;
    QStackedWidget& stack_;
    QTabBar* tabs_;
    size_t seen_ = 0; ///< the page that had the focus
};

} // namespace sidelobe::ui
