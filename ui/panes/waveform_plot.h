#pragma once

#include "core/view/envelope.h"
#include "ui/panes/navigable_plot.h"

namespace sidelobe::ui {

class WaveformPlot : public NavigablePlot {
public:
    explicit WaveformPlot(Session& session);

protected:
    Interval prepare() override;
    QStringList readoutAt(double seconds, double amplitude) const override;

private:
    void drawWaveform(QPainter& painter);
    void drawSamples(QPainter& painter, const Channel& channel, int part) const;
    void drawEnvelope(QPainter& painter, const DeviceArea& device, const Channel& channel, int part) const;

    Waveform waveform_;
};

} // namespace sidelobe::ui
