// The yardstick of the CPU back end: FFTW alone, on one frame that stays in the cache.
// Usage: bench_bare_fftw SIZE complex|real [SECONDS]. Prints the seconds that one single-precision FFT takes,
// in the best of three runs of that length.

#include "core/base/platform/cache_file.h"
#include "core/base/stopwatch.h"

#include <fftw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

namespace {

/// Apart from the product's, whose plans it would change.
constexpr const char* wisdomFile = "bench.wisdom";
/// Measuring every plan of a million points would take half a minute.
constexpr double mostPlanningSeconds = 2;
constexpr double usualRunSeconds = 0.05;

} // namespace

int main(int argc, char** argv) {
    const auto size = argc >= 3 ? int(std::strtol(argv[1], nullptr, 10)) : 0;
    const std::string kind = argc >= 3 ? argv[2] : "";
    const double runSeconds = argc > 3 ? std::strtod(argv[3], nullptr) : usualRunSeconds;
    if (size < 2 || (kind != "complex" && kind != "real")) {
        fmt::print(stderr, "Usage: bench_bare_fftw SIZE complex|real [SECONDS]\n");
        return 2;
    }
    fftwf_complex* in = fftwf_alloc_complex(size);
    fftwf_complex* out = fftwf_alloc_complex(size);
    fftwf_import_wisdom_from_string(sidelobe::readCacheFile(wisdomFile).c_str());
    fftwf_set_timelimit(mostPlanningSeconds);
    fftwf_plan plan = kind == "real" ? fftwf_plan_dft_r2c_1d(size, in[0], out, FFTW_MEASURE)
                                     : fftwf_plan_dft_1d(size, in, out, FFTW_FORWARD, FFTW_MEASURE);
    std::string wisdom;
    fftwf_export_wisdom([](char letter, void* text) { static_cast<std::string*>(text)->push_back(letter); },
                        &wisdom);
    sidelobe::writeCacheFile(wisdomFile, wisdom);

    for (int index = 0; index < size; ++index) {
        in[index][0] = std::cos(float(index));
        in[index][1] = std::sin(float(index));
    }
    const int batch = std::max((1 << 20) / size, 1);
    double best = HUGE_VAL;
    for (int run = 0; run < 3; ++run) {
        const sidelobe::Stopwatch watch;
        double frames = 0;
        do {
            for (int frame = 0; frame < batch; ++frame)
                fftwf_execute(plan);
            frames += batch;
        } while (watch.seconds() < runSeconds);
        best = std::min(best, watch.seconds() / frames);
    }
    fmt::print("{}\n", best);
    fftwf_destroy_plan(plan);
    fftwf_free(in);
    fftwf_free(out);
}
