#include "ui/panes/spectrogram_plot.h"

#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/panes/result_marks.h"

namespace sidelobe::ui {

SpectrogramPlot::SpectrogramPlot(std::shared_ptr<PaneModel> model) : ColorPlot(std::move(model)) {
    addPainter("main", [this](QPainter& painter) {
        drawPicture(painter);
        drawEventMarks(painter, *this);
    });
    connect(&session().measurements(), &MeasureModel::changed, this, &NavigablePlot::redraw);
}

Axis SpectrogramPlot::axis(Qt::Orientation orientation) const {
    return orientation == Qt::Horizontal ? timeAxis(session(), &model()) : frequencyAxis(session(), &model());
}

void SpectrogramPlot::prepare() {
    yAxis2->setScaleType(QCPAxis::stLinear);
    labelColorBar(toQString(pictures().reference().unit));
    QList<Caption> right;
    if (model().display().linear && model().lead() != nullptr) {
        const Cell top = cellOf(colorRangeDb().high);
        yAxis2->setScaleType(QCPAxis::stLogarithmic);
        yAxis2->setRange(cellOf(colorRangeDb().low).number, top.number);
        // The numbers leave no room for a title.
        setQuantity(yAxis2, "", "");
        right.append({"colours in " + top.unit});
    }
    QList<Caption> left{{"Spectrogram", Caption::Style::Title}};
    if (const ChannelView* view = pictures().view()) {
        left.append({shownName(toQString(model().lead()->name))});
        const QString read = formatFixed(std::floor(100 * view->firstPass()->progress()), 0) + " % read";
        if (!view->firstPass()->complete() && !pictures().readsOnlyTheView())
            right.append({view->preview() ? read + ", the rest is a sparse preview" : read,
                          Caption::Style::Badge, theme().warning});
        right.append(
            {"RBW " + formatSi(view->resolution().rbwHz, toQString(axis(Qt::Vertical).meaning.unit))});
        right.append({view->settings().pool == Pool::Max ? "peak detector" : "average detector"});
    }
    setCaptions(left, right);
}

void SpectrogramPlot::drawPicture(QPainter& painter) {
    const DeviceArea device(painter, axisRect()->rect());
    const Picture& picture = pictures().picture(device.pixels);
    const Interval shownDb = colorRangeDb();
    const double offsetDb = pictures().reference().offsetDb;
    const Recipe recipe{pictures().pictureNumber(), model().display().colorMap,
                        Interval{shownDb.low - offsetDb, shownDb.high - offsetDb}, theme().window.rgb()};
    if (std::exchange(recipe_, recipe) != recipe)
        paintPicture(picture, {colorMap(recipe.colorMap), recipe.rangeDb, recipe.background}, image_);
    painter.drawImage(device.area, image_);
}

Cell SpectrogramPlot::cellOf(double levelDb) const {
    const LevelReference reference = pictures().reference();
    if (!model().display().linear || model().lead() == nullptr)
        return decibelCell(levelDb, toQString(reference.unit));
    const Channel& channel = *model().lead()->channel;
    const Scale scale = model().analysis().scale == Scale::Power ? Scale::Rms : model().analysis().scale;
    return quantityCell(
        std::pow(10.0, (levelDb + reference.fullScaleDb) / (isRoot(scale) ? 20 : 10)),
        toQString(levelUnit(scale, amplitudeUnit(channel).toStdString(), channel.rateHz.has_value())));
}

std::vector<TraceValue> SpectrogramPlot::valuesAt(const Cursor& cursor) const {
    return {{"Spectrogram", cellOf(pictures().levelAt(cursor.seconds, cursor.frequencyHz))}};
}

QStringList SpectrogramPlot::readoutAt(double seconds, double frequencyHz) const {
    const double pixelHz = std::abs(*underPointer(Dimension::Frequency, 1) - frequencyHz);
    return {formatPlace(session(), across(), seconds),
            formatToStep(frequencyHz, toQString(upright().meaning.unit), pixelHz),
            valuesAt({seconds, frequencyHz}).front().value.text};
}

} // namespace sidelobe::ui
