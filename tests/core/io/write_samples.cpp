// Usage: sidelobe-samples FOLDER    Writes a small file of every format, for the trials of the packages.

#include "tests/core/io/support/samples.h"

#include <filesystem>
#include <fstream>

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    for (const sidelobe::testing::Sample& sample : sidelobe::testing::allSamples())
        if (!(std::ofstream(std::filesystem::path(argv[1]) / sample.name, std::ios::binary) << sample.bytes))
            return 1;
}
