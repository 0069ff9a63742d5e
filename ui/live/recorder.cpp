#include "ui/live/recorder.h"

#include "core/base/platform/cache_file.h"
#include "core/base/platform/system.h"
#include "core/io/export/output_path.h"
#include "core/live/trigger/condition.h"
#include "core/project/batch/plan.h"
#include "core/project/workspace_file.h"
#include "ui/format.h"
#include "ui/session/live.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QMetaMethod>
#include <QProcess>

namespace sidelobe::ui {
namespace {

namespace fs = std::filesystem;

constexpr const char* folderName = "watched";
constexpr int pollMilliseconds = 50;
/// Until a recorder has said that it is there.
constexpr double patienceSeconds = 20;

/// A new name in the cache. What a power cut left there is removed.
Path scratchFile(const char* extension) {
    const QString name =
        QDateTime::currentDateTime().toString("'Live' yyyy-MM-dd HH.mm.ss.zzz'.'") + extension;
    const Path path = createCacheFile(folderName, name.toStdString())->path();
    const fs::file_time_type old = fs::file_time_type::clock::now() - std::chrono::days(7);
    for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path()))
        if (std::error_code gone; entry.last_write_time(gone) < old && !isBeingRecorded(entry.path()))
            fs::remove(entry.path(), gone);
    return path;
}

OpenOptions calibrationIn(OpenOptions options) {
    std::erase_if(options, [](const auto& option) {
        return std::ranges::count(calibrationOptions, option.first) == 0;
    });
    return options;
}

/// The trigger is to be calibrated as the window will show the samples.
Path saveForTrigger(Workspace workspace, const FileEntry* model, const OpenOptions& options) {
    if (const FileEntry* standIn = standInOf(workspace); model && (!standIn || standIn->id != model->id))
        workspace.active = {model->id, 0};
    if (const FileEntry* standIn = standInOf(workspace))
        workspace.file(standIn->id)->options = options;
    const Path path = scratchFile("sidelobe");
    saveWorkspace(path, workspace);
    return path;
}

void startDetached(const RecorderJob& job, const Path& output) {
    QStringList words{"record", "-o", pathText(output)};
    for (const auto& [name, value] : job.values)
        words << "--" + toQString(name) + '=' + toQString(value);
    words << toQString(job.source);
    QProcess process;
    process.setProgram(pathText(siblingProgram("sidelobe-cli")));
    process.setArguments(words);
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.setStandardOutputFile(QProcess::nullDevice());
    process.setStandardErrorFile(QProcess::nullDevice());
    if (!process.startDetached())
        throw fileError(siblingProgram("sidelobe-cli"), "cannot be started, so nothing is recorded.");
}

} // namespace

bool isWatched(const Path& path) {
    return std::ranges::any_of(std::array{CachePlace::Usual, CachePlace::Temporary}, [&](CachePlace place) {
        return path.parent_path() == cacheFolderAt(place) / folderName;
    });
}

Recorder::Recorder(Session& session, QObject* parent) : QObject(parent), session_(session) {
    setObjectName("recorder");
    connect(&timer_, &QTimer::timeout, this, &Recorder::poll);
    Live& live = session.live();
    connect(&live, &Live::began, this, [this, &live] {
        if (isRunning() || !isBeingRecorded(live.path()))
            return;
        output_ = live.path();
        hasBegun_ = true;
        state_ = recorderState(output_).value_or(RecorderState());
        timer_.start(pollMilliseconds);
    });
    connect(&session.library(), &Library::opened, this, [this, &live](int file) {
        const FileEntry* entry = session_.workspace().file(file);
        if (entry != nullptr && !live.follows(file) && isBeingRecorded(entry->path))
            session_.tell({Severity::Note, pathText(entry->path.filename()) + " is still being recorded.",
                           "Follow it", [&live, shown = *entry] { live.follow(shown.path, shown.options); }});
    });
}

Recorder::~Recorder() {
    if (job_)
        askToStop(output_);
}

QString Recorder::name() const {
    if (!job_ || !job_->output.empty())
        return pathText(output_.filename());
    return job_->source == "-" ? "Standard input" : toQString(job_->source);
}

void Recorder::start(RecorderJob job) {
    latest_ = job;
    if (job_)
        stop();
    if (job_) {
        next_ = std::move(job);
        return;
    }
    output_.clear();
    try {
        launch(std::move(job));
    } catch (const std::exception& error) {
        end(messageOf(error));
    }
}

void Recorder::stop() {
    next_.reset();
    stopping_ = isRunning();
    poll();
}

void Recorder::launch(RecorderJob job) {
    hasBegun_ = stopping_ = false;
    state_ = {};
    replaced_.reset();
    removeUnusedWatches();
    // Limits mean nothing without the calibration that they were set with.
    const FileEntry* model = job.onLimits ? standInOf(session_.workspace()) : nullptr;
    for (const FileEntry& entry : session_.workspace().files)
        if (const auto made = sources_.find(entry.path); made != sources_.end() && made->second == job.source)
            model = &entry;
    if (model != nullptr && isWatched(model->path) && sources_.contains(model->path) &&
        sources_.at(model->path) == job.source)
        replaced_ = model->id;
    if (model != nullptr)
        job.options = replaced_ ? model->options : calibrationIn(model->options);
    const bool triggers = job.onLimits || job.values.contains("trigger-level");
    if (job.onLimits || (triggers && model != nullptr))
        job.values["workspace"] = toUtf8(saveForTrigger(session_.workspace(), model, job.options));
    const Path output = job.output.empty() ? scratchFile("sigmf-meta") : absolutePath(job.output);
    if (job.output.empty()) {
        job.values["keep"] = std::to_string(job.keptSeconds);
        job.values["temporary"] = std::to_string(QCoreApplication::applicationPid());
    } else if (triggers) {
        job.values["keep"] = "all";
    }
    if (isBeingRecorded(output))
        throw fileError(output, "is being recorded already. Choose another name.");
    forgetRecorder(output);
    startDetached(job, output);
    output_ = output;
    sources_[output] = job.source;
    job_ = std::move(job);
    sinceLaunch_ = {};
    timer_.start(pollMilliseconds);
    emit changed();
}

void Recorder::poll() {
    if (!isRunning())
        return;
    Live& live = session_.live();
    const bool isUnseen = hasBegun_ && live.path() != output_;
    if (isUnseen && !job_ && !stopping_)
        return end({});
    if (stopping_ || (isUnseen && !keepsSamples()))
        askToStop(output_);
    const std::optional<RecorderState> now = recorderState(output_);
    if (!now)
        return sinceLaunch_.seconds() < patienceSeconds ? void() : end("The recorder did not start.");
    state_ = *now;
    if (job_ && state_.frames > 0 && !std::exchange(hasBegun_, true)) {
        live.follow(output_, job_->options, replaced_);
        emit began();
    }

    if (state_.ended)
        return end(toQString(state_.message));
    emit changed();
}

void Recorder::end(const QString& failure) {
    timer_.stop();
    if (isRunning() && session_.live().path() == output_)
        session_.live().stop();
    if (job_ && job_->values.contains("workspace")) {
        std::error_code gone;
        fs::remove(pathFromUtf8(job_->values.at("workspace")), gone);
    }
    const bool isWatch = job_ && job_->output.empty();
    const bool wasAsked = std::exchange(stopping_, false);
    output_.clear();
    job_.reset();
    const QString why =
        failure.isEmpty() && !hasBegun_ && !wasAsked ? "The source gave no samples." : failure;
    if (!why.isEmpty() && !hasBegun_ && isSignalConnected(QMetaMethod::fromSignal(&Recorder::failedToBegin)))
        emit failedToBegin(why);
    else if (!why.isEmpty())
        session_.tell({Severity::Error, why});
    if (state_.dropped > 0)
        session_.tell(
            {Severity::Warning, QString("%1 samples were dropped, and are a gap.").arg(state_.dropped)});
    if (isWatch && hasBegun_ && !next_)
        session_.tell(
            {Severity::Note, "What was watched is kept until this window closes. Export it to keep it."});
    emit changed();
    if (const std::optional<RecorderJob> next = std::exchange(next_, std::nullopt))
        start(*next);
}

void Recorder::removeUnusedWatches() {
    std::erase_if(sources_, [this](const auto& watch) {
        if (!isWatched(watch.first) ||
            std::ranges::count(session_.workspace().files, watch.first, &FileEntry::path) > 0)
            return false;
        std::error_code gone;
        for (const Path& path : filesWrittenFor(watch.first))
            fs::remove(path, gone);
        return true;
    });
}

} // namespace sidelobe::ui
