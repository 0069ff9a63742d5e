#include "core/view/envelope.h"

#include "core/signal/block_reader.h"
#include "core/spectra/extremes.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr Interval unknown{NAN, NAN};

/// std::fmin and std::fmax pass over NaN, as these do, but cost a call.
void widen(Interval& interval, Interval by) {
    if (by.low < interval.low || std::isnan(interval.low))
        interval.low = by.low;
    if (by.high > interval.high || std::isnan(interval.high))
        interval.high = by.high;
}

void drawBehind(const Envelope& envelope, std::span<const double> pixelEdges, Waveform& waveform) {
    const int64_t ready = envelope.readyColumns;
    const auto columnAt = [&](double position) {
        return (position + 0.5 - double(envelope.range.first)) / double(envelope.samplesPerColumn);
    };
    const size_t pixels = pixelEdges.size() - 1;
    for (size_t pixel = 0; pixel < pixels; ++pixel) {
        const double center = (pixelEdges[pixel] + pixelEdges[pixel + 1]) / 2;
        const bool inside = center >= double(envelope.range.first) && center <= double(envelope.range.end);
        if (!inside || !std::isnan(waveform.pixels[0][pixel].low))
            continue;
        // A column belongs to the pixel that holds its centre. The last one may be short.
        auto first = std::max<int64_t>(0, int64_t(std::ceil(columnAt(pixelEdges[pixel]) - 0.5)));
        auto end = std::min(envelope.columns(), int64_t(std::ceil(columnAt(pixelEdges[pixel + 1]) - 0.5)));
        if (pixelEdges[pixel + 1] >= double(envelope.range.end) - 0.5)
            end = envelope.columns();
        if (end <= first) {
            first = std::min(int64_t(columnAt(center)), envelope.columns() - 1);
            end = first + 1;
        }
        for (int part = 0; part < envelope.parts && end <= ready; ++part)
            for (int64_t column = first; column < end; ++column)
                widen(waveform.pixels[part][pixel], envelope.at(column, part));
    }
}

/// Takes the samples in view, and one more at each end, if the envelope has those in view one to a column.
bool takeSamples(const Envelope& envelope, Interval view, Waveform& waveform) {
    const int64_t readyEnd = envelope.edge(envelope.readyColumns);
    if (envelope.samplesPerColumn != 1 || double(envelope.range.first) > std::ceil(view.low) ||
        double(readyEnd) < std::floor(view.high))
        return false;
    waveform.firstSample = std::max(int64_t(std::floor(view.low)), envelope.range.first);
    const int64_t end = std::min(int64_t(std::ceil(view.high)) + 1, readyEnd);
    for (int part = 0; part < envelope.parts; ++part)
        for (int64_t sample = waveform.firstSample; sample < end; ++sample)
            waveform.samples[part].push_back(envelope.at(sample - envelope.range.first, part).low);
    return true;
}

} // namespace

Envelope::Envelope(SampleRange samples, int64_t perColumn, int partCount)
    : range(samples), samplesPerColumn(perColumn), parts(partCount), values(columns() * parts * 2) {}

void Envelope::join(int64_t firstSample, std::span<const double> extremes) {
    const int64_t column = (firstSample - range.first) / samplesPerColumn;
    for (int part = 0; part < parts; ++part) {
        Interval joined = firstSample == edge(column) ? unknown : at(column, part);
        widen(joined, {extremes[2 * size_t(part)], extremes[2 * size_t(part) + 1]});
        values[(column * parts + part) * 2] = joined.low;
        values[(column * parts + part) * 2 + 1] = joined.high;
    }
}

Waveform composeWaveform(std::span<const Envelope* const> envelopes, std::span<const double> pixelEdges) {
    Waveform waveform{.extent = unknown};
    if (envelopes.empty() || pixelEdges.size() < 2)
        return waveform;
    const Interval view{pixelEdges.front(), pixelEdges.back()};
    for (int part = 0; part < envelopes.front()->parts; ++part)
        waveform.pixels[part].assign(pixelEdges.size() - 1, unknown);
    bool wantsSamples = view.size() < double(pixelEdges.size());
    for (const Envelope* envelope : envelopes) {
        drawBehind(*envelope, pixelEdges, waveform);
        wantsSamples = wantsSamples && !takeSamples(*envelope, view, waveform);
    }
    for (const std::vector<Interval>& part : waveform.pixels)
        for (const Interval& pixel : part)
            widen(waveform.extent, pixel);
    return waveform;
}

bool isCutRepeatedly(const SampleSource& source, const Envelope& envelope, Extremes& cleared,
                     const Control& control) {
    constexpr int64_t stretchSamples = 2048;
    constexpr int leastColumns = 3;
    const int64_t sides = 2 * int64_t(envelope.parts);
    const int64_t step = std::max<int64_t>(1, stretchSamples / envelope.samplesPerColumn);
    std::vector<int64_t> edges;
    for (int64_t column = 0; column < envelope.columns(); column += step)
        edges.push_back(envelope.edge(column));
    std::vector<double> stretches(edges.size() * sides, NAN);
    edges.push_back(envelope.range.end);

    // Most channels reach their extremes once, and so cost no reading.
    bool recurs = false;
    for (int64_t side = 0; side < sides; ++side) {
        const double sign = side % 2 == 0 ? -1 : 1;
        double top = -HUGE_VAL;
        int columns = 0;
        for (int64_t column = 0; column < envelope.columns(); ++column) {
            const double value = sign * envelope.values[column * sides + side];
            columns = value > top ? 1 : columns + (value == top ? 1 : 0);
            top = std::fmax(top, value);
            double& joined = stretches[column / step * sides + side];
            joined = sign * std::fmax(sign * joined, value);
        }
        recurs = recurs || columns >= leastColumns;
    }
    Extremes extremes;
    extremes.add(edges, stretches);
    if (!recurs || extremes.lieAs(cleared))
        return false;
    if (extremes.areCut(source, {}, control))
        return true;
    cleared = extremes;
    return false;
}

void sampleSparsely(const SampleSource& source, Envelope& envelope, int64_t columnEnd) {
    constexpr int64_t runSamples = 2048;
    const BlockReader reader(source);
    std::vector<double> run;
    for (int64_t column = envelope.readyColumns; column < columnEnd; ++column) {
        run.resize(std::min(runSamples, envelope.edge(column + 1) - envelope.edge(column)) * envelope.parts);
        reader.readValues(envelope.edge(column), run);
        for (int part = 0; part < envelope.parts; ++part) {
            Interval extent = unknown;
            for (size_t index = part; index < run.size(); index += envelope.parts)
                if (std::isfinite(run[index]))
                    widen(extent, {run[index], run[index]});
            envelope.values[(column * envelope.parts + part) * 2] = extent.low;
            envelope.values[(column * envelope.parts + part) * 2 + 1] = extent.high;
        }
    }
    envelope.readyColumns = columnEnd;
}

} // namespace sidelobe
