#pragma once

#include <QTreeView>

#include <functional>

namespace sidelobe::ui {

/// A flat table of plain text, whose cells are asked for as they are drawn. Ctrl+C copies the chosen rows.
class Table : public QTreeView {
public:
    struct Column {
        QString title;
        int width = 120;
        bool numeric = true;
    };
    struct Rows {
        int count = 0;
        std::function<QString(int row, int column)> text;
        /// Both or neither.
        std::function<bool(int row, int column)> editable;
        std::function<void(int row, int column, const QString& text)> edit;
    };

    /// `hint` is shown while there are no rows.
    Table(const QList<Column>& columns, QString hint);

    /// Keeps the current row and the scroll position where it can.
    void setRows(Rows rows);
    void setHint(QString hint) { hint_ = std::move(hint); }
    const QString& hint() const { return hint_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;
    Model* model_;
    QString hint_;
};

} // namespace sidelobe::ui
