#pragma once

#include "ui/panels/measure/measure_model.h"

#include <QWidget>

class QLabel;
class QMenu;
class QScrollArea;
class QSplitter;
class QTabBar;

namespace sidelobe::ui {

class Form;
class MainWindow;
class Notice;
class Plot;
class ResultTables;

/// The workspace's measurements, one at a time: its parameters, its numbers and its plot.
class MeasurePanel : public QWidget {
public:
    /// The menus go behind the two buttons.
    MeasurePanel(MainWindow& window, QMenu* addMenu, QMenu* exportMenu);

    QSize sizeHint() const override { return {900, 310}; }

    /// Adds these to the workspace, and shows the first.
    void add(const std::vector<MeasurementRequest>& requests);
    /// The measurement in view, and its result. Either is null if there is none.
    const MeasurementRequest* request() const;
    const std::shared_ptr<const MeasurementResult>& result() const { return result_; }
    /// Null if the result has no picture.
    Plot* plot() const { return plot_; }
    std::string tableKey() const;

protected:
    void showEvent(QShowEvent*) override { watch(); }
    void hideEvent(QHideEvent*) override { watch(); }

private:
    void watch();
    void refresh();
    void refreshTabs();
    void refreshForm(const Measurement* measurement);
    void refreshNotice(const Outcome& outcome, const Measurement* measurement);
    void refreshPlot();

    MainWindow& window_;
    Session& session_;
    MeasureModel* model_;
    QTabBar* tabs_;
    Notice* notice_;
    QSplitter* columns_;
    QScrollArea* formArea_;
    ResultTables* tables_;
    QWidget* plotArea_;
    QLabel* facts_;
    Form* form_ = nullptr;
    std::pair<const Measurement*, int> formOf_{}; ///< with the index
    Plot* plot_ = nullptr;
    std::shared_ptr<const MeasurementResult> result_;
};

/// Adds the panel, a command for each measurement, and those for calibration and limits files.
void addMeasurements(MainWindow& window);

} // namespace sidelobe::ui
