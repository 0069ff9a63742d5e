#include "core/platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

InputFile::~InputFile() {
    ::close(int(handle_));
}

FileStamp InputFile::stamp() const {
    struct stat status {};
    if (fstat(int(handle_), &status) != 0)
        throw lastError(path_, "read");
    return {status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

size_t InputFile::readSome(int64_t offset, std::span<std::byte> out) const {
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

bool OutputFile::createTemporary() {
    handle_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (handle_ < 0 && errno != EEXIST)
        throw lastError(path_, "written");
    return handle_ >= 0;
}

void OutputFile::writeAt(int64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(int(handle_), bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            throw lastError(path_, "written");
        offset += count;
        bytes = bytes.subspan(size_t(count));
        size_ = std::max(size_, offset);
    }
}

void OutputFile::flush() {
    if (fsync(int(handle_)) != 0 && errno != EINVAL)
        throw lastError(path_, "written");
}

void OutputFile::close() noexcept {
    if (handle_ >= 0)
        ::close(int(handle_));
    handle_ = -1;
}

} // namespace sidelobe
