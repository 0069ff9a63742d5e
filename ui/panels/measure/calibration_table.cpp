// The calibrations of all channels of a file.

#include "core/project/calibration_sheet.h"
#include "core/project/channel_words.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/measure/calibration_dialog.h"
#include "ui/panels/panels.h"
#include "ui/panels/table.h"
#include "ui/session/navigation.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

/// By column, after the name's.
constexpr std::array fields{&Calibration::sensitivity, &Calibration::gain, &Calibration::unit,
                            &Calibration::reference};

class CalibrationTable : public QDialog {
public:
    CalibrationTable(Session& session, QWidget* parent)
        : QDialog(parent), session_(session), file_(*session.activeFile()),
          recording_(session.library().recording(file_.id)),
          calibrations_(calibrationsOf(file_.options, recording_->channels)),
          runner_(session.jobs(), "Calibrating") {
        setObjectName("calibrationTable");
        setWindowTitle("Calibrate " + pathText(file_.path.filename()));
        setAttribute(Qt::WA_DeleteOnClose);
        for (const Channel& channel : recording_->channels)
            names_.push_back(channel.name);
        table_->setObjectName("calibrations");
        table_->setEditTriggers(Table::DoubleClicked | Table::AnyKeyPressed | Table::EditKeyPressed);
        table_->addAction("Paste", QKeySequence::Paste, this, [this] { paste(); })
            ->setShortcutContext(Qt::WidgetShortcut);
        unit_->setFixedWidth(80);
        layOut();
        list();
        for (const ChannelRef chosen : chosenChannels(session))
            if (chosen.file == file_.id)
                table_->selectionModel()->select(table_->model()->index(chosen.channel, 0),
                                                 QItemSelectionModel::Select | QItemSelectionModel::Rows);
        const QModelIndexList rows = table_->selectionModel()->selectedRows(1);
        table_->selectionModel()->setCurrentIndex(
            rows.isEmpty() ? table_->model()->index(0, 1) : *std::min_element(rows.begin(), rows.end()),
            QItemSelectionModel::NoUpdate);
        table_->setFocus();
    }

private:
    void layOut() {
        auto* sources = new QMenu(this);
        for (const FileEntry& other : session_.workspace().files)
            if (other.id != file_.id && session_.library().recording(other.id))
                sources->addAction(toQString(wordFor(session_.workspace(), other.id, "")).replace('&', "&&"),
                                   this, [this, other] { takeFrom(other); });
        QPushButton* take = pushButton("takeCalibration", "Take from", [] {});
        take->setMenu(sources);
        take->setEnabled(!sources->isEmpty());
        take->setToolTip("The calibration of another open file, by the names of the channels");
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &CalibrationTable::apply);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* row = new QHBoxLayout;
        row->addWidget(take);
        row->addWidget(pushButton("pasteCalibration", "Paste", [this] { paste(); }));
        row->addWidget(plainLabel("Plain numbers are in", "faint"));
        row->addWidget(unit_);
        row->addWidget(buttons, 1);
        QLabel* hint = paragraph("calibrationHint", "faint");
        hint->setText("An entry goes into all selected rows. Paste takes a column of sensitivities, or names "
                      "beside them.");
        auto* column = new QVBoxLayout(this);
        column->addWidget(hint);
        column->addWidget(framed(table_), 1);
        column->addWidget(notice_);
        column->addLayout(row);
        resize(640, 480);
    }

    void list() {
        table_->setRows(
            {int(names_.size()),
             [this](int row, int column) {
                 return toQString(column == 0 ? names_[row] : calibrations_[row].*fields.at(column - 1));
             },
             [](int, int column) { return column > 0; },
             [this](int row, int column, const QString& text) { enter(row, column, text.trimmed()); }});
    }

    void enter(int row, int column, QString text) {
        bool isPlain = false;
        if (text.toDouble(&isPlain); isPlain && column == 1)
            text += ' ' + unit_->text();
        for (int other = 0; other < std::ssize(names_); ++other)
            if (other == row || (table_->selectionModel()->isRowSelected(row) &&
                                 table_->selectionModel()->isRowSelected(other)))
                calibrations_[other].*fields.at(column - 1) = text.toStdString();
        list();
    }

    void paste() {
        try {
            const auto pasted =
                pastedSensitivities(QApplication::clipboard()->text().toStdString(), names_,
                                    std::max(0, table_->currentIndex().row()), unit_->text().toStdString());
            for (const auto& [row, sensitivity] : pasted) {
                calibrations_[row].sensitivity = sensitivity;
                calibrations_[row].unit.clear();
            }
            notice_->say(Notice::Tone::Good,
                         QString("Pasted for %1 of %2 channels.").arg(pasted.size()).arg(names_.size()));
            list();
        } catch (const Error& error) {
            notice_->say(Notice::Tone::Error, messageOf(error));
        }
    }

    void takeFrom(const FileEntry& other) {
        const std::shared_ptr<const Recording> theirs = session_.library().recording(other.id);
        const std::vector<Calibration> entries = calibrationsOf(other.options, theirs->channels);
        int taken = 0;
        for (size_t row = 0; row < names_.size(); ++row) {
            const size_t place =
                std::ranges::find(theirs->channels, names_[row], &Channel::name) - theirs->channels.begin();
            if (std::ranges::count(theirs->channels, names_[row], &Channel::name) == 1 &&
                entries[place] != Calibration()) {
                calibrations_[row] = entries[place];
                ++taken;
            }
        }
        notice_->say(taken == std::ssize(names_) ? Notice::Tone::Good : Notice::Tone::Warning,
                     QString("Taken for %1 of %2 channels, by their names.").arg(taken).arg(names_.size()));
        list();
    }

    void apply() {
        const auto refuse = [this](const std::exception& error) {
            notice_->say(Notice::Tone::Error, messageOf(error));
        };
        try {
            const OpenOptions options = withCalibrations(file_.options, recording_->channels, calibrations_);
            // A trial first, so that a mistake can be put right here.
            runner_.start([path = file_.path,
                           options](const Control& control) { openRecording(path, options, control); },
                          [this, options] {
                              recalibrate(session_, file_, options);
                              accept();
                          },
                          refuse);
        } catch (const Error& error) {
            refuse(error);
        }
    }

    Session& session_;
    FileEntry file_;
    std::shared_ptr<const Recording> recording_;
    std::vector<Calibration> calibrations_;
    std::vector<std::string> names_;
    Table* table_ = new Table({{"Channel", 140, false},
                               {"Sensitivity", 140, false},
                               {"Gain", 80, false},
                               {"Unit", 80, false},
                               {"dB reference", 100, false}},
                              {});
    QLineEdit* unit_ = new QLineEdit("mV/g");
    Notice* notice_ = new Notice("calibrationNotice");
    JobRunner runner_;
};

} // namespace

void askForCalibrations(Session& session, QWidget* parent) {
    (new CalibrationTable(session, parent))->open();
}

} // namespace sidelobe::ui
