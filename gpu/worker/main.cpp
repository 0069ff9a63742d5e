#include "core/base/platform/system.h"
#include "core/base/version.h"
#include "gpu/cuda/cuda_backend.h"
#include "gpu/protocol/server.h"

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    const std::vector<std::string> arguments = sidelobe::programArguments(argc, argv);
    if (argc > 1 && arguments[1] != "--libraries") {
        std::printf("sidelobe-gpu %s: the GPU worker, which Sidelobe starts by itself.\n"
                    "To check the GPU, run: sidelobe-cli doctor\n",
                    sidelobe::version());
        return 0;
    }
    for (int index = 2; index < argc; ++index)
        sidelobe::gpu::addLibraryFolder(sidelobe::pathFromUtf8(arguments[index]));
    // One queue computes and one uploads. Each further one that the driver sets up only delays the start.
    static std::string queues = "CUDA_DEVICE_MAX_CONNECTIONS=2";
    putenv(queues.data());
    sidelobe::protocol::serve(sidelobe::Pipe::toParent(), sidelobe::gpu::openCuda);
}
