#include "core/base/platform/file.h"
#include "core/base/platform/file_writing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const Path& path, int code = errno) {
    const std::string cause = "cannot be written: " + std::generic_category().message(code);
    if (code == ENOSPC || code == EDQUOT)
        throw DiskFull(fileError(path, cause));
    throw fileError(path, cause);
}

/// As far as the file system and the user's rights allow. The file starts as its owner's alone.
void copyPermissions(const Path& from, const struct stat& old, int file) {
    constexpr mode_t group = S_IRWXG;
    mode_t mode = old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    // Another group must not get the old one's rights.
    if (fchown(file, old.st_uid, old.st_gid) != 0 && fchown(file, uid_t(-1), old.st_gid) != 0)
        mode &= ~group | (mode & S_IRWXO) << 3;
    constexpr const char* listName = "system.posix_acl_access";
    std::vector<char> list(1 << 16);
    if (const ssize_t bytes = getxattr(from.c_str(), listName, list.data(), list.size()); bytes > 0)
        fsetxattr(file, listName, list.data(), size_t(bytes), 0);
    else
        fremovexattr(file, listName);
    fchmod(file, mode);
}

} // namespace

Path OutputFile::writableTarget() const {
    // This also fails on a loop of links, and on a link that the system does not let this user follow.
    struct stat old {};
    if (stat(path_.c_str(), &old) != 0) {
        if (errno != ENOENT)
            fail(path_);
    } else if ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
               (faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0 && errno == EACCES)) {
        throw fileError(path_, "is write-protected. Choose another name, or allow writing to it.");
    }
    Path target = path_;
    std::error_code noLink;
    for (int links = 0; links < 40; ++links) {
        const Path next = fs::read_symlink(target, noLink);
        if (noLink)
            return target;
        target = target.parent_path() / next;
    }
    fail(path_, ELOOP);
}

bool OutputFile::createTemporary(Audience audience) {
    struct stat old {};
    const bool replaces = audience == Audience::Usual && stat(target_.c_str(), &old) == 0;
    handle_ = ::open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                     replaces || audience == Audience::Private ? 0600 : 0666);
    if (handle_ < 0 && errno != EEXIST)
        fail(path_);
    if (handle_ >= 0 && replaces)
        copyPermissions(target_, old, int(handle_));
    return handle_ >= 0;
}

void OutputFile::writeAll(int64_t offset, std::span<const std::byte> bytes) {
    if (!writeAllAt(handle_, offset, bytes))
        fail(path_);
}

void OutputFile::flush() {
    if (!flushToDisk(handle_))
        fail(path_);
}

void OutputFile::close() noexcept {
    if (handle_ >= 0)
        ::close(int(handle_));
    handle_ = -1;
}

void makePrivateFolder(const Path& folder) {
    const Path named = folder.has_filename() ? folder : folder.parent_path();
    std::error_code ignored;
    fs::create_directories(named.parent_path(), ignored);
    struct stat link {};
    struct stat status {};
    if ((mkdir(named.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(named.c_str(), &link) != 0 ||
        stat(named.c_str(), &status) != 0)
        fail(folder);
    if (!S_ISDIR(status.st_mode))
        fail(folder, ENOTDIR);
    if (status.st_uid != geteuid() || (link.st_uid != geteuid() && link.st_uid != 0))
        throw fileError(folder, "belongs to another user");
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        chmod(named.c_str(), status.st_mode & S_IRWXU);
}

} // namespace sidelobe
