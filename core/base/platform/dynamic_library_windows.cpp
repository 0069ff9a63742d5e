#include "core/base/platform/dynamic_library.h"

#include "core/base/platform/win32.h"

namespace sidelobe {

DynamicLibrary::DynamicLibrary(const Path& path) {
    // This takes PATH and the current folder out of the search for what the library itself loads later, too.
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    // A damaged file is to be an error message of ours, not a box that waits for a click.
    DWORD errorMode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &errorMode);
    handle_ = LoadLibraryExW(Path(path).make_preferred().c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD error = GetLastError();
    SetThreadErrorMode(errorMode, nullptr);
    if (handle_ == nullptr)
        failure_ = toUtf8(path) + ": " + win32::errorText(error);
}

void* DynamicLibrary::symbol(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

} // namespace sidelobe
