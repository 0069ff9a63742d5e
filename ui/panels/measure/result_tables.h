#pragma once

#include "core/analyses/result.h"

#include <QWidget>

class QPlainTextEdit;
class QTabWidget;

namespace sidelobe::ui {

class Session;
class LimitsTable;
class Table;

/// A result's readings, and below them its tables and its limits, each on a page. A click on a row with a
/// time goes there.
class ResultTables : public QWidget {
    Q_OBJECT

public:
    explicit ResultTables(Session& session);

    /// `index` is that of the workspace's measurement, whose limits the user edits here.
    void display(const std::shared_ptr<const Result>& result, size_t index, double startSeconds);
    /// For exportedTable(): that of the table in view, unless the readings were clicked last.
    std::string currentKey() const;
    /// That holds what is in view.
    int wantedWidth() const;

signals:
    void turned();

private:
    void makePages();
    void showTexts();
    void fillLimits(LimitsTable& table);
    void editLimit(const std::string& key, bool isMin, const QString& text);

    Session& session_;
    std::shared_ptr<const Result> result_;
    size_t index_ = 0;
    double startSeconds_ = 0; ///< of the result's channel
    QStringList layout_;      ///< the titles of the pages and of their columns
    Table* readings_;
    QTabWidget* tabs_;
    QPlainTextEdit* texts_; ///< those of one row, in full
    std::vector<Table*> pages_;
};

} // namespace sidelobe::ui
