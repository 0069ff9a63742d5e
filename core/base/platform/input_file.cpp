#include "core/base/platform/file.h"

#include "core/base/platform/host.h"
#include "core/base/platform/process_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <thread>

namespace sidelobe {
namespace {

/// A recorder rewrites the sizes in its header as the file grows.
constexpr int64_t headerBytes = 4096;

/// FNV-1a, which is the same on every machine.
class Digest {
public:
    void add(std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes)
            value = (value ^ uint64_t(byte)) * 0x100000001b3;
    }

    void add(const InputFile& file, int64_t offset, int64_t count) {
        std::array<std::byte, headerBytes> block{};
        add(std::span(block).first(file.readSome(offset, std::span(block).first(size_t(count)))));
    }

    uint64_t value = 0xcbf29ce484222325;
};

/// Of stretches that are spread evenly from the end of the header to `end`.
uint64_t probe(const InputFile& file, int64_t end) {
    constexpr int64_t stretches = 16;
    const int64_t first = std::min(headerBytes, end / 2);
    const int64_t bytes = std::min<int64_t>(1024, (end - first + stretches - 1) / stretches);
    Digest digest;
    for (int64_t index = 0; index < stretches; ++index)
        digest.add(file, first + (end - first - bytes) * index / (stretches - 1), bytes);
    return digest.value;
}

} // namespace

struct InputFile::Watch {
    FileStamp noted;
    uint64_t probed = 0;
    uint64_t state = 0;

    std::mutex mutex;
    FileStamp accepted; ///< the latest that was found harmless
    bool spoilt = false;

    bool isHarmless(const InputFile& file, const FileStamp& now) const {
        if (now.bytes < accepted.bytes)
            return false;
        if (now.bytes == noted.bytes && now.modifiedNanoseconds != noted.modifiedNanoseconds) {
            // A write that appends sets the time a moment before the size.
            for (int waits = 0; waits < 200 && file.size() <= noted.bytes; ++waits)
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            if (file.size() <= noted.bytes)
                return false;
        }
        // The stamp cannot tell growth from a longer file written over this one, nor a new name or mode from
        // new contents under the old date.
        return probe(file, noted.bytes) == probed;
    }
};

InputFile::InputFile(Path name, std::span<const std::byte> memory)
    : path_(std::move(name)), memory_{.address = reinterpret_cast<intptr_t>(memory.data()),
                                      .bytes = std::ssize(memory)} {}

InputFile::InputFile(Path path, LentFile lent) : path_(std::move(path)) {
    if (lent.address != 0)
        memory_ = lent;
    else
        borrow(lent);
}

LentFile InputFile::lend() const {
    return {processId(), handle_, memory_.address, memory_.bytes};
}

FileStamp InputFile::stamp() const {
    return isMemory() ? FileStamp{.bytes = memory_.bytes} : stampOnDisk();
}

std::span<const std::byte> InputFile::ownMemory() const {
    if (memory_.process != 0)
        return {};
    return {std::bit_cast<const std::byte*>(memory_.address), size_t(memory_.bytes)};
}

size_t InputFile::readSome(int64_t offset, std::span<std::byte> out) const {
    if (!isMemory())
        return readFromDisk(offset, out);
    if (offset < 0 || offset >= memory_.bytes)
        return 0;
    out = out.first(std::min(out.size(), size_t(memory_.bytes - offset)));
    if (memory_.process == 0)
        std::copy_n(ownMemory().data() + offset, out.size(), out.data());
    else
        readMemoryOf(memory_.process, memory_.address + offset, out);
    return out.size();
}

void InputFile::read(int64_t offset, std::span<std::byte> out) const {
    if (readSome(offset, out) != out.size())
        throw fileError(path_,
                        fmt::format("the file ends at byte {}, before its data does. If it was changed "
                                    "while open, open it again.",
                                    size()));
}

void InputFile::watch() {
    watch_ = std::make_shared<Watch>();
    const FileStamp noted = watch_->noted = watch_->accepted = stamp();
    watch_->probed = probe(*this, noted.bytes);
    Digest digest{watch_->probed};
    digest.add(*this, 0, std::min(headerBytes, noted.bytes));
    digest.add(std::as_bytes(std::span(&noted, 1)));
    watch_->state = digest.value;
}

std::string InputFile::watchedState() const {
    return fmt::format("{} bytes, state {:016x}", watch_->noted.bytes, watch_->state);
}

void InputFile::checkUnchanged() const {
    if (!watch_)
        return;
    FileStamp now = stamp();
    const std::scoped_lock lock(watch_->mutex);
    if (now != watch_->accepted && !watch_->spoilt) {
        // Another thread may have accepted a later stamp meanwhile.
        now = stamp();
        watch_->spoilt = !watch_->isHarmless(*this, now);
        watch_->accepted = now;
    }
    if (watch_->spoilt)
        throw fileError(path_, "was changed while it was open, and old samples would be mixed with new ones. "
                               "Open it again.");
}

} // namespace sidelobe
