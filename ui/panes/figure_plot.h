#pragma once

#include "core/present/drawing/probe.h"
#include "core/present/drawing/ranges.h"
#include "ui/panes/navigable_plot.h"

namespace sidelobe::ui {

/// One pane of a figure, such as the phase of a transfer function.
class FigurePlot : public NavigablePlot {
public:
    struct Content {
        PlotPane pane; ///< its times are the session's, and a trace may have crowdColor
        drawing::PaneRanges ranges;
        size_t index = 0;            ///< among the plots of its pane
        bool ownFrequencies = false; ///< they are not the recording's, as those of an envelope are not
        bool wideMargin = true; ///< for a pane's buttons, or the colour bar of any plot that it lines up with
        QList<Caption> captions; ///< before the legend
        QList<Caption> facts;
        /// For a grid that the user has dragged: one of its edges, and how many symbols it has a second.
        std::function<void(double edgeSeconds, double rateHz)> gridMoved;
    };

    explicit FigurePlot(std::shared_ptr<PaneModel> model);

    void setContent(Content content);
    const PlotPane& pane() const { return content_.pane; }

    Axis axis(Qt::Orientation orientation) const override;
    std::vector<TraceValue> valuesAt(const Cursor& cursor) const override;
    std::vector<MarkedPoint> markedPoints() const override;

protected:
    void prepare() override;
    void updateLayout() override;
    Drag dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) override;
    QStringList readoutAt(double x, double y) const override;
    std::optional<double> peakWithin(Interval places) const override;
    QString traceUnderPointer() const override;
    bool hasOrderLines() const override { return pane().hasOrderLines; }

private:
    Dimension dimensionOf(const PlotAxis& meaning, Dimension otherwise) const;
    drawing::PaneMap map() const;
    std::optional<drawing::Probe> probeAtPointer() const;
    void drawPane(QPainter& painter) const;
    /// In grid_drag.cpp. None unless the press is on the strip of a grid.
    std::optional<Drag> gridDrag(QPointF press);

    Content content_;
};

} // namespace sidelobe::ui
