#include "ui/panels/measure/request_form.h"

#include "core/base/round_step.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/option_form.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/session/navigation.h"
#include "ui/session/subject.h"

#include <QPushButton>
#include <QRegularExpression>

namespace sidelobe::ui {
namespace {

Form::Field fieldOf(Session& session, size_t index, const std::string& name, const std::string& help) {
    const auto get = [&session, index, name] {
        const std::vector<Request>& requests = session.workspace().settings.measurements;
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

QWidget* controlOf(Form& form, const Form::Field& field, const Parameter& parameter) {
    if (parameter.isFlag())
        return form.comboBox(field, {{"", "No"}, {"true", "Yes"}});
    if (!parameter.choices.empty())
        return form.comboBox(field, choicesOf(parameter.choices, parameter.initial), parameter.takesMore);
    const bool isSetting = parameter.group.starts_with("Frames");
    return form.lineEdit(field, toQString(parameter.required ? "required"
                                          : isSetting        ? "automatic"
                                                             : parameter.initial));
}

QWidget* browseButton(Form& form, Session& session, const Form::Field& field, const Parameter& parameter) {
    const auto browse = [&form, &session, field, title = toQString(parameter.label)] {
        askWhatToOpen(form.window(), title, activeFolder(session), {}, [&session, field](const Path& path) {
            session.edit([&](Workspace& workspace) { field.set(workspace, pathText(path)); });
        });
    };
    QPushButton* button = pushButton(field.name + "-browse", "…", browse);
    button->setAccessibleName("Choose the file");
    button->setFixedSize(28, 22);
    return button;
}

QWidget* inputControl(Form& form, const Form::Field& field, const Parameter& input,
                      const QStringList& channels) {
    QList<Form::Choice> choices{{"", input.name == channelInput().name ? "Active" : "Default"}};
    if (input.valueName == channelInput().valueName)
        choices.append(Form::Choice{"all", "All"});
    for (const QString& word : channels)
        choices.append({word, word});
    return form.comboBox(field, choices, true);
}

} // namespace

void addRequestFields(Form& form, Session& session, const Analysis& measurement, size_t index) {
    QStringList channels;
    for (const auto& [channel, word] : openChannels(session))
        channels << toQString(word);
    std::string heading;
    for (const Parameter& parameter : measurement.inputs + measurement.parameters) {
        const bool isInput = std::ranges::count(measurement.inputs, parameter.name, &Parameter::name) > 0;
        const bool isTheWindows =
            !isInput && (parameter.group == "Selection" || parameter.name.ends_with("-path"));
        if (isTheWindows &&
            !session.workspace().settings.measurements.at(index).parameters.contains(parameter.name))
            continue;
        if (const std::string own = isInput ? "" : parameter.group.substr(0, parameter.group.find(" ("));
            std::exchange(heading, own) != own && !own.empty())
            form.addFold(toQString(own));
        const Form::Field field = fieldOf(session, index, parameter.name, parameter.help);
        QList<QWidget*> controls{isInput ? inputControl(form, field, parameter, channels)
                                         : controlOf(form, field, parameter)};
        if (parameter.isFile())
            controls << browseButton(form, session, field, parameter);
        form.addRow(toQString(parameter.label), controls);
    }
}

Request suggestedRequest(const Session& session, const Analysis& measurement) {
    const auto& [first, second] = session.workspace().cursors;
    Interval bandHz = shownRange(session, Dimension::Frequency);
    if (first && second && first->frequencyHz != second->frequencyHz)
        bandHz = {std::min(first->frequencyHz, second->frequencyHz),
                  std::max(first->frequencyHz, second->frequencyHz)};
    ParameterList wanted = measurement.parameters;
    std::erase_if(wanted, [](const Parameter& parameter) {
        return !parameter.required && parameter.suggestion != Parameter::Suggestion::Middle;
    });
    // A channel's neighbours must fit into the view too.
    return {measurement.name,
            valuesForBand(*session.activeChannel(), wanted, bandHz, first && second ? 1 : 0.25)};
}

Parameters valuesForBand(const Channel& channel, const ParameterList& parameters, Interval bandHz,
                         double widthShare) {
    const double halfHz = channel.rateOrOne() / 2;
    bandHz = {std::max(bandHz.low, channel.offsetHz() - (channel.source.complex ? halfHz : 0)),
              std::min(bandHz.high, channel.offsetHz() + halfHz)};
    const std::array valuesHz{0.0, bandHz.low, bandHz.high, bandHz.center(), widthShare * bandHz.size()};
    const double stepHz = powerOfTenBelow(bandHz.size() / 1000);
    Parameters values;
    for (const Parameter& parameter : parameters) {
        if (parameter.suggestion == Parameter::Suggestion::None || !(bandHz.size() > 0))
            continue;
        // The ends are rounded inwards, to stay within the recording.
        const double steps = valuesHz.at(size_t(parameter.suggestion)) / stepHz;
        const double rounded =
            parameter.suggestion == Parameter::Suggestion::Low ? std::ceil(steps) : std::floor(steps);
        values[parameter.name] = QString::number(rounded * stepHz, 'g', 13).toStdString();
    }
    return values;
}

QString inFormWords(QString message, const Analysis& measurement) {
    if (!message.contains("--"))
        return message;
    const auto replace = [&](const std::string& name, const QString& label) {
        message.replace(QRegularExpression("--" + toQString(name) + "(?![\\w-])"), "“" + label + "”");
    };
    for (const Parameter& parameter : measurement.inputs + measurement.parameters)
        replace(parameter.name, toQString(parameter.label));
    return OptionForm::inOwnWords(message);
}

} // namespace sidelobe::ui
