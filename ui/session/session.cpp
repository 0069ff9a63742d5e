#include "ui/session/session.h"

#include "core/project/arranging.h"
#include "core/project/shifts.h"
#include "ui/format.h"
#include "ui/session/live.h"
#include "ui/session/measure_model.h"
#include "ui/session/navigation.h"
#include "ui/session/scan_store.h"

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

} // namespace

Session::Session(EngineOptions options) : engine_(makeInteractive(options)), gpuOptions_(options.gpu) {
    for (const BackendChoice choice : {BackendChoice::Auto, BackendChoice::Cpu, BackendChoice::Gpu})
        backends_[size_t(choice)] = std::make_unique<TellingBackend>(engine_.backend(choice), *this);
    library_ = std::make_unique<Library>(*this);
    live_ = std::make_unique<Live>(*this);
    scans_ = std::make_unique<ScanStore>(*this);
    panes_ = std::make_unique<Panes>(*this);
    measurements_ = std::make_unique<MeasureModel>(*this);
    connect(&jobs_, &Jobs::failed, this, [this](const QString& text) { tell({Severity::Error, text}); });
    connect(library_.get(), &Library::changed, this, [this] {
        emit contentChanged();
        emit changed();
        emit filesChanged();
        emit channelChanged();
    });
}

Session::~Session() = default;

void Session::edit(const std::function<void(Workspace&)>& change, int64_t gesture) {
    Workspace edited = workspace_;
    change(edited);
    tidy(edited);
    // The pages that come with a file are no step of the user's.
    if (edited.settings != workspace_.settings && edited.files.size() <= workspace_.files.size())
        settingsHistory_.record(workspace_.settings, gesture);
    if (edited.view != workspace_.view)
        viewHistory_.record(workspace_.view, gesture);
    become(std::move(edited));
}

void Session::become(Workspace workspace) {
    tidy(workspace);
    if (workspace == workspace_)
        return;
    Workspace before = std::exchange(workspace_, std::move(workspace));
    const bool moved = std::exchange(before.view, workspace_.view) != workspace_.view;
    const bool otherFiles = workspace_.files != before.files || workspace_.derived != before.derived;
    const bool otherChannels = workspace_.active != before.active || workspace_.overlays != before.overlays;
    if (workspace_ != before)
        emit contentChanged();
    emit changed();
    if (otherFiles)
        emit filesChanged();
    if (otherChannels)
        emit channelChanged();
    if (moved)
        emit viewChanged();
}

void Session::moveOn(std::optional<Interval> seconds) {
    workspace_.view.seconds = seconds;
    emit contentChanged();
    emit changed();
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

    become(std::move(edited));
}

void Session::redo() {
    Workspace edited = workspace_;
    edited.settings = settingsHistory_.forward(edited.settings);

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

void Session::carryViewTo(ChannelRef channel, Workspace& workspace) const {
    const ChannelPointer before = activeChannel();
    const ChannelPointer after = library_->channel(channel);
    workspace.active = channel;
    if (!before || !after || before == after)
        return;
    const double later = startOf(channel);
    const auto shift = [&](Interval& seconds) { seconds = {seconds.low - later, seconds.high - later}; };
    for (std::optional<Interval>* seconds : {&workspace.view.seconds, &workspace.selectionSeconds})
        if (*seconds)
            shift(**seconds);
    for (auto& [axis, range] : workspace.view.own)
        if (axis.second == "time")
            shift(range);
    for (std::optional<Cursor>& cursor : workspace.cursors)
        if (cursor)
            cursor->seconds -= later;
    for (double& seconds : workspace.markersSeconds)
        seconds -= later;

    // A resampled channel ends within a sample of its source.
    const double sampleSeconds = 1 / std::min(before->rateOrOne(), after->rateOrOne());
    if (std::abs(durationOf(*before).high - durationOf(*after).high) >= sampleSeconds)
        workspace.view.seconds.reset();
    if (bandOf(*before) != bandOf(*after))
        workspace.view.frequenciesHz.reset();
    if (before->unit != after->unit || before->fullScale != after->fullScale ||
        before->reference != after->reference)
        refitValues(workspace.view);
    if (selectedRange(channel).count() == 0 || !comparable(*before, *after))
        workspace.selectionSeconds.reset();
}

void Session::activate(ChannelRef channel) {
    edit([&](Workspace& workspace) { carryViewTo(channel, workspace); });
}

void Session::choose(const std::vector<ChannelRef>& channels) {
    edit([&](Workspace& workspace) {
        carryViewTo(channels.front(), workspace);
        workspace.overlays.assign(channels.begin() + 1, channels.end());
    });
}

double Session::startOf(ChannelRef channel) const {
    const ChannelPointer own = library_->channel(channel);
    const ChannelPointer active = activeChannel();
    if (!own || !active)
        return 0;
    return startsLater(*own, shiftOf(workspace_, channel.file), *active,
                       shiftOf(workspace_, workspace_.active->file));
}

SampleRange Session::selectedRange(ChannelRef channel) const {
    return rangeOf(channel, workspace_.selectionSeconds);
}

SampleRange Session::measuredRange(ChannelRef channel) const {
    const bool scrolls = live_->isScrolling() && live_->grows(library_->channel(channel));
    return rangeOf(channel, scrolls ? workspace_.view.seconds : workspace_.selectionSeconds);
}

SampleRange Session::rangeOf(ChannelRef channel, const std::optional<Interval>& seconds) const {
    const ChannelPointer own = library_->channel(channel);
    if (!own || !seconds)
        return own ? wholeOf(*own) : SampleRange();
    try {
        const double later = startOf(channel);
        return rangeBetween(*own, std::max(seconds->low - later, 0.0), seconds->high - later);
    } catch (const Error&) {
        return {};
    }
}

void Session::setPlayhead(std::optional<double> seconds) {
    if (std::exchange(playhead_, seconds) != seconds)
        emit playheadMoved();
}

void Session::noteDrawing() {
    const auto announce = [this] {
        drawingNoted_ = false;
        emit drawn();
    };
    if (!std::exchange(drawingNoted_, true))
        QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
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
