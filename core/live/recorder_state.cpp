#include "core/live/recorder_state.h"

#include "core/base/platform/cache_file.h"
#include "core/base/platform/file_lock.h"
#include "core/io/description.h"
#include "core/io/export/output_path.h"
#include "core/project/batch/plan.h"

#include <thread>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* folderName = "recorders";
/// The recorder holds this byte of its state file.
constexpr int64_t recordingByte = 1;
/// The state has its room from the start, so that it can tell of a full disk.
constexpr size_t stateBytes = 8192;

std::string stateName(const Path& output) {
    std::error_code unknown;
    const Path absolute = absolutePath(filesWrittenFor(output).front());
    const Path real = fs::weakly_canonical(absolute, unknown);
    return digestOf(toUtf8(unknown ? absolute : real)) + ".state";
}

std::unique_ptr<InputFile> openIfThere(const Path& path) {
    try {
        return std::make_unique<InputFile>(path);
    } catch (const Error&) {
        return nullptr;
    }
}

std::unique_ptr<InputFile> openState(const Path& output) {
    const std::string name = stateName(output);
    auto usual = openIfThere(cacheFolderAt(CachePlace::Usual) / folderName / name);
    return usual ? std::move(usual) : openIfThere(cacheFolderAt(CachePlace::Temporary) / folderName / name);
}

bool isHeld(const InputFile& state) {
    return lockBytes(intptr_t(state.lend().handle), recordingByte, 1, false) == Locking::Busy;
}

void removeBeside(Path state, std::initializer_list<const char*> extensions) {
    std::error_code ignored;
    for (const char* extension : extensions)
        fs::remove(state.replace_extension(extension), ignored);
}

void removeScratch(const Path& state) {
    removeBeside(state, {"stop", "sigmf-data", "sigmf-meta"});
}

/// Removes the samples of recorders that were killed, and states that nobody will ask for any more.
void removeLeftovers(const Path& folder) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); entry != fs::directory_iterator();
         entry.increment(failure)) {
        const Path path = entry->path();
        const auto state = path.extension() == ".state" ? openIfThere(path) : nullptr;
        if (!state || isHeld(*state))
            continue;
        removeScratch(path);
        if (std::error_code gone; entry->last_write_time(gone) < fs::file_time_type::clock::now() - 24h)
            fs::remove(path, gone);
    }
}

std::string textIn(const InputFile& file) {
    std::string text(stateBytes, '\0');
    text.resize(file.readSome(0, std::as_writable_bytes(std::span(text))));
    return text;
}

} // namespace

bool isBeingRecorded(const Path& output) {
    const auto state = openState(output);
    return state && isHeld(*state);
}

void askToStop(const Path& output) {
    if (const auto state = openState(output); state && isHeld(*state))
        const GrowingFile request(Path(state->path()).replace_extension("stop"), GrowingFile::IfExists::Open);
}

std::optional<RecorderState> recorderState(const Path& output) {
    const auto file = openState(output);
    if (!file)
        return std::nullopt;
    const bool running = isHeld(*file);
    // It is written in place, so one reading may hold parts of two states.
    std::string text = textIn(*file);
    for (std::string again; (again = textIn(*file)) != text;)
        text = again;
    const Json json = io::objectFrom(text);
    if (json.size() == 0)
        return std::nullopt;
    RecorderState state{.rateHz = json["sample_rate"].numberOr(0),
                        .frames = json["frames"].integerOr(0),
                        .dropped = json["dropped"].integerOr(0),
                        .keptSeconds = io::numberFrom(json["kept_s"]),
                        .triggers = json["triggers"].integerOr(0),
                        .lastEvent = pathFromUtf8(json["last_event"].textOr()),
                        .lastReason = json["last_reason"].textOr(),
                        .ended = json["ended"].booleanOr(false),
                        .message = json["message"].textOr()};
    if (!running && !state.ended) {
        state.ended = true;
        state.message = "The recorder was killed, or crashed. What it had written is kept.";
    }
    return state;
}

void forgetRecorder(const Path& output) {
    if (const auto state = openState(output); state && !isHeld(*state)) {
        removeScratch(state->path());
        removeBeside(state->path(), {"state"});
    }
}

StateBoard::StateBoard(const Path& output) : path_(createCacheFile(folderName, stateName(output))->path()) {
    removeLeftovers(path_.parent_path());
    file_.emplace(path_, GrowingFile::IfExists::Open);
    // Whoever reads the state holds the byte for a moment.
    for (int tries = 0; lockBytes(file_->handle(), recordingByte, 1, true) == Locking::Busy; ++tries) {
        if (tries == 100)
            throw fileError(output, "is being recorded already. Choose another name.");
        std::this_thread::sleep_for(3ms);
    }
    post({});
}

StateBoard::~StateBoard() {
    removeScratch(path_);
}

void StateBoard::post(const RecorderState& state) {
    constexpr size_t mostText = 1000;
    std::string text = Json::object({{"sample_rate", state.rateHz},
                                     {"frames", state.frames},
                                     {"dropped", state.dropped},
                                     {"kept_s", state.keptSeconds},
                                     {"triggers", state.triggers},
                                     {"last_event", toUtf8(state.lastEvent)},
                                     {"last_reason", state.lastReason.substr(0, mostText)},
                                     {"ended", state.ended},
                                     {"message", state.message.substr(0, mostText)}})
                           .dumpLine();
    text.resize(stateBytes, ' ');
    try {
        file_->writeAt(0, text);
    } catch (const Error&) {
        return; // the samples matter more, and may be on another disk
    }
}

bool StateBoard::isAskedToStop() const {
    std::error_code unknown;
    return fs::exists(Path(path_).replace_extension("stop"), unknown);
}

Path StateBoard::scratchRecording() const {
    return Path(path_).replace_extension("sigmf-meta");
}

} // namespace sidelobe
