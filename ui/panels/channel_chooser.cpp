#include "ui/panels/channel_chooser.h"

#include "ui/panes/navigable_plot.h"
#include "ui/panes/pane_view.h"

#include <QDrag>
#include <QLineEdit>
#include <QMouseEvent>
#include <QScopedValueRollback>

#include <set>

namespace sidelobe::ui {

QIcon swatchOf(const Session& session, ChannelRef channel) {
    QPixmap dash(24, 24);
    dash.fill(Qt::transparent);
    const PaneModel* model = session.panes().foremost({PaneKind::Spectrum, PaneKind::Waveform});
    if (model == nullptr || model->channels().size() < 2)
        return dash;
    const auto shown = std::ranges::find(model->channels(), channel, &ShownChannel::place);
    if (shown != model->channels().end() && shown->color != crowdColor)
        QPainter(&dash).fillRect(2, 9, 20, 6, traceColor(shown->color));
    return dash;
}

ChannelChooser::ChannelChooser(Session& session, const QList<Column>& columns)
    : Table(columns, {}), session_(session) {
    setDragEnabled(true);
    setIconSize({12, 12});
    setTextElideMode(Qt::ElideMiddle);
    connect(&session, &Session::channelChanged, this, &ChannelChooser::followChoice);
    connect(&session, &Session::contentChanged, viewport(), qOverload<>(&QWidget::update));
}

void ChannelChooser::setEntries(std::vector<Entry> entries, Rows rows) {
    entries_ = std::move(entries);
    rows.isHeading = [this](int row) { return row < std::ssize(entries_) && entries_[row].isHeading; };
    {
        const QScopedValueRollback busy(following_, true);
        setRows(std::move(rows));
    }
    followChoice();
}

QLineEdit* ChannelChooser::makeSearch(const std::function<void()>& changed) {
    auto* search = new QLineEdit;
    search->setObjectName(objectName() + "Search");
    search->setPlaceholderText("Search");
    search->setToolTip("Lists the channels that have all these words. Enter chooses them.");
    search->setClearButtonEnabled(true);
    search->setFixedHeight(20);
    connect(search, &QLineEdit::textChanged, this, [this, changed](const QString& text) {
        words_ = text.split(' ', Qt::SkipEmptyParts);
        changed();
    });
    connect(search, &QLineEdit::returnPressed, this, [this] {
        selectAll();
        setFocus();
    });
    return search;
}

bool ChannelChooser::matches(const QString& text) const {
    return std::ranges::all_of(words_,
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

std::vector<ChannelRef> ChannelChooser::selectedPlaces() const {
    std::set<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.insert(row);
    std::vector<ChannelRef> places;
    for (const int row : rows)
        if (const Entry& entry = entries_.at(row);
            !entry.isHeading && session_.workspace().contains(entry.place.file))
            places.push_back(entry.place);
    return places;
}

void ChannelChooser::chooseSelected() {
    std::vector<ChannelRef> places = selectedPlaces();
    // The active channel stays so for as long as it is among them.
    if (const auto active = std::ranges::find(places, session_.workspace().active); active != places.end())
        std::rotate(places.begin(), active, active + 1);
    if (!places.empty())
        session_.choose(places);
    followChoice();
}

void ChannelChooser::followChoice() {
    const QScopedValueRollback busy(following_, true);
    const Workspace& workspace = session_.workspace();
    std::set<std::pair<int, int>> chosen;
    for (const ChannelRef place : workspace.overlays)
        chosen.emplace(place.file, place.channel);
    QItemSelection wanted;
    std::vector<ChannelRef> places;
    QModelIndex active;
    for (int row = 0; row < std::ssize(entries_); ++row) {
        const auto [place, isHeading] = entries_[row];
        if (isHeading || (place != workspace.active && !chosen.contains({place.file, place.channel})))
            continue;
        const QModelIndex last = model()->index(row, model()->columnCount() - 1);
        if (!wanted.isEmpty() && wanted.back().bottom() == row - 1)
            wanted.back() = {wanted.back().topLeft(), last};
        else
            wanted.select(model()->index(row, 0), last);
        places.push_back(place);
        active = place == workspace.active ? model()->index(row, 0) : active;
    }
    // What the keys have selected is left alone, so that Shift goes on from where it began.
    if (pressed_ || places == selectedPlaces())
        return;
    selectionModel()->select(wanted, QItemSelectionModel::ClearAndSelect);
    if (active.isValid())
        selectionModel()->setCurrentIndex(active, QItemSelectionModel::NoUpdate);
}

void ChannelChooser::activateAt(QPoint point) {
    const QModelIndex cell = indexAt(point);
    if (!cell.isValid() || !session_.workspace().contains(entries_.at(cell.row()).place.file))
        return;
    const auto [place, isHeading] = entries_[cell.row()];
    std::vector<ChannelRef> places = chosenChannels(session_);
    if (isHeading && session_.workspace().active && session_.workspace().active->file == place.file)
        return;
    if (std::erase(places, place) == 0)
        places.clear();
    places.insert(places.begin(), place);
    session_.choose(places);
}

bool ChannelChooser::event(QEvent* event) {
    // These keys would otherwise be the plots'.
    for (const auto key :
         {QKeySequence::SelectAll, QKeySequence::SelectNextLine, QKeySequence::SelectPreviousLine})
        if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(key))
            event->accept();
    return Table::event(event);
}

void ChannelChooser::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    Table::selectionChanged(selected, deselected);
    if (!following_ && !pressed_)
        QMetaObject::invokeMethod(this, &ChannelChooser::chooseSelected, Qt::QueuedConnection);
}

void ChannelChooser::mousePressEvent(QMouseEvent* event) {
    const QModelIndex cell = indexAt(event->pos());
    if (event->button() != Qt::LeftButton || !cell.isValid() || entries_.at(cell.row()).isHeading) {
        activateAt(event->pos());
        return;
    }
    pressed_ = true;
    Table::mousePressEvent(event);
}

void ChannelChooser::mouseReleaseEvent(QMouseEvent* event) {
    if (!pressed_)
        return;
    Table::mouseReleaseEvent(event);
    pressed_ = false;
    chooseSelected();
}

void ChannelChooser::startDrag(Qt::DropActions) {
    auto* drag = new QDrag(window());
    drag->setMimeData(dragDataOf(selectedPlaces()));
    pressed_ = false;
    followChoice();
    drag->exec(Qt::CopyAction);
}

} // namespace sidelobe::ui
