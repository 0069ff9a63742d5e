#include "ui/panels/table.h"

#include "ui/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLocale>
#include <QPainter>
#include <QSet>

namespace sidelobe::ui {

class Table::Model : public QAbstractTableModel {
public:
    Model(QList<Column> columns, QObject* parent)
        : QAbstractTableModel(parent), columns_(std::move(columns)) {}

    const QList<Column>& columns() const { return columns_; }
    Cell cell(int row, int column) const {
        return rows_.cell ? rows_.cell(row, column) : Cell{rows_.text(row, column)};
    }

    void setColumns(const QList<Column>& columns) {
        beginResetModel();
        columns_ = columns;
        rows_ = {};
        endResetModel();
    }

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
            return this->cell(cell.row(), cell.column()).text;
        if (role == Qt::TextAlignmentRole)
            return alignment(cell.column());
        return rows_.more ? rows_.more(cell.row(), cell.column(), role) : QVariant();
    }

    QVariant headerData(int column, Qt::Orientation, int role) const override {
        if (role == Qt::DisplayRole)
            return columns_[column].title;
        return role == Qt::TextAlignmentRole ? alignment(column) : QVariant();
    }

    Qt::ItemFlags flags(const QModelIndex& cell) const override {
        const bool editable = cell.isValid() && rows_.editable && rows_.editable(cell.row(), cell.column());
        if (cell.isValid() && rows_.isHeading && rows_.isHeading(cell.row()))
            return Qt::NoItemFlags;
        return QAbstractTableModel::flags(cell).setFlag(Qt::ItemIsEditable, editable) | Qt::ItemIsDragEnabled;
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
    header()->setMinimumSectionSize(20);
    setColumns(columns);
}

void Table::setColumns(const QList<Column>& columns) {
    model_->setColumns(columns);
    header()->setStretchLastSection(!columns.back().numeric);
    for (int column = 0; column < columns.size(); ++column)
        setColumnWidth(column, columns[column].width);
}

void Table::setRows(Rows rows) {
    model_->setRows(std::move(rows));
    widenColumns();
    viewport()->update();
}

void Table::setCells(const QList<Column>& columns, const QList<QList<Cell>>& cells) {
    if (cells.isEmpty() && model_->rowCount({}) == 0 && columns == model_->columns())
        return;
    if (columns != model_->columns())
        setColumns(columns);
    setRows({.count = int(cells.size()),
             .cell = [cells](int row, int column) { return cells[row].value(column); }});
}

void Table::widenColumns() {
    constexpr int measuredRows = 50;
    constexpr int widest = 300;
    const QFontMetrics metrics = fontMetrics();
    const int count = model_->columnCount({}) - (header()->stretchLastSection() ? 1 : 0);
    for (int column = 0; column < count; ++column) {
        // The longest text is about the widest, and far quicker to find.
        QString longest;
        for (int row = 0; row < std::min(model_->rowCount({}), measuredRows); ++row)
            if (const QString text = model_->cell(row, column).text; text.size() > longest.size())
                longest = text;
        const int icon = column == 0 && iconSize().isValid() ? iconSize().width() + 6 : 0;
        const int wanted = std::max(metrics.horizontalAdvance(longest) + icon + 16,
                                    metrics.horizontalAdvance(model_->columns()[column].title) + 12);
        if (std::min(wanted, widest) > columnWidth(column))
            setColumnWidth(column, std::min(wanted, widest));
    }
}

QString Table::copiedText() const {
    // A spreadsheet would run a label that begins like a formula.
    const auto asText = [](const QString& text) {
        const QString plain = text.simplified();
        return !plain.isEmpty() && QString("=+-@").contains(plain[0]) ? "'" + plain : plain;
    };
    QList<int> rows;
    for (int row = 0; row < model_->rowCount({}); ++row)
        if (!selectionModel()->hasSelection() || selectionModel()->isRowSelected(row))
            rows << row;
    QList<QStringList> lines(rows.size() + 1);
    for (int column = 0; column < model_->columnCount({}); ++column) {
        QList<Cell> cells;
        QSet<QString> units;
        for (const int row : rows)
            if (!std::isnan(cells.emplace_back(model_->cell(row, column)).number))
                units << cells.back().unit;
        // Where the units differ, they take a column of their own.
        const QString unit = units.size() == 1 ? *units.begin() : QString();
        lines[0] << asText(model_->columns()[column].title + (unit.isEmpty() ? "" : " (" + unit + ")"));
        if (units.size() > 1)
            lines[0] << "Unit";
        for (qsizetype row = 0; row < cells.size(); ++row) {
            const Cell& cell = cells[row];
            const bool isNumber = std::isfinite(cell.number);
            lines[row + 1]
                << (isNumber ? QString::number(cell.number, 'g', 12).replace('.', QLocale().decimalPoint())
                    : cell.verbatim       ? "'" + cell.text
                    : cell.unit.isEmpty() ? asText(cell.text)
                                          : "");
            if (units.size() > 1)
                lines[row + 1] << (isNumber ? asText(cell.unit) : "");
        }
    }
    QString text;
    for (const QStringList& line : lines)
        text += line.join('\t') + '\n';
    return text;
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
    if (event->matches(QKeySequence::Copy))
        QApplication::clipboard()->setText(copiedText());
    else
        QTreeView::keyPressEvent(event);
}

} // namespace sidelobe::ui
