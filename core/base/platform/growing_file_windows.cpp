#include "core/base/platform/growing_file.h"

#include "core/base/platform/file_writing.h"
#include "core/base/platform/win32.h"

#include <winioctl.h>

namespace sidelobe {
namespace {

using win32::toHandle;

[[noreturn]] void fail(const Path& path, DWORD code = GetLastError()) {
    if (code == ERROR_FILE_EXISTS)
        throw existsAlready(path);
    throw fileError(path, "cannot be written: " + win32::errorText(code) + ".");
}

} // namespace

GrowingFile::GrowingFile(const Path& path, IfExists ifExists)
    : path_(path),
      handle_(win32::toNumber(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, win32::shareAll,
                                          nullptr, ifExists == IfExists::Fail ? CREATE_NEW : OPEN_ALWAYS,
                                          FILE_ATTRIBUTE_NORMAL, nullptr))) {
    if (handle_ == -1)
        fail(path_);
}

GrowingFile::~GrowingFile() {
    CloseHandle(toHandle(handle_));
}

void GrowingFile::writeAt(int64_t offset, std::span<const std::byte> bytes) {
    if (!writeAllAt(handle_, offset, bytes))
        fail(path_);
}

void GrowingFile::cutTo(int64_t bytes) {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = bytes;
    if (!SetFileInformationByHandle(toHandle(handle_), FileEndOfFileInfo, &end, sizeof end))
        fail(path_);
}

bool GrowingFile::freeFirst(int64_t bytes) {
    FILE_ZERO_DATA_INFORMATION range{};
    range.BeyondFinalZero.QuadPart = bytes;
    DWORD unused = 0;
    return DeviceIoControl(toHandle(handle_), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &unused, nullptr) &&
           DeviceIoControl(toHandle(handle_), FSCTL_SET_ZERO_DATA, &range, sizeof range, nullptr, 0, &unused,
                           nullptr);
}

void GrowingFile::flush() {
    if (!flushToDisk(handle_))
        fail(path_);
}

} // namespace sidelobe
