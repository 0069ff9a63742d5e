#include "core/base/platform/unfinished.h"

#include "core/base/platform/file_lock.h"
#include "core/base/platform/system.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <random>
#include <set>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view prefix = ".sidelobe-";

struct Registry {
    std::mutex mutex;
    std::set<Path> unfinished;
    std::map<Path, std::chrono::steady_clock::time_point> swept;
    /// How the names from this computer start.
    const std::string ownPrefix =
        fmt::format("{}{:08x}-", prefix, uint32_t(std::hash<std::string>()(hostName())));
    std::atomic<uint32_t> nextNumber = std::random_device()();
};

/// It is never destroyed, since a signal may come while the program ends.
Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

void removeIfAbandoned(const fs::directory_entry& entry) {
    std::error_code failure;
    if (entry.path().extension() != ".part" || !entry.is_regular_file(failure))
        return;
    const std::string name = toUtf8(entry.path().filename());
    const auto written = entry.last_write_time(failure);
    if (!name.starts_with(prefix) || failure)
        return;
    const auto age = fs::file_time_type::clock::now() - written;
    const FileLock lock(entry.path(), FileLock::IfMissing::Fail);
    const Locking locking = lock.take(inUseByte, 1);
    // A share may keep each computer's locks to itself, or have none.
    if ((locking == Locking::Held && (name.starts_with(registry().ownPrefix) || age > 1h)) ||
        (locking == Locking::Unsupported && age > 24h))
        fs::remove(entry.path(), failure);
}

} // namespace

std::string unfinishedName() {
    return fmt::format("{}{:08x}.part", registry().ownPrefix, registry().nextNumber++);
}

void noteUnfinished(const Path& path) {
    const std::scoped_lock lock(registry().mutex);
    registry().unfinished.insert(path);
}

void forgetUnfinished(const Path& path) {
    const std::scoped_lock lock(registry().mutex);
    registry().unfinished.erase(path);
}

void exitWithoutUnfinished(int exitCode) {
    const std::scoped_lock lock(registry().mutex);
    std::error_code ignored;
    for (const Path& path : registry().unfinished)
        fs::remove(path, ignored);
    std::_Exit(exitCode);
}

void sweep(const Path& folder) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure);
         entry != fs::directory_iterator(); entry.increment(failure))
        removeIfAbandoned(*entry);
}

void sweepIfDue(const Path& folder) {
    {
        const auto now = std::chrono::steady_clock::now();
        const std::scoped_lock lock(registry().mutex);
        std::erase_if(registry().swept, [&](const auto& earlier) { return now > earlier.second + 1min; });
        if (!registry().swept.emplace(folder, now).second)
            return;
    }
    sweep(folder);
}

bool removeUnlessInUse(const Path& path) {
    const FileLock lock(path, FileLock::IfMissing::Fail);
    std::error_code failure;
    return lock.take(inUseByte, 1) != Locking::Busy && fs::remove(path, failure);
}

} // namespace sidelobe
