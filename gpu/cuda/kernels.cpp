#include "gpu/cuda/kernels.h"

#include "gpu/kernels/fatbin.h"

namespace sidelobe::gpu {

Kernels::Kernels() {
    cudaLibrary_t library = nullptr;
    check(api().cudaLibraryLoadData(&library, fatbin(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading the kernels");
    library_.reset(library);
}

void Kernels::launchWith(const std::string& name, dim3 grid, dim3 block, const Stream& stream, void* work,
                         size_t sharedBytes) {
    cudaKernel_t& kernel = found_[name];
    if (kernel == nullptr)
        check(api().cudaLibraryGetKernel(&kernel, library_.get(), name.c_str()), "finding a kernel");
    check(api().cudaLaunchKernel(kernel, grid, block, &work, sharedBytes, stream.get()),
          "launching a kernel");
}

} // namespace sidelobe::gpu
