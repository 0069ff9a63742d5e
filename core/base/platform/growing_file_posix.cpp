#include "core/base/platform/growing_file.h"

#include "core/base/platform/file_writing.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace sidelobe {
namespace {

[[noreturn]] void fail(const Path& path, int code = errno) {
    if (code == EEXIST)
        throw existsAlready(path);
    throw fileError(path, "cannot be written: " + std::generic_category().message(code) + ".");
}

} // namespace

GrowingFile::GrowingFile(const Path& path, IfExists ifExists)
    : path_(path),
      handle_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | (ifExists == IfExists::Fail ? O_EXCL : 0),
                     0666)) {
    if (handle_ < 0)
        fail(path_);
    // A limit on the size of files is to give an error, and not end the process.
    std::signal(SIGXFSZ, SIG_IGN);
}

GrowingFile::~GrowingFile() {
    ::close(int(handle_));
}

void GrowingFile::writeAt(int64_t offset, std::span<const std::byte> bytes) {
    if (!writeAllAt(handle_, offset, bytes))
        fail(path_);
}

void GrowingFile::cutTo(int64_t bytes) {
    if (ftruncate(int(handle_), bytes) != 0)
        fail(path_);
}

bool GrowingFile::freeFirst(int64_t bytes) {
    return fallocate(int(handle_), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, bytes) == 0;
}

void GrowingFile::flush() {
    if (!flushToDisk(handle_))
        fail(path_);
}

} // namespace sidelobe
