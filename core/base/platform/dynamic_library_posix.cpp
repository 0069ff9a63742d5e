#include "core/base/platform/dynamic_library.h"

#include <dlfcn.h>

namespace sidelobe {

DynamicLibrary::DynamicLibrary(const Path& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr)
        failure_ = dlerror();
}

void* DynamicLibrary::symbol(const char* name) const {
    return dlsym(handle_, name);
}

} // namespace sidelobe
