#include "ui/diagnostics/compare_panel.h"

#include "core/spectra/gaps.h"
#include "core/spectra/labels.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panes/plot_numbers.h"

namespace sidelobe::ui {
namespace {

constexpr double decadesBelowLimit = 6;

TracePlot::Content differencePlot(const Comparison& comparison) {
    Trace trace{.axis = comparison.reference.resolution.axis};
    double largestDb = 1e-12;
    for (const double differenceDb : comparison.differenceDb) {
        trace.levelsDb.push_back(float(differenceDb));
        if (std::isfinite(differenceDb))
            largestDb = std::max(largestDb, std::abs(differenceDb));
    }
    return {"Difference", {std::move(trace)}, {-1.15 * largestDb, 1.15 * largestDb}};
}

TracePlot::Content errorPlot(const Comparison& comparison) {
    const CrossCheck& check = comparison.check;
    const double highest = 20 * std::max(check.limit, std::isfinite(check.error) ? check.error : 1);
    Trace trace{.axis = comparison.reference.resolution.axis};
    // A NaN must show as the worst error, not as a gap.
    for (const double error : comparison.errors)
        trace.levelsDb.push_back(float(error <= highest ? error : highest));
    return {.title = "Error",
            .traces = {std::move(trace)},
            .vertical = {check.limit * std::pow(10.0, -decadesBelowLimit), highest},
            .limit = check.limit,
            .markLabel = "Worst bin: " + formatCount(check.row)};
}

} // namespace

ComparisonView viewOf(Origin origin, Comparison comparison) {
    const Spectrum& reference = comparison.reference;
    const LevelReference level = levelReference(origin.channel, reference.scale, reference.resolution.rbwHz);
    TracePlot::Content spectra{.traces = {traceOf(comparison.subjectName, comparison.subject, level),
                                          traceOf(comparison.referenceName, reference, level)}};
    spectra.vertical = levelRangeOf(spectra.traces.back());
    std::array plots{std::move(spectra), differencePlot(comparison), errorPlot(comparison)};
    for (TracePlot::Content& plot : plots)
        plot.marked = comparison.worstFrequencyHz;
    if (!comparison.gpu)
        origin.settings.precision = Precision::Single;
    return {std::move(origin), std::move(comparison), std::move(plots), toQString(level.unit)};
}

ComparePanel::ComparePanel(Session& session, const std::function<void()>& showDevices)
    : session_(session), verdict_(new Notice("verdict")), facts_(paragraph("compareFacts", "faint")),
      hint_(paragraph("compareHint", "faint")), plots_{new TracePlot("compareSpectra"),
                                                       new TracePlot("compareDifference"),
                                                       new TracePlot("compareError")},
      runner_(session.jobs(), "Comparing") {
    runner_.leaveUntimed();
    setObjectName("comparePanel");
    setProperty("wantsRoom", true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    // The tabs must stay as small as the user likes while another one is current.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    hint_->setText(
        "Compare computes the spectrum of the selection on the GPU, and holds every bin to the CPU's "
        "in double precision.");
    hint_->setAlignment(Qt::AlignCenter);
    plots_[1]->setQuantity(plots_[1]->yAxis, "dB", {});
    plots_[2]->yAxis->setScaleType(QCPAxis::stLogarithmic);
    plots_[2]->yAxis->setTicker(
        powerTicker(100, [](double error) { return QString::number(error, 'e', 0); }));

    auto* plotRow = new QHBoxLayout;
    plotRow->setSpacing(0);
    plotRow->addWidget(hint_, 1);
    for (TracePlot* plot : plots_) {
        plot->hide();
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        plotRow->addWidget(plot, plot == plots_[0] ? 4 : 3);
        connect(plot->xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this, plot] {
            for (TracePlot* other : plots_) {
                other->xAxis->setRange(plot->xAxis->range());
                other->replotSoon();
            }
        });
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 5, 8, 4);
    layout->setSpacing(3);
    layout->addLayout(makeControls(showDevices));
    layout->addWidget(verdict_);
    layout->addLayout(plotRow, 1);
    layout->addWidget(facts_);
    connect(&session, &Session::changed, this, &ComparePanel::followSession);
    connect(&runner_, &JobRunner::busyChanged, this, &ComparePanel::followSession);
    connect(&runner_, &JobRunner::cancelled, this, &ComparePanel::followSession);
    followSession();
}

QLayout* ComparePanel::makeControls(const std::function<void()>& showDevices) {
    run_ = pushButton("runCompare", "Compare", [this] { runner_.active() ? runner_.cancel() : run(); });
    export_ = pushButton("exportComparison", "Export…", [this] { askAndExport(); });
    forceCufft_ = new QCheckBox("Force cuFFT");
    forceCufft_->setObjectName("forceCufft");
    forceCufft_->setToolTip("Use cuFFT even at the sizes that the fused kernel serves");
    connect(forceCufft_, &QCheckBox::clicked, this, [this](bool on) {
        session_.edit([on](Workspace& workspace) { workspace.settings.analysis.forceCufft = on; });
    });
    subject_ = plainLabel({}, "faint");
    subject_->setObjectName("compareSubject");
    subject_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{
             run_, forceCufft_, subject_, export_, pushButton("showDevices", "Devices…", showDevices)}) {
        widget->setFixedHeight(22);
        row->addWidget(widget, widget == subject_ ? 1 : 0);
    }
    return row;
}

void ComparePanel::followSession() {
    run_->setText(runner_.active() ? "Cancel" : "Compare");
    run_->setEnabled(runner_.active() || session_.activeChannel());
    export_->setEnabled(view_ != nullptr);
    forceCufft_->setChecked(session_.analysis().forceCufft);
    if (!view_)
        return;
    const Origin& origin = view_->origin;
    const ChannelPointer channel = session_.activeChannel();
    AnalysisSettings settings = session_.analysis();
    if (!view_->comparison.gpu)
        settings.precision = Precision::Single;
    const bool current = channel && *channel == origin.channel &&
                         session_.selectedRange(*channel) == origin.range && settings == origin.settings;
    const QString source = pathText(origin.file.filename()) + ", " + toQString(origin.channel.name);
    subject_->setText(current ? source : "Of an earlier selection or other settings");
    subject_->setToolTip(
        plainToolTip(source + '\n' + toQString(spectrumSummary(origin, view_->comparison.subject))));
}

void ComparePanel::run() {
    if (!session_.activeChannel())
        return;
    runner_.start(
        [origin = originOf(session_, PlotKind::Spectrum), &engine = session_.engine(),
         disturbed = session_.jobs().foremost() != nullptr](const Control& control) {
            const SampleRange range = rangeToFrame(origin.channel, origin.range, origin.settings.size);
            // Otherwise there would be no run with transfers to time.
            engine.forgetResident();
            ComparisonView view =
                viewOf(origin,
                       compareBackends(engine.backend(BackendChoice::Cpu), engine.backend(BackendChoice::Gpu),
                                       origin.channel, range, origin.settings, control));
            view.disturbed = disturbed;
            return view;
        },
        [this](ComparisonView view) { present(std::move(view)); });
}

void ComparePanel::present(ComparisonView view) {
    for (size_t index = 0; index < plots_.size(); ++index) {
        TracePlot* const plot = plots_[index];
        plot->setQuantity(plot->xAxis, "Frequency", toQString(frequencyUnit(view.origin.channel)));
        plot->setContent(std::move(view.plots[index]));
        plot->show();
    }
    plots_[0]->setQuantity(plots_[0]->yAxis, "Level", view.levelUnit);
    hint_->hide();
    view_ = std::make_shared<const ComparisonView>(std::move(view));

    const Comparison& comparison = view_->comparison;
    const QString verdict = toQString(verdictOf(comparison, view_->origin.channel.rateHz.has_value()));
    const Notice::Tone ifAgreed = comparison.gpu ? Notice::Tone::Good : Notice::Tone::Warning;
    verdict_->say(comparison.check.agrees() ? ifAgreed : Notice::Tone::Error,
                  comparison.gpu ? verdict : "No GPU took part. " + verdict);
    if (!comparison.check.agrees() && !isVisible())
        session_.tell({Severity::Error, verdict});
    facts_->setText(facts());
    followSession();
    emit compared(comparison);
}

QString ComparePanel::facts() const {
    const Comparison& comparison = view_->comparison;
    QStringList lines;
    if (!comparison.gpu)
        lines << toQString(comparison.gpuProblem);
    for (const Speedup& speedup : comparison.speedups)
        lines << QString("Speed-up %1× %2: GPU %3, CPU %4.")
                     .arg(formatSi(speedup.factor, "", 3), toQString(speedup.description),
                          formatSi(speedup.gpuSeconds, "s", 3), formatSi(speedup.cpuSeconds, "s", 3));
    if (view_->disturbed && !comparison.speedups.empty())
        lines.back() += " Other jobs were running, so compare again for fair times.";
    for (const std::string& warning : comparison.reference.report.warnings)
        lines << toQString(warning);
    return lines.join('\n');
}

void ComparePanel::askAndExport() {
    const Path& file = view_->origin.file;
    const auto save = [this, view = view_](const Path& path, int) {
        exportInBackground(
            session_, this, path, [view, path, inputs = inputsOf(session_)](const Control& control) {
                writeNumbers(path, comparisonTable(view->origin, view->comparison, false), inputs, control);
                return Warnings();
            });
    };
    askWhereToSave(this, "Export the comparison", file.parent_path() / (file.stem() += "-comparison"),
                   {{"CSV", "csv"}, {"NumPy", "npy"}}, save);
}

} // namespace sidelobe::ui
