#pragma once

#include "core/analyses/spectral/spectrum_results.h"
#include "ui/session/session.h"

#include "core/diagnostics/compare.h"
#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;

namespace sidelobe::ui {

class FigureView;
class Notice;
class ResultComparison;

/// A comparison, ready to be drawn.
struct ComparisonView {
    Origin origin;
    Comparison comparison;
    Figure figure;          ///< both spectra, their difference, and the error
    bool disturbed = false; ///< other jobs were running when it began
};

/// It walks over all bins, so it is for a background job.
ComparisonView viewOf(Origin origin, Comparison comparison);

/// The current pane on both back ends: the numbers of a measurement, and else the spectrum of the selection.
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
    /// None unless a channel is open.
    std::optional<Origin> originInView() const;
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
