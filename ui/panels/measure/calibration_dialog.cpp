#include "ui/panels/measure/calibration_dialog.h"

#include "core/analyses/run.h"
#include "core/base/text.h"
#include "core/io/calibration.h"
#include "core/project/calibration_sheet.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/session/navigation.h"
#include "ui/session/session.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

/// The calibration is kept in the file's option `calibrate`, so the file is opened again with it.
class CalibrationDialog : public QDialog {
public:
    CalibrationDialog(Session& session, QWidget* parent)
        : QDialog(parent), session_(session), place_(*session.workspace().active),
          file_(*session.activeFile()), recording_(session.activeRecording()),
          range_(session.selectedRange(place_)), runner_(session.jobs(), "Calibrating") {
        setObjectName("calibrationDialog");
        setWindowTitle("Calibrate " + toQString(session.activeChannel()->name));
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(420);
        reference_->setObjectName("calibration-reference");
        reference_->setEditable(true);
        reference_->addItem({});
        for (const std::string& name : referenceNames())
            reference_->addItem(toQString(name));
        reference_->lineEdit()->setPlaceholderText("full scale, or one unit");
        reference_->setToolTip("Also dBm:OHMS, dBFS:PEAK, or an RMS value in the channel's unit");
        level_->setText("94 dB SPL");
        layOut();

        display(calibrationsOf(file_.options, recording_->channels).at(place_.channel));
    }

private:
    static QLineEdit* field(const QString& name, const QString& placeholder) {
        auto* edit = new QLineEdit;
        edit->setObjectName("calibration-" + name);
        edit->setPlaceholderText(placeholder);
        return edit;
    }

    void layOut() {
        auto* tone = new QHBoxLayout;
        tone->addWidget(level_, 1);
        tone->addWidget(pushButton("calibrateFromTone", "Measure the selection", [this] { measureTone(); }));
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &CalibrationDialog::apply);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* form = new QFormLayout(this);
        form->addRow("Sensitivity", sensitivity_);
        form->addRow("Gain", gain_);
        form->addRow("Unit", unit_);
        form->addRow("dB reference", reference_);
        form->addRow(plainLabel("From a recorded calibrator", "heading"));
        form->addRow("Its RMS level", tone);
        form->addRow(notice_);
        form->addRow(buttons);
    }

    void display(const Calibration& calibration) {
        gain_->setText(toQString(calibration.gain));
        sensitivity_->setText(toQString(calibration.sensitivity));
        unit_->setText(toQString(calibration.unit));
        reference_->setCurrentText(toQString(calibration.reference));
    }

    OpenOptions optionsWith(const Calibration& calibration) const {
        std::vector<Calibration> all = calibrationsOf(file_.options, recording_->channels);
        all.at(place_.channel) = calibration;
        return withCalibrations(file_.options, recording_->channels, all);
    }

    void refuse(const std::exception& error) { notice_->say(Notice::Tone::Error, messageOf(error)); }

    void measureTone() {
        const std::string level = level_->text().toStdString();
        runner_.start(
            [level, path = file_.path, options = optionsWith({}), channel = place_.channel, range = range_,
             &backend = session_.backend()](const Control& control) {
                const Recording recording = openRecording(path, options, control);
                const Scope scope{path,
                                  recording.channels,
                                  {size_t(channel)},
                                  selectionOf(recording.channels.at(size_t(channel)), range)};
                return run(backend, scope, Request{"calibrator", {{"level", level}}}, control).front();
            },
            [this, level](const Result& result) {
                const KnownLevel known = parseLevel(level).value();
                const QString gain = QString::number(result.readings[0].value, 'g', 6);
                display({.gain = gain.toStdString(), .unit = known.unit, .reference = known.reference});
                QStringList lines{
                    "The tone is at " +
                    formatSi(result.readings[1].value, toQString(result.readings[1].quantity.unit)) + '.'};
                for (const std::string& warning : result.report.warnings)
                    lines << toQString(warning);
                notice_->say(lines.size() > 1 ? Notice::Tone::Warning : Notice::Tone::Good, lines.join(' '));
            },
            [this](const std::exception& error) { refuse(error); });
    }

    void apply() {
        const auto textOf = [](const QLineEdit* edit) { return edit->text().trimmed().toStdString(); };
        try {
            const OpenOptions options = optionsWith(
                {textOf(gain_), textOf(sensitivity_), textOf(unit_), textOf(reference_->lineEdit())});
            // A trial first, so that a mistake can be put right here.
            runner_.start([path = file_.path,
                           options](const Control& control) { openRecording(path, options, control); },
                          [this, options] { adopt(options); },
                          [this](const std::exception& error) { refuse(error); });
        } catch (const Error& error) {
            refuse(error);
        }
    }

    void adopt(const OpenOptions& options) {
        recalibrate(session_, file_, options);
        accept();
    }

    Session& session_;
    ChannelRef place_;
    FileEntry file_;
    std::shared_ptr<const Recording> recording_;
    SampleRange range_;

    QLineEdit* sensitivity_ = field("sensitivity", "such as 50 mV/Pa or 100 mV/g");
    QLineEdit* gain_ = field("gain", "1");
    QLineEdit* unit_ = field("unit", "as in the file, or of the sensitivity");
    QComboBox* reference_ = new QComboBox;
    QLineEdit* level_ = field("level", "such as 114 dB SPL or 10 m/s²");
    Notice* notice_ = new Notice("calibrationNotice");
    JobRunner runner_;
};

} // namespace

void recalibrate(Session& session, const FileEntry& file, const OpenOptions& options) {
    session.library().reopen(file.id, file.path, options);
    session.edit([](Workspace& workspace) {
        refitValues(workspace.view);
        for (Pane& pane : workspace.settings.arrangement.panes)
            pane.display.colorRangeDb.reset();
    });
}

void askForCalibration(Session& session, QWidget* parent) {
    (new CalibrationDialog(session, parent))->open();
}

} // namespace sidelobe::ui
