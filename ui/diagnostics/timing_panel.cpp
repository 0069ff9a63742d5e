#include "ui/diagnostics/timing_panel.h"

#include "ui/diagnostics/compare_panel.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/table.h"

#include <QGridLayout>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

constexpr size_t mostEntries = 100;

Run runOf(const JobReport& report, const QString& suffix = {}) {
    return {backendText(report) + suffix, report};
}

} // namespace

TimingPanel::TimingPanel(Session& session, ComparePanel& compare)
    : session_(session),
      table_(new Table({{"Job", 108, false}, {"CPU", 62}, {"GPU", 62}, {"Runs", 42}, {"Of", 80, false}},
                       "No job has finished")),
      chart_(new StageChart) {
    setObjectName("timingPanel");
    setProperty("wantsRoom", true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    table_->setObjectName("timedJobs");
    table_->setFixedWidth(370);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    QPushButton* both = pushButton("timeBoth", "Time the spectrum on both", [&compare] { compare.run(); });
    both->setFixedHeight(22);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(8, 5, 12, 2);
    layout->setHorizontalSpacing(14);
    layout->setVerticalSpacing(3);
    layout->addWidget(both, 0, 0);
    layout->addWidget(table_, 1, 0);
    layout->addWidget(chart_, 0, 1, 2, 1);
    layout->setColumnStretch(1, 1);

    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (row.isValid())
                    chart_->setRuns(entries_.at(row.row()).runs);
            });
    connect(&session.jobs(), &Jobs::timed, this, &TimingPanel::addJob);
    connect(&compare, &ComparePanel::compared, this, &TimingPanel::addComparison);
}

void TimingPanel::addJob(const JobLabel& label, const JobReport& report) {
    const ChannelPointer channel = session_.activeChannel();
    QString subject = label.subject.isEmpty() && channel ? toQString(channel->name) : label.subject;
    for (const DerivedChannel& derived : session_.workspace().derived)
        if (subject == toQString(derived.name))
            subject += " = " + toQString(derived.expression);
    const QString notRun = "This job did not run there.";
    Entry entry{{label.name, subject, session_.workspace().active, session_.analysis()},
                {{"CPU", {}, notRun}, {"GPU", {}, (notRun + ' ' + toQString(report.note)).trimmed()}}};
    const size_t own = report.backend == "gpu" ? 1 : 0;
    if (const auto same = std::ranges::find(entries_, entry.work, &Entry::work); same != entries_.end()) {
        // Times are comparable only for the same amount of work, and an overlay may share the channel's name.
        const Run& other = same->runs[1 - own];
        if (other.report && other.report->samples == report.samples && session_.workspace().overlays.empty())
            entry.runs[1 - own] = other;
        entry.count += same->count;
        entries_.erase(same);
    }
    entry.runs[own] = runOf(report);
    add(std::move(entry));
}

void TimingPanel::addComparison(const Comparison& comparison) {
    Entry entry{{"Comparison"}, {runOf(comparison.cpu)}};
    entry.runs.push_back(comparison.gpu ? runOf(*comparison.gpu)
                                        : Run{"GPU", {}, toQString(comparison.gpuProblem)});
    if (comparison.gpuRepeated)
        entry.runs.push_back(runOf(*comparison.gpuRepeated, ", again"));
    add(std::move(entry));
}

void TimingPanel::add(Entry entry) {
    entries_.push_front(std::move(entry));
    entries_.resize(std::min(entries_.size(), mostEntries));
    table_->setRows({int(entries_.size()), [this](int row, int column) { return cell(row, column); }});
    table_->setCurrentIndex(table_->model()->index(0, 0));
    chart_->setRuns(entries_.front().runs);
}

QString TimingPanel::cell(int row, int column) const {
    const Entry& entry = entries_.at(row);
    if (column == 0)
        return entry.work.name;
    if (column == 3)
        return formatCount(entry.count);
    if (column == 4)
        return entry.work.subject;
    const std::optional<JobReport>& report = entry.runs.at(column - 1).report;
    return report ? formatSi(report->timing.total, "s", 3) : "–";
}

} // namespace sidelobe::ui
