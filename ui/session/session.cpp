#include "ui/session/session.h"

#include "core/signal/slices.h"
#include "ui/format.h"
#include "ui/session/picture_model.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

/// Passes on each warning at once, since a fault is told only once and its job may yet be overtaken.
class TellingBackend : public Backend {
public:
    TellingBackend(Backend& inner, Session& session) : inner_(inner), session_(session) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return told(inner_.frames(job, out, control));
    }

    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return told(inner_.products(job, out, control));
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        return told(inner_.samples(job, out, control));
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        return told(inner_.transform(job, in, out, control));
    }

    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override {
        std::vector<JobReport> reports = inner_.together(jobs, control);
        for (const JobReport& report : reports)
            told(report);
        return reports;
    }

private:
    JobReport told(JobReport report) {
        countTowardsJob(report);
        for (const std::string& warning : report.warnings) {
            const auto tell = [&session = session_, warning] {
                session.tell({Severity::Warning, toQString(warning)});
            };
            QMetaObject::invokeMethod(&session_, tell, Qt::QueuedConnection);
        }
        return report;
    }

    Backend& inner_;
    Session& session_;
};

const EngineOptions& makeInteractive(EngineOptions& options) {
    options.interactive = true;
    return options;
}

/// Levels and their differences lie far apart.
void refitLevels(Workspace& edited, const Workspace& before) {
    if (edited.settings.display.difference != before.settings.display.difference)
        edited.view.levelsDb.reset();
}

} // namespace

Session::Session(EngineOptions options) : engine_(makeInteractive(options)), gpuOptions_(options.gpu) {
    for (const BackendChoice choice : {BackendChoice::Auto, BackendChoice::Cpu, BackendChoice::Gpu})
        backends_[size_t(choice)] = std::make_unique<TellingBackend>(engine_.backend(choice), *this);
    library_ = std::make_unique<Library>(*this);
    pictures_ = std::make_unique<PictureModel>(*this);
    spectra_ = std::make_unique<SpectrumModel>(*this);
    connect(&jobs_, &Jobs::failed, this, [this](const QString& text) { tell({Severity::Error, text}); });
    connect(library_.get(), &Library::changed, this, [this] {
        emit changed();
        emit filesChanged();
        emit channelChanged();
    });
}

Session::~Session() = default;

void Session::edit(const std::function<void(Workspace&)>& change, int64_t gesture) {
    Workspace edited = workspace_;
    change(edited);
    refitLevels(edited, workspace_);
    if (edited.settings != workspace_.settings)
        settingsHistory_.record(workspace_.settings, gesture);
    if (edited.view != workspace_.view)
        viewHistory_.record(workspace_.view, gesture);
    become(std::move(edited));
}

void Session::become(Workspace workspace) {
    if (workspace == workspace_)
        return;
    const Workspace before = std::exchange(workspace_, std::move(workspace));
    emit changed();
    if (workspace_.files != before.files || workspace_.derived != before.derived)
        emit filesChanged();
    if (workspace_.active != before.active || workspace_.overlays != before.overlays)
        emit channelChanged();
    if (workspace_.settings.analysis != before.settings.analysis)
        emit analysisChanged();
    if (workspace_.settings.display != before.settings.display)
        emit displayChanged();
    if (workspace_.backend != before.backend)
        emit backendChanged();
    if (workspace_.view != before.view)
        emit viewChanged();
    if (workspace_.selectionSeconds != before.selectionSeconds)
        emit selectionChanged();
    if (workspace_.cursors != before.cursors || workspace_.markersHz != before.markersHz ||
        workspace_.reference != before.reference)
        emit marksChanged();
}

void Session::replace(const Workspace& workspace) {
    settingsHistory_ = {};
    viewHistory_ = {};
    // By way of an empty one, so that no recording is taken for another of the same id.
    become({});
    become(workspace);
    library_->reopenAll();
}

void Session::undo() {
    Workspace edited = workspace_;
    edited.settings = settingsHistory_.back(edited.settings);
    refitLevels(edited, workspace_);
    become(std::move(edited));
}

void Session::redo() {
    Workspace edited = workspace_;
    edited.settings = settingsHistory_.forward(edited.settings);
    refitLevels(edited, workspace_);
    become(std::move(edited));
}

void Session::goBack() {
    Workspace edited = workspace_;
    edited.view = viewHistory_.back(edited.view);
    become(std::move(edited));
}

void Session::goForward() {
    Workspace edited = workspace_;
    edited.view = viewHistory_.forward(edited.view);
    become(std::move(edited));
}

const FileEntry* Session::activeFile() const {
    return workspace_.active ? fileBehind(workspace_, workspace_.active->file) : nullptr;
}

std::shared_ptr<const Recording> Session::activeRecording() const {
    return workspace_.active ? library_->recording(workspace_.active->file) : nullptr;
}

ChannelPointer Session::activeChannel() const {
    return workspace_.active ? library_->channel(*workspace_.active) : nullptr;
}

void Session::activate(ChannelRef channel) {
    const ChannelPointer before = activeChannel();
    const ChannelPointer after = library_->channel(channel);
    edit([&](Workspace& workspace) {
        workspace.active = channel;
        if (!before || !after || before == after)
            return;
        // Channels of one file meet on its clock.
        const double later = startsAfter(*after, *before).value_or(0);
        for (std::optional<Interval>* seconds : {&workspace.view.seconds, &workspace.selectionSeconds})
            if (*seconds)
                *seconds = Interval{(*seconds)->low - later, (*seconds)->high - later};
        for (std::optional<Cursor>& cursor : workspace.cursors)
            if (cursor)
                cursor->seconds -= later;
        // A resampled channel ends within a sample of its source.
        const double sampleSeconds = 1 / std::min(before->rateOrOne(), after->rateOrOne());
        if (std::abs(durationOf(*before).high - durationOf(*after).high) >= sampleSeconds)
            workspace.view.seconds.reset();
        if (bandOf(*before) != bandOf(*after))
            workspace.view.frequenciesHz.reset();
        if (before->unit != after->unit || before->fullScale != after->fullScale ||
            before->reference != after->reference)
            workspace.view.levelsDb.reset();
        workspace.view.amplitudes.reset();
        if (selectedRange(*after).count() == 0 || before->rateHz.has_value() != after->rateHz.has_value())
            workspace.selectionSeconds.reset();
    });
}

SampleRange Session::selectedRange(const Channel& channel) const {
    const std::optional<Interval>& seconds = workspace_.selectionSeconds;
    const ChannelPointer active = activeChannel();
    const double later = active ? startsAfter(channel, *active).value_or(0) : 0;
    try {
        return seconds ? rangeBetween(channel, seconds->low - later, seconds->high - later)
                       : wholeOf(channel);
    } catch (const Error&) {
        return {};
    }
}

BackendChoice Session::backendChoice() const {
    if (workspace_.backend == "cpu")
        return BackendChoice::Cpu;
    return workspace_.backend == "gpu" ? BackendChoice::Gpu : BackendChoice::Auto;
}

Backend& Session::backend() const {
    return *backends_[size_t(backendChoice())];
}

void Session::setGpuOptions(const GpuOptions& options) {
    if (std::exchange(gpuOptions_, options) == options)
        return;
    engine_.setGpuOptions(options);
}

} // namespace sidelobe::ui
