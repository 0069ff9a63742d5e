#include "ui/panes/waveform_plot.h"

#include "ui/format.h"
#include "ui/session/file_clock.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

/// With some room, and in steps, so that a pan seldom moves the axis.
Interval fitted(Interval extent) {
    if (!std::isfinite(extent.size()) || (extent.low == 0 && extent.high == 0))
        return {-1, 1};
    const double largest = std::max(-extent.low, extent.high);
    const bool aboutZero = std::abs(extent.center()) < extent.size() / 4;
    const double half = aboutZero ? largest : std::max(extent.size() / 2, largest * 1e-9);
    const double roomy = 1.06 * std::exp2(std::ceil(3 * std::log2(half)) / 3);
    return aboutZero ? Interval{-roomy, roomy} : Interval{extent.center() - roomy, extent.center() + roomy};
}

bool clips(const Channel& channel, Interval values) {
    return channel.clipLevel && std::max(-values.low, values.high) >= *channel.clipLevel;
}

} // namespace

WaveformPlot::WaveformPlot(Session& session) : NavigablePlot(session, Dimension::Time, Dimension::Amplitude) {
    setObjectName("waveform");
    setAccessibleName("Waveform");
    addPainter("main", [this](QPainter& painter) { drawWaveform(painter); });
    connect(&session.pictures(), &PictureModel::changed, this, &NavigablePlot::redraw);
}

Interval WaveformPlot::prepare() {
    // On screen, the spectrogram below labels the time axis for both. An export stands alone.
    xAxis->setVisible(!drawsOnScreen());
    const int width = std::max(1, viewport().width() - leftMargin - rightMargin);
    waveform_ = session().pictures().waveform(int(std::lround(width * devicePixelRatioF())));

    QList<Caption> left{{"Waveform", Caption::Style::Title}};
    QList<Caption> right = cursorCaptions();
    const ChannelPointer channel = session().activeChannel();
    setQuantity(yAxis, "", channel ? amplitudeUnit(*channel) : "");
    if (channel)
        left.append({toQString(nameOf(session(), *session().workspace().active))});
    if (channel && channel->source.complex)
        left += {{"I", Caption::Style::Legend, theme().trace(0)},
                 {"Q", Caption::Style::Legend, theme().trace(1)}};
    if (channel && !channel->rateHz)
        right.append({"No sample rate", Caption::Style::Badge, theme().warning});
    if (const ChannelView* view = session().pictures().view(); view && view->firstPass()->clipped())
        right.append({"Clipped", Caption::Style::Badge, theme().error});
    setCaptions(left, right);
    return fitted(waveform_.extent);
}

void WaveformPlot::drawWaveform(QPainter& painter) {
    const ChannelView* view = session().pictures().view();
    if (!view)
        return;
    const DeviceArea device(painter, axisRect()->rect());
    if (std::ssize(waveform_.pixels[0]) != device.pixels.width())
        waveform_ = session().pictures().waveform(device.pixels.width());
    for (int part = view->channel().source.parts() - 1; part >= 0; --part) {
        if (waveform_.samples[part].empty())
            drawEnvelope(painter, device, view->channel(), part);
        else
            drawSamples(painter, view->channel(), part);
    }
}

void WaveformPlot::drawSamples(QPainter& painter, const Channel& channel, int part) const {
    const std::vector<double>& samples = waveform_.samples[part];
    QPolygonF points;
    for (int64_t index = 0; index < std::ssize(samples); ++index)
        points.append({pixelOf(*xAxis, double(waveform_.firstSample + index) / channel.rateOrOne()),
                       pixelOf(*yAxis, samples[index])});
    drawThinLine(painter, points, theme().trace(part));

    const bool roomForDots = std::ssize(samples) * 7 < axisRect()->width();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (qsizetype index = 0; index < points.size(); ++index) {
        const bool clipped = clips(channel, {samples[index], samples[index]});
        if ((roomForDots || clipped) && !std::isnan(samples[index])) {
            painter.setBrush(clipped ? theme().error : theme().trace(part));
            painter.drawEllipse(points[index], 2, 2);
        }
    }
    painter.restore();
}

void WaveformPlot::drawEnvelope(QPainter& painter, const DeviceArea& device, const Channel& channel,
                                int part) const {
    const std::vector<Interval>& pixels = waveform_.pixels[part];
    const double step = device.pixelWidth();
    const QColor color = muted(theme().trace(part));
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        Interval values = pixels[pixel];
        if (std::isnan(values.low))
            continue;
        // It reaches to its neighbour, so that a steep edge has no gap.
        if (pixel > 0 && !std::isnan(pixels[pixel - 1].low))
            values = {std::min(values.low, pixels[pixel - 1].high),
                      std::max(values.high, pixels[pixel - 1].low)};
        const double top = pixelOf(*yAxis, values.high);
        painter.fillRect(QRectF(device.area.left() + double(pixel) * step, top, step,
                                pixelOf(*yAxis, values.low) - top + 1),
                         clips(channel, pixels[pixel]) ? theme().error : color);
    }
}

QStringList WaveformPlot::readoutAt(double seconds, double) const {
    const Channel& channel = *session().activeChannel();
    const int64_t sample = std::llround(seconds * channel.rateOrOne());
    const int64_t index = sample - waveform_.firstSample;
    const bool single = index >= 0 && index < std::ssize(waveform_.samples[0]);
    QStringList texts{formatMoment(session(), single ? double(sample) / channel.rateOrOne() : seconds)};
    if (single && channel.rateHz)
        texts.append("sample " + formatCount(sample));
    const Interval shown = rangeOf(*xAxis);
    for (int part = 0; part < channel.source.parts(); ++part) {
        const QString name = !channel.source.complex ? "" : part == 0 ? "I " : "Q ";
        const std::vector<Interval>& pixels = waveform_.pixels[part];
        const auto pixel = size_t((seconds - shown.low) / shown.size() * double(pixels.size()));
        if (single)
            texts.append(name + formatSi(waveform_.samples[part][index], amplitudeUnit(channel), 7));
        else if (pixel < pixels.size() && !std::isnan(pixels[pixel].low))
            texts.append(name + formatSi(pixels[pixel].low, amplitudeUnit(channel)) + " to " +
                         formatSi(pixels[pixel].high, amplitudeUnit(channel)));
    }
    return texts;
}

} // namespace sidelobe::ui
