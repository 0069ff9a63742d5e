#include "core/compute/self_test.h"

#include "core/compute/cross_check.h"
#include "core/platform/file.h"
#include "core/platform/stopwatch.h"

#include <fmt/core.h>

#include <complex>
#include <numbers>
#include <random>

namespace sidelobe {
namespace {

// Block b is (b + 1) r^n, a decaying tone between bins. Its DFT is a geometric series, so every bin of every
// block has a closed form, and no two are alike.
using Complex = std::complex<double>;
constexpr int64_t size = 1024;
constexpr int64_t blocks = 5;
constexpr double windowRatio = 0.9995;
const Complex signalRatio = std::polar(0.999, 0.7);

Complex seriesSum(Complex ratio, int64_t bin) {
    const Complex turn = std::polar(1.0, -2 * std::numbers::pi * double(bin) / size);
    return (1.0 - std::pow(ratio, double(size))) / (1.0 - ratio * turn);
}

std::vector<std::complex<float>> makeSignal() {
    std::vector<std::complex<float>> signal;
    for (int64_t block = 0; block < blocks; ++block)
        for (int64_t n = 0; n < size; ++n)
            signal.emplace_back(double(block + 1) * std::pow(signalRatio, double(n)));
    return signal;
}

class TemporaryFile {
public:
    explicit TemporaryFile(std::span<const std::byte> bytes) {
        OutputFile file(path_);
        file.write(bytes);
        file.commit();
    }
    ~TemporaryFile() {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    const Path& path() const { return path_; }

private:
    Path path_ =
        std::filesystem::temp_directory_path() / fmt::format("sidelobe-{:08x}.cf32", std::random_device()());
};

/// The greatest of the errors, where NaN is the greatest of all.
double worse(double worst, double error) {
    return std::isnan(error) ? HUGE_VAL : std::max(worst, error);
}

double framesError(Backend& backend, const Path& file, bool forceCufft) {
    FramesJob job{.source = interleavedSource(file, {NumberType::F32}, true, 0, blocks * size),
                  .grid = {0, size, blocks},
                  .outputs = {{Pool::Mean, {0, blocks}, evenEdges(0, size, size)}},
                  .forceCufft = forceCufft};
    for (int64_t n = 0; n < size; ++n)
        job.window.push_back(std::pow(windowRatio, double(n)));
    const FramesResult result = runFrames(backend, job);

    const double meanSquare = (blocks + 1) * (2 * blocks + 1) / 6.0;
    double total = 0;
    double worst = 0;
    for (int64_t row = 0; row < size; ++row) {
        const double power = meanSquare * std::norm(seriesSum(signalRatio * windowRatio, row - size / 2));
        total += power;
        worst = worse(worst, std::abs(std::sqrt(result.values(0)[row]) - std::sqrt(power)));
    }
    return worst / std::sqrt(total);
}

double transformError(Backend& backend, std::vector<std::complex<float>> data) {
    auto* bytes = reinterpret_cast<std::byte*>(data.data());
    backend.transform({size, blocks}, bytes, bytes, {});
    double difference = 0;
    double norm = 0;
    for (int64_t block = 0; block < blocks; ++block) {
        for (int64_t bin = 0; bin < size; ++bin) {
            const Complex expected = double(block + 1) * seriesSum(signalRatio, bin);
            difference += std::norm(Complex(data[block * size + bin]) - expected);
            norm += std::norm(expected);
        }
    }
    return std::sqrt(difference / norm);
}

} // namespace

SelfTest runSelfTest(Backend& backend) {
    const Stopwatch watch;
    try {
        const auto signal = makeSignal();
        const TemporaryFile file(std::as_bytes(std::span(signal)));
        double error = worse(0, transformError(backend, signal));
        for (const bool forceCufft : {false, true})
            error = worse(error, framesError(backend, file.path(), forceCufft));
        const double limit = errorLimit(size, Precision::Single);
        const bool passed = error <= limit;
        return {passed,
                fmt::format("{} error {:.2g}, limit {:.2g}", passed ? "worst" : "wrong results, with", error,
                            limit),
                watch.seconds()};
    } catch (const std::exception& failure) {
        return {false, failure.what(), watch.seconds()};
    }
}

} // namespace sidelobe
