#include "ui/gpu/timing_panel.h"

#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/gpu/compare_panel.h"
#include "ui/panels/table.h"

namespace sidelobe::ui {
namespace {

constexpr size_t mostEntries = 100;

Run runOf(const Report& report, const QString& suffix = {}) {
    return {backendText(report) + suffix, report};
}

} // namespace

TimingPanel::TimingPanel(Session& session, ComparePanel& compare)
    : session_(session),
      table_(new Table({{"Job", 104, false}, {"CPU", 62}, {"GPU", 62}}, "No job has finished")),
      chart_(new StageChart) {
    setObjectName("timingPanel");
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    table_->setObjectName("timedJobs");
    table_->setFixedWidth(240);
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
    connect(&session, &Session::reportChanged, this, &TimingPanel::addLastReport);
    connect(&compare, &ComparePanel::compared, this, &TimingPanel::addComparison);
}

void TimingPanel::addLastReport() {
    const Report& report = session_.lastReport();
    const ChannelPointer channel = session_.activeChannel();
    const QString notRun = "This job did not run there.";
    Entry entry{
        {session_.lastReportTitle(), channel ? *channel : Channel(), session_.analysis(), report.samples},
        {{"CPU", {}, notRun}, {"GPU", {}, (notRun + ' ' + toQString(report.note)).trimmed()}}};
    const size_t own = report.backend == "gpu" ? 1 : 0;
    // A report does not say which overlay it is of.
    const auto same = std::ranges::find(entries_, entry.work, &Entry::work);
    if (same != entries_.end() && session_.workspace().overlays.empty() && same->runs[1 - own].report) {
        entry.runs = same->runs;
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
        return entry.work.title;
    const std::optional<Report>& report = entry.runs.at(column - 1).report;
    return report ? formatSi(report->timing.total, "s", 3) : "–";
}

} // namespace sidelobe::ui
