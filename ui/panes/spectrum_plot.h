#pragma once

#include "ui/panes/navigable_plot.h"
#include "ui/session/traces.h"

namespace sidelobe::ui {

/// The spectra of the selection, or their difference, with markers and the persistence view.
class SpectrumPlot : public NavigablePlot {
public:
    explicit SpectrumPlot(Session& session);

protected:
    Interval prepare() override;
    QStringList readoutAt(double frequencyHz, double levelDb) const override;
    Drag dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QList<Caption> legend() const;
    QList<Caption> facts() const;
    Interval frequenciesNear(QPointF point) const;
    QPointF pointOf(TracePoint point) const;
    void drawPersistence(QPainter& painter);
    void drawTraces(QPainter& painter) const;
    void drawMarkers(QPainter& painter) const;

    std::shared_ptr<const Traces> traces_;
    std::vector<Marker> markers_;
    Picture persistence_;
    QImage persistenceImage_;
};

} // namespace sidelobe::ui
