#include "core/base/version.h"
#include "core/io/isolation/isolation.h"

#include <cstdio>

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        std::printf(
            "sidelobe-reader %s: reads HDF5, coded audio and archives for Sidelobe, which starts it by "
            "itself.\n",
            sidelobe::version());
        return 0;
    }
    sidelobe::io::serveReading(sidelobe::Pipe::toParent());
}
