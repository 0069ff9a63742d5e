#include "ui/panels/measure/request_form.h"

#include "ui/dialogs/option_form.h"
#include "ui/format.h"
#include "ui/session/navigation.h"

#include <QRegularExpression>

namespace sidelobe::ui {
namespace {

QString labelOf(const std::string& setting) {
    const QString name = toQString(setting);
    return setting == "rbw" ? name.toUpper() : name.left(1).toUpper() + name.mid(1);
}

Form::Field fieldOf(Session& session, size_t index, const std::string& name, const std::string& help) {
    const auto get = [&session, index, name] {
        const std::vector<MeasurementRequest>& requests = session.workspace().settings.measurements;
        return index < requests.size() && requests[index].parameters.contains(name)
                   ? toQString(requests[index].parameters.at(name))
                   : QString("");
    };
    const auto set = [index, name](Workspace& workspace, const QString& text) {
        if (index >= workspace.settings.measurements.size())
            return;
        Parameters& parameters = workspace.settings.measurements[index].parameters;
        parameters.erase(name);
        if (!text.trimmed().isEmpty())
            parameters[name] = text.trimmed().toStdString();
    };
    return {"parameter-" + toQString(name), toQString(help), get, set};
}

QList<Form::Choice> choicesOf(const std::vector<std::string>& names, const std::string& initial) {
    QList<Form::Choice> choices;
    if (initial.empty())
        choices.append(Form::Choice{"", "Auto"});
    for (const std::string& name : names)
        choices.append({name == initial ? "" : toQString(name), toQString(name)});
    return choices;
}

} // namespace

Form* makeRequestForm(Session& session, const Measurement& measurement, size_t index) {
    auto* form = new Form(session);
    for (const Parameter& parameter : measurement.parameters) {
        const Form::Field field = fieldOf(session, index, parameter.name, parameter.help);
        const QString unset = toQString(parameter.required ? "required" : parameter.initial);
        form->addRow(toQString(parameter.label),
                     {parameter.choices.empty()
                          ? form->lineEdit(field, unset)
                          : form->comboBox(field, choicesOf(parameter.choices, parameter.initial))});
    }
    if (!measurement.settings.empty())
        form->addHeading("Frames");
    for (const std::string& name : measurement.settings) {
        if (name == "gpu-path")
            continue;
        const Setting& entry = setting(name);
        const Form::Field field = fieldOf(session, index, name, entry.help);
        form->addRow(labelOf(name),
                     {entry.choices.empty()
                          ? form->lineEdit(field, "automatic")
                          : form->comboBox(field, choicesOf(entry.choices, ""), name == "window")});
    }
    form->refresh();
    return form;
}

MeasurementRequest suggestedRequest(const Session& session, const Measurement& measurement) {
    const Channel& channel = *session.activeChannel();
    const auto& [first, second] = session.workspace().cursors;
    Interval bandHz = shownRange(session, Dimension::Frequency);
    if (first && second && first->frequencyHz != second->frequencyHz)
        bandHz = {std::min(first->frequencyHz, second->frequencyHz),
                  std::max(first->frequencyHz, second->frequencyHz)};
    const double halfHz = channel.rateOrOne() / 2;
    bandHz = {std::max(bandHz.low, channel.offsetHz() - (channel.source.complex ? halfHz : 0)),
              std::min(bandHz.high, channel.offsetHz() + halfHz)};
    // A channel's neighbours must fit into the view too.
    const double widthHz = first && second ? bandHz.size() : bandHz.size() / 4;
    const std::array valuesHz{0.0, bandHz.low, bandHz.high, bandHz.center(), widthHz};

    MeasurementRequest request{measurement.name};
    const double stepHz = std::pow(10.0, std::floor(std::log10(bandHz.size() / 1000)));
    for (const Parameter& parameter : measurement.parameters) {
        const bool wanted = parameter.required || parameter.suggestion == Parameter::Suggestion::Middle;
        if (!wanted || parameter.suggestion == Parameter::Suggestion::None || !(bandHz.size() > 0))
            continue;
        // The ends are rounded inwards, to stay within the recording.
        const double steps = valuesHz.at(size_t(parameter.suggestion)) / stepHz;
        const double rounded =
            parameter.suggestion == Parameter::Suggestion::Low ? std::ceil(steps) : std::floor(steps);
        request.parameters[parameter.name] = QString::number(rounded * stepHz, 'g', 13).toStdString();
    }
    return request;
}

QString inFormWords(QString message, const Measurement& measurement) {
    if (!message.contains("--"))
        return message;
    const auto replace = [&](const std::string& name, const QString& label) {
        message.replace(QRegularExpression("--" + toQString(name) + "(?![\\w-])"), "“" + label + "”");
    };
    for (const Parameter& parameter : measurement.parameters)
        replace(parameter.name, toQString(parameter.label));
    for (const std::string& name : measurement.settings)
        replace(name, labelOf(name));
    return OptionForm::inOwnWords(message);
}

} // namespace sidelobe::ui
