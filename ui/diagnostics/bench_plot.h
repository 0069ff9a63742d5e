#pragma once

#include "core/present/plot_file.h"
#include "ui/panes/plot.h"

namespace sidelobe::ui {

/// Throughput by size, on logarithmic axes, with a marker at each crossover.
class BenchPlot : public Plot {
public:
    BenchPlot();

    /// Takes the result of benchPane().
    void setPane(PlotPane pane, const QString& title);
    const PlotPane& pane() const { return pane_; }

protected:
    void restyle() override;

private:
    void makeGraphs();
    void drawCrossovers(QPainter& painter) const;

    PlotPane pane_;
};

} // namespace sidelobe::ui
