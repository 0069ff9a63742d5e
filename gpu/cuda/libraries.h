#pragma once

#include "core/base/error.h"

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <string>

// clang-format off
#define SIDELOBE_RUNTIME_FUNCTIONS(F)                                                                         \
    F(cudaDriverGetVersion) F(cudaRuntimeGetVersion) F(cudaGetErrorString) F(cudaGetLastError)                \
    F(cudaGetDeviceCount) F(cudaGetDeviceProperties) F(cudaSetDevice) F(cudaMemGetInfo)                       \
    F(cudaMalloc) F(cudaFree) F(cudaHostAlloc) F(cudaFreeHost) F(cudaHostRegister) F(cudaHostUnregister)      \
    F(cudaMemcpyAsync) F(cudaMemsetAsync)                                                                     \
    F(cudaStreamCreateWithFlags) F(cudaStreamDestroy) F(cudaStreamSynchronize)                                \
    F(cudaEventCreateWithFlags) F(cudaEventDestroy) F(cudaEventRecord) F(cudaEventSynchronize)                \
    F(cudaEventElapsedTime) F(cudaLibraryLoadData) F(cudaLibraryUnload) F(cudaLibraryGetKernel)               \
    F(cudaLaunchKernel) F(cudaDeviceGetAttribute) F(cudaKernelSetAttributeForDevice)
#define SIDELOBE_CUFFT_FUNCTIONS(F)                                                                           \
    F(cufftGetProperty) F(cufftCreate) F(cufftDestroy) F(cufftSetAutoAllocation) F(cufftMakePlanMany64)       \
    F(cufftSetWorkArea) F(cufftSetStream) F(cufftExecC2C) F(cufftExecZ2Z) F(cufftExecR2C)
// clang-format on

namespace sidelobe::gpu {

/// The functions of cudart and cuFFT, which are loaded at run time so that a missing library can be named.
struct Libraries {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define SIDELOBE_DECLARE(name) decltype(&::name) name = nullptr;
    SIDELOBE_RUNTIME_FUNCTIONS(SIDELOBE_DECLARE)
    SIDELOBE_CUFFT_FUNCTIONS(SIDELOBE_DECLARE)
#undef SIDELOBE_DECLARE

    /// Why each library could not be loaded; empty if it was.
    std::string runtimeFailure;
    std::string cufftFailure;
};

/// Loads them on the first call.
const Libraries& api();

/// Every CUDA call is checked here. A failure throws ErrorKind::GpuUnusable.
void check(cudaError_t status, const char* doing);
void check(cufftResult status, const char* doing);

} // namespace sidelobe::gpu
