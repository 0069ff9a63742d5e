#include "ui/session/live.h"

#include "core/compute/frames_result.h"
#include "core/live/output/sigmf_writer.h"
#include "core/live/recorder_state.h"
#include "core/project/derived.h"
#include "core/view/channel_view.h"
#include "ui/format.h"
#include "ui/session/navigation.h"
#include "ui/session/scan_store.h"

#include <QScopedValueRollback>

namespace sidelobe::ui {
namespace {

constexpr int tickMilliseconds = 30;
constexpr double firstSpanSeconds = 10;
/// A file that is being written may be unreadable for a moment.
constexpr double patienceSeconds = 1;
/// A recorder frees the samples that it discards some seconds after it has said so.
constexpr double longestWaitSeconds = 0.5;

int64_t discardedOf(const Recording& recording) {
    const std::vector<Extent>& extents = recording.channels.front().source.extents;
    return !extents.empty() && extents.front().isGap() ? extents.front().sampleCount : 0;
}

/// The snapshot of a file, and those of the channels that are derived from it.
struct Snapshots {
    OpenRecordings recordings;
    std::vector<std::pair<Derivation, std::shared_ptr<const Recording>>> derived;
};

/// One that cannot be made is left out, and the deriver then finds out why.
void deriveAgain(Snapshots& made, const Workspace& workspace, int file, Backend& backend,
                 const Control& control) {
    const std::vector<int> dependents = dependentsOf(workspace, file);
    for (const int id : derivationOrder(workspace)) {
        if (std::ranges::count(dependents, id) == 0)
            continue;
        made.recordings.erase(id);
        try {
            if (const auto derivation =
                    derivationOf(workspace, *workspace.derivedChannel(id), made.recordings)) {
                made.recordings[id] = std::make_shared<const Recording>(
                    derive(backend, *derivation, workspace.settings.analysis.precision, control));
                made.derived.emplace_back(*derivation, made.recordings[id]);
            }
        } catch (const Error&) {
            continue;
        }
    }
}

std::map<const Channel*, ChannelPointer> successorsOf(const OpenRecordings& shown,
                                                      const OpenRecordings& made) {
    std::map<const Channel*, ChannelPointer> longer;
    for (const auto& [id, recording] : made) {
        if (!shown.contains(id) || shown.at(id) == recording)
            continue;
        const std::vector<Channel>& earlier = shown.at(id)->channels;
        for (size_t index = 0; index < std::min(earlier.size(), recording->channels.size()); ++index)
            longer[&earlier[index]] = {recording, &recording->channels[index]};
    }
    return longer;
}

/// Of the samples that are new, but of no more than the last second.
double peakOf(Backend& backend, const Channel& channel, int64_t earlierCount, const Control& control) {
    const int64_t end = channel.sampleCount();
    const int64_t first = std::max(earlierCount, end - int64_t(channel.rateHz.value_or(1e6)) - 1);
    if (first >= end)
        return NAN;
    const FramesResult result =
        runFrames(backend, {.source = channel.source, .envelopeEdges = {first, end}}, control);
    double peak = NAN;
    for (const double extreme : result.envelope())
        peak = std::fmax(peak, std::abs(extreme));
    return peak;
}

} // namespace

struct Live::Step {
    std::shared_ptr<const Recording> recording;
    Snapshots snapshots; ///< empty if there is nothing new
    std::optional<Interval> seconds;
    std::vector<std::function<void()>> adoptions;
    double peak = NAN;
    bool discards = false; ///< then the snapshot that is shown must go, even in a pause
};

Live::Live(Session& session) : session_(session), runner_(session.jobs(), {}) {
    runner_.leaveUntimed();
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Live::tick);
    connect(&session, &Session::viewChanged, this, &Live::followView);
    connect(&session, &Session::contentChanged, this, [this] {
        if (!file_)
            return;
        const FileEntry* entry = session_.workspace().file(*file_);
        if (entry == nullptr || entry->path != path_) {
            end();
        } else if (entry->options != options_) {
            runner_.stop();
            follower_ = std::make_shared<Follower>(path_, options_ = entry->options);
        } else if (session_.workspace().selectionSeconds && !std::exchange(paused_, true)) {
            emit changed();
        }
    });
}

void Live::follow(const Path& path, const OpenOptions& options, std::optional<int> replaced) {
    end();
    replaced_ = replaced;
    path_ = absolutePath(path);
    options_ = options;
    isRecorders_ = isBeingRecorded(path_);
    follower_ = std::make_shared<Follower>(path_, options_);
    timer_.start(tickMilliseconds);
    tick();
    emit began();
    emit changed();
}

void Live::stop() {
    stopping_ = isFollowing();
    // A step that is under way may have looked before the last samples came.
    runner_.stop();
    if (!file_)
        end();
}

void Live::end() {
    runner_.stop();
    timer_.stop();
    follower_.reset();
    path_.clear();
    problem_.clear();
    untold_.clear();
    told_.clear();
    sinceFailure_.reset();
    paused_ = stopping_ = false;
    peak_ = NAN;
    if (const std::optional<int> file = std::exchange(file_, std::nullopt)) {
        session_.library().watchAgain(*file);
        emit session_.contentChanged();
    }
    emit changed();
}

void Live::pause() {
    paused_ = isFollowing();
    selectTime(session_, shownRange(session_, Dimension::Time));
    emit changed();
}

void Live::resume() {
    session_.edit([](Workspace& workspace) { workspace.selectionSeconds.reset(); });
    paused_ = false;
    emit changed();
}

void Live::setRecentSeconds(double seconds) {
    recentSeconds_ = seconds;
    emit changed();
}

bool Live::grows(const ChannelPointer& channel) const {
    if (!file_ || !channel)
        return false;
    std::vector<int> ids = dependentsOf(session_.workspace(), *file_);
    ids.push_back(*file_);
    return std::ranges::any_of(ids, [&](int id) {
        const std::shared_ptr<const Recording> recording = session_.library().recording(id);
        return recording && !recording.owner_before(channel) && !channel.owner_before(recording);
    });
}

/// A zoom changes how much scrolls by. A move that keeps the length is a look back, which pauses.
void Live::followView() {
    if (!isScrolling() || movesView_)
        return;
    const std::optional<Interval> chosen = session_.workspace().view.seconds;
    const Interval whole = axisInView(session_, Dimension::Time).bounds;
    const double shownBefore = std::min(spanSeconds_.value_or(HUGE_VAL), whole.size());
    const Interval shown = shownRange(session_, Dimension::Time);
    if (std::abs(shown.size() - shownBefore) > 0.02 * shownBefore) {
        spanSeconds_ = chosen ? std::optional(shown.size()) : std::nullopt;
    } else if (whole.high - shown.high > 0.01 * shown.size()) {
        paused_ = true;
        emit session_.contentChanged();
        emit changed();
    }
}

void Live::tick() {
    const bool waits = paused_ || session_.scans().isCatchingUp();
    const bool onlyChecks = file_ && waits && !stopping_;
    if (runner_.busy() || (onlyChecks && (sinceStep_.seconds() < longestWaitSeconds || !isSigmfName(path_))))
        return;
    sinceStep_ = {};
    std::vector<CatchUp> catchUps;
    if (isScrolling()) {
        catchUps.push_back(session_.scans().catchUp());
        for (const std::shared_ptr<PaneModel>& model : session_.panes().models())
            if (CatchUp own = model->catchUp())
                catchUps.push_back(std::move(own));
    }
    // A step is too small to repay a trip to the GPU, unless the user insists.
    Backend& backend = session_.backendChoice() == BackendChoice::Gpu
                           ? session_.backend()
                           : session_.engine().backend(BackendChoice::Cpu);
    const auto work = [follower = follower_, file = file_, catchUps, &backend, onlyChecks,
                       isLast = stopping_ && !isRecorders_, workspace = session_.workspace(),
                       shown = session_.library().recordings(), active = session_.activeChannel(),
                       span = spanSeconds_, start = file_ ? session_.startOf({*file_}) : 0,
                       recent = recentSeconds_](const Control& control) {
        Step step{isLast ? follower->finish(control) : follower->poll(control)};
        if (!file || !shown.contains(*file) || step.recording == shown.at(*file))
            return step;
        step.discards = discardedOf(*step.recording) != discardedOf(*shown.at(*file));
        if (onlyChecks && !step.discards)
            return step;
        step.snapshots.recordings = shown;
        step.snapshots.recordings[*file] = step.recording;
        deriveAgain(step.snapshots, workspace, *file, backend, control);
        const double end = start + durationOf(step.recording->channels.front()).high;
        if (span && end - *span > start)
            step.seconds = {end - *span, end};
        const Growth growth{successorsOf(shown, step.snapshots.recordings), step.seconds, recent, backend};
        for (const CatchUp& catchUp : catchUps)
            step.adoptions.push_back(catchUp(growth, control));
        if (const ChannelPointer longer = growth.of(active))
            step.peak = peakOf(backend, *longer, active->sampleCount(), control);
        return step;
    };
    runner_.start(
        work, [this](const Step& step) { take(step); }, [this](const std::exception& error) { fail(error); });
}

void Live::take(const Step& step) {
    sinceFailure_.reset();
    const bool hadProblem = !std::exchange(problem_, {}).isEmpty();
    const QScopedValueRollback moving(movesView_, true);
    if (!file_) {
        const Channel& lead = step.recording->channels.front();
        spanSeconds_ = lead.rateHz ? std::min(firstSpanSeconds, 1e8 / *lead.rateHz) : 1e6;
        if (replaced_ && session_.workspace().file(*replaced_) == nullptr)
            replaced_.reset();
        const auto first = std::make_shared<Recording>(*step.recording);
        first->warnings.clear();
        session_.library().show(replaced_, path_, options_, first, [this](int file) { file_ = file; });
    } else if (!step.snapshots.recordings.empty() && (!paused_ || stopping_ || step.discards)) {
        peak_ = step.peak;
        session_.library().grow(*file_, step.recording, step.snapshots.derived);
        for (const std::function<void()>& adopt : step.adoptions)
            adopt();
        session_.moveOn(paused_ ? session_.workspace().view.seconds : step.seconds);
    } else if (!hadProblem && !stopping_) {
        return;
    }
    if (!isRecorders_)
        tellWarnings(*step.recording);
    if (stopping_)
        end();
    else
        emit changed();
}

/// Those about the unfinished end change as it grows, so a warning has to last, or to be the finished file's.
void Live::tellWarnings(const Recording& recording) {
    std::erase_if(
        untold_, [&](const auto& entry) { return std::ranges::count(recording.warnings, entry.first) == 0; });
    for (const std::string& warning : recording.warnings)
        if ((stopping_ || untold_[warning].seconds() > patienceSeconds) && told_.insert(warning).second)
            session_.tell({Severity::Warning, pathText(path_.filename()) + ": " + toQString(warning)});
}

void Live::fail(const std::exception& error) {
    const auto* known = dynamic_cast<const Error*>(&error);
    const bool lasts = known == nullptr || known->kind() != ErrorKind::InputOutput;
    if (!sinceFailure_)
        sinceFailure_.emplace();
    if (lasts || (stopping_ && sinceFailure_->seconds() > patienceSeconds)) {
        session_.tell({Severity::Error, messageOf(error)});
        end();
    } else if (sinceFailure_->seconds() > patienceSeconds && problem_ != messageOf(error)) {
        problem_ = messageOf(error);
        emit changed();
    }
}

} // namespace sidelobe::ui
