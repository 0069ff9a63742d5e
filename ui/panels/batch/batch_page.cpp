#include "ui/panels/batch/batch_page.h"

#include "core/project/batch/batch.h"
#include "core/project/batch/outliers.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/batch/batch_form.h"
#include "ui/panels/batch/batch_plot_view.h"
#include "ui/panels/batch/summary_table.h"
#include "ui/panels/measure/baselines.h"
#include "ui/session/plans.h"
#include "ui/shell/commands/background_export.h"
#include "ui/shell/main_window.h"
#include "ui/shell/page_bar.h"

#include <QDesktopServices>
#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>

namespace sidelobe::ui {
namespace {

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

/// A batch that has run, and how its files were opened.
struct Finished {
    Summary summary;
    Path folder;
    OpenOptions options;
    std::vector<std::string> remarks;
};

class BatchPage : public QWidget {
public:
    explicit BatchPage(MainWindow& window)
        : QWidget(&window), window_(window), session_(window.session()), runner_(session_.jobs(), "Batch") {
        setObjectName("batchPage");
        hide();
        progress_->setRange(0, 1000);
        progress_->setTextVisible(false);
        auto* buttons = new QHBoxLayout;
        buttons->addWidget(run_);
        buttons->addWidget(progress_, 3);
        buttons->addStretch(1);
        for (QPushButton* button : forResults_)
            buttons->addWidget(button);
        buttons->addWidget(pushButton("batchClose", "Close", [this] {
            session_.edit([](Workspace& workspace) { workspace.batch.reset(); });
        }));
        auto* results = new QSplitter(Qt::Vertical);
        results->setHandleWidth(1);
        results->addWidget(plot_);
        results->addWidget(table_);
        results->setSizes({5500, 4500});
        auto* column = new QVBoxLayout(this);
        column->addWidget(makeBatchForm(session_));
        column->addLayout(buttons);
        column->addWidget(notice_);
        column->addWidget(results, 1);

        connect(&runner_, &JobRunner::busyChanged, this, &BatchPage::followRunner);
        connect(&runner_, &JobRunner::progressed, this,
                [this](double done) { progress_->setValue(int(1000 * done)); });
        connect(&runner_, &JobRunner::cancelled, this, [this] {
            notice_->say(Notice::Tone::Neutral,
                         "Stopped. The next run goes on from the files that are done.");
        });
        connect(&session_, &Session::contentChanged, this, &BatchPage::followSession);
        followRunner();
    }

private:
    void followSession() {
        const Workspace& workspace = session_.workspace();
        if (std::exchange(isListed_, workspace.batch.has_value()) == workspace.batch.has_value())
            return;
        runner_.stop();
        display(nullptr);
        if (!workspace.batch) {
            window_.pageBar().removeOwnPage(this);
            return;
        }
        window_.pageBar().addOwnPage("Batch", this);
        if (workspace.files.empty())
            window_.pageBar().showOwnPage(this);
        load();
    }

    void followRunner() {
        run_->setText(runner_.active() ? "&Stop" : "R&un");
        progress_->setVisible(runner_.active());
        for (QPushButton* button : forResults_)
            button->setEnabled(finished_ && !runner_.active());
    }

    /// What an earlier run has left in the folder.
    void load() {
        const auto work = [setup = *session_.workspace().batch,
                           planner = Planner(session_)](const Control& control) {
            return Finished{loadSummary(setup.folder(), {setup.input}, control),
                            setup.folder(),
                            planner.plan(control).options,
                            {"They are from an earlier run, and Run brings them up to date."}};
        };
        runner_.start(
            work, [this](Finished done) { display(std::make_shared<const Finished>(std::move(done))); },
            [](const std::exception&) {});
    }

    void start() {
        const BatchSetup setup = *session_.workspace().batch;
        if (setup.input.empty()) {
            notice_->say(Notice::Tone::Error, "Choose the folder of recordings.");
            return;
        }
        const ChannelPointer active = session_.activeChannel();
        const auto work = [setup, channels = active && setup.activeOnly ? active->name : "all",
                           planner = Planner(session_)](const Control& control) {
            BatchJob job{.plan = planner.plan(control), .inputs = {setup.input}, .folder = setup.folder()};
            job.plan.channels = channels;
            job.reports = setup.reports ? "pdf" : "";
            if (!setup.pattern.empty())
                job.patterns = {setup.pattern};
            BatchOutcome outcome = runBatch(job, planner.backends, control);
            return Finished{std::move(outcome.summary), job.folder, job.plan.options,
                            outcome.report.warnings};
        };
        display(nullptr);
        notice_->say(Notice::Tone::Neutral, {});
        progress_->setValue(0);
        runner_.setLabel({"Batch", pathText(setup.input)});
        runner_.start(
            work, [this](Finished done) { display(std::make_shared<const Finished>(std::move(done))); },
            [this](const std::exception& error) { notice_->say(Notice::Tone::Error, messageOf(error)); });
        followRunner();
    }

    void display(const std::shared_ptr<const Finished>& finished) {
        finished_ = finished;
        const auto summary = finished ? std::shared_ptr<const Summary>(finished, &finished->summary)
                                      : std::make_shared<const Summary>();
        table_->setSummary(summary);
        plot_->setSummary(summary, finished ? finished->folder : Path());
        followRunner();
        if (!finished) {
            notice_->say(
                Notice::Tone::Neutral,
                "Each recording gets the settings, calibration, derived channels, measurements and limits of "
                "the one that is shown. Its spectrum is compared with those of the others.");
            return;
        }
        QString text = toQString(summary->countsText());
        if (const auto odd = std::ranges::find_if(summary->rows, &SummaryRow::outlier);
            summary->outlierFiles == 1)
            text +=
                toQString(" It is " + summary->files[odd->file].name + ". " + outlierText(*summary, *odd));
        text += " The results are in " + pathText(finished->folder) + ".";
        for (const std::vector<std::string>* remarks : {&finished->remarks, &summary->remarks})
            for (const std::string& remark : *remarks)
                text += ' ' + toQString(remark);
        notice_->say(summary->worstStatus() != Status::Ok ? Notice::Tone::Error
                     : summary->outlierFiles > 0          ? Notice::Tone::Warning
                     : summary->tested()                  ? Notice::Tone::Good
                                                          : Notice::Tone::Neutral,
                     text);
    }

    void open(uint32_t index) {
        const Summary& summary = finished_->summary;
        const SummaryRow& row = summary.rows.at(index);
        if (const SummaryFile& file = summary.files[row.file]; file.path.empty()) {
            session_.tell(
                {Severity::Note, toQString(file.name) + " is no longer in the folder of recordings."});
            return;
        }
        openRow(session_, summary.files[row.file].path, finished_->options, summary.kinds[row.kind].name);
        window_.pageBar().turnTo(session_.workspace().focus.page);
    }

    void savePdf() {
        askWhereToSave(this, "Save the report", finished_->folder / "report", {{"PDF", "pdf"}},
                       [this, finished = finished_](const Path& path, int) {
                           exportInBackground(session_, this, path, [path, finished](const Control& control) {
                               saveBatchReport(path, finished->summary, finished->folder, control);
                               return Warnings();
                           });
                       });
    }

    /// From the files that neither fail nor stand out.
    void learn() {
        const Summary& summary = finished_->summary;
        std::vector<Path> good(summary.files.size());
        std::ranges::transform(summary.files, good.begin(), &SummaryFile::path);
        for (const SummaryRow& row : summary.rows)
            if (row.outlier || row.status != Status::Ok)
                good[row.file].clear();
        std::erase(good, Path());
        learnBaselineFrom(window_, good);
    }

    MainWindow& window_;
    Session& session_;
    bool isListed_ = false;
    std::shared_ptr<const Finished> finished_;
    QPushButton* run_ = pushButton("batchRun", {}, [this] { runner_.active() ? runner_.cancel() : start(); });
    QList<QPushButton*> forResults_{pushButton("batchBaseline", "Learn a baseline…", [this] { learn(); }),
                                    pushButton("batchReport", "Open the report",
                                               [this] {
                                                   QDesktopServices::openUrl(QUrl::fromLocalFile(pathText(
                                                       absolutePath(finished_->folder / "report.html"))));
                                               }),
                                    pushButton("batchPdf", "Save as PDF…", [this] { savePdf(); })};
    QProgressBar* progress_ = new QProgressBar;
    Notice* notice_ = new Notice("batchNotice");
    BatchPlotView* plot_ = new BatchPlotView(session_, [this](uint32_t row) { open(row); });
    SummaryTable* table_ =
        new SummaryTable([this](uint32_t row) { plot_->choose(row); }, [this](uint32_t row) { open(row); });
    JobRunner runner_;
};

} // namespace

void addBatch(MainWindow& window) {
    const auto show = [&window, page = new BatchPage(window)] {
        const BatchSetup first{activeFolder(window.session())};
        window.session().edit(
            [&](Workspace& workspace) { workspace.batch = workspace.batch.value_or(first); });
        window.pageBar().showOwnPage(page);
    };
    window.addCommand(window.menu(Menu::Tools), {"batch", "B&atch", {"Ctrl+Shift+B"}, {}, show});
}

} // namespace sidelobe::ui
