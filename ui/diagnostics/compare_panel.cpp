#include "ui/diagnostics/compare_panel.h"

#include "core/diagnostics/comparison_results.h"
#include "ui/diagnostics/result_comparison.h"
#include "ui/diagnostics/shipped_results.h"
#include "ui/dialogs/file_chooser.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panes/figure_view.h"
#include "ui/panes/plot_numbers.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>

namespace sidelobe::ui {
namespace {

/// The comparison of the channel with the greatest error. One without a finite frame is left out.
ComparisonView worstOf(PaneKind kind, Engine& engine, std::span<const Origin> origins,
                       const Control& control) {
    const auto share = [](const ComparisonView& view) {
        return view.comparison.check.error / view.comparison.check.limit;
    };
    const auto count = double(origins.size());
    ComparisonView worst;
    size_t compared = 0;
    for (size_t at = 0; at < origins.size(); ++at) {
        // Otherwise there would be no run with transfers to time.
        engine.forgetResident();
        try {
            ComparisonView view =
                compareAs(kind, engine.backend(BackendChoice::Cpu), engine.backend(BackendChoice::Gpu),
                          origins[at], control.part(double(at) / count, double(at + 1) / count));
            if (++compared == 1 || share(view) > share(worst))
                worst = std::move(view);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::InputOutput || (compared == 0 && at + 1 == origins.size()))
                throw;
        }
    }
    worst.channels = compared;
    return worst;
}

} // namespace

ComparePanel::ComparePanel(Session& session, const std::function<void()>& showDevices)
    : session_(session), verdict_(new Notice("verdict")), facts_(paragraph("compareFacts", "faint")),
      hint_(paragraph("compareHint", "faint")), plots_(new FigureView("comparePlots")),
      results_(new ResultComparison(session)), runner_(session.jobs(), "Comparing") {
    runner_.leaveUntimed();
    setObjectName("comparePanel");

    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    hint_->setText(
        "Compare computes the current pane on the GPU and on the CPU. It holds every bin, cell or sample to "
        "the CPU's in double precision, and puts the numbers of a measurement side by side.");
    hint_->setAlignment(Qt::AlignCenter);
    plots_->hide();
    results_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 5, 8, 4);
    layout->setSpacing(3);
    layout->addLayout(makeControls(showDevices));
    layout->addWidget(verdict_);
    layout->addWidget(hint_, 1);
    layout->addWidget(plots_, 1);
    layout->addWidget(results_, 1);
    layout->addWidget(facts_);
    connect(&session, &Session::contentChanged, this, &ComparePanel::followSession);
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
    export_->setEnabled(view_ && view_->kind == PaneKind::Spectrum);
    forceCufft_->setChecked(session_.analysis().forceCufft);
    if (!view_)
        return;
    const Origin& origin = view_->origin;
    const bool current = std::ranges::any_of(originsInView(), [&](Origin now) {
        if (!view_->comparison.gpu)
            now.settings.precision = Precision::Single;
        return now.channel == origin.channel && now.range == origin.range && now.settings == origin.settings;
    });
    QString source = pathText(origin.file.filename()) + ", " + toQString(origin.channel.name) + ": " +
                     QString(paneTypes.at(size_t(view_->kind)).title).toLower();
    if (view_->channels > 1)
        source += QString(", the worst of %1 channels").arg(view_->channels);
    subject_->setText(current ? source : "Of an earlier selection or other settings");
    if (view_->kind == PaneKind::Spectrum)
        source += '\n' + toQString(spectrumSummary(origin, view_->comparison.subject));
    subject_->setToolTip(plainToolTip(source));
}

std::vector<Origin> ComparePanel::originsInView() const {
    const PaneModel& model = session_.panes().current();
    std::vector<Origin> origins;
    for (const ShownChannel& shown : model.channels()) {
        const SampleRange range = session_.selectedRange(shown.place);
        const std::shared_ptr<const Recording> recording = session_.library().recording(shown.place.file);
        if (recording && range.count() > 0 &&
            (model.pane().kind != PaneKind::Spectrogram || &shown == model.lead()))
            origins.push_back({recording->path, *shown.channel, range, model.analysis()});
    }
    return origins;
}

void ComparePanel::showSpectra(bool shown) {
    hint_->hide();
    results_->setVisible(!shown);
    for (QWidget* widget : std::initializer_list<QWidget*>{plots_, verdict_, facts_, export_})
        widget->setVisible(shown);
}

void ComparePanel::run() {
    if (!session_.activeChannel())
        return;
    if (const Pane& pane = session_.panes().current().pane(); pane.kind == PaneKind::Measurement) {
        runner_.stop();
        view_.reset();
        subject_->clear();
        showSpectra(false);
        results_->run(session_.workspace().settings.measurements.at(pane.measurement));
        return;
    }
    const std::vector<Origin> origins = originsInView();
    if (origins.empty()) {
        session_.tell({Severity::Note, "The current pane has no selected samples to compare."});
        return;
    }
    runner_.start(
        [origins, kind = session_.panes().current().pane().kind, &engine = session_.engine(),
         disturbed = session_.jobs().foremost() != nullptr](const Control& control) {
            ComparisonView worst = worstOf(kind, engine, origins, control);
            worst.disturbed = disturbed;
            return worst;
        },
        [this](ComparisonView view) { present(std::move(view)); });
}

void ComparePanel::present(ComparisonView view) {
    plots_->setFigure(std::exchange(view.figure, {}));
    showSpectra(true);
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
    if (!comparison.gpu) {
        const Timing& timing = comparison.cpu.timing;
        lines << toQString(comparison.gpuProblem);
        if (view_->kind != PaneKind::Waveform)
            lines << whatGpusWouldTake(shippedResults(), comparison.subject.resolution.size,
                                       comparison.subject.averages, view_->origin.settings.precision,
                                       timing.total - timing.plan);
    }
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
                   {{"CSV", "csv"}, {"NumPy", "npy"}, {"Excel", "xlsx"}}, save);
}

} // namespace sidelobe::ui
