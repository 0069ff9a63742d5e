#include "core/view/scatter.h"

#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t cells = 240;
constexpr int64_t blockSamples = 1 << 16;

/// With some room, also for a constant.
Interval padded(Interval extent) {
    if (!(extent.size() >= 0))
        return {-1, 1};
    const double room = extent.size() > 0 ? 0.03 * extent.size() : extent.low != 0 ? std::abs(extent.low) : 1;
    return {extent.low - room, extent.high + room};
}

} // namespace

std::array<SampleRange, 2> pairedRanges(const Channel& x, const Channel* y, double laterSeconds,
                                        SampleRange selected) {
    if (y == nullptr || x.source.complex != y->source.complex)
        throw Error(ErrorKind::Usage, "Choose two real channels, or one with I and Q");
    if (x.rateHz != y->rateHz)
        throw Error(ErrorKind::Usage, "The two channels have different rates");
    const int64_t later = std::llround(laterSeconds * x.rateOrOne());
    const SampleRange shared{std::max(selected.first, later),
                             std::min(selected.end, later + y->sampleCount())};
    if (shared.count() <= 0)
        throw Error(ErrorKind::Usage, "The two channels share no selected time");
    return {shared, SampleRange{shared.first - later, shared.end - later}};
}

PlotImage scatterOf(const Channel& x, int64_t firstX, const Channel& y, int64_t firstY, int64_t count,
                    const Control& control) {
    const BlockReader readerX(x.source);
    const BlockReader readerY(y.source);
    const bool complex = x.source.complex;
    const auto eachPair = [&](const Control& part, auto&& take) {
        std::vector<double> values;
        for (int64_t done = 0; done < count; done += blockSamples) {
            part.advance(double(done) / double(count));
            const auto size = size_t(std::min(blockSamples, count - done));
            values.resize(2 * size);
            readerX.readValues(firstX + done, std::span(values).first(complex ? 2 * size : size));
            if (!complex)
                readerY.readValues(firstY + done, std::span(values).last(size));
            for (size_t at = 0; at < size; ++at) {
                const double across = values[complex ? 2 * at : at];
                const double up = values[complex ? 2 * at + 1 : size + at];
                if (std::abs(across) < 1e300 && std::abs(up) < 1e300)
                    take(across, up);
            }
        }
    };

    Interval wide{HUGE_VAL, -HUGE_VAL};
    Interval tall = wide;
    eachPair(control.part(0, 0.5), [&](double across, double up) {
        wide = {std::min(wide.low, across), std::max(wide.high, across)};
        tall = {std::min(tall.low, up), std::max(tall.high, up)};
    });
    wide = padded(wide);
    tall = padded(tall);
    PlotImage image{cells,
                    cells,
                    wide.low,
                    wide.high,
                    tall.low,
                    tall.high,
                    std::vector<double>(cells * cells),
                    {"Samples", "", true}};
    const auto cellOf = [](double value, Interval range) {
        return std::clamp<int64_t>(int64_t((value - range.low) / range.size() * cells), 0, cells - 1);
    };
    eachPair(control.part(0.5, 1), [&](double across, double up) {
        ++image.values[cellOf(across, wide) * cells + cellOf(up, tall)];
    });
    // A single sample must stand out from the ground.
    const double most = std::max(std::ranges::max(image.values), 2.0);
    image.colourBar.range = {std::pow(most, -0.6), most};
    std::ranges::replace(image.values, 0.0, double(NAN));
    return image;
}

} // namespace sidelobe
