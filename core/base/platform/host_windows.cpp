#include "core/base/platform/host.h"

#include "core/base/platform/win32.h"

namespace sidelobe {

int64_t processId() {
    return GetCurrentProcessId();
}

bool keepModuleLoaded() {
    HMODULE module = nullptr;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                              reinterpret_cast<LPCWSTR>(&keepModuleLoaded), &module) != 0;
}

} // namespace sidelobe
