#include "core/project/batch/shards.h"

#include "core/base/platform/file.h"
#include "core/project/batch/index.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;

constexpr const char* format = "sidelobe-batch-shard";
constexpr int version = 1;

Path notePath(const Path& folder, Shard shard) {
    return folder / "shards" / fmt::format("{}-of-{}.json", shard.index, shard.count);
}

void readNote(const Path& path, const std::function<void(const Json&)>& use) {
    readVersionedJson(path, format, version, use);
}

Path newestNote(const Path& folder) {
    std::error_code absent;
    std::optional<fs::directory_entry> newest;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "shards", absent))
        if (entry.path().extension() == ".json" &&
            (!newest || entry.last_write_time() > newest->last_write_time()))
            newest = entry;
    if (!newest)
        throw fileError(folder,
                        "no shard has finished here. Run batch with --shard K/N and this folder as -o.");
    return newest->path();
}

} // namespace

void withdrawShard(const Path& folder, Shard shard) {
    std::error_code absent;
    fs::remove(notePath(folder, shard), absent);
}

void noteShard(const Path& folder, Shard shard, const std::vector<BatchFile>& files, const Summary& own) {
    // Shards belong together if they had the same settings and shared out the same files.
    std::string run = digestOf(own.settings);
    for (const BatchFile& file : files)
        run += fmt::format("\n{} {}", file.bytes, file.name);
    Json note = Json::object(
        {{"format", format}, {"version", version}, {"shards", shard.count}, {"run", digestOf(run)}});
    note.update(contentsOf(own));
    fs::create_directories(folder / "shards");
    OutputFile out(notePath(folder, shard));
    out.write(note.dump());
    out.commit();
}

Summary joinShards(const Path& folder) {
    Summary summary;
    int count = 0;
    std::string run;
    readNote(newestNote(folder), [&](const Json& note) {
        count = int(note["shards"].integer());
        run = note["run"].text();
        readSettings(note, summary);
    });
    std::vector<int> missing;
    std::vector<int> stale;
    for (int index = 0; index < count; ++index) {
        const Path path = notePath(folder, {index, count});
        if (!fs::exists(path)) {
            missing.push_back(index);
            continue;
        }
        readNote(path, [&](const Json& note) {
            if (note["run"].text() != run)
                stale.push_back(index);
            addFiles(note, summary);
        });
    }
    if (!missing.empty() || !stale.empty())
        throw fileError(
            folder,
            fmt::format("of {} shards, {}{}run those, and merge again.", count,
                        missing.empty() ? ""
                                        : fmt::format("these are missing: {}; ", fmt::join(missing, ", ")),
                        stale.empty() ? ""
                                      : fmt::format("these had other files or settings than the latest: {}; ",
                                                    fmt::join(stale, ", "))));
    std::ranges::sort(summary.files, [](const SummaryFile& one, const SummaryFile& other) {
        return one.name == other.name ? one.resultName < other.resultName : comesBefore(one.name, other.name);
    });
    return summary;
}

} // namespace sidelobe
