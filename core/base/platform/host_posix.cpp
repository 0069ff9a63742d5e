#include "core/base/platform/host.h"

#include <dlfcn.h>
#include <unistd.h>

namespace sidelobe {

int64_t processId() {
    return getpid();
}

bool keepModuleLoaded() {
    Dl_info module{};
    return dladdr(reinterpret_cast<void*>(&keepModuleLoaded), &module) != 0 &&
           dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr;
}

} // namespace sidelobe
