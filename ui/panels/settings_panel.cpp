#include "core/base/text.h"
#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/panels/form.h"
#include "ui/panels/panels.h"
#include "ui/session/navigation.h"
#include "ui/session/picture_model.h"

#include <QMap>
#include <QRegularExpression>
#include <QScrollArea>

namespace sidelobe::ui {
namespace {

using Field = Form::Field;

/// Takes back what the window's own formatting puts into a number, and its unit.
std::string plainNumber(QString text) {
    static const QRegularExpression spaces("[\\s\\x{202f}]");
    static const QRegularExpression unit("(\\d[pnuµmkKMGT]?)([Hh][Zz]|cycles/sample|samples|dB|s)$");
    return text.replace(QChar(0x2212), '-').remove(spaces).replace(unit, "\\1").toStdString();
}

double numberIn(const QString& text) {
    if (const std::optional<double> number = parseNumber(plainNumber(text)))
        return *number;
    throw Error(ErrorKind::Usage,
                "\"" + text.toStdString() + "\" is not a number such as 12.5, 2e-3 or 2.4k.");
}

QList<Form::Choice> labelled(const std::vector<std::string>& values) {
    static const QMap<QString, QString> labels{{"blackmanharris", "Blackman-Harris"},
                                               {"flattop", "Flat top"},
                                               {"kaiser:9", "Kaiser:9"},
                                               {"rms", "RMS"},
                                               {"asd", "Amplitude density"},
                                               {"density", "Power density"},
                                               {"cpu", "CPU"},
                                               {"gpu", "GPU"},
                                               {"cufft", "cuFFT"}};
    QList<Form::Choice> choices;
    for (const std::string& name : values) {
        const QString value = toQString(name);
        choices.append({value, labels.value(value, value.left(1).toUpper() + value.mid(1))});
    }
    return choices;
}

Field analysisField(const Session& session, const char* name) {
    const Setting& entry = setting(name);
    return {name, toQString(entry.help), [&] { return toQString(entry.get(session.analysis())); },
            [&](Workspace& workspace, const QString& text) {
                entry.set(workspace.settings.analysis, text.toStdString());
            }};
}

QWidget* choiceOf(Form& form, const Session& session, const char* name, bool editable = false) {
    return form.comboBox(analysisField(session, name), labelled(setting(name).choices), editable);
}

Field displayFlag(const Session& session, const char* name, const QString& help,
                  bool DisplaySettings::*flag) {
    return {name, help, [&session, flag] { return session.display().*flag ? "true" : "false"; },
            [flag](Workspace& workspace, const QString& text) {
                workspace.settings.display.*flag = text == "true";
            }};
}

void addResolution(Form& form, const Session& session) {
    // Whichever of the two was set last decides, and the other shows what follows from it.
    Field size = analysisField(session, "size");
    size.get = [&] {
        const ChannelView* view = session.pictures().view();
        // A short channel cuts the frame.
        const ChannelPointer channel = session.activeChannel();
        const bool follows =
            session.analysis().rbwHz || (channel && channel->sampleCount() <= session.analysis().size);
        return QString::number(view && follows ? view->resolution().size : session.analysis().size);
    };
    size.set = [](Workspace& workspace, const QString& text) {
        setting("size").set(workspace.settings.analysis, plainNumber(text));
        workspace.settings.analysis.rbwHz.reset();
    };
    Field rbw = analysisField(session, "rbw");
    rbw.get = [&] {
        const ChannelView* view = session.pictures().view();
        return view ? formatSi(view->resolution().rbwHz, frequencyUnit(session)) : QString();
    };
    rbw.set = [](Workspace& workspace, const QString& text) {
        setting("rbw").set(workspace.settings.analysis, plainNumber(text));
    };
    std::vector<std::string> sizes;
    for (int power = 6; power <= 20; ++power)
        sizes.push_back(std::to_string(1 << power));
    form.addRow("Size", {form.comboBox(size, labelled(sizes), true)});
    form.addRow("RBW", {form.lineEdit(rbw)});
}

void addAnalysis(Form& form, const Session& session) {
    form.addHeading("Analysis");
    addResolution(form, session);
    form.addRow("Window", {choiceOf(form, session, "window", true)});
    form.addRow(
        "Overlap",
        {form.comboBox(analysisField(session, "overlap"),
                       {{"0", "0 %"}, {"0.25", "25 %"}, {"0.5", "50 %"}, {"0.75", "75 %"}, {"0.9", "90 %"}},
                       true)});
    form.addRow("Detrend", {choiceOf(form, session, "detrend")});
    form.addRow("Scale", {choiceOf(form, session, "scale")});
}

Field selectionEnd(const Session& session, const char* name, double Interval::*end) {
    const auto get = [&session, end] {
        const std::optional<Interval>& seconds = session.workspace().selectionSeconds;
        return seconds ? QString::number(*seconds.*end, 'g', 8) : QString();
    };
    const auto set = [&session, end](Workspace& workspace, const QString& text) {
        const ChannelPointer channel = session.activeChannel();
        if (!channel)
            return;
        const Interval whole = durationOf(*channel);
        Interval seconds = workspace.selectionSeconds.value_or(whole);
        seconds.*end = text.isEmpty() ? whole.*end : std::clamp(numberIn(text), whole.low, whole.high);
        // This throws if no sample lies between them.
        rangeBetween(*channel, seconds.low, seconds.high);
        workspace.selectionSeconds = seconds == whole ? std::nullopt : std::optional(seconds);
    };
    return {name, "The selection, in seconds. Shift+drag in the waveform or the spectrogram sets it too.",
            get, set};
}

void addSpectrum(Form& form, const Session& session) {
    form.addHeading("Spectrum");
    form.addRow("Time", {form.lineEdit(selectionEnd(session, "start", &Interval::low), "start"),
                         form.lineEdit(selectionEnd(session, "end", &Interval::high), "end")});
    form.addRow("Trace", {form.comboBox(analysisField(session, "average"),
                                        {{"mean", "Mean"}, {"max", "Max hold"}, {"min", "Min hold"}})});
    QList<QWidget*> extras;
    for (const QString name : {"Mean", "Max", "Min"}) {
        const auto pool = Pool(extras.size());
        const auto isExtra = [&session, pool] { return session.analysis().average != pool; };
        const Field field{"also" + name, "Draws this trace too",
                          [=, &session] {
                              return !isExtra() || session.display().extraTraces[size_t(pool)] ? "true"
                                                                                               : "false";
                          },
                          [pool](Workspace& workspace, const QString& text) {
                              workspace.settings.display.extraTraces[size_t(pool)] = text == "true";
                          }};
        extras.append(form.checkBox(field, name, isExtra));
    }
    form.addRow("Show", extras);
    form.addRow(
        "", {form.checkBox(displayFlag(session, "persistence", "Colours each level by how often it occurs",
                                       &DisplaySettings::persistence),
                           "Persistence"),
             form.checkBox(displayFlag(session, "logFrequency", "A logarithmic frequency axis",
                                       &DisplaySettings::logFrequency),
                           "Log f")});
    const Field sidebands{"sidebands", "The spacing of sideband markers about the last marker",
                          [&] {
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

Field colorEnd(const Session& session, const char* name, double Interval::*end) {
    const auto set = [&session, end](Workspace& workspace, const QString& text) {
        Interval range = session.pictures().colorRangeDb();
        range.*end = std::clamp(numberIn(text), -2000.0, 2000.0);
        if (range.size() < 0.1)
            throw Error(ErrorKind::Usage, "The colour range must run from a lower level to a higher one.");
        workspace.settings.display.colorRangeDb = range;
    };
    return {
        name, "The levels at the ends of the colour bar, which can be dragged too",
        [&session, end] {
            return formatSi(std::round(session.pictures().colorRangeDb().*end * 10) / 10, "dB").chopped(3);
        },
        set};
}

void addSpectrogram(Form& form, const Session& session) {
    form.addHeading("Spectrogram");
    form.addRow("Pooling", {choiceOf(form, session, "pool")});
    const Field colors{"colorMap", "The colour map", [&] { return toQString(session.display().colorMap); },
                       [](Workspace& workspace, const QString& text) {
                           workspace.settings.display.colorMap = text.toStdString();
                       }};
    form.addRow("Colours", {form.comboBox(colors, labelled(colorMapNames()))});
    const Field automatic{"colorAuto", "From the noise to the strongest level",
                          [&] { return session.display().colorRangeDb ? "false" : "true"; },
                          [&](Workspace& workspace, const QString& text) {
                              workspace.settings.display.colorRangeDb =
                                  text == "true" ? std::nullopt
                                                 : std::optional(session.pictures().colorRangeDb());
                          }};
    form.addRow("Range", {form.lineEdit(colorEnd(session, "colorLow", &Interval::low)),
                          form.lineEdit(colorEnd(session, "colorHigh", &Interval::high)),
                          form.checkBox(automatic, "Auto")});
}

void addCompute(Form& form, const Session& session) {
    form.addHeading("Compute");
    const Field backend{
        "backend", "Auto uses the GPU once it is ready, and the CPU otherwise",
        [&] { return toQString(session.workspace().backend); },
        [](Workspace& workspace, const QString& text) { workspace.backend = text.toStdString(); }};
    form.addRow("Back end", {form.comboBox(backend, labelled({"auto", "cpu", "gpu"}))});
    form.addRow("Precision", {choiceOf(form, session, "precision")});
    form.addRow("GPU path", {choiceOf(form, session, "gpu-path")});
}

} // namespace

QWidget* makeSettingsPanel(Session& session) {
    auto* form = new Form(session);
    addAnalysis(*form, session);
    addSpectrum(*form, session);
    addSpectrogram(*form, session);
    addCompute(*form, session);
    form->refresh();
    for (const auto signal : {&Session::analysisChanged, &Session::displayChanged, &Session::selectionChanged,
                              &Session::backendChanged})
        QObject::connect(&session, signal, form, &Form::refresh);
    QObject::connect(&session.pictures(), &PictureModel::changed, form, &Form::refresh);

    auto* area = new QScrollArea;
    area->setWidget(form);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setMinimumWidth(form->minimumSizeHint().width() + 10);
    return area;
}

} // namespace sidelobe::ui
