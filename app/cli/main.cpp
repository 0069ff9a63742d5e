#include "app/cli/program.h"
#include "core/base/platform/system.h"

int main(int argc, char** argv) {
    return sidelobe::cli::runProgram(sidelobe::programArguments(argc, argv));
}
