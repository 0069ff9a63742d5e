#include "ui/session/library.h"

#include "core/project/ready_layouts.h"
#include "ui/format.h"
#include "ui/session/deriver.h"
#include "ui/session/live.h"

#include <QMetaMethod>

namespace sidelobe::ui {
namespace {

constexpr int watchMilliseconds = 2000;

/// None for a file that cannot be opened.
std::vector<std::optional<FileStamp>> stampsOf(const Recording& recording) {
    std::vector<std::optional<FileStamp>> stamps;
    for (const Path& path : recording.files) {
        try {
            FileStamp stamp = InputFile(path).stamp();
            // A new mode or a backup's mark is no news. Reading finds out if there was more to it.
            stamp.changedNanoseconds = 0;
            stamps.emplace_back(stamp);
        } catch (const Error&) {
            stamps.emplace_back();
        }
    }
    return stamps;
}

} // namespace

Library::Library(Session& session)
    : session_(session), opener_(session.jobs(), "Opening"), watcher_(session.jobs(), {}),
      deriver_(std::make_unique<Deriver>(session, [this] { emit changed(); })) {
    connect(&session, &Session::contentChanged, this, [this] {
        std::erase_if(opened_, [&](const auto& entry) { return !session_.workspace().file(entry.first); });
        if (deriver_->follow(openFiles()))
            emit changed();
    });
    connect(&opener_, &JobRunner::cancelled, this, [this] {
        for (const Request& request : std::exchange(requests_, {}))
            if (request.file && !recording(*request.file))
                opened_[*request.file].problem = "Opening was cancelled.";
        announce();
    });
    connect(&watchTimer_, &QTimer::timeout, this, &Library::checkFiles);
    watchTimer_.start(watchMilliseconds);
}

Library::~Library() = default;

void Library::announce() {
    deriver_->follow(openFiles());
    emit changed();
}

void Library::open(const Path& path, const OpenOptions& options, bool activate) {
    enqueue({std::nullopt, absolutePath(path), options, activate});
}

void Library::reopen(int file, const Path& path, const OpenOptions& options) {
    enqueue({file, absolutePath(path), options});
}

void Library::relocate(int file, const Path& path) {
    const Workspace& workspace = session_.workspace();
    const FileEntry* moved = workspace.file(file);
    if (!moved)
        return;
    reopen(file, path, moved->options);
    for (const FileEntry& other : workspace.files)
        if (other.id != file && !problem(other.id).isEmpty())
            if (const Path found = relocated(other.path, moved->path, path); !found.empty())
                reopen(other.id, found, other.options);
}

void Library::show(std::optional<int> file, const Path& path, const OpenOptions& options,
                   std::shared_ptr<const Recording> recording, const std::function<void(int)>& named) {
    accept({file, path, options, true}, {std::move(recording)}, named);
}

void Library::grow(int file, std::shared_ptr<const Recording> recording,
                   std::span<const std::pair<Derivation, std::shared_ptr<const Recording>>> derived) {
    opened_[file] = {std::move(recording)};
    deriver_->take(openFiles(), derived);
}

void Library::watchAgain(int file) {
    if (const auto found = opened_.find(file); found != opened_.end() && found->second.recording)
        found->second.stamps = stampsOf(*found->second.recording);
}

void Library::reopenAll() {
    opener_.stop();
    requests_.clear();
    opened_.clear();
    for (const FileEntry& entry : session_.workspace().files)
        reopen(entry.id, entry.path, entry.options);
    announce();
}

std::shared_ptr<const Recording> Library::recording(int file) const {
    if (opened_.contains(file))
        return opened_.at(file).recording;
    return deriver_->ready().contains(file) ? deriver_->ready().at(file) : nullptr;
}

OpenRecordings Library::openFiles() const {
    OpenRecordings files;
    for (const auto& [file, entry] : opened_)
        if (entry.recording)
            files[file] = entry.recording;
    return files;
}

OpenRecordings Library::recordings() const {
    OpenRecordings all = deriver_->ready();
    all.merge(openFiles());
    return all;
}

ChannelPointer Library::channel(ChannelRef channel) const {
    const std::shared_ptr<const Recording> whole = recording(channel.file);
    if (!whole || channel.channel >= std::ssize(whole->channels))
        return nullptr;
    return {whole, &whole->channels[channel.channel]};
}

QString Library::problem(int file) const {
    if (!session_.workspace().derivedChannel(file))
        return opened_.contains(file) ? opened_.at(file).problem : QString();
    if (recording(file) || !deriver_->problem(file).isEmpty())
        return deriver_->problem(file);
    for (const int source : withSources(session_.workspace(), {file})) {
        const bool failed =
            opened_.contains(source) ? !opened_.at(source).recording : !deriver_->problem(source).isEmpty();
        if (failed)
            return "One of the channels that it is made from is missing.";
    }
    return {};
}

void Library::enqueue(Request request) {
    requests_.push_back(std::move(request));
    openNext();
}

void Library::openNext() {
    if (requests_.empty() || opener_.active())
        return;
    const Request request = requests_.front();
    opener_.setLabel({"Opening", pathText(request.path.filename())});
    opener_.start(
        [request](const Control& control) {
            auto recording =
                std::make_shared<const Recording>(openRecording(request.path, request.options, control));
            return Opened{recording, stampsOf(*recording)};
        },
        [this, request](Opened result) {
            requests_.pop_front();
            openNext();
            accept(request, std::move(result));
        },
        [this, request](const std::exception& error) {
            requests_.pop_front();
            openNext();
            refuse(request, error);
        });
}

void Library::accept(const Request& request, Opened result, const std::function<void(int)>& named) {
    Workspace workspace = session_.workspace();
    const auto known = std::ranges::find_if(workspace.files, [&](const FileEntry& entry) {
        return request.file ? entry.id == *request.file
                            : entry.path == request.path && entry.options == request.options;
    });
    if (request.file && known == workspace.files.end())
        return;
    const int file = known != workspace.files.end() ? known->id : workspace.addFile({}, {});
    workspace.file(file)->path = request.path;
    workspace.file(file)->options = request.options;

    const std::shared_ptr<const Recording> whole = result.recording;
    const auto isGone = [&](ChannelRef channel) {
        return channel.file == file && channel.channel >= std::ssize(whole->channels);
    };
    std::erase_if(workspace.overlays, isGone);
    if (request.activate || !workspace.active || isGone(*workspace.active)) {
        workspace.active = {file, 0};
        workspace.view = {};
        workspace.selectionSeconds.reset();
        if (!request.file)
            arrangeFor(workspace, *whole);
    }
    opened_[file] = std::move(result);
    session_.edit([&](Workspace& edited) {
        edited = workspace;
        if (named)
            named(file);
    });
    announce();
    emit opened(file);
    for (const std::string& warning : whole->warnings)
        session_.tell({Severity::Warning, pathText(request.path.filename()) + ": " + toQString(warning)});
}

void Library::refuse(const Request& request, const std::exception& error) {
    const FileEntry* entry = request.file ? session_.workspace().file(*request.file) : nullptr;
    const auto* unclear = dynamic_cast<const NeedsOptions*>(&error);
    if (entry && !recording(entry->id)) {
        opened_[entry->id].problem = messageOf(error);
        announce();
        emit problemFound(entry->id, messageOf(error), true);
    } else if (unclear && isSignalConnected(QMetaMethod::fromSignal(&Library::needsOptions))) {
        emit needsOptions(request.path, request.options, messageOf(error), toQString(unclear->option()));
    } else {
        session_.tell({Severity::Error, messageOf(error)});
    }
}

void Library::checkFiles() {
    // A network share that has dropped may take long to answer.
    if (watcher_.busy() || opened_.empty())
        return;
    watcher_.start(
        [watched = opened_](const Control&) {
            std::map<int, Opened> now = watched;
            for (auto& [file, entry] : now)
                if (entry.recording)
                    entry.stamps = stampsOf(*entry.recording);
            return now;
        },
        [this](const std::map<int, Opened>& now) {
            for (const auto& [file, entry] : now)
                if (entry.recording && entry.recording == recording(file) && !session_.live().follows(file))
                    compareStamps(file, entry.stamps);
        });
}

void Library::compareStamps(int file, const std::vector<std::optional<FileStamp>>& now) {
    Opened& entry = opened_.at(file);
    const auto [before, after] = std::ranges::mismatch(entry.stamps, now);
    const bool differs = after != now.end();
    const bool missing = differs && !*after;
    QString message;
    if (differs) {
        message = pathText(entry.recording->files[after - now.begin()]);
        if (missing)
            message += " has been moved or removed. What is on screen and your work are kept.";
        else if (*before && (*after)->bytes < (*before)->bytes)
            message += " has shrunk since it was opened. What is on screen and your work are kept.";
        else
            message += " has changed since it was opened.";
    }
    if (std::exchange(entry.problem, message) == message)
        return;
    announce();
    if (differs)
        emit problemFound(file, message, missing);
}

} // namespace sidelobe::ui
