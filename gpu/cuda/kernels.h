#pragma once

#include "core/compute/pool.h"
#include "gpu/cuda/handles.h"

#include <map>

namespace sidelobe::gpu {

/// The kernels of the embedded fatbin.
class Kernels {
public:
    explicit Kernels(int device);

    /// The most shared memory that the card gives a block.
    size_t mostSharedBytes() const { return mostSharedBytes_; }

    /// `work` is the struct of parameters.h that the kernel takes.
    template <class Work>
    void launch(const std::string& name, dim3 grid, dim3 block, const Stream& stream, Work work,
                size_t sharedBytes = 0) {
        launchWith(name, grid, block, stream, &work, sharedBytes);
    }

    /// Launches a thread for each of `count` items.
    template <class Work>
    void launchEach(const std::string& name, int64_t count, const Stream& stream, Work work) {
        if (count > 0)
            launchWith(name, blocksFor(count, 256), 256, stream, &work, 0);
    }

    static unsigned blocksFor(int64_t count, int64_t perBlock) {
        return unsigned((count + perBlock - 1) / perBlock);
    }

private:
    void launchWith(const std::string& name, dim3 grid, dim3 block, const Stream& stream, void* work,
                    size_t sharedBytes);

    int device_;
    size_t mostSharedBytes_ = 0;
    std::unique_ptr<CUlib_st, Release<&Libraries::cudaLibraryUnload>> library_;
    std::map<std::string, cudaKernel_t> found_;
};

/// The name of a kernel that exists in both precisions.
inline std::string kernelName(const std::string& name, Precision precision) {
    return name + (precision == Precision::Single ? "_single" : "_double");
}

} // namespace sidelobe::gpu
