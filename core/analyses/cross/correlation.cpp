// The correlation is a sum over blocks. Each block of x is padded with zeros, and its block of y reaches the
// greatest lag further on both sides, so the circular correlation of the two is the linear one.

#include "core/analyses/cross/correlation.h"

#include "core/base/stopwatch.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

constexpr int64_t leastSize = 4096;
constexpr int64_t batchPoints = 1 << 18;
/// How many standard deviations the correlation of unrelated white noise stays within, at any lag.
constexpr double chanceDeviations = 6;

/// Both channels less their means, with 0 outside the range and wherever either has no value.
class PairReader {
public:
    PairReader(const ChannelPair& pair, SampleRange range, std::stop_token stop)
        : readers_{BlockReader(pair.input.source), BlockReader(pair.output.source)},
          range_(range), control_{std::move(stop)} {}

    std::array<Complex, 2> means{};

    bool isGap(SampleRange range) const { return readers_[0].isGap(range) || readers_[1].isGap(range); }

    /// Calls `take` with the place in `wanted`, the input and the output, for each sample that is not left
    /// out.
    template <class Take>
    void read(SampleRange wanted, const Take& take) {
        const int64_t end = std::min(wanted.end, range_.end);
        for (int64_t first = std::max(wanted.first, range_.first); first < end; first += batchPoints) {
            control_.throwIfStopped();
            const int64_t count = std::min(batchPoints, end - first);
            if (isGap({first, first + count}))
                continue;
            for (size_t side = 0; side < readers_.size(); ++side) {
                raw_[side].resize(count * readers_[side].source().parts());
                readers_[side].readValues(first, raw_[side]);
            }
            for (int64_t index = 0; index < count; ++index) {
                const Complex x = rawAt(0, index);
                const Complex y = rawAt(1, index);
                if (isFinite(x) && isFinite(y))
                    take(first + index - wanted.first, x - means[0], y - means[1]);
            }
        }
    }

private:
    static bool isFinite(Complex value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

    Complex rawAt(size_t side, int64_t index) const {
        const std::vector<double>& raw = raw_[side];
        return readers_[side].source().complex ? Complex(raw[2 * index], raw[2 * index + 1]) : raw[index];
    }

    std::array<BlockReader, 2> readers_;
    SampleRange range_;
    Control control_;
    std::array<std::vector<double>, 2> raw_;
};

/// A constant channel has exactly its value as its mean, and so counts as silent.
std::array<Complex, 2> meansOf(PairReader& reader, SampleRange range, const Control& control) {
    std::optional<std::array<Complex, 2>> origin;
    std::array<Complex, 2> sums{};
    double present = 0;
    for (int64_t first = range.first; first < range.end; first += batchPoints) {
        control.advance(double(first - range.first) / double(range.count()));
        reader.read({first, first + batchPoints}, [&](int64_t, Complex x, Complex y) {
            if (!origin)
                origin = {x, y};
            sums[0] += x - (*origin)[0];
            sums[1] += y - (*origin)[1];
            ++present;
        });
    }
    if (!origin)
        return {};
    return {(*origin)[0] + sums[0] / present, (*origin)[1] + sums[1] / present};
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

    std::array<double, 2> energies{};
    int64_t present = 0;

    int64_t batchSamples() const { return rows_ * blocksInRow_ * blockSamples(); }

    /// Adds batchSamples() from `first` on.
    void add(Backend& backend, PairReader& reader, int64_t first, JobReport& report, const Control& control) {
        for (std::vector<Complex>& spectra : spectra_)
            spectra.assign(rows_ * size_, 0.0);
        for (int64_t block = 0; block < rows_ * blocksInRow_; ++block)
            place(reader, block, first + block * blockSamples());
        for (std::vector<Complex>& spectra : spectra_)
            report.add(transform(backend, spectra, false, control));
        for (int64_t row = 0; row < rows_; ++row)
            for (int64_t bin = 0; bin < size_; ++bin)
                sums_[bin] += std::conj(spectra_[0][row * size_ + bin]) * spectra_[1][row * size_ + bin];
    }

    /// By lag, from the most negative on.
    std::vector<Complex> finish(Backend& backend, JobReport& report, const Control& control) {
        spectra_ = {};
        report.add(transform(backend, sums_, true, control));
        std::vector<Complex> sums(sums_.begin(), sums_.begin() + 2 * maxLag_ + 1);
        if (blocksInRow_ == 2)
            for (Complex& sum : sums)
                sum.imag(0);
        sums_ = std::vector<Complex>();
        return sums;
    }

private:
    int64_t blockSamples() const { return size_ - 2 * maxLag_; }

    /// Two real blocks share a row as its real and imaginary parts. The real part of the row's correlation is
    /// then the sum of theirs.
    void place(PairReader& reader, int64_t block, int64_t first) {
        const int64_t row = block / blocksInRow_ * size_;
        const auto turned = [&](Complex value) {
            return block % blocksInRow_ == 0 ? value : Complex(0, value.real());
        };
        reader.read({first - maxLag_, first - maxLag_ + size_}, [&](int64_t at, Complex x, Complex y) {
            spectra_[1][row + at] += turned(y);
            if (at < maxLag_ || at >= size_ - maxLag_)
                return;
            spectra_[0][row + at - maxLag_] += turned(x);
            energies[0] += x.real() * x.real() + x.imag() * x.imag();
            energies[1] += y.real() * y.real() + y.imag() * y.imag();
            ++present;
        });
    }

    JobReport transform(Backend& backend, std::span<Complex> rows, bool inverse,
                        const Control& control) const {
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

/// Hum gives many peaks alike, and drift one that is hardly higher than all the rest.
bool standsOut(const Delay& delay, std::span<const Complex> coefficients) {
    double energy = 0;
    for (const Complex coefficient : coefficients)
        energy += std::norm(coefficient);
    return std::abs(delay.coefficient) > chanceDeviations * std::sqrt(energy / double(coefficients.size()));
}

void warnOfDoubts(Correlation& result, int64_t present) {
    JobReport& report = result.report;
    if (present < result.range.count())
        report.warn(
            fmt::format("{} samples are NaN or infinite in one of the channels, and were left out of the "
                        "correlation.",
                        result.range.count() - present));
    if (!result.delay)
        result.doubt = "One of the channels is silent or missing throughout, so there is no delay.";
    else if (!result.delay->underTones &&
             std::abs(result.delay->coefficient) * std::sqrt(double(present)) < chanceDeviations)
        result.doubt = "The correlation is no stronger than chance makes it, so the delay means nothing. The "
                       "channels are unrelated, or lie further apart than the greatest lag.";
    else if (std::abs(result.delay->samples) > double(result.maxLag - 1))
        result.doubt = "The correlation is strongest at the greatest lag, so the delay may lie beyond it.";
    else if (result.delay->ambiguous())
        result.doubt =
            "The delay is ambiguous: another peak of the correlation is nearly as high. The signal is "
            "periodic or narrow in band.";
}

} // namespace

int64_t maxLagFor(const ChannelPair& pair, std::optional<double> seconds, int64_t fallback) {
    if (!seconds)
        return std::min(fallback, maxCorrelationLag);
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
    PairReader reader(pair, range, control.stop);
    const double share = removeMean ? 0.2 : 0;
    if (removeMean)
        reader.means = meansOf(reader, range, control.part(0, share));

    Correlation result{range, maxLag};
    BlockSums sums(range.count(), maxLag, pair.complex());
    for (int64_t first = range.first; first < range.end; first += sums.batchSamples()) {
        control.advance(std::lerp(share, 1.0, double(first - range.first) / double(range.count())));
        // The output is read beyond the batch, but only ever multiplied by the input within it.
        if (!reader.isGap({first, first + sums.batchSamples()}))
            sums.add(backend, reader, first, result.report, control);
    }
    result.coefficients = sums.finish(backend, result.report, control);
    const double most = std::sqrt(sums.energies[0]) * std::sqrt(sums.energies[1]);
    for (Complex& coefficient : result.coefficients)
        coefficient /= most > 0 ? most : NAN;
    if (most > 0)
        result.delay = findDelay(result.coefficients);
    const bool high = result.delay && standsOut(*result.delay, result.coefficients);
    if (result.delay && (!high || result.delay->ambiguous())) {
        const std::optional<Delay> cleaned =
            delayUnderTones(backend, result.coefficients, sums.present, result.report, control);
        if (cleaned && (!high || cleaned->isLone()))
            result.delay = cleaned;
    }
    warnOfDoubts(result, sums.present);
    result.report.samples = 2 * range.count();
    result.report.timing.total = stopwatch.seconds();
    return result;
}

} // namespace sidelobe
