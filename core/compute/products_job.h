#pragma once

#include "core/compute/backend.h"
#include "core/compute/pooling.h"

#include <complex>

namespace sidelobe {

/// Two of a job's sources. Their product is conj(X[input]) X[output].
struct SourcePair {
    size_t input = 0;
    size_t output = 0;
};

/// The mean products of the spectra of channels over the same frames. A frame with NaN or infinity in a
/// channel is left out for the pairs that hold that channel, and a pair with no frame left is NaN.
struct ProductsJob {
    std::vector<SampleSource> sources;
    /// Whether the pairs are all with input <= output. Otherwise they are the first source and each other.
    bool matrix = false;
    Weights window;          ///< its length is the FFT size
    FrameGrid grid;          ///< without a tail
    bool removeMean = false; ///< from each frame, before the window
    Precision precision = Precision::Single;
    double powerScale = 1;
    double edgePowerScale = 1; ///< for the DC and Nyquist bins, if all sources are real
    bool forceCufft = false;
    bool forceFftw = false;

    int64_t size() const { return std::ssize(window); }
    /// Whether any source is. All then have the negative frequencies too.
    bool complex() const;
    int64_t bins() const { return complex() ? size() : size() / 2 + 1; }
    BinScale binScale() const { return {size(), complex() ? 1 : 0, powerScale, edgePowerScale}; }
    /// From the first sample of the first frame to the end of the last.
    SampleRange range() const { return {grid.firstSample, grid.start(grid.count - 1) + size()}; }
    /// How many samples the job reads, of all its sources.
    int64_t sampleCount() const;

    /// They lie by output, and those of one output by input.
    std::vector<SourcePair> pairs() const;
    size_t placeOf(SourcePair pair) const {
        return matrix ? pair.output * (pair.output + 1) / 2 + pair.input : pair.output - 1;
    }
};

/// Throws std::invalid_argument unless the job has a pair and a frame, and stays inside its channels.
void validate(const ProductsJob& job);

/// Where the results of a products job lie in one array of doubles. Each pair has its planes, with a number
/// for each bin from the lowest frequency on, and then the count of its frames.
struct ProductsLayout {
    /// The powers are over the pair's own frames. A matrix has no such planes.
    enum Plane { Real, Imaginary, InputPower, OutputPower };

    size_t pairs = 0;
    size_t planes = 0;
    size_t bins = 0;

    ProductsLayout() = default;
    explicit ProductsLayout(const ProductsJob& job);

    size_t pairSize() const { return planes * bins + 1; }
    size_t size() const { return pairs * pairSize(); }
    FramesLayout::Range plane(size_t pair, size_t index) const {
        return {pair * pairSize() + index * bins, bins};
    }
    size_t frameCount(size_t pair) const { return (pair + 1) * pairSize() - 1; }
};

struct ProductsResult {
    ProductsLayout layout;
    Values data;
    JobReport report;

    std::span<const double> plane(size_t pair, size_t index) const {
        return layout.plane(pair, index).of(data);
    }
    std::complex<double> product(size_t pair, size_t bin) const {
        return {plane(pair, ProductsLayout::Real)[bin], plane(pair, ProductsLayout::Imaginary)[bin]};
    }
    int64_t frames(size_t pair) const { return int64_t(data[layout.frameCount(pair)]); }
};

/// Validates the job, and runs it into a new result.
ProductsResult runProducts(Backend& backend, const ProductsJob& job, const Control& control = {});

} // namespace sidelobe
