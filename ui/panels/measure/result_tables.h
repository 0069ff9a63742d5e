#pragma once

#include "core/analyses/result.h"

#include <QTabWidget>

namespace sidelobe::ui {

class Session;
class Table;

/// A result's readings, its tables and its limits, each on a page. A click on a row with a time goes there.
class ResultTables : public QTabWidget {
public:
    explicit ResultTables(Session& session);

    /// `index` is that of the workspace's measurement, whose limits the user edits here.
    void display(const std::shared_ptr<const Result>& result, size_t index, double startSeconds);
    /// The key of the table in view, for exportedTable().
    std::string currentKey() const;

private:
    void makePages();
    void fillLimits(Table& table);
    void editLimit(const std::string& key, bool isMin, const QString& text);

    Session& session_;
    std::shared_ptr<const Result> result_;
    size_t index_ = 0;
    double startSeconds_ = 0; ///< of the result's channel
    QStringList layout_;      ///< the titles of the pages and of their columns
    std::vector<Table*> pages_;
};

} // namespace sidelobe::ui
