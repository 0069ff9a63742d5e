#include "ui/live/source_dialog.h"

#include "core/base/platform/system.h"
#include "core/io/description.h"
#include "core/live/output/recording_writer.h"
#include "core/live/sources/source.h"
#include "core/live/trigger/condition.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"

#include <QComboBox>
#include <QDialog>

#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>
#include <QStandardPaths>

namespace sidelobe::ui {
namespace {

enum class Trigger { None, Level, Band, Limits };

/// What a row needs in order to be shown.
enum class Needs { Nothing, Radio, Level, Band, Limits, Trigger };

struct Field {
    const char* name; ///< the recorder's option
    const char* label;
    const char* hint;
    Needs needs;
};

constexpr std::array sourceFields{
    Field{"rate", "Sample rate", "The device's own, or such as 48k", Needs::Nothing},
    Field{"channels", "Channels", "Up to 2", Needs::Nothing},
    Field{"center", "Centre frequency", "Such as 433.92M", Needs::Radio},
    Field{"rf-gain", "RF gain", "As it is, or in dB", Needs::Radio}};
constexpr std::array triggerFields{
    Field{"trigger-level", "Level", "Such as 0.5, 2g or -20dBFS", Needs::Level},
    Field{"trigger-band", "Band", "Such as 900:1.1k", Needs::Band},
    Field{"every", "Seconds in a block", "1", Needs::Limits},
    Field{"channel", "On the channels", "All, or such as 0,2", Needs::Trigger},
    Field{"before", "Seconds before", "1", Needs::Trigger},
    Field{"after", "Seconds after", "1", Needs::Trigger}};

class SourceDialog : public QDialog {
public:
    SourceDialog(Recorder& recorder, QWidget* parent) : QDialog(parent), recorder_(recorder) {
        setObjectName("sourceDialog");
        setWindowTitle("Watch or record");
        setAttribute(Qt::WA_DeleteOnClose);
        const RecorderJob& latest = recorder.latestJob();
        source_->setObjectName("liveSource");
        source_->setEditable(true);
        source_->setEditText(latest.source.empty() || latest.source == "-" ? "audio"
                                                                           : toQString(latest.source));
        keep_->setObjectName("liveKeep");
        keep_->addItems({"Only the last minutes, while this window is open", "Everything, in a file"});
        minutes_->setObjectName("liveMinutes");
        minutes_->setRange(1, 24 * 60);
        minutes_->setValue(int(latest.keptSeconds / 60));
        trigger_->setObjectName("liveTrigger");
        trigger_->addItems({"None", "A level", "A band's level", "A limit that is not passed"});
        file_->setObjectName("liveFile");
        fileRow_->addWidget(file_, 1);
        fileRow_->addWidget(pushButton("chooseLiveFile", "Choose…", [this] { chooseFile(); }));

        form_->addRow("Source", source_);
        addFields(sourceFields);
        form_->addRow("Keep", keep_);
        form_->addRow("Minutes", minutes_);
        form_->addRow("Trigger", trigger_);
        addFields(triggerFields);
        form_->addRow("File", fileRow_);
        start_->setDefault(true);
        auto* buttons = new QHBoxLayout;
        buttons->addStretch();
        buttons->addWidget(pushButton("closeSource", "Close", [this] { reject(); }));
        buttons->addWidget(start_);
        auto* column = new QVBoxLayout(this);
        column->addLayout(form_);
        column->addWidget(notice_);
        column->addLayout(buttons);
        column->setSizeConstraint(QLayout::SetFixedSize);
        source_->setMinimumWidth(380);

        for (const QComboBox* box : {source_, keep_, trigger_})
            connect(box, &QComboBox::currentTextChanged, this, &SourceDialog::showRows);
        connect(&recorder, &Recorder::began, this, &QDialog::accept);
        connect(&recorder, &Recorder::failedToBegin, this, &SourceDialog::refuse);
        showRows();
        listDevices();
    }

private:
    Trigger trigger() const { return Trigger(trigger_->currentIndex()); }
    bool keepsAll() const { return keep_->currentIndex() == 1; }
    bool needsFile() const { return keepsAll() || trigger() != Trigger::None; }

    bool isMet(Needs needs) const {
        switch (needs) {
        case Needs::Nothing: return true;
        case Needs::Radio: return source_->currentText().trimmed().startsWith("soapy", Qt::CaseInsensitive);
        case Needs::Level: return trigger() == Trigger::Level || trigger() == Trigger::Band;
        case Needs::Band: return trigger() == Trigger::Band;
        case Needs::Limits: return trigger() == Trigger::Limits;
        case Needs::Trigger: break;
        }
        return trigger() != Trigger::None;
    }

    void addFields(std::span<const Field> fields) {
        const ParameterList parameters = sourceParameters() + triggerParameters();
        const Parameters& latest = recorder_.latestJob().values;
        for (const Field& field : fields) {
            auto* line = new QLineEdit(latest.contains(field.name) ? toQString(latest.at(field.name)) : "");
            line->setObjectName(QString("live-") + field.name);
            line->setPlaceholderText(field.hint);
            if (const auto known = std::ranges::find(parameters, field.name, &Parameter::name);
                known != parameters.end())
                line->setToolTip(toQString(known->help));
            form_->addRow(field.label, line);
            lines_.emplace_back(field, line);
        }
    }

    void showRows() {
        for (const auto& [field, line] : lines_)
            form_->setRowVisible(line, isMet(field.needs));
        form_->setRowVisible(minutes_, !keepsAll());
        form_->setRowVisible(fileRow_, needsFile());
        file_->setPlaceholderText(keepsAll() ? "A new .wav or .sigmf-meta"
                                             : "Each event gets this name and a number");
        start_->setText(needsFile() ? "Record" : "Watch");
    }

    /// In another process, since a radio's driver may hang or crash.
    void listDevices() {
        auto* lister = new QProcess(this);
        connect(lister, &QProcess::finished, source_, [this, lister] {
            const Json found = io::objectFrom(lister->readAllStandardOutput().toStdString());
            const QString typed = source_->currentText();
            for (const Json& device : found["devices"].items()) {
                source_->addItem(toQString(device["source"].textOr()));
                source_->setItemData(source_->count() - 1, toQString(device["name"].textOr()).toHtmlEscaped(),
                                     Qt::ToolTipRole);
            }
            source_->setEditText(typed);
            QStringList notes(source_->count() == 0 ? QStringList{"No device was found."} : QStringList());
            for (const Json& note : found["notes"].items())
                notes << toQString(note.textOr());
            if (notice_->isHidden())
                notice_->say(Notice::Tone::Neutral, notes.join(' '));
        });
        connect(this, &QDialog::finished, lister, [lister] {
            lister->disconnect();
            lister->kill();
            lister->waitForFinished();
        });
        lister->start(pathText(siblingProgram("sidelobe-cli")), {"record", "--list", "--json"});
    }

    static Path usualFolder() {
        return toPath(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    }

    void chooseFile() {
        askWhereToSave(this, "The file to record", usualFolder() / "take",
                       {{"SigMF", "sigmf-meta"}, {"WAV", "wav"}},
                       [this](const Path& path, int) { file_->setText(pathText(path)); });
    }

    void begin() {
        RecorderJob job{.source = source_->currentText().trimmed().toStdString(),
                        .keptSeconds = 60.0 * minutes_->value(),
                        .onLimits = trigger() == Trigger::Limits};
        for (const auto& [field, line] : lines_) {
            const QString typed = line->text().trimmed();
            if (isMet(field.needs) && !typed.isEmpty())
                job.values[field.name] = typed.toStdString();
            else if (isMet(field.needs) && (field.needs == Needs::Level || field.needs == Needs::Band))
                return refuse(QString("The trigger needs its %1.").arg(QString(field.label).toLower()));
        }
        if (job.source.empty() || job.source.starts_with('-'))
            return refuse("Choose a source.");
        if (needsFile() && file_->text().trimmed().isEmpty())
            return refuse("Choose a file.");
        const Path file = usualFolder() / toPath(file_->text().trimmed());
        if (needsFile() && !rawFormatOf(file).empty())
            return refuse("A raw file keeps no rate and no count of channels. Choose .wav or .sigmf-meta.");
        if (keepsAll())
            job.output = file;
        else if (needsFile())
            job.values["events"] = toUtf8(file);
        start_->setEnabled(false);
        notice_->say(Notice::Tone::Neutral, "Waiting for the first samples…");
        recorder_.start(job);
    }

    void refuse(QString message) {
        for (const auto& [field, line] : lines_)
            message.replace(QRegularExpression(QString("--%1\\b").arg(field.name)),
                            QString("“%1”").arg(field.label));
        notice_->say(Notice::Tone::Error, message);
        start_->setEnabled(true);
    }

    Recorder& recorder_;
    QFormLayout* form_ = new QFormLayout;
    QComboBox* source_ = new QComboBox;
    QComboBox* keep_ = new QComboBox;
    QSpinBox* minutes_ = new QSpinBox;
    QComboBox* trigger_ = new QComboBox;
    QLineEdit* file_ = new QLineEdit;
    QHBoxLayout* fileRow_ = new QHBoxLayout;
    std::vector<std::pair<Field, QLineEdit*>> lines_;
    Notice* notice_ = new Notice("sourceNotice");
    QPushButton* start_ = pushButton("startLive", {}, [this] { begin(); });
};

} // namespace

void askForSource(Recorder& recorder, QWidget* parent) {
    (new SourceDialog(recorder, parent))->open();
}

} // namespace sidelobe::ui
