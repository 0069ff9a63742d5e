// Times the calculator through a warm back end, from the expression's text to its value.
// Usage: bench_calculator cpu|gpu EXPRESSION FILE... The files hold floats at 48 kHz, and are named a, b, c.
// Prints JSON, with the best of several runs.

#include "core/calculator/calculator.h"
#include "core/base/stopwatch.h"
#include "core/engine/engine.h"

#include <fmt/core.h>

using namespace sidelobe;

int main(int argc, char** argv) {
    if (argc < 4)
        return 2;
    const bool onGpu = std::string_view(argv[1]) == "gpu";
    Engine engine({.threads = 1});
    Backend& backend = engine.backend(onGpu ? BackendChoice::Gpu : BackendChoice::Cpu);
    NamedChannels names;
    for (int file = 3; file < argc; ++file) {
        const auto samples = int64_t(std::filesystem::file_size(argv[file]) / sizeof(float));
        names[std::string(1, char('a' + file - 3))] = {
            .source = interleavedSource(argv[file], {NumberType::F32}, false, 0, samples), .rateHz = 48000};
    }
    double best = HUGE_VAL;
    Calculated result;
    for (int run = 0; run < (onGpu ? 20 : 4); ++run) {
        const Stopwatch watch;
        result = calculate(backend, argv[2], names);
        best = std::min(best, watch.seconds());
    }
    fmt::print(R"({{"seconds": {}, "value": {}, "read": {}, "compute": {}}})", best, result.value.real(),
               result.report.timing.read, result.report.timing.compute);
}
