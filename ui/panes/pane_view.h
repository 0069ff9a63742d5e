#pragma once

#include "core/project/arranging.h"
#include "ui/session/pane_model.h"

#include <QWidget>

class QMimeData;
class QToolButton;

namespace sidelobe::ui {

class MainWindow;
class NavigablePlot;

/// What a drag of these channels carries.
QMimeData* dragDataOf(const std::vector<ChannelRef>& channels);

/// The room of one pane, with the buttons that every pane has. It takes drops of channels and of other panes.
class PaneView : public QWidget {
public:
    PaneView(MainWindow& window, std::shared_ptr<PaneModel> model);

    const std::shared_ptr<PaneModel>& model() const { return model_; }
    const Pane& pane() const { return model_->pane(); }
    /// From the top down. A table has none.
    virtual QList<NavigablePlot*> plots() const { return plots_; }
    /// Such as "spectrum", for menus and for the names of files.
    virtual QString name() const;

    /// It fills the pane. The two top corners are the buttons'.
    void setContent(QWidget* content);
    void makeCurrent();
    void takeFocus();

protected:
    Session& session() const { return model_->session(); }
    /// Shows these too, as far as it can show several.
    virtual void addChannels(const std::vector<ChannelRef>& channels);

    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QToolButton* addButton(const char* name, const QString& help);
    void followSession();
    /// None for the middle.
    std::optional<Side> sideAt(QPointF point) const;
    void takeDrop(std::optional<Side> side, const std::vector<ChannelRef>& channels, int moved);

    MainWindow& window_;
    std::shared_ptr<PaneModel> model_;
    QList<NavigablePlot*> plots_;
    QWidget* content_ = nullptr;
    QList<QToolButton*> buttons_; ///< the grip, and then those on the right
    QWidget* edge_;
    QWidget* dropZone_;
};

/// Of the kind that the model is for.
PaneView* makePaneView(MainWindow& window, const std::shared_ptr<PaneModel>& model);

} // namespace sidelobe::ui
