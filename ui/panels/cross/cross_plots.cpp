#include "ui/panels/cross/cross_plots.h"

#include "ui/format.h"

namespace sidelobe::ui {
namespace {

const FrequencyAxis& axisOf(const CrossOutcome& outcome) {
    return outcome.panes.front().content.traces.front().axis;
}

} // namespace

CrossPlots::CrossPlots(std::function<void(const QString&)> readOut)
    : readOut_(std::move(readOut)), plots_{new TracePlot("crossMagnitude"), new TracePlot("crossPhase"),
                                           new TracePlot("crossCoherence")} {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (TracePlot* plot : plots_) {
        plot->hide();
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        row->addWidget(plot, plot == plots_[0] ? 4 : 3);
        connect(plot->xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this, plot] {
            for (TracePlot* other : plots_) {
                if (!plot->isHidden() && !other->isHidden())
                    other->xAxis->setRange(plot->xAxis->range());
                other->replotSoon();
            }
        });
        connect(plot, &QCustomPlot::mouseMove, this, [this, plot](const QMouseEvent* event) {
            const bool inside = outcome_ && plot->axisRect()->rect().contains(event->pos());
            readOut_(inside ? readoutAt(plot->xAxis->pixelToCoord(event->position().x())) : QString());
        });
    }
}

void CrossPlots::present(const std::shared_ptr<const CrossOutcome>& outcome, bool logFrequency) {
    // As in the spectrum, a logarithmic axis shows only frequencies above 0.
    const bool logarithmic = logFrequency && outcome && outcome->spectra &&
                             axisOf(*outcome).at(double(axisOf(*outcome).bins - 1)) > 0;
    if (outcome == outcome_ && (!outcome || logarithmic == plots_[0]->content().logarithmic))
        return;
    const bool sameAxis = outcome && outcome_ && axisOf(*outcome) == axisOf(*outcome_) &&
                          logarithmic == plots_[0]->content().logarithmic;
    const QCPRange zoom = plots_[0]->xAxis->range();
    outcome_ = outcome;
    for (size_t index = 0; index < plots_.size(); ++index) {
        TracePlot* const plot = plots_[index];
        plot->setVisible(outcome && index < outcome->panes.size());
        if (plot->isHidden())
            continue;
        const QSignalBlocker quiet(plot->xAxis);
        CrossPane pane = outcome->panes[index];
        pane.content.logarithmic = logarithmic;
        plot->setQuantity(plot->xAxis, toQString(pane.x.label), toQString(pane.x.unit));
        plot->setQuantity(plot->yAxis, toQString(pane.y.label), toQString(pane.y.unit));
        plot->setContent(std::move(pane.content));
        if (sameAxis)
            plot->xAxis->setRange(zoom);
    }
}

QList<Plot*> CrossPlots::shownPlots() const {
    return {plots_.begin(), plots_.begin() + (outcome_ ? outcome_->panes.size() : 0)};
}

QString CrossPlots::readoutAt(double position) const {
    const FrequencyAxis& axis = axisOf(*outcome_);
    const int64_t bin = std::clamp<int64_t>(std::llround(axis.binAt(position)), 0, axis.bins - 1);
    QStringList parts{
        formatToStep(axis.at(double(bin)), toQString(outcome_->panes[0].x.unit), axis.stepHz / 10)};
    for (const CrossPane& pane : outcome_->panes) {
        const QString value = formatFixed(pane.content.traces[0].levelsDb[bin], pane.y.unit.empty() ? 4 : 2);
        parts << (toQString(pane.y.label) + ' ' + value + ' ' + toQString(pane.y.unit)).trimmed();
    }
    return parts.join("     ");
}

} // namespace sidelobe::ui
