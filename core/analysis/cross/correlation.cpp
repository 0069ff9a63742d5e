// The correlation is a sum over blocks. Each block of x is padded with zeros, and its block of y reaches the
// greatest lag further on both sides, so the circular correlation of the two is the linear one.

#include "core/analysis/cross/correlation.h"

#include "core/platform/stopwatch.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

constexpr int64_t leastSize = 4096;
constexpr int64_t batchPoints = 1 << 18;
constexpr double ambiguousRival = 0.9;
/// How many standard deviations the correlation of unrelated white noise stays within, at any lag.
constexpr double chanceDeviations = 6;

/// Both channels over a stretch that may reach past the range, with 0 wherever either has no value.
class Stretch {
public:
    Stretch(const ChannelPair& pair, SampleRange range)
        : readers_{BlockReader(pair.input.source), BlockReader(pair.output.source)}, range_(range) {}

    void read(SampleRange wanted, std::array<Complex, 2> means) {
        first_ = wanted.first;
        const SampleRange inside{std::max(wanted.first, range_.first), std::min(wanted.end, range_.end)};
        for (size_t side = 0; side < readers_.size(); ++side) {
            raw_[side].resize(inside.count() * readers_[side].source().parts());
            readers_[side].readValues(inside.first, raw_[side]);
            values_[side].assign(wanted.count(), 0.0);
        }
        present_.assign(wanted.count(), 0);
        for (int64_t index = 0; index < inside.count(); ++index) {
            const Complex x = rawAt(0, index);
            const Complex y = rawAt(1, index);
            if (!isFinite(x) || !isFinite(y))
                continue;
            const int64_t place = inside.first - first_ + index;
            values_[0][place] = x - means[0];
            values_[1][place] = y - means[1];
            present_[place] = 1;
        }
    }

    std::span<const Complex> values(size_t side, int64_t first, int64_t count) const {
        return std::span(values_[side]).subspan(first - first_, count);
    }
    int64_t presentIn(int64_t first, int64_t count) const {
        return std::ranges::count(std::span(present_).subspan(first - first_, count), 1);
    }

private:
    static bool isFinite(Complex value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

    Complex rawAt(size_t side, int64_t index) const {
        const std::vector<double>& raw = raw_[side];
        return readers_[side].source().complex ? Complex(raw[2 * index], raw[2 * index + 1]) : raw[index];
    }

    std::array<BlockReader, 2> readers_;
    SampleRange range_;
    int64_t first_ = 0;
    std::array<std::vector<double>, 2> raw_;
    std::array<std::vector<Complex>, 2> values_;
    std::vector<uint8_t> present_;
};

std::array<Complex, 2> meansOf(Stretch& stretch, SampleRange range, const Control& control) {
    std::array<Complex, 2> sums{};
    int64_t present = 0;
    for (int64_t first = range.first; first < range.end; first += batchPoints) {
        control.advance(double(first - range.first) / double(range.count()));
        const int64_t count = std::min(batchPoints, range.end - first);
        stretch.read({first, first + count}, {});
        present += stretch.presentIn(first, count);
        for (size_t side = 0; side < sums.size(); ++side)
            for (const Complex value : stretch.values(side, first, count))
                sums[side] += value;
    }
    const auto count = double(std::max<int64_t>(present, 1));
    return {sums[0] / count, sums[1] / count};
}

/// The sum of the cross spectra of the blocks so far.
class BlockSums {
public:
    BlockSums(int64_t count, int64_t maxLag, bool complex)
        : maxLag_(maxLag), size_(int64_t(std::bit_ceil(
                               uint64_t(std::min(std::max(4 * maxLag, leastSize), count + 2 * maxLag))))),
          blocksInRow_(complex ? 1 : 2),
          rows_(
              std::clamp<int64_t>(batchPoints / size_, 1, (count - 1) / (blocksInRow_ * blockSamples()) + 1)),
          sums_(size_) {}

    int64_t batchSamples() const { return rows_ * blocksInRow_ * blockSamples(); }

    /// Adds batchSamples() from `first` on. The stretch must reach the greatest lag beyond them.
    void add(Backend& backend, const Stretch& stretch, int64_t first, Report& report,
             const Control& control) {
        for (size_t side = 0; side < spectra_.size(); ++side) {
            spectra_[side].assign(rows_ * size_, 0.0);
            for (int64_t block = 0; block < rows_ * blocksInRow_; ++block)
                place(stretch, side, block, first + block * blockSamples());
            report.add(transform(backend, spectra_[side], false, control));
        }
        for (int64_t row = 0; row < rows_; ++row)
            for (int64_t bin = 0; bin < size_; ++bin)
                sums_[bin] += std::conj(spectra_[0][row * size_ + bin]) * spectra_[1][row * size_ + bin];
    }

    /// By lag, from the most negative on.
    std::vector<Complex> finish(Backend& backend, Report& report, const Control& control) {
        report.add(transform(backend, sums_, true, control));
        std::vector<Complex> sums(sums_.begin(), sums_.begin() + 2 * maxLag_ + 1);
        if (blocksInRow_ == 2)
            for (Complex& sum : sums)
                sum.imag(0);
        return sums;
    }

private:
    int64_t blockSamples() const { return size_ - 2 * maxLag_; }

    /// Two real blocks share a row as its real and imaginary parts. The real part of the row's correlation is
    /// then the sum of theirs.
    void place(const Stretch& stretch, size_t side, int64_t block, int64_t first) {
        Complex* out = &spectra_[side][block / blocksInRow_ * size_];
        const std::span<const Complex> values =
            side == 0 ? stretch.values(0, first, blockSamples()) : stretch.values(1, first - maxLag_, size_);
        if (block % blocksInRow_ == 0)
            std::ranges::copy(values, out);
        else
            for (const Complex value : values)
                (out++)->imag(value.real());
    }

    Report transform(Backend& backend, std::span<Complex> rows, bool inverse, const Control& control) const {
        std::byte* const bytes = std::as_writable_bytes(rows).data();
        return backend.transform({size_, std::ssize(rows) / size_, inverse, Precision::Double}, bytes, bytes,
                                 {control.stop});
    }

    int64_t maxLag_;
    int64_t size_;
    int64_t blocksInRow_;
    int64_t rows_;
    std::vector<Complex> sums_;
    std::array<std::vector<Complex>, 2> spectra_;
};

void warnOfDoubts(Correlation& result, int64_t present) {
    Report& report = result.report;
    if (present < result.range.count())
        report.warn(
            fmt::format("{} samples are NaN or infinite in one of the channels, and were left out of the "
                        "correlation.",
                        result.range.count() - present));
    if (!result.delay)
        report.warn("One of the channels is silent or missing throughout, so there is no delay.");
    else if (std::abs(result.delay->coefficient) * std::sqrt(double(present)) < chanceDeviations)
        report.warn("The correlation is no stronger than chance makes it, so the delay means nothing. The "
                    "channels are unrelated, or lie further apart than the greatest lag.");
    else if (std::abs(result.delay->samples) > double(result.maxLag - 1))
        report.warn("The correlation is strongest at the greatest lag, so the delay may lie beyond it.");
    else if (result.delay->rival > ambiguousRival)
        report.warn(
            "The delay is ambiguous: another peak of the correlation is nearly as high. The signal is "
            "periodic or narrow in band, or has an offset that detrending would remove.");
}

} // namespace

int64_t maxLagFor(const ChannelPair& pair, std::optional<double> seconds, int64_t frameSize) {
    if (!seconds)
        return std::min(frameSize, maxCorrelationLag);
    return std::llround(std::clamp(*seconds * pair.input.rateOrOne(), 1.0, double(pair.input.sampleCount())));
}

Correlation computeCorrelation(Backend& backend, const ChannelPair& pair, SampleRange range, int64_t maxLag,
                               bool removeMean, const Control& control) {
    const Stopwatch stopwatch;
    maxLag = std::min(maxLag, range.count() - 1);
    if (maxLag > maxCorrelationLag)
        throw Error(
            ErrorKind::Usage,
            fmt::format("The greatest lag may be {} samples, and this is {}. Choose a shorter one, or "
                        "resample the channels to a lower rate.",
                        maxCorrelationLag, maxLag));
    Stretch stretch(pair, range);
    const double share = removeMean ? 0.2 : 0;
    const std::array<Complex, 2> means =
        removeMean ? meansOf(stretch, range, control.part(0, share)) : std::array<Complex, 2>{};

    Correlation result{range, maxLag};
    BlockSums sums(range.count(), maxLag, pair.complex());
    const int64_t step = sums.batchSamples();
    std::array<double, 2> energies{};
    int64_t present = 0;
    for (int64_t first = range.first; first < range.end; first += step) {
        control.advance(std::lerp(share, 1.0, double(first - range.first) / double(range.count())));
        stretch.read({first - maxLag, first + step + maxLag}, means);
        sums.add(backend, stretch, first, result.report, control);
        present += stretch.presentIn(first, step);
        for (size_t side = 0; side < energies.size(); ++side)
            for (const Complex value : stretch.values(side, first, step))
                energies[side] += value.real() * value.real() + value.imag() * value.imag();
    }
    result.coefficients = sums.finish(backend, result.report, control);
    const double most = std::sqrt(energies[0]) * std::sqrt(energies[1]);
    for (Complex& coefficient : result.coefficients)
        coefficient /= most > 0 ? most : NAN;
    if (most > 0)
        result.delay = findDelay(result.coefficients);
    warnOfDoubts(result, present);
    result.report.samples = 2 * range.count();
    result.report.timing.total = stopwatch.seconds();
    return result;
}

} // namespace sidelobe
