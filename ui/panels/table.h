#pragma once

#include <QTreeView>

#include "ui/panels/cell.h"

#include <functional>

namespace sidelobe::ui {

/// A flat table of plain text, whose cells are asked for as they are drawn. Ctrl+C copies the chosen rows,
/// or all. Its columns widen to hold their texts.
class Table : public QTreeView {
public:
    struct Column {
        QString title;
        int width = 120;
        bool numeric = true;
        bool operator==(const Column&) const = default;
    };
    struct Rows {
        int count = 0;
        std::function<QString(int row, int column)> text;
        /// Both or neither.
        std::function<bool(int row, int column)> editable;
        std::function<void(int row, int column, const QString& text)> edit;
        std::function<Cell(int row, int column)> cell;               ///< in place of `text`
        std::function<QVariant(int row, int column, int role)> more; ///< such as icons and tool tips
        std::function<bool(int row)> isHeading;
    };

    /// `hint` is shown while there are no rows.
    Table(const QList<Column>& columns, QString hint);

    /// Keeps the current row and the scroll position where it can.
    void setRows(Rows rows);
    void setCells(const QList<Column>& columns, const QList<QList<Cell>>& cells);
    /// For a spreadsheet: headings with the units, and plain numbers, with tabs between them.
    QString copiedText() const;
    void setHint(QString hint) { hint_ = std::move(hint); }
    const QString& hint() const { return hint_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;
    void setColumns(const QList<Column>& columns);
    void widenColumns();

    Model* model_;
    QString hint_;
};

} // namespace sidelobe::ui
