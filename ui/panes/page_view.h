#pragma once

#include "ui/panes/pane_view.h"

class QSplitter;

namespace sidelobe::ui {

/// The panes of the page in view, in splitters as its layout says.
class PageView : public QWidget {
public:
    explicit PageView(MainWindow& window);
    ~PageView() override;

    /// Makes and removes views until they are those of the page.
    void followSession();

    /// In reading order.
    const QList<PaneView*>& views() const { return views_; }
    PaneView& current() const;
    /// Whether a plot over time lies along its top, so that an overview lines up with it.
    bool beginsWithTime() const;
    /// Those that are on screen.
    QList<NavigablePlot*> plots() const;
    /// Where each plot lies if they fill this area: those of one pane, or with none those of the page.
    QList<std::pair<NavigablePlot*, QRect>> placesIn(QRect area, std::optional<int> pane) const;

private:
    PaneView* viewOf(int pane) const;
    Layout shownLayout() const;
    QWidget* build(const Layout& part, const std::vector<size_t>& path);
    void resizeParts(QWidget* widget, const Layout& part);
    void keepSizes(const QSplitter& splitter, const std::vector<size_t>& path, int64_t gesture);
    void place(const Layout& part, QRect area, QList<std::pair<NavigablePlot*, QRect>>& places) const;
    bool hasPlots(const Layout& part) const;

    MainWindow& window_;
    Session& session_;
    QList<PaneView*> views_;
    QWidget* root_ = nullptr;
    Layout built_;
    int focused_ = -1;
    bool following_ = false;
};

} // namespace sidelobe::ui
