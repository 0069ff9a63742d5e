#include "core/base/platform/file.h"

#include "core/base/platform/file_lock.h"
#include "core/base/platform/win32.h"

namespace sidelobe {
namespace {

using win32::toHandle;

Error lastError(const Path& path, const char* verb, DWORD code = GetLastError()) {
    return fileError(path, std::string("cannot be ") + verb + ": " + win32::errorText(code));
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
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, win32::shareAll, nullptr, OPEN_EXISTING,
                              FILE_FLAG_OVERLAPPED, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        throw lastError(path, "opened");
    if (GetFileType(file) != FILE_TYPE_DISK) {
        CloseHandle(file);
        throw fileError(path, "is a pipe or a device. Save its data to a file first.");
    }
    handle_ = win32::toNumber(file);
}

void InputFile::borrow(LentFile lent) {
    const win32::OwnedHandle lender(OpenProcess(PROCESS_DUP_HANDLE, FALSE, DWORD(lent.process)));
    HANDLE file = nullptr;
    if (!lender || !DuplicateHandle(lender.get(), toHandle(lent.handle), GetCurrentProcess(), &file, 0, FALSE,
                                    DUPLICATE_SAME_ACCESS))
        throw lastError(path_, "opened");
    handle_ = win32::toNumber(file);
}

InputFile::~InputFile() {
    if (!isMemory())
        CloseHandle(toHandle(handle_));
}

FileStamp InputFile::stampOnDisk() const {
    BY_HANDLE_FILE_INFORMATION status{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(toHandle(handle_), &status) ||
        !GetFileInformationByHandleEx(toHandle(handle_), FileBasicInfo, &times, sizeof times))
        throw lastError(path_, "read");
    const auto nanoseconds = [](LARGE_INTEGER ticks) {
        // Windows counts ticks of 100 ns from the year 1601, which as nanoseconds would overflow.
        constexpr int64_t ticksBefore1970 = 116'444'736'000'000'000;
        return int64_t(uint64_t(ticks.QuadPart - ticksBefore1970) * 100);
    };
    return {joined(status.nFileSizeHigh, status.nFileSizeLow), nanoseconds(times.LastWriteTime),
            nanoseconds(times.ChangeTime), uint64_t(joined(status.nFileIndexHigh, status.nFileIndexLow))};
}

size_t InputFile::readFromDisk(int64_t offset, std::span<std::byte> out) const {
    // Windows gives negative offsets meanings of their own.
    if (offset < 0)
        throw lastError(path_, "read", ERROR_NEGATIVE_SEEK);
    const win32::OwnedHandle finished(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    if (!finished)
        throw lastError(path_, "read");
    HANDLE file = toHandle(handle_);
    size_t done = 0;
    while (done < out.size()) {
        OVERLAPPED request = win32::requestAt(offset + int64_t(done));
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

void InputFile::markInUse() const {
    lockBytes(handle_, inUseByte, 1, false);
}

} // namespace sidelobe
