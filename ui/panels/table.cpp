#include "ui/panels/table.h"

#include "ui/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace sidelobe::ui {

class Table::Model : public QAbstractTableModel {
public:
    Model(QList<Column> columns, QObject* parent)
        : QAbstractTableModel(parent), columns_(std::move(columns)) {}

    void setRows(Rows rows) {
        const int before = rows_.count;
        const int after = rows.count;
        if (after > before)
            beginInsertRows({}, before, after - 1);
        if (after < before)
            beginRemoveRows({}, after, before - 1);
        rows_ = std::move(rows);
        if (after > before)
            endInsertRows();
        if (after < before)
            endRemoveRows();
        if (after > 0)
            emit dataChanged(index(0, 0), index(after - 1, int(columns_.size()) - 1));
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_.count; }
    int columnCount(const QModelIndex&) const override { return int(columns_.size()); }

    QVariant data(const QModelIndex& cell, int role) const override {
        if (role == Qt::DisplayRole || role == Qt::EditRole)
            return rows_.text(cell.row(), cell.column());
        return role == Qt::TextAlignmentRole ? alignment(cell.column()) : QVariant();
    }

    QVariant headerData(int column, Qt::Orientation, int role) const override {
        if (role == Qt::DisplayRole)
            return columns_[column].title;
        return role == Qt::TextAlignmentRole ? alignment(column) : QVariant();
    }

    Qt::ItemFlags flags(const QModelIndex& cell) const override {
        const bool editable = cell.isValid() && rows_.editable && rows_.editable(cell.row(), cell.column());
        return QAbstractTableModel::flags(cell).setFlag(Qt::ItemIsEditable, editable);
    }

    bool setData(const QModelIndex& cell, const QVariant& value, int) override {
        // The edit gives this model new rows.
        const auto edit = rows_.edit;
        edit(cell.row(), cell.column(), value.toString());
        return true;
    }

private:
    QVariant alignment(int column) const {
        return int(Qt::AlignVCenter | (columns_[column].numeric ? Qt::AlignRight : Qt::AlignLeft));
    }

    QList<Column> columns_;
    Rows rows_;
};

Table::Table(const QList<Column>& columns, QString hint)
    : model_(new Model(columns, this)), hint_(std::move(hint)) {
    setModel(model_);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(ExtendedSelection);
    setAllColumnsShowFocus(true);
    setMinimumHeight(40);
    header()->setStretchLastSection(!columns.back().numeric);
    for (int column = 0; column < columns.size(); ++column)
        setColumnWidth(column, columns[column].width);
}

void Table::setRows(Rows rows) {
    model_->setRows(std::move(rows));
    viewport()->update();
}

void Table::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme().faintText);
    painter.drawText(viewport()->rect().adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap, hint_);
}

void Table::keyPressEvent(QKeyEvent* event) {
    if (!event->matches(QKeySequence::Copy)) {
        QTreeView::keyPressEvent(event);
        return;
    }
    QString text;
    for (int row = 0; row < model()->rowCount(); ++row) {
        if (!selectionModel()->isRowSelected(row))
            continue;
        QStringList cells;
        for (int column = 0; column < model()->columnCount(); ++column) {
            const QString cell = model()->index(row, column).data().toString().simplified();
            // A spreadsheet would run a label that begins like a formula.
            cells.append(!cell.isEmpty() && QString("=+-@").contains(cell[0]) ? "'" + cell : cell);
        }
        text += cells.join('\t') + '\n';
    }
    QApplication::clipboard()->setText(text);
}

} // namespace sidelobe::ui
