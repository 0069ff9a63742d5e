#include "core/platform/file.h"

#include "core/platform/win32.h"

#include <algorithm>

namespace sidelobe {
namespace {

using win32::toHandle;

Error lastError(const Path& path, const char* verb, DWORD code = GetLastError()) {
    return fileError(path, std::string("cannot be ") + verb + ": " + win32::errorText(code));
}

OVERLAPPED requestAt(int64_t offset) {
    OVERLAPPED request{};
    request.Offset = DWORD(offset);
    request.OffsetHigh = DWORD(offset >> 32);
    return request;
}

int64_t joined(DWORD high, DWORD low) {
    return int64_t(uint64_t(high) << 32 | low);
}

bool isFolder(const Path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

} // namespace

Path absolutePath(const Path& path) {
    std::wstring absolute(win32::mostCharacters, L'\0');
    absolute.resize(GetFullPathNameW(path.c_str(), win32::mostCharacters, absolute.data(), nullptr));
    return absolute.empty() ? path : Path(absolute);
}

InputFile::InputFile(const Path& path) : path_(path) {
    if (isFolder(path))
        throw fileError(path, "is a folder, not a file.");
    // A recorder may still be writing the file. Without FILE_FLAG_OVERLAPPED, threads would read in turn.
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING,
                              FILE_FLAG_OVERLAPPED, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        throw lastError(path, "opened");
    if (GetFileType(file) != FILE_TYPE_DISK) {
        CloseHandle(file);
        throw fileError(path, "is a pipe or a device. Save its data to a file first.");
    }
    handle_ = win32::toNumber(file);
}

InputFile::~InputFile() {
    CloseHandle(toHandle(handle_));
}

FileStamp InputFile::stamp() const {
    BY_HANDLE_FILE_INFORMATION status{};
    if (!GetFileInformationByHandle(toHandle(handle_), &status))
        throw lastError(path_, "read");
    // Windows counts ticks of 100 ns from the year 1601, which as nanoseconds would overflow.
    constexpr int64_t ticksBefore1970 = 116'444'736'000'000'000;
    const int64_t ticks = joined(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);
    return {joined(status.nFileSizeHigh, status.nFileSizeLow),
            int64_t(uint64_t(ticks - ticksBefore1970) * 100)};
}

size_t InputFile::readSome(int64_t offset, std::span<std::byte> out) const {
    // Windows gives negative offsets meanings of their own.
    if (offset < 0)
        throw lastError(path_, "read", ERROR_NEGATIVE_SEEK);
    const win32::OwnedHandle finished(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    if (!finished)
        throw lastError(path_, "read");
    HANDLE file = toHandle(handle_);
    size_t done = 0;
    while (done < out.size()) {
        OVERLAPPED request = requestAt(offset + int64_t(done));
        request.hEvent = finished.get();
        const DWORD wanted = win32::transferSize(out.size() - done);
        const bool started = ReadFile(file, out.data() + done, wanted, nullptr, &request) ||
                             GetLastError() == ERROR_IO_PENDING;
        DWORD count = 0;
        const bool succeeded = started && GetOverlappedResult(file, &request, &count, TRUE);
        if (!succeeded && GetLastError() != ERROR_HANDLE_EOF)
            throw lastError(path_, "read");
        if (count == 0)
            break;
        done += count;
    }
    return done;
}

bool OutputFile::createTemporary() {
    handle_ = win32::toNumber(CreateFileW(temporary_.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr,
                                          CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
    if (handle_ == -1 && GetLastError() != ERROR_FILE_EXISTS)
        throw lastError(path_, "written");
    return handle_ != -1;
}

void OutputFile::writeAt(int64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        OVERLAPPED request = requestAt(offset);
        DWORD count = 0;
        if (!WriteFile(toHandle(handle_), bytes.data(), win32::transferSize(bytes.size()), &count, &request))
            throw lastError(path_, "written");
        offset += count;
        bytes = bytes.subspan(count);
        size_ = std::max(size_, offset);
    }
}

void OutputFile::flush() {
    // Some network shares cannot flush.
    if (!FlushFileBuffers(toHandle(handle_)) && GetLastError() != ERROR_INVALID_FUNCTION)
        throw lastError(path_, "written");
}

void OutputFile::close() noexcept {
    if (handle_ != -1)
        CloseHandle(toHandle(handle_));
    handle_ = -1;
}

} // namespace sidelobe
