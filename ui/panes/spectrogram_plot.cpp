#include "ui/panes/spectrogram_plot.h"

#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/session/file_clock.h"
#include "ui/session/picture_model.h"

namespace sidelobe::ui {
namespace {

constexpr int barGap = 8;
constexpr int barWidth = 10;
constexpr double leastRangeDb = 1;

} // namespace

SpectrogramPlot::SpectrogramPlot(Session& session)
    : NavigablePlot(session, Dimension::Time, Dimension::Frequency) {
    setObjectName("spectrogram");
    setAccessibleName("Spectrogram");
    xAxis->grid()->setVisible(false);
    yAxis->grid()->setVisible(false);
    yAxis2->setVisible(true);
    yAxis2->setOffset(barGap + barWidth);
    addPainter("main", [this](QPainter& painter) { drawPicture(painter); });
    addPainter(
        "main", [this](QPainter& painter) { drawColorBar(painter); }, false);
    connect(&session.pictures(), &PictureModel::changed, this, &NavigablePlot::redraw);
}

QRect SpectrogramPlot::colorBar() const {
    return {axisRect()->right() + 1 + barGap, axisRect()->top(), barWidth, axisRect()->height()};
}

Interval SpectrogramPlot::prepare() {
    const PictureModel& pictures = session().pictures();
    yAxis2->setRange(pictures.colorRangeDb().low, pictures.colorRangeDb().high);
    setQuantity(yAxis2, "", toQString(pictures.reference().unit));

    QList<Caption> left{{"Spectrogram", Caption::Style::Title}};
    QList<Caption> right;
    if (const ChannelView* view = pictures.view()) {
        left.append(
            {view->settings().pool == Pool::Max ? "maximum under each pixel" : "mean under each pixel"});
        const QString read = formatFixed(std::floor(100 * view->firstPass()->progress()), 0) + " % read";
        if (!view->firstPass()->complete())
            right.append({view->preview() ? read + ", the rest is a sparse preview" : read,
                          Caption::Style::Badge, theme().warning});
        right.append({"RBW " + formatSi(view->resolution().rbwHz, frequencyUnit(session()))});
    }
    setCaptions(left, right);
    return {};
}

void SpectrogramPlot::drawPicture(QPainter& painter) {
    PictureModel& pictures = session().pictures();
    const DeviceArea device(painter, axisRect()->rect());
    const Picture& picture = pictures.picture(device.pixels);
    const Interval shownDb = pictures.colorRangeDb();
    const double offsetDb = pictures.reference().offsetDb;
    const Recipe recipe{pictures.pictureNumber(), session().display().colorMap,
                        Interval{shownDb.low - offsetDb, shownDb.high - offsetDb}, theme().window.rgb()};
    if (std::exchange(recipe_, recipe) != recipe)
        paintPicture(picture, {colorMap(recipe.colorMap), recipe.rangeDb, recipe.background}, image_);
    painter.drawImage(device.area, image_);
}

void SpectrogramPlot::drawColorBar(QPainter& painter) const {
    const ColorMap& colors = colorMap(session().display().colorMap);
    const QImage strip(reinterpret_cast<const uchar*>(colors.data()), 1, int(colors.size()),
                       QImage::Format_RGB32);
    painter.drawImage(colorBar(), strip.mirrored());
}

QStringList SpectrogramPlot::readoutAt(double seconds, double frequencyHz) const {
    const PictureModel& pictures = session().pictures();
    const double pixelHz = std::abs(*underPointer(Dimension::Frequency, 1) - frequencyHz);
    return {formatMoment(session(), seconds), formatToStep(frequencyHz, frequencyUnit(session()), pixelHz),
            formatDecibels(pictures.levelAt(seconds, frequencyHz), toQString(pictures.reference().unit))};
}

void SpectrogramPlot::setColorRange(std::optional<Interval> rangeDb, int64_t gesture) {
    if (rangeDb)
        rangeDb = confined(*rangeDb, {-2000, 2000}, leastRangeDb);
    session().edit([&](Workspace& workspace) { workspace.settings.display.colorRangeDb = rangeDb; }, gesture);
}

NavigablePlot::Drag SpectrogramPlot::dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) {
    if (!isOnColorBar(press))
        return NavigablePlot::dragFrom(press, modifiers);
    // The scale follows the pointer. Near an end, only that end moves.
    const double height = axisRect()->height();
    const double fraction = (axisRect()->bottom() - press.y()) / height;
    const auto move = [=, this, from = session().pictures().colorRangeDb(),
                       gesture = session().newGesture()](QPointF to) {
        Interval range = panned(from, (to.y() - press.y()) / height);
        if (fraction > 0.75)
            range = {from.low, std::max(range.high, from.low + leastRangeDb)};
        else if (fraction < 0.25)
            range = {std::min(range.low, from.high - leastRangeDb), from.high};
        setColorRange(range, gesture);
    };
    return {Qt::SizeVerCursor, move};
}

void SpectrogramPlot::wheelEvent(QWheelEvent* event) {
    if (!isOnColorBar(event->position())) {
        NavigablePlot::wheelEvent(event);
        return;
    }
    const double fraction =
        std::clamp((axisRect()->bottom() - event->position().y()) / axisRect()->height(), 0.0, 1.0);
    setColorRange(zoomed(session().pictures().colorRangeDb(), std::sqrt(wheelFactor(*event)), fraction),
                  wheelGesture());
}

void SpectrogramPlot::mouseDoubleClickEvent(QMouseEvent* event) {
    if (isOnColorBar(event->position()))
        setColorRange(std::nullopt, 0);
}

} // namespace sidelobe::ui
