#include "core/base/platform/file.h"
#include "core/base/platform/file_lock.h"
#include "core/base/platform/unfinished.h"

#include <algorithm>
#include <utility>

namespace sidelobe {

namespace fs = std::filesystem;

OutputFile::OutputFile(const Path& path, Audience audience, MakeRoom makeRoom)
    : path_(path), target_(path), makeRoom_(std::move(makeRoom)) {
    std::error_code ignored;
    const auto status = fs::status(path, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status))
        throw fileError(path, "cannot be written, because it is a folder or a device.");
    if (audience == Audience::Usual)
        target_ = writableTarget();
    sweepIfDue(target_.parent_path());
    try {
        retryWithRoom(1, [&] { start(audience); });
    } catch (...) {
        discard();
        throw;
    }
}

OutputFile::~OutputFile() {
    discard();
}

void OutputFile::start(Audience audience) {
    std::error_code ignored;
    // Until the file is marked, another process's sweep may take it for a leftover.
    do {
        discard();
        temporary_ = target_.parent_path() / unfinishedName();
        noteUnfinished(temporary_);
    } while (!createTemporary(audience) || lockBytes(handle_, inUseByte, 1, false) == Locking::Busy ||
             !fs::exists(temporary_, ignored));
}

void OutputFile::discard() noexcept {
    const bool created = handle_ != -1;
    close();
    std::error_code ignored;
    if (created)
        fs::remove(temporary_, ignored);
    forgetUnfinished(std::exchange(temporary_, {}));
}

void OutputFile::retryWithRoom(int64_t bytes, const std::function<void()>& work) const {
    for (;;) {
        try {
            return work();
        } catch (const DiskFull&) {
            // Asking for more as the file grows keeps the requests few.
            if (!makeRoom_ || !makeRoom_(std::max(bytes, size_ / 4)))
                throw;
        }
    }
}

void OutputFile::writeAt(int64_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty())
        return;
    retryWithRoom(std::ssize(bytes), [&] { writeAll(offset, bytes); });
    size_ = std::max(size_, offset + std::ssize(bytes));
}

void OutputFile::commit() {
    flush();
    commitUnflushed();
}

void OutputFile::commitUnflushed() {
    std::error_code error;
    fs::rename(temporary_, target_, error);
    if (std::error_code failure; error && fs::is_regular_file(target_, failure)) {
        // Windows lets a file that is being read be moved, but not replaced.
        const Path aside = target_.parent_path() / unfinishedName();
        fs::rename(target_, aside, failure);
        if (!failure) {
            fs::rename(temporary_, target_, error);
            if (error)
                fs::rename(aside, target_, failure);
            else
                fs::remove(aside, failure);
        }
    }
    if (error)
        throw fileError(path_, "cannot be written: " + error.message());
    close();
    discard();
}

} // namespace sidelobe
