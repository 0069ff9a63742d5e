// Usage: capi_host LIBRARY SCENARIO
// Treats the library as its hosts do. It exits with 0 unless a result is wrong, or it crashes or hangs.
#include "app/capi/sidelobe.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <xmmintrin.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <thread>
#include <vector>

namespace {

void expect(bool condition, const char* what) {
    if (condition)
        return;
    std::fprintf(stderr, "Expected that %s.\n", what);
    std::_Exit(1);
}

class Library {
public:
#ifdef _WIN32
    explicit Library(const char* path) : handle_(LoadLibraryA(path)) {}
    ~Library() {
        FreeLibrary(static_cast<HMODULE>(handle_));
    }
    void* symbol(const char* name) const {
        return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
    }
#else
    explicit Library(const char* path) : handle_(dlopen(path, RTLD_NOW)) {}
    ~Library() {
        dlclose(handle_);
    }
    void* symbol(const char* name) const {
        return dlsym(handle_, name);
    }
#endif
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;

    /// The FFT of ones is n, and then zeros.
    void transformOnes(int64_t n, int backend) const {
        std::vector<double> data(2 * n, 1.0);
        const auto fft = reinterpret_cast<decltype(&sidelobe_fft_f64)>(symbol("sidelobe_fft_f64"));
        expect(fft != nullptr, "the library loads");
        expect(fft(data.data(), data.data(), n, 1, 0, backend) == SIDELOBE_OK, "the FFT succeeds");
        expect(std::abs(data[0] - double(n)) < 1e-6 && std::abs(data[2]) < 1e-6, "the FFT is right");
    }

private:
    void* handle_;
};

void unload(const char* path) {
    { const Library unused(path); }
    for (int round = 0; round < 3; ++round) {
        const Library library(path);
        std::jthread([&] { library.transformOnes(64, SIDELOBE_GPU); }).join();
        library.transformOnes(1 << 17, SIDELOBE_CPU);
    }
}

/// Returns from main() while threads plan, transform and talk to the worker.
void exitInCalls(const char* path) {
    // This runs after the library's own exit handlers, if it has any, and gives the threads time to trip.
    std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(300)); });
    const auto* const library = new Library(path);
    static std::atomic<int> busy = 0;
    for (const int backend : {SIDELOBE_CPU, SIDELOBE_AUTO, SIDELOBE_GPU})
        std::thread([=] {
            for (int64_t call = 0;; ++call) {
                library->transformOnes(2049 + call % 500, backend);
                busy += call == 10 ? 1 : 0;
            }
        }).detach();
    while (busy < 3)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

/// A host that traps on an invalid operation, and flushes tiny numbers to zero.
void arithmetic(const char* path) {
    const Library library(path);
    const auto fft = reinterpret_cast<decltype(&sidelobe_fft_f64)>(library.symbol("sidelobe_fft_f64"));
    const double infinity = std::numeric_limits<double>::infinity();
    std::vector<double> data{infinity, 1e-310, infinity, 0};

    const unsigned usual = _mm_getcsr();
    const unsigned strict = (usual & ~(_MM_MASK_INVALID | _MM_EXCEPT_MASK)) | _MM_FLUSH_ZERO_ON;
    _mm_setcsr(strict);
    const int status = fft(data.data(), data.data(), 2, 1, 0, SIDELOBE_CPU);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(usual);

    expect(status == SIDELOBE_OK && std::isnan(data[2]), "infinity less infinity is NaN");
    expect(data[1] == 1e-310, "a tiny number is kept");
    expect(after == strict, "the host has its own arithmetic back");
}

} // namespace

int main(int argc, char** argv) {
    const std::string scenario = argc == 3 ? argv[2] : "";
    if (scenario == "unload")
        unload(argv[1]);
    else if (scenario == "exit-in-calls")
        exitInCalls(argv[1]);
    else if (scenario == "arithmetic")
        arithmetic(argv[1]);
    else
        expect(false, "a library and a scenario are given");
}
