#include "core/spectra/block_fft.h"

#include "core/base/stopwatch.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

constexpr int64_t samplesPerJob = int64_t(1) << 21;

void readComplex(const BlockReader& reader, int64_t first, std::span<Complex> out) {
    const std::span numbers(reinterpret_cast<double*>(out.data()), out.size() * reader.source().parts());
    reader.readValues(first, numbers);
    // Backwards, so that no real value is overwritten before it has moved.
    if (!reader.source().complex)
        for (size_t at = out.size(); at-- > 0;)
            out[at] = Complex(numbers[at], 0);
}

/// The power of two that brings a block near 1, so that single precision does not depend on the unit. None if
/// the block holds NaN or infinity.
std::optional<double> scaleOf(std::span<const Complex> block) {
    double peak = 0;
    for (const Complex value : block) {
        if (!std::isfinite(value.real()) || !std::isfinite(value.imag()))
            return std::nullopt;
        peak = std::max({peak, std::abs(value.real()), std::abs(value.imag())});
    }
    return std::ldexp(1.0, blockExponent(peak, false));
}

/// Transforms `values` in place, and counts the blocks that hold NaN or infinity, which become all NaN.
template <class Real>
JobReport transformAs(Backend& backend, const TransformJob& job, std::span<Complex> values, int64_t& spoilt,
                      const Control& control) {
    std::vector<std::complex<Real>> converted(std::is_same_v<Real, double> ? 0 : values.size());
    std::span<std::complex<Real>> work = converted;
    if constexpr (std::is_same_v<Real, double>)
        work = values;

    std::vector<double> inverseScales(job.batch);
    for (int64_t block = 0; block < job.batch; ++block) {
        const std::optional<double> scale = scaleOf(values.subspan(block * job.size, job.size));
        spoilt += scale ? 0 : 1;
        inverseScales[block] = scale ? 1 / *scale : std::numeric_limits<double>::quiet_NaN();
        for (int64_t at = block * job.size; at < (block + 1) * job.size; ++at)
            work[at] = std::complex<Real>(scale ? values[at] * *scale : 0);
    }
    std::byte* const bytes = std::as_writable_bytes(work).data();
    JobReport report = backend.transform(job, bytes, bytes, control);
    for (int64_t block = 0; block < job.batch; ++block)
        for (int64_t at = block * job.size; at < (block + 1) * job.size; ++at)
            values[at] = Complex(work[at]) * inverseScales[block];
    return report;
}

} // namespace

JobReport transformBlocks(Backend& backend, const Channel& channel, SampleRange range, const BlockFft& fft,
                          const BlockSink& sink, const Control& control) {
    if (fft.size < 1 || fft.size > maxFftSize)
        throw Error(
            ErrorKind::Usage,
            fmt::format("An FFT takes at most {} samples, not {}. Choose a size or a shorter time range.",
                        maxFftSize, fft.size));
    const int64_t blocks = range.count() / fft.size;
    if (blocks == 0)
        throw Error(ErrorKind::Usage, fmt::format("A block of {} is longer than the {} samples selected.",
                                                  fft.size, range.count()));

    const Stopwatch wall;
    const BlockReader reader(channel.source);
    const int64_t blocksPerJob = std::max<int64_t>(1, samplesPerJob / fft.size);
    JobReport report;
    int64_t spoilt = 0;
    std::vector<Complex> values;
    for (int64_t block = 0; block < blocks; block += blocksPerJob) {
        const TransformJob job{fft.size, std::min(blocksPerJob, blocks - block), fft.inverse, fft.precision};
        const Stopwatch reading;
        values.resize(job.size * job.batch);
        readComplex(reader, range.first + block * fft.size, values);
        report.timing.read += reading.seconds();

        const Control part =
            control.part(double(block) / double(blocks), double(block + job.batch) / double(blocks));
        report.add(fft.precision == Precision::Single
                       ? transformAs<float>(backend, job, values, spoilt, part)
                       : transformAs<double>(backend, job, values, spoilt, part));
        sink(values);
    }
    if (const int64_t rest = range.count() % fft.size; rest > 0)
        report.warn(fmt::format("The last {} samples do not fill a block, and were left out.", rest));
    if (spoilt > 0)
        report.warn(
            fmt::format("{} of {} blocks hold NaN or infinity, so their results are NaN.", spoilt, blocks));
    report.timing.total = wall.seconds();
    return report;
}

} // namespace sidelobe
