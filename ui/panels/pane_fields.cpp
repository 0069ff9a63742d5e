#include "ui/panels/pane_fields.h"

#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/panels/measure/request_form.h"
#include "ui/panels/setting_fields.h"
#include "ui/panes/color_plot.h"
#include "ui/panes/pane_view.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

using Field = Form::Field;
using Model = std::shared_ptr<PaneModel>;

Field paneField(const Model& model, const QString& name, const QString& help,
                const std::function<QString(const Pane&)>& get,
                const std::function<void(Pane&, const QString&)>& set) {
    return {name, help, [model, get] { return get(model->pane()); },
            [model, set](Workspace& workspace, const QString& text) {
                if (Pane* pane = workspace.settings.arrangement.pane(model->pane().id))
                    set(*pane, text);
            }};
}

Field displayFlag(const Model& model, const char* name, const QString& help, bool PaneDisplay::*flag) {
    return paneField(
        model, name, help, [flag](const Pane& pane) { return pane.display.*flag ? "true" : "false"; },
        [flag](Pane& pane, const QString& text) { pane.display.*flag = text == "true"; });
}

void addChannels(Form& form, const Model& model) {
    const auto get = [](const Pane& pane) {
        return !pane.channels.empty() ? "own" : pane.wholeFile ? "all" : "chosen";
    };
    const auto set = [model](Pane& pane, const QString& text) {
        pane.wholeFile = text == "all";
        pane.channels.clear();
        for (const ShownChannel& shown : model->channels())
            if (text == "own" && (pane.kind != PaneKind::Spectrogram || &shown == model->lead()))
                pane.channels.push_back(shown.place);
    };
    const Field field =
        paneField(model, "paneChannels", "Channels can also be dragged onto the pane, or to one of its edges",
                  get, set);
    form.addRow("Channels", {form.comboBox(field, {{"chosen", "Follow the list"},
                                                   {"all", "All of the file"},
                                                   {"own", "Keep these"}})});
}

std::optional<Resolution> resolutionOf(const PaneModel& model) {
    if (const auto* pictures = dynamic_cast<const PictureModel*>(&model))
        return pictures->view() ? std::optional(pictures->view()->resolution()) : std::nullopt;
    const Traces& traces = *static_cast<const SpectrumModel&>(model).traces();
    return traces.empty() ? std::nullopt : std::optional(traces.spectrum.resolution);
}

void addFrames(Form& form, const Model& model) {
    const Session& session = model->session();
    const int id = model->pane().id;
    // Whichever of the two was set last decides, and the other shows what follows from it.
    Field size = analysisField(session, "size", id);
    size.get = [model] {
        const std::optional<Resolution> resolution = resolutionOf(*model);
        // A short channel cuts the frame.
        const AnalysisSettings& settings = model->analysis();
        const bool follows = settings.rbwHz || (model->lead() != nullptr &&
                                                model->lead()->channel->sampleCount() <= settings.size);
        return QString::number(resolution && follows ? resolution->size : settings.size);
    };
    size.set = [id](Workspace& workspace, const QString& text) {
        setting("size").set(analysisIn(workspace, id), plainNumber(text));
        analysisIn(workspace, id).rbwHz.reset();
    };
    Field rbw = analysisField(session, "rbw", id);
    rbw.get = [model] {
        const std::optional<Resolution> resolution = resolutionOf(*model);
        return resolution ? formatSi(resolution->rbwHz,
                                     toQString(frequencyAxis(model->session(), model.get()).meaning.unit))
                          : QString();
    };
    rbw.set = [id](Workspace& workspace, const QString& text) {
        setting("rbw").set(analysisIn(workspace, id), plainNumber(text));
    };
    std::vector<std::string> sizes;
    for (int power = 6; power <= 20; ++power)
        sizes.push_back(std::to_string(1 << power));

    form.addHeading("FFT");
    form.addRow("Size", {form.comboBox(size, labelled(sizes), true)});
    form.addRow("RBW", {form.lineEdit(rbw)});
    form.addRow("Window", {analysisChoice(form, session, "window", id, true)});
    form.addRow(
        "Overlap",
        {form.comboBox(analysisField(session, "overlap", id),
                       {{"0", "0 %"}, {"0.25", "25 %"}, {"0.5", "50 %"}, {"0.75", "75 %"}, {"0.9", "90 %"}},
                       true)});
    form.addRow("Detrend", {analysisChoice(form, session, "detrend", id)});
    form.addRow("Scale", {analysisChoice(form, session, "scale", id)});
    const Field own = paneField(
        model, "ownAnalysis", "Otherwise all panes share these settings, and one pass serves them all",
        [](const Pane& pane) { return pane.analysis ? "true" : "false"; },
        [&session](Pane& pane, const QString& text) {
            pane.analysis = text == "true" ? std::optional(session.analysis()) : std::nullopt;
        });
    form.addRow("", {form.checkBox(own, "For this pane only")});
}

void addTrace(Form& form, const Model& model) {
    form.addRow("Trace", {form.comboBox(analysisField(model->session(), "average", model->pane().id),
                                        {{"mean", "Mean"}, {"max", "Max hold"}, {"min", "Min hold"}})});
}

void addSpectrum(Form& form, const Model& model) {
    addTrace(form, model);
    QList<QWidget*> extras;
    for (const QString name : {"Mean", "Max", "Min"}) {
        const auto pool = size_t(extras.size());
        const auto isExtra = [model, pool] { return model->analysis().average != Pool(pool); };
        const Field field = paneField(
            model, "also" + name, "Draws this trace too",
            [isExtra, pool](const Pane& pane) {
                return !isExtra() || pane.display.extraTraces.at(pool) ? "true" : "false";
            },
            [pool](Pane& pane, const QString& text) { pane.display.extraTraces.at(pool) = text == "true"; });
        extras.append(form.checkBox(field, name, isExtra));
    }
    form.addRow("Show", extras);
    form.addRow("",
                {form.checkBox(displayFlag(model, "persistence", "Colours each level by how often it occurs",
                                           &PaneDisplay::persistence),
                               "Persistence")});
    form.addRow("Levels", {form.comboBox(displayFlag(model, "linear", "In decibels, or in the channel's unit",
                                                     &PaneDisplay::linear),
                                         {{"false", "Decibels"}, {"true", "Linear"}})});
    const Session& session = model->session();
    const Field sidebands{"sidebands", "The spacing of sideband markers about the last marker",
                          [&session] {
                              const std::optional<double>& spacingHz = session.display().sidebandHz;
                              return spacingHz ? formatSi(*spacingHz, frequencyUnit(session), 6) : QString();
                          },
                          [](Workspace& workspace, const QString& text) {
                              const double spacingHz = text.isEmpty() ? 0 : std::abs(numberIn(text));
                              workspace.settings.display.sidebandHz =
                                  spacingHz > 0 ? std::optional(spacingHz) : std::nullopt;
                          }};
    form.addRow("Sidebands", {form.lineEdit(sidebands, "off")});
}

/// Two fields, which are empty while the range follows the data, and then show it as a hint.
struct RangeRow {
    QString name;
    QString label;
    std::function<Interval()> shown;
    std::function<bool()> isChosen;
    std::function<QString(double)> format;
    std::function<void(Workspace&, std::optional<Interval>)> choose;
    std::function<double(const QString&)> read = numberIn;
};

void addRange(Form& form, const RangeRow& row) {
    QList<QWidget*> edits;
    for (const auto end : {&Interval::low, &Interval::high}) {
        const auto hint = [row, end] { return row.format(row.shown().*end); };
        const auto set = [row, end](Workspace& workspace, const QString& text) {
            Interval range = row.shown();
            const double size = range.size();
            range.*end = text.isEmpty() ? range.*end : row.read(text);
            // An end that passes the other takes that along, so the two can be typed in either order.
            if (range.size() <= 0)
                range = end == &Interval::low ? Interval{range.low, range.low + size}
                                              : Interval{range.high - size, range.high};
            row.choose(workspace, text.isEmpty() ? std::nullopt : std::optional(range));
        };
        edits << form.lineEdit({row.name + (edits.isEmpty() ? "From" : "To"), "Empty follows the data",
                                [row, hint] { return row.isChosen() ? hint() : QString(); }, set, hint});
    }
    form.addRow(row.label, edits);
}

void addColors(Form& form, const Model& model, const QPointer<ColorPlot>& plot) {
    const Field colors = paneField(
        model, "colorMap", "The colour map",
        [](const Pane& pane) { return toQString(pane.display.colorMap); },
        [](Pane& pane, const QString& text) { pane.display.colorMap = text.toStdString(); });
    form.addRow("Colours", {form.comboBox(colors, labelled(colorMapNames()))});
    addRange(form, {"color", "Range",
                    [plot] {
                        return plot ? plot->colorRangeDb() : Interval{0, 1};
                    },
                    [model] { return model->display().colorRangeDb.has_value(); },
                    [](double level) { return formatSi(std::round(level * 10) / 10, "dB"); },
                    [model](Workspace& workspace, std::optional<Interval> range) {
                        if (Pane* pane = workspace.settings.arrangement.pane(model->pane().id))
                            pane->display.colorRangeDb =
                                range ? std::optional(confined(*range, {-2000, 2000}, 0.1)) : std::nullopt;
                    }});
}

void addAxis(Form& form, const QPointer<NavigablePlot>& plot, Qt::Orientation orientation,
             const QString& name, const QString& label) {
    const Session& session = plot->model().session();
    const auto axis = [plot, orientation] {
        return plot ? plot->axis(orientation) : Axis{.fitting = {0, 1}};
    };
    const auto format = [&session, axis](double value) {
        const Axis now = axis();
        const bool takesPrefix = now.meaning.unit == "s" || now.meaning.unit == "Hz";
        const double size = now.meaning.logarithmic ? value : shownRange(session, now).size();
        const double shown = std::abs(value + now.origin) < 1e-9 * size ? 0 : value + now.origin;
        const int digits =
            3 + int(std::clamp(std::ceil(std::log10(std::abs(shown) / size + 1e-3)), 0.0, 11.0));
        return takesPrefix ? formatSi(shown, toQString(now.meaning.unit), digits)
                           : QString::number(shown, 'g', digits + 1);
    };
    addRange(form,
             {name, label, [&session, axis] { return shownRange(session, axis()); },
              [&session, axis] { return chosenRange(session.workspace().view, axis()).has_value(); }, format,
              [axis](Workspace& workspace, std::optional<Interval> range) {
                  chooseRange(workspace.view, axis(), range);
              },
              [axis](const QString& text) { return numberIn(text) - axis().origin; }});
}

void addLinks(Form& form, const Model& model, const QPointer<NavigablePlot>& plot,
              Qt::Orientation orientation) {
    const bool isTime = plot->axis(orientation).dimension == Dimension::Time;
    const auto linked = isTime ? &Pane::linksTime : &Pane::linksFrequency;
    // A released axis stays where it is.
    Field field = paneField(
        model, isTime ? "linksTime" : "linksFrequency", "Moves with this axis of the other panes",
        [linked](const Pane& pane) { return pane.*linked ? "true" : "false"; },
        [linked](Pane& pane, const QString& text) { pane.*linked = text == "true"; });
    field.set = [set = field.set, isTime, id = model->pane().id](Workspace& workspace, const QString& text) {
        const AxisKey key{id, isTime ? "time" : "frequency"};
        workspace.view.own.erase(key);
        if (const std::optional<Interval>& range =
                isTime ? workspace.view.seconds : workspace.view.frequenciesHz;
            range && text != "true")
            workspace.view.own[key] = *range;
        set(workspace, text);
    };
    QList<QWidget*> boxes{form.checkBox(field, "Linked")};
    if (!isTime)
        boxes << form.checkBox(
            displayFlag(model, "logFrequency", "A logarithmic frequency axis", &PaneDisplay::logFrequency),
            "Log");
    form.addRow("", boxes);
}

void addAxes(Form& form, const PaneView& view) {
    QStringList listed;
    for (const Qt::Orientation orientation : {Qt::Horizontal, Qt::Vertical}) {
        for (NavigablePlot* plot : view.plots()) {
            const Axis axis = plot->axis(orientation);
            const bool isShared = axis.dimension == Dimension::Time || axis.dimension == Dimension::Frequency;
            const QString label = axis.dimension == Dimension::Time ? "Time"
                                  : !axis.meaning.label.empty()     ? toQString(axis.meaning.label)
                                                                    : "Values";
            if (listed.contains(label) || (view.pane().kind == PaneKind::ChannelMap && !isShared))
                continue;
            if (listed.isEmpty())
                form.addHeading("Axes");
            listed << label;
            addAxis(form, plot, orientation, label.toLower(),
                    form.fontMetrics().elidedText(label, Qt::ElideRight, 66));
            if (isShared)
                addLinks(form, view.model(), plot, orientation);
        }
    }
}

void addMeasurement(Form& form, const Model& model) {
    const Analysis* analysis =
        findAnalysis(model->session().workspace().settings.measurements.at(model->pane().measurement).name);
    form.addHeading(analysis != nullptr ? toQString(analysis->title) : "Unknown");
    form.addRow(
        "Show",
        {form.checkBox(displayFlag(model, "showPlot", "Its curves", &PaneDisplay::plot), "Plot"),
         form.checkBox(displayFlag(model, "showTables", "Its readings and limits", &PaneDisplay::tables),
                       "Tables")});
    if (analysis != nullptr)
        addRequestFields(form, model->session(), *analysis, model->pane().measurement);
}

} // namespace

void addPaneFields(Form& form, const PaneView& view) {
    const Model& model = view.model();
    const PaneKind kind = view.pane().kind;
    if (kind == PaneKind::Measurement) {
        addMeasurement(form, model);
        addAxes(form, view);
        return;
    }
    form.addHeading(paneTypes.at(size_t(kind)).title);
    addChannels(form, model);
    if (kind == PaneKind::Waveform) {
        form.addRow("Several",
                    {form.comboBox(displayFlag(model, "overlaid", "Each in its own lane, or all on one axis",
                                               &PaneDisplay::overlaid),
                                   {{"false", "Stacked"}, {"true", "Overlaid"}})});
    } else if (kind == PaneKind::Spectrum) {
        addSpectrum(form, model);
    } else if (kind == PaneKind::Spectrogram) {
        Field detector = analysisField(model->session(), "pool", view.pane().id);
        detector.help = "A pixel shows the highest level under it, or their mean power";
        form.addRow("Detector", {form.comboBox(detector, {{"max", "Peak"}, {"mean", "Average"}})});
        form.addRow("", {form.checkBox(displayFlag(model, "sizeFollowsZoom",
                                                   "Takes shorter frames when few are in view",
                                                   &PaneDisplay::sizeFollowsZoom),
                                       "Size follows zoom")});
    } else if (kind == PaneKind::ChannelMap) {
        addTrace(form, model);
        form.addRow("Show", {form.comboBox(displayFlag(model, "fromMedian", "What the colours stand for",
                                                       &PaneDisplay::difference),
                                           {{"true", "Distance from median"}, {"false", "Level"}})});
    }
    if (auto* plot = dynamic_cast<ColorPlot*>(view.plots().value(0)))
        addColors(form, model, plot);
    if (kind != PaneKind::Waveform && kind != PaneKind::XY)
        addFrames(form, model);
    addAxes(form, view);
}

} // namespace sidelobe::ui
