#include "ui/panes/map_plot.h"

#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

constexpr Interval distancesDb{0, 30};
constexpr int nameHeight = 13;
/// So many rows at most are pointed out, if they stand out.
constexpr size_t mostOdd = 4;

} // namespace

MapPlot::MapPlot(std::shared_ptr<PaneModel> source)
    : ColorPlot(std::move(source)), traces_(static_cast<SpectrumModel&>(model()).traces()) {
    yAxis->setVisible(false);
    addPainter("main", [this](QPainter& painter) { drawMap(painter); });
    addPainter(
        "axes", [this](QPainter& painter) { drawNames(painter); }, false);
}

Axis MapPlot::axis(Qt::Orientation orientation) const {
    if (orientation == Qt::Horizontal)
        return frequencyAxis(session(), &model());
    const Interval all{-double(std::max<size_t>(1, traces_->rows.size())), 0};
    return {Dimension::Value, AxisKey{model().pane().id, "channels"}, {}, all, all, 1};
}

Interval MapPlot::colorRangeDb() const {
    const Interval extent = traces_->extentDb.value_or(Interval{-120, 0});
    const Interval levels{5 * std::floor(extent.low / 5), 5 * std::floor(extent.high / 5) + 5};
    return model().display().colorRangeDb.value_or(model().display().difference ? distancesDb : levels);
}

std::optional<LevelReference> MapPlot::linearReference() const {
    const PaneDisplay& display = model().display();
    return display.linear && !display.difference && traces_->median ? std::optional(traces_->medianReference)
                                                                    : std::nullopt;
}

void MapPlot::prepare() {
    traces_ = static_cast<SpectrumModel&>(model()).traces();
    const bool difference = model().display().difference;
    QList<Caption> right =
        cursorCaptions() +
        labelColorBar(difference ? "dB from the median" : toQString(traces_->medianReference.unit));
    const auto isOther = [&](const ShownTrace& shown) {
        return !shown.trace.levelsDb.empty() && shown.trace.reference != traces_->median->reference;
    };
    if (const auto others = std::ranges::count_if(traces_->shown, isOther); others > 0)
        right.append({QString("%1 in other units").arg(others), Caption::Style::Badge, theme().warning});
    if (!traces_->current && traces_->map)
        right.append({"so far"});
    setCaptions({{"Channel map", Caption::Style::Title}}, right);
}

void MapPlot::drawMap(QPainter& painter) {
    if (!traces_->map)
        return;
    const DeviceArea device(painter, axisRect()->rect());
    // The tile's columns are the picture's, as in a spectrogram.
    const Viewport viewport{pixelEdges(rangeOf(*xAxis), device.pixels.width(), across().meaning.logarithmic),
                            pixelEdges(rangeOf(*yAxis), device.pixels.height())};
    const std::string& colors = model().display().colorMap;
    if (const auto wanted = std::tuple(traces_, viewport, colors, colorRangeDb(), theme().window.rgb());
        std::exchange(drawn_, wanted) != wanted) {
        compose(std::array{traces_->map.get()}, viewport, Pool::Max, picture_);
        paintPicture(picture_, {colorMap(colors), colorRangeDb(), theme().window.rgb()}, image_);
    }
    painter.drawImage(device.area, image_);
}

void MapPlot::drawNames(QPainter& painter) const {
    const QRect area = axisRect()->rect();
    const int step = int(std::ceil(nameHeight * yAxis->range().size() / std::max(area.height(), 1)));
    const std::vector<ChannelRow>& rows = traces_->rows;
    QRegion taken;
    painter.setFont(plotFont());
    const auto name = [&](size_t index, const QColor& color) {
        const int y = int(pixelOf(*yAxis, -double(index) - 0.5));
        const QRect place(2, y - nameHeight / 2, area.left() - 10, nameHeight - 1);
        if (y < area.top() - 1 || y > area.bottom() || taken.intersects(place))
            return;
        taken += place;
        painter.setPen(color);
        QString text = toQString(rows[index].shown.name);
        if (rows.size() >= 100)
            text.replace("Channel ", "Ch ");
        painter.drawText(place, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                         painter.fontMetrics().elidedText(text, Qt::ElideMiddle, place.width()));
        painter.fillRect(area.left() - 5, y, 4, 1, color);
    };

    // The chosen ones first, then the odd ones, and then as many as there is room for.
    std::vector<size_t> odd;
    for (size_t index = 0; index < rows.size(); ++index) {
        if (const ShownChannel& shown = rows[index].shown;
            shown.place == session().workspace().active || (rows.size() > 8 && shown.color != crowdColor))
            name(index, traceColor(shown.color));
        if (rows[index].odd.levelDb > 0)
            odd.push_back(index);
    }
    std::ranges::stable_sort(odd, std::greater(), [&](size_t index) { return rows[index].odd.levelDb; });
    for (const size_t index : std::span(odd).first(std::min(odd.size(), mostOdd)))
        name(index, theme().error);
    for (size_t index = 0; index < rows.size(); index += step)
        name(index, theme().faintText);
}

TracePoint MapPlot::strongestIn(const ChannelRow& row, Interval frequenciesHz) const {
    const Trace& trace = traces_->shown[row.trace].trace;
    const Trace& median = *traces_->median;
    const bool difference = model().display().difference;
    TracePoint best{frequenciesHz.center(), NAN};
    if (trace.levelsDb.empty() || (difference && trace.reference != median.reference))
        return best;
    const auto binOf = [&](double hz) {
        return std::llround(std::clamp(median.axis.binAt(hz), 0.0, double(median.axis.bins - 1)));
    };
    for (int64_t bin = binOf(frequenciesHz.low); bin <= binOf(frequenciesHz.high); ++bin) {
        const double hz = median.axis.at(double(bin));
        const double level = trace.levelAt(hz) - (difference ? median.levelsDb[bin] : 0);
        if (std::isnan(best.levelDb) ||
            (difference ? std::abs(level) > std::abs(best.levelDb) : level > best.levelDb))
            best = {hz, level};
    }
    return best;
}

std::pair<const ChannelRow*, TracePoint> MapPlot::rowUnderPointer() const {
    std::pair<const ChannelRow*, TracePoint> best;
    if (!traces_->median || !underPointer(Dimension::Value))
        return best;
    // Rows that are thinner than a pointer can be aimed are reached from nearby.
    const double reach = axisRect()->height() / yAxis->range().size() < 3 ? 2 : 0;
    const auto rowAt = [&](double offset) {
        return size_t(
            std::clamp(-*underPointer(Dimension::Value, offset), 0.0, double(traces_->rows.size() - 1)));
    };
    const auto strength = [&](TracePoint point) {
        return model().display().difference ? std::abs(point.levelDb) : point.levelDb;
    };
    for (size_t index = rowAt(reach); index <= rowAt(-reach); ++index) {
        const TracePoint point = strongestIn(traces_->rows[index], {*underPointer(Dimension::Frequency, -2),
                                                                    *underPointer(Dimension::Frequency, 2)});
        if (best.first == nullptr || strength(point) > strength(best.second))
            best = {&traces_->rows[index], point};
    }
    return best;
}

QString MapPlot::traceUnderPointer() const {
    const ChannelRow* row = rowUnderPointer().first;
    return row != nullptr ? toQString(row->shown.name) : QString();
}

void MapPlot::clicked() {
    if (const ChannelRow* row = rowUnderPointer().first;
        row != nullptr && (model().pane().wholeFile || !model().pane().channels.empty()))
        session().choose({row->shown.place});
}

QStringList MapPlot::readoutAt(double, double) const {
    const auto [row, point] = rowUnderPointer();
    if (row == nullptr)
        return {};
    const LevelReference& own = traces_->shown[row->trace].reference;
    const QString level = model().display().difference ? formatDecibels(point.levelDb, "dB from the median")
                          : linearReference()
                              ? quantityCell(own.linear(point.levelDb), toQString(own.linearUnit)).text
                              : formatDecibels(point.levelDb, toQString(own.unit));
    return {toQString(row->shown.name), formatPlace(session(), across(), point.frequencyHz), level};
}

} // namespace sidelobe::ui
