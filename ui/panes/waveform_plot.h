#pragma once

#include "ui/panes/navigable_plot.h"
#include "ui/session/waveform_model.h"

namespace sidelobe::ui {

/// Waveforms in lanes above each other, or on one axis.
class WaveformPlot : public NavigablePlot {
public:
    explicit WaveformPlot(std::shared_ptr<PaneModel> model);

    Axis axis(Qt::Orientation orientation) const override;
    std::vector<TraceValue> valuesAt(const Cursor& cursor) const override;
    QStringList traceNames() const override;

protected:
    void prepare() override;
    QStringList readoutAt(double seconds, double amplitude) const override;
    std::optional<double> peakWithin(Interval seconds) const override;
    QString traceUnderPointer() const override;
    void clicked() override;

private:
    struct Lane {
        ShownChannel shown;
        Waveform waveform;
        Interval range; ///< that it shows
    };

    bool isStacked() const { return lanes_.size() > 1 && !model().display().overlaid; }
    QRectF areaOf(const Lane& lane) const;
    double yOf(const Lane& lane, double value) const;
    /// A single sample if they are told apart, and else the extremes under the pixel.
    Interval valuesOf(const Lane& lane, int part, double seconds) const;
    Cell cellOf(const Lane& lane, int part, double seconds, int digits) const;
    const Lane* laneUnderPointer() const;
    QColor colorOf(const Lane& lane, int part) const;
    void addCaptions(const WaveformModel& model);
    void drawWaveforms(QPainter& painter);
    void drawSamples(QPainter& painter, const Lane& lane, int part) const;
    void drawLaneLabels(QPainter& painter) const;

    std::vector<Lane> lanes_;
    Interval fitting_{-1, 1};
    QString unit_;
    QImage image_;
};

} // namespace sidelobe::ui
