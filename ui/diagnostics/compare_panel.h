#pragma once

#include "ui/diagnostics/comparison_view.h"
#include "ui/session/session.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;

namespace sidelobe::ui {

class FigureView;
class Notice;
class ResultComparison;

/// The current pane on both back ends: the numbers of a measurement, and else what it shows of the selection.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    ComparePanel(Session& session, const std::function<void()>& showDevices);

    void run();
    void present(ComparisonView view);

signals:
    void compared(const sidelobe::Comparison& comparison);

private:
    QLayout* makeControls(const std::function<void()>& showDevices);
    void followSession();
    /// Those of the current pane's channels that have samples in the selection.
    std::vector<Origin> originsInView() const;
    void showSpectra(bool shown);
    QString facts() const;
    void askAndExport();

    Session& session_;
    std::shared_ptr<const ComparisonView> view_;
    QPushButton* run_ = nullptr;
    QPushButton* export_ = nullptr;
    QCheckBox* forceCufft_ = nullptr;
    QLabel* subject_ = nullptr;
    Notice* verdict_;
    QLabel* facts_;
    QLabel* hint_;
    FigureView* plots_;
    ResultComparison* results_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
