#pragma once

#include "core/diagnostics/bench_results.h"
#include "ui/session/session.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
class QProgressBar;

namespace sidelobe::ui {

class FigureView;
class Notice;

/// Sweeps size, batch and precision on both back ends, and draws that beside other PCs' results.
class BenchPage : public QDialog {
public:
    BenchPage(Session& session, QWidget* parent);

protected:
    /// Closing the page cancels its sweep.
    void reject() override;

private:
    using Case = std::tuple<SweepOperation, Precision, int64_t>;

    QLayout* makeSweepControls();
    QLayout* makeResultControls();
    SweepPlan plan() const;
    void run();
    void followRunner();
    /// This PC, if it has results, and then the chosen one of ours and the overlays.
    std::vector<BenchResults> computers() const;
    void showResults();
    void showCase();
    void askAndOverlay();
    void askAndExport();
    void tell(const Message& message);

    Session& session_;
    BenchResults own_;
    std::vector<BenchResults> shipped_;
    std::map<Path, BenchResults> overlays_;
    std::vector<Case> cases_;
    int sweepNumber_ = 0;
    QComboBox* operation_ = nullptr;
    QComboBox* largest_ = nullptr;
    QComboBox* batch_ = nullptr;
    QComboBox* precision_ = nullptr;
    QCheckBox* forceCufft_ = nullptr;
    QPushButton* run_ = nullptr;
    QProgressBar* progress_ = nullptr;
    QComboBox* shownCase_ = nullptr;
    QComboBox* machine_ = nullptr; ///< none, or one of shipped_
    QPushButton* export_ = nullptr;
    QPushButton* picture_ = nullptr;
    QPushButton* clear_ = nullptr;
    Notice* notice_;
    FigureView* plot_;
    QPlainTextEdit* findings_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
