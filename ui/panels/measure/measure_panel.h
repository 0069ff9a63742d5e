#pragma once

#include "ui/panels/measure/measure_model.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QMenu;
class QPushButton;
class QScrollArea;
class QSplitter;
class QTabBar;

namespace sidelobe::ui {

class Form;
class FigureView;
class MainWindow;
class Notice;
class ResultTables;

/// The workspace's measurements, one at a time: its parameters, its numbers and its plot.
class MeasurePanel : public QWidget {
public:
    /// The menus go behind the two buttons.
    MeasurePanel(MainWindow& window, QMenu* addMenu, QMenu* exportMenu);

    QSize sizeHint() const override { return {900, 310}; }

    /// Adds these to the workspace, and shows the first.
    void add(const std::vector<Request>& requests);
    /// The measurement in view, and its result. Either is null if there is none.
    const Request* request() const;
    const std::shared_ptr<const Result>& result() const { return result_; }
    /// Those of all its channels.
    const std::shared_ptr<const std::vector<Result>>& results() const { return results_; }
    FigureView* plot() const { return plot_; }
    /// Of all its channels, on the axes that are in view. Throws an Error if they cannot share those.
    Figure figure() const;
    std::string tableKey() const;

protected:
    void showEvent(QShowEvent*) override { watch(); }
    void hideEvent(QHideEvent*) override { watch(); }

private:
    void watch();
    void refresh();
    void refreshTabs();
    /// Returns the result of the channel in view.
    std::shared_ptr<const Result> refreshChannels(const Outcome& outcome);
    void refreshForm(const Analysis* measurement);
    void refreshNotice(const Outcome& outcome, const Analysis* measurement);
    void refreshPlot();
    void shareRoom();
    void refreshFacts(const QString& readOut = {});
    /// Exchanges the two channels of the result in view.
    void swapInputs();

    MainWindow& window_;
    Session& session_;
    MeasureModel* model_;
    QTabBar* tabs_;
    QComboBox* channels_;
    QPushButton* swap_;
    QCheckBox* withTables_;
    Notice* notice_;
    QSplitter* columns_;
    QScrollArea* formArea_;
    ResultTables* tables_;
    FigureView* plot_;
    QLabel* facts_;
    Form* form_ = nullptr;
    std::pair<const Analysis*, int> formOf_{}; ///< with the index
    QStringList offered_;                      ///< the channels in the form
    bool logFrequency_ = false;
    bool severalPanes_ = false;
    std::shared_ptr<const std::vector<Result>> results_;
    std::shared_ptr<const Result> result_;
};

/// Adds the panel, a command for each measurement, and those for calibration and limits files.
void addMeasurements(MainWindow& window);

} // namespace sidelobe::ui
