#pragma once

#include "core/project/batch/batch_plots.h"
#include "ui/session/session.h"

#include <QWidget>

class QComboBox;

namespace sidelobe::ui {

class FigureView;

/// The spectra of a batch, overlaid or as a map, or any of its numbers against file or date.
class BatchPlotView : public QWidget {
public:
    /// `open` is called with the row that has been clicked.
    BatchPlotView(Session& session, std::function<void(uint32_t)> open);

    void setSummary(std::shared_ptr<const Summary> summary, const Path& folder);
    /// Names that row in the plot, and turns to its channel.
    void choose(uint32_t row);

private:
    void redraw();

    Session& session_;
    std::shared_ptr<const Summary> summary_ = std::make_shared<const Summary>();
    Path folder_;
    std::optional<uint32_t> chosen_;
    BatchPlot plot_;
    QComboBox* kinds_;
    QComboBox* plots_;
    QComboBox* against_;
    FigureView* view_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
