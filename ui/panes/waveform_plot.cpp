#include "ui/panes/waveform_plot.h"

#include "core/view/columns.h"
#include "ui/format.h"

namespace sidelobe::ui {
namespace {

/// With some room, and in steps, so that a pan seldom moves the axis.
Interval fitted(Interval extent) {
    if (!std::isfinite(extent.size()) || (extent.low == 0 && extent.high == 0))
        return {-1, 1};
    const double largest = std::max(-extent.low, extent.high);
    const bool aboutZero = std::abs(extent.center()) < extent.size() / 4;
    const double half = aboutZero           ? largest
                        : extent.size() > 0 ? std::max(extent.size() / 2, largest * 1e-9)
                                            : largest / 10;
    const double roomy = 1.06 * std::exp2(std::ceil(3 * std::log2(half)) / 3);
    return aboutZero ? Interval{-roomy, roomy} : Interval{extent.center() - roomy, extent.center() + roomy};
}

bool clips(const Channel& channel, Interval values) {
    return channel.clipLevel && std::max(-values.low, values.high) >= *channel.clipLevel;
}

} // namespace

WaveformPlot::WaveformPlot(std::shared_ptr<PaneModel> source) : NavigablePlot(std::move(source)) {
    addPainter("main", [this](QPainter& painter) { drawWaveforms(painter); });
    addPainter(
        "axes", [this](QPainter& painter) { drawLaneLabels(painter); }, false);
    const auto makeRoom = [this] {
        const size_t lanes =
            model().display().overlaid ? 1 : std::clamp<size_t>(model().channels().size(), 1, 6);
        setMinimumHeight(62 + 16 * int(lanes));
    };
    connect(&session(), &Session::contentChanged, this, makeRoom);
    makeRoom();
}

Axis WaveformPlot::axis(Qt::Orientation orientation) const {
    if (orientation == Qt::Horizontal)
        return timeAxis(session(), &model());
    Axis values = valueAxis({model().pane().id, "amplitude"}, {"", unit_.toStdString()}, fitting_);
    values.lanes = isStacked() ? int(lanes_.size()) : 1;
    return values;
}

void WaveformPlot::prepare() {
    auto& source = static_cast<WaveformModel&>(model());
    std::vector<Waveform> waveforms = source.waveforms(rangeOf(*xAxis), deviceWidth());
    lanes_.clear();
    Interval extent{NAN, NAN};
    QSet<QString> units;
    for (const ShownChannel& shown : source.lanes()) {
        const Lane& lane = lanes_.emplace_back(Lane{shown, std::move(waveforms[lanes_.size()])});
        extent = {std::fmin(extent.low, lane.waveform.extent.low),
                  std::fmax(extent.high, lane.waveform.extent.high)};
        units << amplitudeUnit(*shown.channel);
    }
    fitting_ = fitted(extent);
    unit_ = units.size() == 1 ? *units.begin() : "";
    const Axis values = axis(Qt::Vertical);
    // Two of one unit are there to be compared, so they share their scale.
    const bool eachFits = isStacked() && (lanes_.size() > 2 || units.size() > 1) &&
                          !chosenRange(session().workspace().view, values);
    for (Lane& lane : lanes_)
        lane.range = eachFits ? fitted(lane.waveform.extent) : shownRange(session(), values);
    yAxis->setVisible(!isStacked());
    yAxis->grid()->setVisible(!isStacked());
    addCaptions(source);
}

void WaveformPlot::addCaptions(const WaveformModel& source) {
    QList<Caption> left{{lanes_.size() > 1 ? "Waveforms" : "Waveform", Caption::Style::Title}};
    QList<Caption> right = cursorCaptions();
    QList<std::pair<QString, int>> entries;
    for (const Lane& lane : lanes_) {
        const QString unit = amplitudeUnit(*lane.shown.channel);
        entries.append(
            {toQString(lane.shown.name) + (unit == unit_ ? "" : " (" + unit + ")"), lane.shown.color});
    }
    if (lanes_.size() == 1)
        left.append({shownName(entries[0].first)});
    if (lanes_.size() == 1 && lanes_[0].shown.channel->source.complex)
        left += legendOf({{"I", 0}, {"Q", 1}});
    if (lanes_.size() > 1 && !isStacked())
        left += legendOf(entries);
    if (lanes_.size() < source.channels().size())
        right.append({QString("%1 of %2 channels").arg(lanes_.size()).arg(source.channels().size()),
                      Caption::Style::Badge, theme().warning});
    if (!lanes_.empty() && !lanes_[0].shown.channel->rateHz)
        right.append({"No sample rate", Caption::Style::Badge, theme().warning});
    if (std::ranges::any_of(lanes_, [&](const Lane& lane) { return source.isClipped(lane.shown); }))
        right.append({"Clipped", Caption::Style::Badge, theme().error});
    setCaptions(left, right);
}

QStringList WaveformPlot::traceNames() const {
    QStringList names;
    for (const Lane& lane : lanes_)
        names << toQString(lane.shown.name);
    return lanes_.size() > 1 && !isStacked() ? legendTexts() : names;
}

QRectF WaveformPlot::areaOf(const Lane& lane) const {
    const QRectF area = axisRect()->rect();
    const double height = area.height() / double(lanes_.size());
    return isStacked() ? QRectF(area.left(), area.top() + double(&lane - lanes_.data()) * height,
                                area.width(), height)
                       : area;
}

double WaveformPlot::yOf(const Lane& lane, double value) const {
    const QRectF area = areaOf(lane);
    return area.top() +
           area.height() * std::clamp((lane.range.high - value) / lane.range.size(), -20.0, 20.0);
}

QColor WaveformPlot::colorOf(const Lane& lane, int part) const {
    if (lanes_.size() == 1)
        return theme().trace(part);

    const QColor color =
        !isStacked() && &lane == laneUnderPointer() ? theme().text : traceColor(lane.shown.color);
    return part == 0 ? color : muted(muted(color));
}

void WaveformPlot::drawWaveforms(QPainter& painter) {
    const DeviceArea device(painter, axisRect()->rect());
    const int width =
        lanes_.empty()
            ? 0
            : int(lanes_[0].waveform.pixels[0].empty() ? deviceWidth() : lanes_[0].waveform.pixels[0].size());
    const double scale = device.pixels.height() / device.area.height();
    if (const QSize size(width, device.pixels.height()); image_.size() != size)
        image_ = QImage(size, QImage::Format_ARGB32_Premultiplied);
    image_.fill(0);
    auto* const pixels = reinterpret_cast<uint32_t*>(image_.bits());

    // What the legend names lies on top of the crowd, and the pointer's trace on top of all.
    std::vector<const Lane*> order;
    for (const Lane& lane : lanes_)
        order.insert(order.begin(), &lane);
    std::ranges::stable_sort(order, {}, [pointed = laneUnderPointer()](const Lane* lane) {
        return std::pair(lane == pointed, lane->shown.color != crowdColor);
    });
    for (const Lane* lane : order) {
        const QRectF area = areaOf(*lane).translated(0, -axisRect()->top());
        const Stroke rows{int(std::lround(area.top() * scale)),
                          std::min(int(std::lround(area.bottom() * scale)), image_.height()) - 1};
        for (int part = 1; part >= 0; --part) {
            const std::vector<Interval>& values = lane->waveform.pixels[part];
            if (std::ssize(values) != width || !lane->waveform.samples[part].empty())
                continue;
            std::vector<Stroke> strokes = strokesOf(values, lane->range, rows, int(std::lround(scale)));
            // A thin line needs the full colour, where a large area would glare.
            const auto isThin = [&](Stroke stroke) { return stroke.last - stroke.first < 4 * scale; };
            const bool thin = std::ranges::count_if(strokes, isThin) > width / 2;
            paintStrokes(
                strokes,
                (thin && lanes_.size() > 1 ? colorOf(*lane, part) : muted(colorOf(*lane, part))).rgb(),
                pixels);
            if (!clips(*lane->shown.channel, lane->waveform.extent))
                continue;
            for (size_t column = 0; column < strokes.size(); ++column)
                strokes[column] = clips(*lane->shown.channel, values[column]) ? strokes[column] : Stroke();
            paintStrokes(strokes, theme().error.rgb(), pixels);
        }
    }
    painter.drawImage(device.area, image_);
    for (const Lane* lane : order)
        for (int part = 1; part >= 0; --part)
            drawSamples(painter, *lane, part);
}

void WaveformPlot::drawSamples(QPainter& painter, const Lane& lane, int part) const {
    const std::vector<double>& samples = lane.waveform.samples[part];
    if (samples.empty())
        return;
    const Channel& channel = *lane.shown.channel;
    QPolygonF points;
    for (int64_t index = 0; index < std::ssize(samples); ++index)
        points.append({pixelOf(*xAxis, lane.shown.startSeconds +
                                           double(lane.waveform.firstSample + index) / channel.rateOrOne()),
                       std::isnan(samples[index]) ? NAN : yOf(lane, samples[index])});
    painter.save();
    painter.setClipRect(areaOf(lane), Qt::IntersectClip);
    const QColor color = colorOf(lane, part);
    // Smoothing is slow, and a low lane that is full of samples gains nothing by it.
    drawThinLine(painter, points, color,
                 !isStacked() || std::ssize(samples) * std::ssize(lanes_) < 2 * axisRect()->width());

    const bool roomForDots = std::ssize(samples) * (lanes_.size() > 4 ? 30 : 7) < axisRect()->width();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (qsizetype index = 0; index < points.size(); ++index) {
        const bool clipped = clips(channel, {samples[index], samples[index]});
        if ((roomForDots || clipped) && !std::isnan(samples[index])) {
            painter.setBrush(clipped ? theme().error : color);
            painter.drawEllipse(points[index], 2, 2);
        }
    }
    painter.restore();
}

void WaveformPlot::drawLaneLabels(QPainter& painter) const {
    if (!isStacked())
        return;
    painter.setFont(plotFont());
    const QFontMetrics metrics = painter.fontMetrics();
    for (const Lane& lane : lanes_) {
        const QRectF area = areaOf(lane);
        painter.fillRect(QRectF(area.left(), std::round(area.bottom()), area.width(), 1), theme().grid);
        if (area.height() < 9)
            continue;
        const QString name = shownName(toQString(lane.shown.name));
        painter.setPen(lane.shown.color == crowdColor ? theme().faintText : traceColor(lane.shown.color));
        const QRectF beside(2, area.top(), area.left() - 8, area.height());
        const bool wraps =
            area.height() > 30 && name.contains(' ') && metrics.horizontalAdvance(name) > beside.width();
        const auto fit = [&](const QString& text) {
            return metrics.elidedText(text, Qt::ElideMiddle, int(beside.width()));
        };
        painter.drawText(beside, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                         wraps ? fit(name.section(' ', 0, 0)) + '\n' + fit(name.section(' ', 1)) : fit(name));

        const auto text = [&](double value) {
            return formatSi(value, amplitudeUnit(*lane.shown.channel), 3);
        };
        const QRectF scale(area.right() + 5, area.top() + 1, rightMargin - 5, area.height() - 2);
        painter.setPen(theme().faintText);
        if (area.height() > 32) {
            painter.drawText(scale, Qt::AlignTop, text(lane.range.high));
            painter.drawText(scale, Qt::AlignBottom, text(lane.range.low));
        } else {
            painter.drawText(scale, Qt::AlignVCenter | Qt::TextDontClip,
                             lane.range.center() == 0 ? "±" + text(lane.range.high)
                                                      : "Δ " + text(lane.range.size()));
        }
    }
}

} // namespace sidelobe::ui
