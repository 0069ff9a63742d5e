#include "ui/panels/setting_fields.h"

#include "core/base/text.h"
#include "ui/format.h"
#include "ui/session/session.h"

#include <QMap>
#include <QRegularExpression>

namespace sidelobe::ui {

std::string plainNumber(QString text) {
    static const QRegularExpression spaces("[\\s\\x{202f}]");
    static const QRegularExpression unit("(\\d[pnuµmkKMGT]?)([Hh][Zz]|cycles/sample|samples|dB\\w*|s)$");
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
                                               {"cufft", "cuFFT"},
                                               {"fftw", "FFTW"}};
    QList<Form::Choice> choices;
    for (const std::string& name : values) {
        const QString value = toQString(name);
        choices.append({value, labels.value(value, value.left(1).toUpper() + value.mid(1))});
    }
    return choices;
}

AnalysisSettings& analysisIn(Workspace& workspace, int pane) {
    Pane* own = workspace.settings.arrangement.pane(pane);
    return own != nullptr && own->analysis ? *own->analysis : workspace.settings.analysis;
}

Form::Field analysisField(const Session& session, const char* name, int pane) {
    const Setting& entry = setting(name);
    const auto get = [&session, &entry, pane] {
        const Pane* own = session.workspace().settings.arrangement.pane(pane);
        return toQString(entry.get(own != nullptr && own->analysis ? *own->analysis : session.analysis()));
    };
    return {name, toQString(entry.help), get, [&entry, pane](Workspace& workspace, const QString& text) {
                entry.set(analysisIn(workspace, pane), text.toStdString());
            }};
}

QWidget* analysisChoice(Form& form, const Session& session, const char* name, int pane, bool editable) {
    return form.comboBox(analysisField(session, name, pane), labelled(setting(name).choices), editable);
}

} // namespace sidelobe::ui
