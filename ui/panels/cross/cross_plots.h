#pragma once

#include "ui/panels/cross/cross_job.h"

namespace sidelobe::ui {

/// The panes of an outcome side by side, on one horizontal range.
class CrossPlots : public QWidget {
public:
    /// `readOut` is given the numbers under the pointer, and an empty text once that has left.
    explicit CrossPlots(std::function<void(const QString&)> readOut);

    /// Null clears them. A zoom is kept for as long as the axis stays the same.
    void present(const std::shared_ptr<const CrossOutcome>& outcome, bool logFrequency);
    QList<Plot*> shownPlots() const;

protected:
    void leaveEvent(QEvent*) override { readOut_({}); }

private:
    QString readoutAt(double position) const;

    std::function<void(const QString&)> readOut_;
    std::array<TracePlot*, 3> plots_;
    std::shared_ptr<const CrossOutcome> outcome_;
};

} // namespace sidelobe::ui
