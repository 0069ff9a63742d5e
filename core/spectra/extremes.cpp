#include "core/spectra/extremes.h"

#include "core/dsp/flat_tops.h"
#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t examinedSamples = 8192;
constexpr int64_t maxStretches = 4096;
/// Of the places at which an extreme is reached.
constexpr size_t examinedPlaces = 6;

/// The finite values of I, -I, Q or -Q.
std::vector<double> sideOf(const BlockReader& reader, SampleRange range, size_t side) {
    const auto parts = size_t(reader.source().parts());
    std::vector<double> values(range.count() * parts);
    reader.readValues(range.first, values);
    std::vector<double> own;
    for (size_t at = side / 2; at < values.size(); at += parts)
        if (std::isfinite(values[at]))
            own.push_back(side % 2 == 0 ? values[at] : -values[at]);
    return own;
}

/// The same, of as much more of `all` as it takes to hold a whole run at the top.
std::vector<double> sideAbout(const BlockReader& reader, SampleRange range, SampleRange all, size_t side) {
    constexpr int64_t mostSamples = 1 << 20;
    for (;;) {
        std::vector<double> values = sideOf(reader, range, side);
        if (values.empty() || range.count() >= std::min(mostSamples, all.count()))
            return values;
        const double top = std::ranges::max(values);
        const auto isLower = [&](double value) { return value < top; };
        const auto run = std::find(std::ranges::find_if(values, isLower), values.end(), top);
        if (std::any_of(run, values.end(), isLower))
            return values;
        range = {std::max(range.first - range.count(), all.first),
                 std::min(range.end + range.count(), all.end)};
    }
}

NumberType storedTypeOf(const SampleSource& source) {
    return source.widenedFrom.value_or(source.encoding.type);
}

/// How far the lowest code of a stored integer lies below the source's zero.
double codesBelowZero(const SampleSource& source) {
    const NumberType type = storedTypeOf(source);
    const bool isUnsigned =
        withStoredType(type, [](auto stored) { return std::is_unsigned_v<decltype(stored)>; });
    return source.zero + (isUnsigned ? 0 : std::ldexp(1.0, 8 * bytesOf(type) - 1));
}

} // namespace

std::optional<double> railOf(const SampleSource& source) {
    if (isFloat(storedTypeOf(source)))
        return std::nullopt;
    const double below = codesBelowZero(source);
    const double above = std::ldexp(1.0, 8 * bytesOf(storedTypeOf(source))) - 1 - below;
    return (below > 0 ? std::min(below, above) : above) * std::abs(source.gain);
}

void Extremes::request(FramesJob& job, SampleRange range) {
    const int64_t stretches = std::min((range.count() - 1) / examinedSamples + 1, maxStretches);
    job.envelopeEdges = evenEdges(range.first, range.end, stretches);
}

void Extremes::add(std::span<const int64_t> edges, std::span<const double> envelope) {
    range_ = {edges.front(), edges.back()};
    const size_t sides = envelope.size() / std::max<size_t>(1, edges.size() - 1);
    for (size_t column = 0; column + 1 < edges.size(); ++column) {
        for (size_t side = 0; side < sides; ++side) {
            const std::span<const double> ends = envelope.subspan(column * sides + side / 2 * 2, 2);
            const double value = side % 2 == 0 ? ends[1] : -ends[0];
            Top& top = tops_.at(side);
            if (value > top.value)
                top = {value};
            // A run may lie across the edge of a column.
            if (value == top.value && ends[0] < ends[1] && top.places.size() < examinedPlaces)
                top.places.push_back({std::max(edges[column] - examinedSamples / 8, edges.front()),
                                      std::min(edges[column + 1] + examinedSamples / 8, edges.back())});
        }
    }
}

bool Extremes::areCut(const SampleSource& source, std::optional<double> limit, const Control& control) const {
    const BlockReader reader(source);
    for (size_t side = 0; side < 2 * size_t(source.parts()); ++side) {
        const Top& top = tops_.at(side);
        // The margin covers the rounding of a gain. Floats that go well past their full scale have no limit.
        const bool atLimit = limit && top.value >= *limit * (1 - 1e-9) && top.value < *limit * 1.02;
        if (atLimit && top.places.empty())
            return true;
        const bool atCodeZero = top.value == 0 && codesBelowZero(source) == 0;
        const Rail rail = atLimit ? Rail::Known : atCodeZero ? Rail::Zero : Rail::Unknown;
        size_t examined = 0;
        for (const SampleRange place : top.places) {
            for (int64_t first = place.first; first < place.end && examined < examinedPlaces;
                 first += 2 * examinedSamples) {
                control.throwIfStopped();
                const std::vector<double> values = sideAbout(
                    reader, {first, std::min(first + 3 * examinedSamples, place.end)}, range_, side);
                if (values.empty())
                    continue;
                const auto [least, greatest] = std::ranges::minmax(values);
                if (least == greatest || greatest < top.value - 1e-6 * (greatest - least))
                    continue;
                if (isCutAtTop(values, rail))
                    return true;
                ++examined;
            }
        }
    }
    return false;
}

} // namespace sidelobe
