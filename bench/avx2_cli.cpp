// sidelobe-cli as it runs on a processor without AVX-512.

#include "app/cli/program.h"
#include "core/base/platform/system.h"

#include <hwy/targets.h>

int main(int argc, char** argv) {
    // The better targets have the lower bits.
    hwy::DisableTargets(HWY_AVX2 - 1);
    return sidelobe::cli::runProgram(sidelobe::programArguments(argc, argv), {});
}
