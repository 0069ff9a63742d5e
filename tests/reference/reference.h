#pragma once

// What the operations should give, worked out from their definitions in long double. It shares the job types
// with the product, and no arithmetic.

#include "core/compute/products_job.h"

#include <complex>

namespace sidelobe::reference {

using Number = std::complex<long double>;

/// Quick for sizes with small factors, and a direct sum for primes.
std::vector<Number> dft(const std::vector<Number>& points, bool inverse = false);

/// A tone between bins, a weak one and noise, within -1 to 1.
std::vector<Number> testSignal(int64_t count, bool complex, unsigned seed);

struct StoredSignal {
    SampleSource source;
    std::vector<Number> values; ///< what the stored numbers stand for
};

/// Writes `signal` times `amplitude` to a file in that encoding, as the second of `channels` if there are
/// several.
StoredSignal store(const Path& path, const std::vector<Number>& signal, Encoding encoding, bool complex,
                   long double amplitude, int channels = 1);

/// Writes channels of one length, which store() has put in files of their own, as the rows of one file. Each
/// segment of those has a header of a few bytes.
std::vector<StoredSignal> interleave(const Path& path, std::vector<StoredSignal> channels,
                                     int64_t segmentRows = INT64_MAX);

/// The worst |sqrt(P) - sqrt(Pref)| / sqrt(sum of Pref) of any cell. It is infinite if a frame count, an
/// envelope value or a NaN is wrong, or if a histogram has moved a count by more than that error could.
double framesError(const FramesJob& job, const std::vector<Number>& values, const FramesResult& result);

/// The powers of a job's frames, for jobs that differ only in their outputs and their path.
class Frames {
public:
    struct Frame {
        std::vector<long double> powers; ///< ascending; empty if a sample is not finite
        long double total = 0;           ///< before detrending
    };

    Frames(const FramesJob& job, const std::vector<Number>& values);
    /// As framesError(), without the envelope.
    double errorOf(const FramesJob& job, const FramesResult& result) const;

private:
    std::vector<Frame> frames_;
};

/// The worst error of any product or power, as the share of each channel's root summed power by which its
/// spectrum must be off. It is infinite if a frame count or a NaN is wrong.
double productsError(const ProductsJob& job, const std::vector<std::vector<Number>>& values,
                     const ProductsResult& result);

/// The relative L2 error.
double l2Error(const std::vector<Number>& points, const std::vector<Number>& expected);

} // namespace sidelobe::reference
