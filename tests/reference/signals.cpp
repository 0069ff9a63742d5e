#include "tests/reference/reference.h"

#include <algorithm>
#include <fstream>
#include <numbers>
#include <random>

namespace sidelobe::reference {
namespace {

constexpr long double turn = 2 * std::numbers::pi_v<long double>;

/// Decimation in time by the smallest factor. `roots` are the powers of the root of the whole size.
std::vector<Number> dftOf(const Number* points, size_t size, size_t stride,
                          const std::vector<Number>& roots) {
    if (size == 1)
        return {points[0]};
    size_t factor = 2;
    while (size % factor != 0)
        ++factor;
    std::vector<Number> bins(size);
    for (size_t phase = 0; phase < factor; ++phase) {
        const std::vector<Number> part =
            dftOf(points + phase * stride, size / factor, stride * factor, roots);
        for (size_t bin = 0; bin < size; ++bin)
            bins[bin] += part[bin % part.size()] * roots[bin * phase % size * stride];
    }
    return bins;
}

bool isUnsigned(NumberType type) {
    return type == NumberType::U8 || type == NumberType::U16 || type == NumberType::U32 ||
           type == NumberType::U64;
}

/// Appends the nearest number of that encoding, and returns it.
long double append(std::string& bytes, long double number, Encoding encoding) {
    const auto put = [&](auto stored) {
        std::string own(reinterpret_cast<const char*>(&stored), bytesOf(encoding.type));
        if (encoding.bigEndian)
            std::reverse(own.begin(), own.end());
        bytes += own;
        return static_cast<long double>(stored);
    };
    if (isFloat(encoding.type))
        return encoding.type == NumberType::F32 ? put(float(number)) : put(double(number));
    // The product reads 64-bit integers as doubles, so these are ones that a double holds.
    const double whole = std::round(double(number));
    return isUnsigned(encoding.type) ? put(uint64_t(whole)) : put(int64_t(whole));
}

} // namespace

std::vector<Number> dft(const std::vector<Number>& points, bool inverse) {
    const auto size = static_cast<long double>(points.size());
    static std::vector<Number> roots;
    if (roots.size() != points.size()) {
        roots.clear();
        for (size_t index = 0; index < points.size(); ++index)
            roots.push_back(std::polar(1.0L, -turn * index / size));
    }
    std::vector<Number> bins = dftOf(points.data(), points.size(), 1, roots);
    if (inverse) {
        std::reverse(bins.begin() + 1, bins.end());
        for (Number& bin : bins)
            bin /= size;
    }
    return bins;
}

std::vector<Number> testSignal(int64_t count, bool complex, unsigned seed) {
    std::mt19937 random(seed);
    const auto noise = [&] { return (double(random()) / double(std::mt19937::max()) - 0.5) * 0.2; };
    std::vector<Number> signal;
    signal.reserve(count);
    for (int64_t index = 0; index < count; ++index) {
        const auto time = double(index);
        const double swell = 0.5 + 0.2 * std::sin(time * 1e-3);
        const auto value =
            std::polar(swell, 0.77 * time) + std::polar(1e-3, -2.1 * time) + std::complex{noise(), noise()};
        signal.emplace_back(value.real() + 0.05, complex ? value.imag() - 0.1 : 0);
    }
    return signal;
}

StoredSignal store(const Path& path, const std::vector<Number>& signal, Encoding encoding, bool complex,
                   long double amplitude, int channels) {
    constexpr int headerBytes = 3;
    StoredSignal stored{
        interleavedSource(path, encoding, complex, headerBytes, std::ssize(signal), channels > 1, channels)};
    SampleSource& source = stored.source;
    const long double half = isFloat(encoding.type) ? 1 : std::ldexp(1.0L, 8 * bytesOf(encoding.type) - 1);
    source.zero = isUnsigned(encoding.type) ? double(half - 0.5L) : 0;
    source.gain = isFloat(encoding.type) ? 1 : double(1 / half);

    std::string bytes(headerBytes, 'h');
    for (const Number& sample : signal) {
        const auto part = [&](long double value) {
            return (append(bytes, value * amplitude * half + source.zero, encoding) - source.zero) *
                   source.gain;
        };
        bytes.append(channels > 1 ? source.sampleBytes() : 0, 'x');
        const long double real = part(sample.real());
        stored.values.emplace_back(real, complex ? part(sample.imag()) : 0);
        bytes.append(std::max(channels - 2, 0) * source.sampleBytes(), 'x');
    }
    std::ofstream(path, std::ios::binary) << bytes;
    return stored;
}

double l2Error(const std::vector<Number>& points, const std::vector<Number>& expected) {
    long double difference = 0;
    long double norm = 0;
    for (size_t index = 0; index < points.size(); ++index) {
        difference += std::norm(points[index] - expected[index]);
        norm += std::norm(expected[index]);
    }
    return std::isnan(difference) ? HUGE_VAL : double(std::sqrt(difference / norm));
}

} // namespace sidelobe::reference
