#pragma once

#include "ui/panes/pane_view.h"
#include "ui/session/measure_model.h"

class QComboBox;
class QLabel;
class QPushButton;
class QSplitter;

namespace sidelobe::ui {

class FigurePlot;
class Notice;
class PlotChooser;
class ResultTables;

/// The result of one of the workspace's measurements: its plots above each other, and its tables.
class MeasurementView : public PaneView {
public:
    MeasurementView(MainWindow& window, std::shared_ptr<PaneModel> model);

    QList<NavigablePlot*> plots() const override;
    QString name() const override;

    const Request& request() const { return request_; }
    /// That of the channel in view, and those of all its channels. They are null while there are none.
    const std::shared_ptr<const Result>& result() const { return result_; }
    const std::shared_ptr<const std::vector<Result>>& results() const { return outcome_.results; }
    /// That of the table in view.
    std::string tableKey() const;

protected:
    void addChannels(const std::vector<ChannelRef>& channels) override;

private:
    void refresh();
    void listChannels();
    void refreshNotice();
    void refreshPlots();
    /// Those of the channel in view, with the main curves of the others.
    std::vector<PlotPane> panesToDraw() const;
    void setParameters(const Parameters& values);
    /// Of the result in view.
    ChannelRef place() const { return outcome_.places.at(result_->channel); }
    /// Exchanges the two channels of the result in view.
    void swapInputs();

    Request request_;
    Outcome outcome_;
    std::shared_ptr<const Result> result_;
    std::tuple<std::shared_ptr<const Result>, PaneDisplay, std::vector<double>>
        drawn_; ///< with the starts of its channels
    QLabel* title_;
    QLabel* facts_;
    QComboBox* channels_;
    PlotChooser* chooser_;
    QPushButton* swap_;
    QPushButton* annotate_;
    QSplitter* columns_;
    QWidget* plotColumn_;
    QList<FigurePlot*> plots_;
    ResultTables* tables_;
    Notice* notice_;
};

/// Such as ": FAIL", to put behind a title.
QString verdictSuffix(const Outcome& outcome);

} // namespace sidelobe::ui
