// What the pointer, the cursors and the markers read in a WaveformPlot.

#include "ui/format.h"
#include "ui/panes/waveform_plot.h"

namespace sidelobe::ui {
namespace {

constexpr double pointingPixels = 5;

QString partName(const Channel& channel, int part) {
    return !channel.source.complex ? "" : part == 0 ? " I" : " Q";
}

} // namespace

Interval WaveformPlot::valuesOf(const Lane& lane, int part, double seconds) const {
    const std::vector<double>& samples = lane.waveform.samples[part];
    const std::vector<Interval>& pixels = lane.waveform.pixels[part];
    const double index = std::round((seconds - lane.shown.startSeconds) * lane.shown.channel->rateOrOne()) -
                         double(lane.waveform.firstSample);
    if (index >= 0 && index < double(samples.size()))
        return {samples[size_t(index)], samples[size_t(index)]};
    const double pixel = (seconds - xAxis->range().lower) / xAxis->range().size() * double(pixels.size());
    return pixel >= 0 && pixel < double(pixels.size()) ? pixels[size_t(pixel)] : Interval{NAN, NAN};
}

Cell WaveformPlot::cellOf(const Lane& lane, int part, double seconds, int digits) const {
    const Interval values = valuesOf(lane, part, seconds);
    const QString unit = amplitudeUnit(*lane.shown.channel);
    if (!(values.size() > 0))
        return quantityCell(values.low, unit, digits);
    // A pixel that is all but a point reads as one.
    if (values.size() < lane.range.size() / 200)
        return quantityCell(values.center(), unit, 3);
    return {formatSi(values.low, unit) + " to " + formatSi(values.high, unit)};
}

std::vector<TraceValue> WaveformPlot::valuesAt(const Cursor& cursor) const {
    std::vector<TraceValue> values;
    for (const Lane& lane : lanes_)
        for (int part = 0; lane.shown.color != crowdColor && part < lane.shown.channel->source.parts();
             ++part)
            values.push_back({(lanes_.size() > 1 ? toQString(lane.shown.name) : "Waveform") +
                                  partName(*lane.shown.channel, part),
                              cellOf(lane, part, cursor.seconds, 5)});
    return values;
}

const WaveformPlot::Lane* WaveformPlot::laneUnderPointer() const {
    const std::optional<double> seconds = underPointer(Dimension::Time);
    const Lane* nearest = nullptr;
    double least = pointingPixels;
    for (const Lane& lane : lanes_) {
        if (!seconds || (isStacked() && !areaOf(lane).contains(*pointer())))
            continue;
        const Interval values = valuesOf(lane, 0, *seconds);
        const double distance =
            std::max({yOf(lane, values.high) - pointer()->y(), pointer()->y() - yOf(lane, values.low), 0.0});
        if (isStacked() || lanes_.size() == 1 || distance < least) {
            least = distance;
            nearest = &lane;
        }
    }
    return nearest;
}

QString WaveformPlot::traceUnderPointer() const {
    const Lane* lane = lanes_.size() > 1 && !isStacked() ? laneUnderPointer() : nullptr;
    return lane != nullptr ? toQString(lane->shown.name) : QString();
}

void WaveformPlot::clicked() {
    const Pane& pane = model().pane();
    if (const Lane* lane = laneUnderPointer();
        lane != nullptr && lanes_.size() > 1 && (pane.wholeFile || !pane.channels.empty()))
        session().choose({lane->shown.place});
}

std::optional<double> WaveformPlot::peakWithin(Interval seconds) const {
    const Lane* lane = laneUnderPointer();
    lane = lane != nullptr || lanes_.empty() ? lane : lanes_.data();
    std::optional<double> best;
    double highest = -1;
    const double step = xAxis->range().size() / deviceWidth();
    for (int pixel = 0; lane != nullptr && pixel < seconds.size() / step; ++pixel) {
        const double at = seconds.low + (pixel + 0.5) * step;
        const Interval values = valuesOf(*lane, 0, at);
        if (const double reach =
                std::max(values.high - lane->range.center(), lane->range.center() - values.low);
            reach > highest) {
            highest = reach;
            const double rateHz = lane->shown.channel->rateOrOne();
            best = lane->shown.startSeconds + std::round((at - lane->shown.startSeconds) * rateHz) / rateHz;
        }
    }
    return best;
}

QStringList WaveformPlot::readoutAt(double seconds, double) const {
    const Lane* lane = laneUnderPointer();
    if (lane == nullptr)
        return {formatPlace(session(), across(), seconds)};
    const Channel& channel = *lane->shown.channel;
    const int64_t sample = std::llround((seconds - lane->shown.startSeconds) * channel.rateOrOne());
    const bool single = !lane->waveform.samples[0].empty() && sample >= 0 && sample < channel.sampleCount();
    QStringList texts{
        formatPlace(session(), across(),
                    single ? lane->shown.startSeconds + double(sample) / channel.rateOrOne() : seconds)};
    if (lanes_.size() > 1)
        texts << toQString(lane->shown.name);
    if (single && channel.rateHz)
        texts << "sample " + formatCount(sample);
    for (int part = 0; part < channel.source.parts(); ++part)
        texts << (partName(channel, part) + ' ' + cellOf(*lane, part, seconds, 7).text).trimmed();
    return texts;
}

} // namespace sidelobe::ui
