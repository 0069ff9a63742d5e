#include "core/io/support/cache.h"

#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"
#include "core/io/support/recording_bytes.h"
#include "core/platform/system.h"
#include "core/platform/version.h"
#include "core/signal/text.h"

#include <QCryptographicHash>
#include <fmt/core.h>

#include <mutex>

namespace sidelobe::io {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Raise this when the layout of an entry changes, or what a reader makes of a file.
constexpr int cacheVersion = 4;
constexpr std::string_view entryExtension = ".samples";
/// An entry ends with its description, the description's digest and the description's offset.
constexpr int64_t digestBytes = 32;
constexpr int64_t footerBytes = digestBytes + 8;

std::string digestOf(std::string_view bytes) {
    const QByteArray digest = QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256);
    return digest.toHex().left(digestBytes).toStdString();
}

double capBytes() {
    constexpr double usual = 20e9;
    return parseNumber(environmentVariable("SIDELOBE_CACHE_BYTES").value_or("")).value_or(usual);
}

/// Removes what killed processes left, and then the least recently used entries until the rest fit the cap.
/// Returns the bytes that are left.
double trimCache(const Path& keep) {
    struct Entry {
        fs::file_time_type used;
        double bytes;
        Path path;
    };
    std::vector<Entry> entries;
    double total = 0;
    std::error_code failure;
    for (fs::directory_iterator file(keep.parent_path(), failure); file != fs::directory_iterator();
         file.increment(failure)) {
        std::error_code gone;
        const Entry entry{file->last_write_time(gone), double(file->file_size(gone)), file->path()};
        if (gone)
            continue;
        if (entry.path.extension() == entryExtension) {
            entries.push_back(entry);
            total += entry.bytes;
        } else if (entry.path.extension() == ".part" && entry.used < fs::file_time_type::clock::now() - 1h) {
            fs::remove(entry.path, gone);
        }
    }
    std::ranges::sort(entries, {}, &Entry::used);
    const double cap = capBytes();
    for (const Entry& entry : entries)
        if (total > cap && entry.path != keep && fs::remove(entry.path, failure))
            total -= entry.bytes;
    return total;
}

/// Listing a full cache for each of many small files would take longer than converting them.
void trimCacheIfDue(const Path& added, double addedBytes) {
    static std::mutex mutex;
    static Path folder;
    static double totalBytes = 0;
    static std::chrono::steady_clock::time_point listed;
    const std::scoped_lock lock(mutex);
    const auto now = std::chrono::steady_clock::now();
    totalBytes += addedBytes;
    // Other processes add entries too.
    if (folder == added.parent_path() && totalBytes <= capBytes() && now < listed + 10s)
        return;
    folder = added.parent_path();
    totalBytes = trimCache(added);
    listed = now;
}

/// Seldom, because a new time makes the GPU worker drop its resident copy.
void markUsed(const Path& entry) {
    std::error_code ignored;
    const auto now = fs::file_time_type::clock::now();
    if (fs::last_write_time(entry, ignored) < now - 1h)
        fs::last_write_time(entry, now, ignored);
}

} // namespace

CacheEntry::CacheEntry(const InputFile& input, const std::string& variant)
    : input_(input), stamp_(input.stamp()) {
    const std::string key =
        fmt::format("{} {}\n{}\n{} {}\n{}", cacheVersion, version(), toUtf8(absolutePath(input.path())),
                    stamp_.bytes, stamp_.modifiedNanoseconds, variant);
    entry_ = absolutePath(cacheFolder()) / "converted" / digestOf(key).append(entryExtension);
}

std::optional<Recording> CacheEntry::load() const {
    std::error_code ignored;
    if (!fs::exists(entry_, ignored))
        return std::nullopt;
    try {
        markUsed(entry_);
        const InputFile file(entry_);
        const int64_t footer = file.size() - footerBytes;
        ByteCursor cursor(file, footer);
        const std::string digest(cursor.bytes(digestBytes));
        cursor.seek(cursor.readSize());
        const std::string_view description = cursor.bytes(uint64_t(footer - cursor.position()));
        if (digestOf(description) != digest)
            return std::nullopt;
        return recordingFromBytes(description, entry_);
    } catch (const Error&) {
        return std::nullopt; // a damaged entry is made again
    }
}

Error CacheEntry::writeFailure(const std::string& cause) const {
    return fileError(input_.path(),
                     fmt::format("cannot be converted into the cache ({}). Make room in {}, or set "
                                 "SIDELOBE_CACHE_DIR to another folder.",
                                 cause, toUtf8(entry_.parent_path())));
}

const Path& CacheEntry::path() {
    if (!output_) {
        std::error_code ignored;
        fs::create_directories(entry_.parent_path(), ignored);
        try {
            output_ = std::make_unique<OutputFile>(entry_);
        } catch (const Error& error) {
            throw writeFailure(error.what());
        }
    }
    return output_->temporaryPath();
}

void CacheEntry::checkLimit(double moreBytes) const {
    if (double(size()) + moreBytes > double(limits::unpackedBytes(stamp_.bytes)))
        throw fileError(input_.path(), "would unpack to more than the limit, which is 1 GiB plus 1100 times "
                                       "the file's size. It may be damaged.");
}

void CacheEntry::expect(double bytes) {
    checkLimit(bytes);
    std::error_code unknown;
    const auto space = fs::space(path().parent_path(), unknown);
    if (!unknown && bytes > double(space.available))
        throw writeFailure(
            fmt::format("it needs {:.0f} MB, and {} MB are free", bytes / 1e6, space.available / 1'000'000));
}

/// The disk then works while the file is parsed, and commit() has little left to wait for.
void CacheEntry::flushInBackground() {
    constexpr int64_t worthwhileBytes = 8 << 20;
    if (size() < flushedBytes_ + worthwhileBytes ||
        (flushing_.valid() && flushing_.wait_for(0s) != std::future_status::ready))
        return;
    if (flushing_.valid())
        flushing_.get();
    flushedBytes_ = size();
    flushing_ = std::async(std::launch::async, &OutputFile::flush, output_.get());
}

int64_t CacheEntry::append(std::span<const std::byte> bytes) {
    checkLimit(double(bytes.size()));
    path();
    const int64_t offset = size();
    try {
        output_->write(bytes);
        flushInBackground();
    } catch (const Error& error) {
        throw writeFailure(error.what());
    }
    return offset;
}

void CacheEntry::commit(Recording& recording) {
    if (!output_)
        return;
    const Path temporary = output_->temporaryPath();
    const std::string description = recordingToBytes(recording, temporary);
    const int64_t descriptionOffset = size();
    try {
        if (flushing_.valid())
            flushing_.get();
        output_->write(description + digestOf(description));
        output_->write(std::as_bytes(std::span(&descriptionOffset, 1)));
        output_->commit();
    } catch (const Error& error) {
        // Windows cannot replace an entry that another process has just made and is reading.
        auto theirs = load();
        if (!theirs)
            throw writeFailure(error.what());
        recording = std::move(*theirs);
    }
    const int64_t entryBytes = descriptionOffset + std::ssize(description) + footerBytes;
    output_.reset();
    for (Channel& channel : recording.channels)
        if (channel.source.path == temporary)
            channel.source.path = entry_;
    trimCacheIfDue(entry_, double(entryBytes));
}

} // namespace sidelobe::io
