#include "ui/diagnostics/bench_page.h"

#include "core/io/export/output_path.h"
#include "core/spectra/labels.h"
#include "ui/diagnostics/shipped_results.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panes/figure_view.h"
#include "ui/render/save_figure.h"
#include "ui/shell/commands/background_export.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFrame>
#include <QLayout>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

#include <set>

namespace sidelobe::ui {
namespace {

constexpr int progressSteps = 1000;
constexpr int everyChoice = -1;
constexpr std::array<const char*, 2> operationNames{"Plain FFTs", "Welch spectrum"};

QComboBox* addChoice(QBoxLayout& row, const QString& name, const QString& label,
                     const QList<std::pair<QString, int>>& choices) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(label);
    for (const auto& [text, value] : choices)
        box->addItem(text, value);
    row.addWidget(plainLabel(label, "faint"));
    row.addWidget(box);
    row.addSpacing(6);
    return box;
}

Path suggestedName() {
    return toPath(QDir::currentPath()) / toPath("bench-" + QSysInfo::machineHostName().section('.', 0, 0));
}

} // namespace

BenchPage::BenchPage(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), shipped_(shippedResults()), notice_(new Notice("benchNotice")),
      plot_(new FigureView("benchPlot")), findings_(new QPlainTextEdit),
      runner_(session.jobs(), "Benchmark") {
    runner_.setLabel({"Benchmark", "this PC"});
    setObjectName("benchPage");
    setWindowTitle("Benchmark");
    plot_->setMinimumSize(420, 200);
    findings_->setObjectName("benchFindings");
    findings_->setAccessibleName("Findings");
    findings_->setReadOnly(true);
    findings_->setFrameShape(QFrame::NoFrame);
    findings_->setFixedHeight(100);
    findings_->setPlaceholderText(
        "Run times the GPU against all CPU cores, and measures the bus. Leave the PC "
        "alone meanwhile.");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 12, 12, 10);
    layout->addLayout(makeSweepControls());
    layout->addWidget(notice_);
    layout->addWidget(framed(plot_), 1);
    layout->addWidget(framed(findings_));
    layout->addLayout(makeResultControls());
    resize(1080, 620);
    connect(&runner_, &JobRunner::busyChanged, this, &BenchPage::followRunner);
    connect(&runner_, &JobRunner::progressed, this, &BenchPage::followRunner);
    connect(&runner_, &JobRunner::cancelled, this, [this] {
        own_.warnings.emplace_back("The sweep was cancelled, so it is not complete.");
        ++sweepNumber_;
        followRunner();
        showResults();
    });
    followRunner();
    showResults();
}

QLayout* BenchPage::makeSweepControls() {
    auto* row = new QHBoxLayout;
    operation_ = addChoice(*row, "benchOperation", "Job", {{operationNames[0], 0}, {operationNames[1], 1}});
    largest_ = addChoice(*row, "benchLargest", "Sizes up to",
                         {{"2²⁴", 1 << 24}, {"2²⁰", 1 << 20}, {"2¹⁶", 1 << 16}, {"2¹⁰", 1 << 10}});
    batch_ = addChoice(*row, "benchBatch", "Batch", {{"All", everyChoice}});
    for (const int64_t batch : SweepPlan().batches)
        batch_->addItem(QString::number(batch), int(batch));
    precision_ =
        addChoice(*row, "benchPrecision", "Precision", {{"Both", everyChoice}, {"Single", 0}, {"Double", 1}});
    forceCufft_ = new QCheckBox("Force cuFFT");
    forceCufft_->setToolTip("Use cuFFT even at the sizes that the fused kernel serves");
    progress_ = new QProgressBar;
    progress_->setRange(0, progressSteps);
    progress_->setTextVisible(false);
    run_ = pushButton("runBench", "Run", [this] { runner_.active() ? runner_.cancel() : run(); });
    row->addWidget(forceCufft_);
    row->addStretch();
    row->addWidget(progress_, 1);
    row->addWidget(run_);
    return row;
}

QLayout* BenchPage::makeResultControls() {
    auto* row = new QHBoxLayout;
    shownCase_ = addChoice(*row, "benchCase", "Show", {});
    shownCase_->setMinimumWidth(230);
    machine_ = addChoice(*row, "benchMachine", "Beside", {{"Nothing", 0}});
    machine_->setToolTip("A machine that we have measured");
    for (const BenchResults& results : shipped_)
        machine_->addItem(toQString(results.computer));
    machine_->setCurrentIndex(shipped_.empty() ? 0 : 1);
    connect(machine_, &QComboBox::currentIndexChanged, this, &BenchPage::showResults);
    connect(shownCase_, &QComboBox::activated, this, &BenchPage::showCase);
    clear_ = pushButton("clearOverlays", "Clear overlays", [this] {
        overlays_.clear();
        showResults();
    });
    picture_ = pushButton("benchPicture", "Export picture…", [this] {
        askAndSaveFigure(session_, this, plot_->shownFigure(), suggestedName(),
                         [this](const Message& message) { tell(message); });
    });
    export_ = pushButton("exportBench", "Export results…", [this] { askAndExport(); });
    row->addStretch();
    for (QPushButton* button :
         {pushButton("overlayBench", "Overlay another PC…", [this] { askAndOverlay(); }), clear_, picture_,
          export_, pushButton("closeBench", "Close", [this] { reject(); })})
        row->addWidget(button);
    return row;
}

SweepPlan BenchPage::plan() const {
    SweepPlan chosen{.operation = SweepOperation(operation_->currentData().toInt()),
                     .forceCufft = forceCufft_->isChecked()};
    std::erase_if(chosen.sizes, [this](int64_t size) { return size > largest_->currentData().toInt(); });
    if (const int batch = batch_->currentData().toInt(); batch != everyChoice)
        chosen.batches = {batch};
    if (const int precision = precision_->currentData().toInt(); precision != everyChoice)
        chosen.precisions = {Precision(precision)};
    return chosen;
}

void BenchPage::run() {
    own_ = {};
    showResults();
    const auto take = [this, number = ++sweepNumber_](const BenchResults& results) {
        if (number != sweepNumber_)
            return;
        own_ = results;
        showResults();
    };
    runner_.start(
        [this, take, chosen = plan(), &engine = session_.engine()](const Control& control) {
            const auto grown = [&](const BenchResults& results) {
                QMetaObject::invokeMethod(
                    this, [take, results] { take(results); }, Qt::QueuedConnection);
            };
            return runBench(engine, BackendChoice::Auto, chosen, QSysInfo::machineHostName().toStdString(),
                            grown, control);
        },
        take,
        [this](const std::exception& error) {
            tell({Severity::Error, messageOf(error)});
        });
}

void BenchPage::reject() {
    runner_.cancel();
    QDialog::reject();
}

void BenchPage::followRunner() {
    const bool running = runner_.active();
    run_->setText(running ? "Cancel" : "Run");
    progress_->setVisible(running);
    progress_->setValue(int(progressSteps * runner_.progress()));
    for (QWidget* control :
         std::initializer_list<QWidget*>{operation_, largest_, batch_, precision_, forceCufft_})
        control->setEnabled(!running);
    export_->setEnabled(!running && !own_.points.empty());
}

std::vector<BenchResults> BenchPage::computers() const {
    std::vector<BenchResults> all;
    if (!own_.points.empty())
        all.push_back(own_);
    if (machine_->currentIndex() > 0)
        all.push_back(shipped_.at(machine_->currentIndex() - 1));
    for (const auto& [path, results] : overlays_) {
        const bool namesake = std::ranges::count(all, results.computer, &BenchResults::computer) > 0;
        all.push_back(results);
        if (namesake)
            all.back().computer = toUtf8(path.stem());
    }
    return all;
}

void BenchPage::showResults() {
    std::set<Case> cases;
    QStringList lines;
    for (const BenchResults& results : computers()) {
        std::set<std::string> paths;
        for (const SweepPoint& point : results.points) {
            cases.emplace(point.operation, point.precision, point.batch);
            paths.insert(point.path);
        }
        QStringList pathNames;
        std::ranges::transform(paths, std::back_inserter(pathNames), toQString);
        lines << toQString(computerText(results)) + ". Paths: " + pathNames.join(", ") + ".";
        for (const std::string& finding : benchFindings(results))
            lines << "    " + toQString(finding);
    }
    findings_->setPlainText(lines.join('\n'));
    QStringList warnings;
    std::ranges::transform(own_.warnings, std::back_inserter(warnings), toQString);
    notice_->say(Notice::Tone::Warning, warnings.join(' '));

    if (!std::ranges::equal(cases, cases_)) {
        const QString shown = shownCase_->currentText();
        cases_.assign(cases.begin(), cases.end());
        shownCase_->clear();
        for (const auto& [operation, precision, batch] : cases_)
            shownCase_->addItem(
                QString("%1, batch %2, %3")
                    .arg(operationNames.at(size_t(operation)), QString::number(batch), nameOf(precision)));
        shownCase_->setCurrentIndex(std::max(0, shownCase_->findText(shown)));
    }
    shownCase_->setEnabled(!cases_.empty());
    picture_->setEnabled(!cases_.empty());
    clear_->setEnabled(!overlays_.empty());
    showCase();
}

void BenchPage::showCase() {
    if (cases_.empty()) {
        plot_->setFigure({.panes = {{{"FFT size"}, {"Throughput", "S/s"}}}});
        return;
    }
    const auto [operation, precision, batch] = cases_.at(shownCase_->currentIndex());
    const std::vector<BenchResults> shown = computers();
    // The legend names them only where there are several.
    plot_->setFigure(
        {.title = "Throughput by FFT size" + (shown.size() == 1 ? " on " + shown[0].computer : ""),
         .panes = {benchPane(shown, operation, batch, precision)}});
}

void BenchPage::askAndOverlay() {
    const auto read = [this](const Path& path) {
        auto* reader = new JobRunner(session_.jobs(), "Opening", this);
        reader->setLabel({"Opening", pathText(path.filename())});
        reader->start([path](const Control&) { return readBenchResults(path); },
                      [this, path, reader](BenchResults results) {
                          reader->deleteLater();
                          overlays_[path] = std::move(results);
                          showResults();
                      },
                      [this, reader](const std::exception& error) {
                          reader->deleteLater();
                          tell({Severity::Error, messageOf(error)});
                      });
    };
    askWhatToOpen(this, "Overlay another PC's results", {}, "Benchmark results (*.json);;All files (*)",
                  read);
}

void BenchPage::askAndExport() {
    const auto save = [this](const Path& path, int) {
        std::vector<Path> overlaid;
        overlaid.reserve(overlays_.size());
        for (const auto& overlay : overlays_)
            overlaid.push_back(overlay.first);
        const auto write = [path, overlaid, results = own_](const Control&) {
            refuseToOverwrite(path, overlaid);
            writeBenchResults(path, results);
            return Warnings();
        };
        exportInBackground(session_, this, path, write, [this](const Message& message) { tell(message); });
    };
    askWhereToSave(this, "Export the results", suggestedName(),
                   {{"JSON, for overlays", "json"}, {"CSV", "csv"}}, save);
}

void BenchPage::tell(const Message& message) {
    using Tone = Notice::Tone;
    notice_->say(std::array{Tone::Neutral, Tone::Warning, Tone::Error}.at(size_t(message.severity)),
                 message.text);
}

} // namespace sidelobe::ui
