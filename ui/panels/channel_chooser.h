#pragma once

#include "core/project/pane.h"
#include "ui/panels/table.h"

class QLineEdit;

namespace sidelobe::ui {

class Session;

/// A table whose selected rows are the session's chosen channels. They can be dragged onto panes.
class ChannelChooser : public Table {
public:
    struct Entry {
        ChannelRef place;
        bool isHeading = false; ///< of a file, which cannot be selected
    };

    ChannelChooser(Session& session, const QList<Column>& columns);

    /// One entry for each row.
    void setEntries(std::vector<Entry> entries, Rows rows);
    /// A field whose words narrow the list, for the owner to place. Enter chooses all that are left.
    QLineEdit* makeSearch(const std::function<void()>& changed);
    bool matches(const QString& text) const;
    /// Chooses the channel of the row at this point, unless it is chosen, and makes it the active one.
    void activateAt(QPoint point);

protected:
    bool event(QEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void startDrag(Qt::DropActions actions) override;

private:
    std::vector<ChannelRef> selectedPlaces() const;
    void chooseSelected();
    void followChoice();

    Session& session_;
    std::vector<Entry> entries_;
    QStringList words_;

    bool following_ = false;
    bool pressed_ = false; ///< a press chooses nothing yet, since it may begin a drag
};

/// A dash in the colour that the channel has on the page in view, or else a blank.
QIcon swatchOf(const Session& session, ChannelRef channel);

} // namespace sidelobe::ui
