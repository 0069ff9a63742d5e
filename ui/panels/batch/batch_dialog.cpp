#include "ui/panels/batch/batch_dialog.h"

#include "core/project/batch/recording_report.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/batch/summary_table.h"
#include "ui/shell/commands/background_export.h"

#include <QCheckBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

Backends backendsOf(Session& session) {
    return {session.backend(), session.engine().backend(BackendChoice::Cpu)};
}

void saveReport(Session& session, QWidget* owner, const Path& path) {
    const FileEntry* const file = session.activeFile();
    const std::shared_ptr<const Recording> recording = file ? session.library().recording(file->id) : nullptr;
    if (!recording)
        return;
    const auto write = [path, recording, workspace = session.workspace(), choice = session.backendChoice(),
                        backends = backendsOf(session)](const Control& control) {
        Plan plan = planFrom(workspace, control);
        plan.backend = choice;
        if (workspace.selectionSeconds) {
            plan.selection.startSeconds = std::max(workspace.selectionSeconds->low, 0.0);
            plan.selection.endSeconds = workspace.selectionSeconds->high;
        }
        return saveRecordingReport(path, plan, recording, backends, control).problems;
    };
    exportInBackground(session, owner, path, write);
}

/// Shows the row's channel, at once if its file is open already.
void openRow(Session& session, const Path& path, const OpenOptions& options, const std::string& channel) {
    const auto show = [&session, file = absolutePath(path), channel](int id) {
        const FileEntry* const entry = session.workspace().file(id);
        const std::shared_ptr<const Recording> recording = session.library().recording(id);
        if (!entry || entry->path != file || !recording)
            return false;
        const auto found = std::ranges::find(recording->channels, channel, &Channel::name);
        session.activate(
            {id, found == recording->channels.end() ? 0 : int(found - recording->channels.begin())});
        return true;
    };
    for (const FileEntry& entry : session.workspace().files)
        if (entry.options == options && show(entry.id))
            return;
    QObject::connect(&session.library(), &Library::opened, &session, show,
                     Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
    session.library().open(path, options);
}

} // namespace

BatchDialog::BatchDialog(MainWindow& window)
    : QDialog(&window), window_(window), input_(new QLineEdit), pattern_(new QLineEdit),
      output_(new QLineEdit), activeOnly_(new QCheckBox("&Only the channel that is shown")),
      progress_(new QProgressBar), notice_(new Notice("batchNotice")),
      table_(new SummaryTable([this](const SummaryRow& row) {
          openRow(window_.session(), summary_->files[row.file].path, options_,
                  summary_->kinds[row.kind].name);
      })),
      runner_(window.session().jobs(), "Batch") {
    setObjectName("batchDialog");
    setWindowTitle("Batch");
    run_ = pushButton("batchRun", "&Run", [this] { runner_.active() ? runner_.cancel() : start(); });
    openReport_ = pushButton("batchReport", "Open the re&port", [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(pathText(absolutePath(folder_ / "report.html"))));
    });
    savePdf_ = pushButton("batchPdf", "Save as P&DF…", [this] { savePdf(); });
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(run_);
    buttons->addWidget(progress_, 3);
    buttons->addStretch(1);
    buttons->addWidget(openReport_);
    buttons->addWidget(savePdf_);
    QLabel* about = paragraph("batchAbout");
    about->setText(
        "Each recording gets the settings, calibration, derived channels, measurements and limits of the "
        "one that is shown. A double click on a row opens it.");
    auto* column = new QVBoxLayout(this);
    column->addWidget(about);
    column->addLayout(makeForm());
    column->addLayout(buttons);
    column->addWidget(notice_);
    column->addWidget(framed(table_), 1);
    resize(1000, 600);

    connect(&runner_, &JobRunner::busyChanged, this, [this] { followRunner(); });
    connect(&runner_, &JobRunner::progressed, this,
            [this](double done) { progress_->setValue(int(1000 * done)); });
    connect(&runner_, &JobRunner::cancelled, this, [this] {
        notice_->say(Notice::Tone::Neutral, "Stopped. The next run goes on from the files that are done.");
    });
    followRunner();
}

QLayout* BatchDialog::makeForm() {
    input_->setObjectName("batchInput");
    pattern_->setObjectName("batchPattern");
    output_->setObjectName("batchOutput");
    activeOnly_->setObjectName("batchActiveOnly");
    if (const FileEntry* file = window_.session().activeFile())
        input_->setText(pathText(file->path.parent_path()));
    pattern_->setPlaceholderText("All recordings; or a pattern, such as pump*.wav");
    output_->setPlaceholderText("A folder \"batch\" among the recordings");
    auto* form = new QFormLayout;
    form->addRow("Recordings in", folderField(input_, "The folder of recordings"));
    form->addRow("Named", pattern_);
    form->addRow("Results to", folderField(output_, "The folder for the results"));
    form->addRow("", activeOnly_);
    return form;
}

QWidget* BatchDialog::folderField(QLineEdit* edit, const QString& title) {
    const auto choose = [this, edit, title] {
        auto* dialog = new QFileDialog(this, title, edit->text());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::Directory);
        connect(dialog, &QFileDialog::fileSelected, edit, &QLineEdit::setText);
        dialog->open();
    };
    auto* field = new QWidget;
    auto* row = new QHBoxLayout(field);
    row->setContentsMargins({});
    row->addWidget(edit);
    row->addWidget(pushButton(edit->objectName() + "Choose", "Choose…", choose));
    return field;
}

void BatchDialog::followRunner() {
    run_->setText(runner_.active() ? "&Stop" : "&Run");
    progress_->setVisible(runner_.active());
    openReport_->setEnabled(summary_ && !runner_.active());
    savePdf_->setEnabled(summary_ && !runner_.active());
}

void BatchDialog::start() {
    Session& session = window_.session();
    if (input_->text().isEmpty()) {
        notice_->say(Notice::Tone::Error, "Choose the folder of recordings.");
        return;
    }
    const Path input = toPath(input_->text());
    BatchJob job{.inputs = {input},
                 .folder = output_->text().isEmpty() ? input / "batch" : toPath(output_->text())};
    if (!pattern_->text().isEmpty())
        job.patterns = {pattern_->text().toStdString()};
    std::string channels = "all";
    if (const ChannelPointer channel = session.activeChannel(); channel && activeOnly_->isChecked())
        channels = channel->name;
    const auto work = [job, channels, workspace = session.workspace(), choice = session.backendChoice(),
                       backends = backendsOf(session)](const Control& control) {
        BatchJob planned = job;
        planned.plan = planFrom(workspace, control);
        planned.plan.channels = channels;
        planned.plan.backend = choice;
        return std::pair(runBatch(planned, backends, control), planned.plan.options);
    };
    notice_->say(Notice::Tone::Neutral, {});
    progress_->setValue(0);
    runner_.setLabel({"Batch", input_->text()});
    runner_.start(
        work, [this, job](auto done) { showOutcome(std::move(done.first), job.folder, done.second); },
        [this](const std::exception& error) { notice_->say(Notice::Tone::Error, messageOf(error)); });
    followRunner();
}

void BatchDialog::showOutcome(BatchOutcome outcome, const Path& folder, const OpenOptions& options) {
    summary_ = std::make_shared<const Summary>(std::move(outcome.summary));
    folder_ = folder;
    options_ = options;
    table_->setSummary(summary_);
    QString text = toQString(summary_->countsText()) + " The results are in " + pathText(folder) + ".";
    for (const std::string& warning : outcome.report.warnings)
        text += ' ' + toQString(warning);
    notice_->say(summary_->worstStatus() != Status::Ok ? Notice::Tone::Warning
                 : summary_->tested()                  ? Notice::Tone::Good
                                                       : Notice::Tone::Neutral,
                 text);
    followRunner();
}

void BatchDialog::savePdf() {
    askWhereToSave(
        this, "Save the report", folder_ / "report", {{"PDF", "pdf"}}, [this](const Path& path, int) {
            const auto write = [path, summary = summary_, folder = folder_](const Control& control) {
                saveBatchReport(path, *summary, folder, control);
                return Warnings();
            };
            exportInBackground(window_.session(), this, path, write, [this](const Message& message) {
                notice_->say(message.severity == Severity::Error ? Notice::Tone::Error
                                                                 : Notice::Tone::Neutral,
                             message.text);
            });
        });
}

void addBatch(MainWindow& window) {
    Session& session = window.session();
    const auto askForReport = [&] {
        askWhereToSave(&window, "Save a report", Path(session.activeFile()->path).replace_extension(),
                       {{"Web page", "html"}, {"PDF", "pdf"}},
                       [&](const Path& path, int) { saveReport(session, &window, path); });
    };
    const auto showDialog = [&window] {
        auto* dialog = window.findChild<QDialog*>("batchDialog");
        dialog = dialog ? dialog : new BatchDialog(window);
        dialog->show();
        dialog->raise();
        dialog->activateWindow();
    };
    const auto isOpen = [&session] { return session.activeChannel() && session.activeFile(); };
    window.addCommand(window.menu(Menu::Tools), {"report", "Save a &report…", {}, {}, askForReport, isOpen});
    window.addCommand(window.menu(Menu::Tools), {"batch", "B&atch…", {"Ctrl+Shift+B"}, {}, showDialog});
}

} // namespace sidelobe::ui
