#pragma once

#include "core/view/trace.h"
#include "ui/panes/plot.h"

namespace sidelobe::ui {

/// Draws evenly spaced values of any kind, with the least and the greatest under each pixel. The wheel and a
/// drag move along them, and a double click shows them all.
class TracePlot : public Plot {
public:
    struct Content {
        QString title;
        std::vector<Trace> traces; ///< the first lies on top; those with a name are in the legend
        Interval vertical{0, 1};
        std::optional<double> limit;  ///< drawn across
        std::optional<double> marked; ///< a place along the horizontal axis
        QString markLabel;
        bool logarithmic = false; ///< the horizontal axis
    };

    explicit TracePlot(const QString& name);

    void setContent(Content content);
    const Content& content() const { return content_; }

protected:
    void restyle() override;
    void updateLayout() override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void writeCaptions();
    void drawTraces(QPainter& painter) const;
    void drawMarks(QPainter& painter) const;

    Content content_;
    QCPRange whole_{0, 1};
};

/// Ticks at the powers of a base, each labelled by a function.
QSharedPointer<QCPAxisTicker> powerTicker(double base, std::function<QString(double)> label);

/// Round levels that hold a trace in decibels.
Interval levelRangeOf(const Trace& trace);

} // namespace sidelobe::ui
