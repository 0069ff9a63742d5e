#include "core/base/platform/file.h"

#include "core/base/platform/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace sidelobe {
namespace {

Error lastError(const Path& path, const char* verb) {
    const std::string cause = std::generic_category().message(errno);
    return fileError(path, std::string("cannot be ") + verb + ": " + cause);
}

} // namespace

Path absolutePath(const Path& path) {
    std::error_code error;
    const Path absolute = std::filesystem::absolute(path, error);
    return error ? path : absolute;
}

InputFile::InputFile(const Path& path) : path_(path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        throw lastError(path, "opened");
    struct stat status {};
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(file);
        throw fileError(path, S_ISDIR(status.st_mode)
                                  ? "is a folder, not a file."
                                  : "is a pipe or a device. Save its data to a file first.");
    }
    handle_ = file;
}

void InputFile::borrow(LentFile lent) {
    handle_ = ::open(fmt::format("/proc/{}/fd/{}", lent.process, lent.handle).c_str(), O_RDONLY | O_CLOEXEC);
    if (handle_ < 0)
        throw lastError(path_, "opened");
}

InputFile::~InputFile() {
    if (!isMemory())
        ::close(int(handle_));
}

FileStamp InputFile::stampOnDisk() const {
    struct stat status {};
    if (fstat(int(handle_), &status) != 0)
        throw lastError(path_, "read");
    const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return {status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim), status.st_ino};
}

size_t InputFile::readFromDisk(int64_t offset, std::span<std::byte> out) const {
    size_t done = 0;
    while (done < out.size()) {
        const ssize_t count = pread(int(handle_), out.data() + done, out.size() - done, offset + off_t(done));
        if (count == 0)
            break;
        if (count > 0)
            done += size_t(count);
        else if (errno != EINTR)
            throw lastError(path_, "read");
    }
    return done;
}

void InputFile::markInUse() const {
    lockBytes(handle_, inUseByte, 1, false);
}

} // namespace sidelobe
