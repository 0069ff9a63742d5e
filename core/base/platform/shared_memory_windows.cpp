#include "core/base/platform/shared_memory.h"

#include "core/base/error.h"
#include "core/base/platform/win32.h"

#include <fmt/core.h>

#include <random>

namespace sidelobe {
namespace {

[[noreturn]] void fail(HANDLE mapping) {
    const std::string cause = win32::errorText();
    if (mapping != nullptr)
        CloseHandle(mapping);
    throw Error(ErrorKind::GpuUnusable, "Memory cannot be shared with the GPU worker: " + cause + ".");
}

std::string newName() {
    std::random_device random;
    return fmt::format("Local\\sidelobe-{}-{:08x}{:08x}", GetCurrentProcessId(), random(), random());
}

} // namespace

SharedMemory::SharedMemory(size_t size) : name_(newName()) {
    const std::wstring name = win32::widen(name_);
    HANDLE mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, DWORD(size >> 32),
                                        DWORD(size), name.c_str());
    if (mapping == nullptr || GetLastError() == ERROR_ALREADY_EXISTS)
        fail(mapping);
    handle_ = win32::toNumber(mapping);
    map(size);
}

SharedMemory::SharedMemory(const std::string& name, size_t size) : name_(name) {
    const std::wstring wideName = win32::widen(name);
    HANDLE mapping = OpenFileMappingW(FILE_MAP_WRITE, FALSE, wideName.c_str());
    if (mapping == nullptr)
        fail(mapping);
    handle_ = win32::toNumber(mapping);
    map(size);
}

void SharedMemory::map(size_t size) {
    void* start = MapViewOfFile(win32::toHandle(handle_), FILE_MAP_WRITE, 0, 0, size);
    if (start == nullptr)
        fail(win32::toHandle(handle_));
    bytes_ = {static_cast<std::byte*>(start), size};
}

SharedMemory::~SharedMemory() {
    UnmapViewOfFile(bytes_.data());
    CloseHandle(win32::toHandle(handle_));
}

} // namespace sidelobe
