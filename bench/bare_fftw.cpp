// The limit of the CPU back end: FFTW alone, on one frame that stays in the cache.
// Prints the seconds that one complex single-precision FFT of 4096 takes.

#include "core/base/stopwatch.h"

#include <fftw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

int main() {
    constexpr int size = 4096;
    constexpr int frames = 32768;
    fftwf_complex* in = fftwf_alloc_complex(size);
    fftwf_complex* out = fftwf_alloc_complex(size);
    fftwf_plan plan = fftwf_plan_dft_1d(size, in, out, FFTW_FORWARD, FFTW_MEASURE);
    for (int index = 0; index < size; ++index) {
        in[index][0] = std::cos(float(index));
        in[index][1] = std::sin(float(index));
    }
    double best = HUGE_VAL;
    for (int run = 0; run < 5; ++run) {
        const sidelobe::Stopwatch watch;
        for (int frame = 0; frame < frames; ++frame)
            fftwf_execute(plan);
        best = std::min(best, watch.seconds() / frames);
    }
    fmt::print("{}\n", best);
    fftwf_destroy_plan(plan);
    fftwf_free(in);
    fftwf_free(out);
}
