#include "core/dsp/receiver/waveform.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe::receiver {
namespace {

using std::numbers::pi;

/// Of taps that lie `turns` of this frequency apart.
Complex responseOf(std::span<const Complex> taps, double turns) {
    if (taps.empty())
        return 1;
    const Complex step = std::polar(1.0, 2 * pi * turns);
    Complex sum;
    for (size_t tap = taps.size(); tap-- > 0;)
        sum = sum * step + taps[tap];
    return sum * std::polar(1.0, -pi * turns * double(taps.size() - 1));
}

} // namespace

double raisedCosine(double offset, double rolloff) {
    const double past = (std::abs(offset) - (1 - rolloff) / 2) / rolloff;
    return past <= 0 ? 1 : past >= 1 ? 0 : (1 + std::cos(pi * past)) / 2;
}

int64_t quickSize(double least) {
    const auto power = int64_t(std::bit_ceil(uint64_t(std::max(std::ceil(least), 16.0))));
    const int64_t eighth = power / 8;
    return double(5 * eighth) >= least ? 5 * eighth : double(6 * eighth) >= least ? 6 * eighth : power;
}

std::span<const std::complex<float>> Waveform::knotsIn(Interval times) const {
    const auto indexOf = [&](double time) {
        return size_t(std::clamp(std::ceil((time - origin) / step), 0.0, double(knots.size())));
    };
    return std::span(knots).first(indexOf(times.high)).subspan(indexOf(times.low));
}

Piece::Piece(const Fourier& fourier, std::span<const std::complex<float>> samples, double origin,
             double silence)
    : fourier_(fourier), origin_(origin), bins_(quickSize(double(samples.size()) + silence)) {
    std::ranges::copy(samples, bins_.begin());
    fourier.transform(bins_);
}

Waveform Piece::filtered(Tuning tuning, double rolloff, std::span<const Complex> taps) const {
    const int64_t size = std::ssize(bins_);
    const double symbols = tuning.symbolRate * double(size);
    const int64_t count = quickSize(std::max(3.9, 2.9 * (1 + rolloff)) * symbols);
    const int64_t middle = std::llround(tuning.carrier * double(size));
    Waveform waveform{.tuning = tuning,
                      .shift = double(middle) / double(size),
                      .origin = origin_,
                      .step = double(size) / double(count),
                      .knots = std::vector<std::complex<float>>(count)};
    const auto gainAt = [&](int64_t bin) {
        const double offset = (double(middle + bin) - tuning.carrier * double(size)) / symbols;
        return std::sqrt(raisedCosine(offset, rolloff)) * responseOf(taps, double(bin) / symbols / 2);
    };
    waveform.dcGain = gainAt(-middle);
    const auto reach = std::min(int64_t(symbols * (1 + rolloff) / 2) + 1, (size - 1) / 2);
    int64_t source = ((middle - reach) % size + size) % size;
    for (int64_t bin = -reach; bin <= reach; ++bin) {
        // The spline smooths by sinc^4, which is made up for here.
        const double angle = pi * double(bin) / double(count);
        const double boost = bin == 0 ? 1 : angle / std::sin(angle);
        const Complex value = bins_[source];
        source = source + 1 == size ? 0 : source + 1;
        waveform.knots[bin < 0 ? bin + count : bin] =
            std::complex<float>(value * gainAt(bin) * (boost * boost * boost * boost / waveform.step));
    }
    fourier_.transform(waveform.knots, true);
    return waveform;
}

} // namespace sidelobe::receiver
