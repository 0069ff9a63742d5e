#include "gpu/cuda/libraries.h"

#include "core/base/platform/dynamic_library.h"
#include "core/base/platform/system.h"
#include "gpu/cuda/cuda_backend.h"

#include <fmt/core.h>

namespace sidelobe::gpu {
namespace {

std::string fileName(const char* library, int major) {
#ifdef _WIN32
    return fmt::format("{}64_{}.dll", library, major);
#else
    return fmt::format("lib{}.so.{}", library, major);
#endif
}

std::vector<Path>& addedFolders() {
    static std::vector<Path> folders;
    return folders;
}

/// Our own copy comes first. A packaged worker takes no other, unless its parent names the folder.
DynamicLibrary load(const std::string& name) {
    std::vector<Path> places{moduleFolder() / name, moduleFolder().parent_path() / "lib" / "sidelobe" / name};
    for (const Path& folder : addedFolders())
        places.push_back(folder / name);
#ifdef SIDELOBE_TOOLKIT_FOLDER
    for (const char* folder : {"lib64", "lib"})
        places.push_back(Path(SIDELOBE_TOOLKIT_FOLDER) / folder / name);
    const Path last = name;
#else
    const Path last = places.front();
#endif
    for (const Path& place : places)
        if (std::error_code ignored; std::filesystem::exists(place, ignored))
            return DynamicLibrary(place);
    return DynamicLibrary(last);
}

Libraries loadLibraries() {
    Libraries libraries;
    std::string file;
    std::string failure;
    const auto bind = [&]<class Function>(const DynamicLibrary& library, Function& function,
                                          const char* name) {
        function = library.loaded() ? reinterpret_cast<Function>(library.symbol(name)) : nullptr;
        if (function == nullptr)
            failure = fmt::format("{} cannot be loaded ({})", file,
                                  library.loaded() ? fmt::format("it is too old to have {}", name)
                                                   : library.failure());
    };
    // The headers rename some functions by macro, so a name is expanded before it is quoted.
#define SIDELOBE_QUOTE(name) #name
#define SIDELOBE_BIND(name) bind(library, libraries.name, SIDELOBE_QUOTE(name));
    {
        const DynamicLibrary library = load(file = fileName("cudart", CUDART_VERSION / 1000));
        SIDELOBE_RUNTIME_FUNCTIONS(SIDELOBE_BIND)
        libraries.runtimeFailure.swap(failure);
    }
    {
        const DynamicLibrary library = load(file = fileName("cufft", CUFFT_VER_MAJOR));
        SIDELOBE_CUFFT_FUNCTIONS(SIDELOBE_BIND)
        libraries.cufftFailure.swap(failure);
    }
    return libraries;
}

} // namespace

void addLibraryFolder(const Path& folder) {
    addedFolders().push_back(folder);
}

const Libraries& api() {
    static const Libraries libraries = loadLibraries();
    return libraries;
}

void check(cudaError_t status, const char* doing) {
    if (status != cudaSuccess)
        throw Error(ErrorKind::GpuUnusable,
                    fmt::format("The GPU failed while {}: {}.", doing, api().cudaGetErrorString(status)));
}

void check(cufftResult status, const char* doing) {
    if (status == CUFFT_SUCCESS)
        return;
    // cuFFT reports some failed allocations as internal errors.
    const bool mayLackMemory = status == CUFFT_ALLOC_FAILED || status == CUFFT_INTERNAL_ERROR;
    throw Error(ErrorKind::GpuUnusable,
                fmt::format("The GPU failed while {}: cuFFT error {}{}.", doing, int(status),
                            mayLackMemory ? ", probably for lack of memory" : ""));
}

} // namespace sidelobe::gpu
