#include "core/base/platform/file.h"
#include "core/base/platform/file_writing.h"
#include "core/base/platform/win32.h"

#include <sddl.h>

#include <array>
#include <vector>

namespace sidelobe {
namespace {

using win32::toHandle;

/// A security descriptor. An empty one leaves the rights to the folder.
using Rights = std::vector<std::byte>;

[[noreturn]] void fail(const Path& path, DWORD code = GetLastError()) {
    constexpr DWORD quotaExceeded = 1295; // ERROR_DISK_QUOTA_EXCEEDED, which MinGW lacks
    const std::string cause = "cannot be written: " + win32::errorText(code);
    if (code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL || code == quotaExceeded)
        throw DiskFull(fileError(path, cause));
    throw fileError(path, cause);
}

/// Empty if there is no such file, or if its file system knows no rights.
Rights rightsOf(const Path& path) {
    DWORD bytes = 0;
    GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &bytes);
    Rights rights(bytes);
    if (!GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, rights.data(), bytes, &bytes))
        rights.clear();
    return rights;
}

/// All rights for this user, and none from the folder above.
Rights privateRights(const Path& path) {
    using Allocated = std::unique_ptr<void, decltype(&LocalFree)>;
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        fail(path);
    const win32::OwnedHandle ownedToken(token);
    alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD bytes = 0;
    wchar_t* name = nullptr;
    if (!GetTokenInformation(token, TokenUser, user.data(), DWORD(user.size()), &bytes) ||
        !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &name))
        fail(path);
    const Allocated ownedName(name, LocalFree);
    const std::wstring text = L"D:P(A;OICI;FA;;;" + std::wstring(name) + L")";
    void* descriptor = nullptr;
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &descriptor,
                                                              &bytes))
        fail(path);
    const Allocated ownedDescriptor(descriptor, LocalFree);
    return {static_cast<std::byte*>(descriptor), static_cast<std::byte*>(descriptor) + bytes};
}

SECURITY_ATTRIBUTES attributesWith(Rights& rights) {
    return {sizeof(SECURITY_ATTRIBUTES), rights.empty() ? nullptr : rights.data(), FALSE};
}

} // namespace

Path OutputFile::writableTarget() const {
    const DWORD attributes = GetFileAttributesW(path_.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return path_;
    HANDLE file =
        CreateFileW(path_.c_str(), FILE_WRITE_DATA, win32::shareAll, nullptr, OPEN_EXISTING, 0, nullptr);
    const DWORD error = file == INVALID_HANDLE_VALUE ? GetLastError() : 0;
    const win32::OwnedHandle owner(error == 0 ? file : nullptr);
    if (error == ERROR_ACCESS_DENIED || (attributes & FILE_ATTRIBUTE_READONLY) != 0)
        throw fileError(path_, "is write-protected. Choose another name, or allow writing to it.");
    if (error != 0)
        fail(path_, error);
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
        return path_;
    std::wstring target(win32::mostCharacters, L'\0');
    target.resize(GetFinalPathNameByHandleW(file, target.data(), win32::mostCharacters, 0));
    if (target.empty())
        fail(path_);
    // The standard library does not understand the prefixes of this form.
    return target.starts_with(LR"(\\?\UNC\)") ? L"\\" + target.substr(7) : target.substr(4);
}

bool OutputFile::createTemporary(Audience audience) {
    Rights rights = audience == Audience::Private ? privateRights(path_) : rightsOf(target_);
    SECURITY_ATTRIBUTES attributes = attributesWith(rights);
    handle_ = win32::toNumber(CreateFileW(temporary_.c_str(), GENERIC_READ | GENERIC_WRITE,
                                          FILE_SHARE_READ | FILE_SHARE_DELETE, &attributes, CREATE_NEW,
                                          FILE_ATTRIBUTE_NORMAL, nullptr));
    if (handle_ == -1 && GetLastError() != ERROR_FILE_EXISTS)
        fail(path_);
    return handle_ != -1;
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
    if (handle_ != -1)
        CloseHandle(toHandle(handle_));
    handle_ = -1;
}

void makePrivateFolder(const Path& folder) {
    const Path named = folder.has_filename() ? folder : folder.parent_path();
    std::error_code ignored;
    std::filesystem::create_directories(named.parent_path(), ignored);
    Rights rights = privateRights(folder);
    SECURITY_ATTRIBUTES attributes = attributesWith(rights);
    // One that exists keeps its rights. Each file that is made in it gets its own.
    if (!CreateDirectoryW(named.c_str(), &attributes) && GetLastError() != ERROR_ALREADY_EXISTS)
        fail(folder);
}

} // namespace sidelobe
