#include "ui/panels/measure/limits_table.h"

#include "ui/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace sidelobe::ui {
namespace {

constexpr int cellMargins = 12;

/// A tree view asks for a row's height without saying how wide its cells are.
class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeView* view) : QStyledItemDelegate(view), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& cell) const override {
        QStyleOptionViewItem within = option;
        within.rect = {0, 0, view_->columnWidth(cell.column()), 1};
        return QStyledItemDelegate::sizeHint(within, cell) + QSize(0, 3);
    }

    /// A rule parts the rows, whose lines would otherwise run together.
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& cell) const override {
        QStyledItemDelegate::paint(painter, option, cell);
        painter->fillRect(option.rect.left(), option.rect.bottom(), option.rect.width(), 1, theme().border);
    }

private:
    QTreeView* view_;
};

} // namespace

LimitsTable::LimitsTable()
    : Table({{"Limit on", 100, false}, {"Min", 44}, {"Max", 44}, {"Verdict", 60, false}}, {}) {
    setObjectName("result-limits");
    setEditTriggers(AllEditTriggers);
    setWordWrap(true);
    setUniformRowHeights(false);
    setItemDelegate(new WrappingDelegate(this));
    header()->setStretchLastSection(false);
    connect(header(), &QHeaderView::sectionResized, this, [this] { scheduleDelayedItemsLayout(); });
}

void LimitsTable::setLimits(Rows rows) {
    setRows(std::move(rows));
    fitColumns();
}

int LimitsTable::unwrappedWidth() const {
    return widthsOf(Label).whole + columnWidth(Min) + columnWidth(Max) + widthsOf(Judged).whole;
}

void LimitsTable::resizeEvent(QResizeEvent* event) {
    fitColumns();
    Table::resizeEvent(event);
}

LimitsTable::Widths LimitsTable::widthsOf(int column) const {
    QStringList texts{model()->headerData(column, Qt::Horizontal).toString()};
    for (int row = 0; row < model()->rowCount(); ++row)
        texts << model()->index(row, column).data().toString();
    const QFontMetrics metrics = fontMetrics();
    Widths widths;
    for (const QString& text : texts) {
        widths.whole = std::max(widths.whole, metrics.horizontalAdvance(text) + cellMargins);
        for (const QString& word : text.split(' '))
            widths.least = std::max(widths.least, metrics.horizontalAdvance(word) + cellMargins);
    }
    return widths;
}

void LimitsTable::fitColumns() {
    const Widths label = widthsOf(Label);
    const Widths verdict = widthsOf(Judged);
    const int room = viewport()->width() - columnWidth(Min) - columnWidth(Max);
    const int share = std::min(std::max(room - label.whole, room * 9 / 20), room - label.least);
    setColumnWidth(Judged, std::clamp(share, verdict.least, verdict.whole));
    setColumnWidth(Label, std::max(label.least, room - columnWidth(Judged)));
}

} // namespace sidelobe::ui
