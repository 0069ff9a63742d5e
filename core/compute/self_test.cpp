#include "core/compute/self_test.h"

#include "core/base/platform/file.h"
#include "core/base/stopwatch.h"
#include "core/compute/cross_check.h"
#include "core/compute/products_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <random>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;
constexpr int64_t size = 1024;
constexpr int64_t blocks = 5;
/// Of the factors of the blocks.
constexpr double meanSquare = (blocks + 1) * (2 * blocks + 1) / 6.0;

/// Whole numbers, so that every encoding holds them exactly. Block b of the signal is b + 1 times these.
std::vector<Complex> makeBlock() {
    std::minstd_rand random(1);
    std::vector<Complex> block(size);
    for (Complex& point : block)
        point = {double(random() % 2001) - 1000, double(random() % 2001) - 1000};
    return block;
}

template <class Number>
std::vector<Number> makeSignal(const std::vector<Complex>& block) {
    std::vector<Number> numbers;
    for (int64_t factor = 1; factor <= blocks; ++factor)
        for (const Complex point : block)
            numbers.insert(numbers.end(),
                           {Number(point.real() * double(factor)), Number(point.imag() * double(factor))});
    return numbers;
}

std::vector<Complex> directDft(const std::vector<Complex>& block, const std::vector<double>& window) {
    std::vector<Complex> roots(size);
    for (int64_t n = 0; n < size; ++n)
        roots[n] = std::polar(1.0, -2 * std::numbers::pi * double(n) / size);
    std::vector<Complex> bins(size);
    for (int64_t bin = 0; bin < size; ++bin)
        for (int64_t n = 0; n < size; ++n)
            bins[bin] += block[n] * window[n] * roots[bin * n % size];
    return bins;
}

class TemporaryFile {
public:
    template <class Number>
    explicit TemporaryFile(const std::vector<Number>& numbers) {
        OutputFile file(path_, Audience::Private);
        file.write(std::as_bytes(std::span(numbers)));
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
        std::filesystem::temp_directory_path() / fmt::format("sidelobe-{:08x}.raw", std::random_device()());
};

/// The greatest of the errors, where NaN is the greatest of all.
double worse(double worst, double error) {
    return std::isnan(error) ? HUGE_VAL : std::max(worst, error);
}

double spectrumError(std::span<const double> powers, const std::vector<Complex>& bins) {
    double total = 0;
    double worst = 0;
    for (int64_t row = 0; row < size; ++row) {
        const double power = meanSquare * std::norm(bins[(row + size / 2) % size]);
        total += power;
        worst = worse(worst, std::abs(std::sqrt(powers[row]) - std::sqrt(power)));
    }
    return worst / std::sqrt(total);
}

/// Source n of the job is I if n is even, and otherwise Q. The errors are shares of the greatest product.
double productsError(const ProductsJob& job, const ProductsResult& result, const std::vector<Complex>& bins) {
    double greatest = 0;
    double worst = 0;
    for (const SourcePair pair : job.pairs()) {
        for (int64_t bin = 0; bin <= size / 2; ++bin) {
            const Complex mirrored = std::conj(bins[(size - bin) % size]);
            const std::array parts{(bins[bin] + mirrored) / 2.0, (bins[bin] - mirrored) * Complex(0, -0.5)};
            const Complex expected = meanSquare * std::conj(parts[pair.input % 2]) * parts[pair.output % 2];
            greatest = std::max(greatest, std::norm(expected));
            worst = worse(worst, std::norm(result.product(job.placeOf(pair), bin) - expected));
        }
    }
    return std::sqrt(worst / greatest);
}

/// Takes I and Q as interleaved channels, through both kinds of products job in one list.
double listError(Backend& backend, const Path& shorts, const FramesJob& frames,
                 const std::vector<Complex>& bins) {
    ProductsJob matrix{.matrix = true, .window = frames.window, .grid = frames.grid};
    for (int index = 0; index < 8; ++index)
        matrix.sources.push_back(
            interleavedSource(shorts, {NumberType::I16}, false, 0, blocks * size, index % 2, 2));
    ProductsJob pair = matrix;
    pair.matrix = false;
    pair.sources.resize(2);
    pair.precision = Precision::Double;
    ProductsResult ofMatrix{ProductsLayout(matrix), Values(ProductsLayout(matrix).size())};
    ProductsResult ofPair{ProductsLayout(pair), Values(ProductsLayout(pair).size())};
    backend.together(std::array{ListedJob{&matrix, ofMatrix.data}, ListedJob{&pair, ofPair.data}}, {});
    return std::max(productsError(matrix, ofMatrix, bins), productsError(pair, ofPair, bins));
}

/// Takes each way through a back end: a fused kernel on integers and floats, cuFFT in both precisions, and a
/// list.
double framesError(Backend& backend, const std::vector<Complex>& block) {
    FramesJob job{.grid = {0, size, blocks},
                  .outputs = {{Pool::Mean, {0, blocks}, evenEdges(0, size, size)}}};
    std::vector<double> window(size);
    for (int64_t n = 0; n < size; ++n)
        window[n] = 1 - 0.5 * double(n) / size;
    job.window = window;
    const std::vector<Complex> bins = directDft(block, window);
    const auto errorOn = [&](const TemporaryFile& file, NumberType type, Precision precision,
                             bool forceCufft) {
        job.source = interleavedSource(file.path(), {type}, true, 0, blocks * size);
        job.precision = precision;
        job.forceCufft = forceCufft;
        return spectrumError(runFrames(backend, job).values(0), bins);
    };
    const TemporaryFile shorts(makeSignal<int16_t>(block));
    const TemporaryFile floats(makeSignal<float>(block));
    return std::max({errorOn(shorts, NumberType::I16, Precision::Single, false),
                     errorOn(floats, NumberType::F32, Precision::Single, false),
                     errorOn(shorts, NumberType::I16, Precision::Single, true),
                     errorOn(floats, NumberType::F32, Precision::Double, true),
                     listError(backend, shorts.path(), job, bins)});
}

double transformError(Backend& backend, const std::vector<Complex>& block) {
    std::vector<float> data = makeSignal<float>(block);
    auto* bytes = reinterpret_cast<std::byte*>(data.data());
    backend.transform({size, blocks}, bytes, bytes, {});
    const std::vector<Complex> bins = directDft(block, std::vector<double>(size, 1));
    double difference = 0;
    double norm = 0;
    for (int64_t factor = 1, at = 0; factor <= blocks; ++factor) {
        for (const Complex bin : bins) {
            difference += std::norm(Complex(data[at], data[at + 1]) - double(factor) * bin);
            norm += std::norm(double(factor) * bin);
            at += 2;
        }
    }
    return std::sqrt(difference / norm);
}

} // namespace

SelfTest runSelfTest(Backend& backend) {
    const Stopwatch watch;
    try {
        const std::vector<Complex> block = makeBlock();
        const double error = worse(framesError(backend, block), transformError(backend, block));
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
