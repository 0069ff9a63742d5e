// Usage: bench_gpu_start worker|context. Prints the seconds until the worker has passed its self-test, or
// until this process has a bare CUDA context.

#include "core/base/stopwatch.h"
#include "core/engine/engine.h"
#include "gpu/cuda/libraries.h"

#include <fmt/core.h>

using namespace sidelobe;

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    Engine engine;
    const gpu::Libraries& cuda = gpu::api();
    const Stopwatch watch;
    const bool started = std::string_view(argv[1]) == "worker"
                             ? engine.gpuStatus().usable()
                             : cuda.runtimeFailure.empty() && cuda.cudaSetDevice(0) == cudaSuccess;
    fmt::print("{}\n", watch.seconds());
    return started ? 0 : 1;
}
