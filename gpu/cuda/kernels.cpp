#include "gpu/cuda/kernels.h"

#include "gpu/kernels/fatbin.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// What every card gives a block without being asked.
constexpr size_t unaskedSharedBytes = 48 << 10;

} // namespace

Kernels::Kernels(int device) : device_(device) {
    int bytes = 0;
    check(api().cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
          "starting up");
    mostSharedBytes_ = std::max(size_t(bytes), unaskedSharedBytes);
    cudaLibrary_t library = nullptr;
    check(api().cudaLibraryLoadData(&library, fatbin(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading the kernels");
    library_.reset(library);
}

void Kernels::launchWith(const std::string& name, dim3 grid, dim3 block, const Stream& stream, void* work,
                         size_t sharedBytes) {
    cudaKernel_t& kernel = found_[name];
    if (kernel == nullptr) {
        check(api().cudaLibraryGetKernel(&kernel, library_.get(), name.c_str()), "finding a kernel");
        if (sharedBytes > unaskedSharedBytes)
            check(api().cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                        int(sharedBytes), device_),
                  "finding a kernel");
    }
    check(api().cudaLaunchKernel(kernel, grid, block, &work, sharedBytes, stream.get()),
          "launching a kernel");
}

} // namespace sidelobe::gpu
