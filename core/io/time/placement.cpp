#include "core/io/time/placement.h"

#include "core/io/support/sources.h"
#include "core/io/time/lost_rows.h"
#include "core/io/time/uneven_samples.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

/// A row this close to a sample of the grid is that sample.
constexpr double nearness = 1e-5;
/// In steps. Across a wider one, only the signal's own spectrum tells what lies between the rows.
constexpr double widestStep = 1.7;

int64_t sampleFrom(double place) {
    return int64_t(std::ceil(place - nearness));
}

int64_t sampleAfter(double place) {
    return int64_t(std::floor(place + nearness)) + 1;
}

/// The rows that have a value, and room of their own.
struct Points {
    std::vector<double> times; ///< in steps
    std::vector<double> values;
    std::vector<bool> afterEmptyCell;

    bool isWide(size_t end) const {
        return end == 0 || end == times.size() || times[end] - times[end - 1] > widestStep;
    }
};

/// In samples. It is longer than the usual one where the rate has fallen.
double stepAmong(std::span<const double> places, double usual) {
    constexpr size_t enoughRows = 32;
    if (places.size() < enoughRows)
        return usual;
    std::vector<double> steps(places.size() - 1);
    std::ranges::transform(places.subspan(1), places, steps.begin(), std::minus());
    const auto shortOne = steps.begin() + std::ssize(steps) / 8;
    std::ranges::nth_element(steps, shortOne);
    return *shortOne > widestStep * usual ? *shortOne : usual;
}

Points pointsOf(std::span<const double> places, const double* values, size_t stride, double samplesPerStep) {
    Points points;
    bool empty = false;
    for (size_t row = 0; row < places.size(); ++row) {
        const double time = places[row] / samplesPerStep;
        if (!std::isfinite(values[row * stride])) {
            empty = true;
        } else if (points.times.empty() || time - points.times.back() >= UnevenSamples::leastStep) {
            points.times.push_back(time);
            points.values.push_back(values[row * stride]);
            points.afterEmptyCell.push_back(std::exchange(empty, false));
        }
    }
    return points;
}

/// Lost rows are filled in, and cells without a value stay missing.
std::vector<double> samplesOf(const Points& points, SampleRange samples, double samplesPerStep) {
    std::vector<double> out(size_t(samples.count()), NAN);
    std::vector<size_t> empty;
    std::optional<UnevenSamples> smooth;
    const size_t count = points.times.size();
    for (size_t at = 0, next = 0; at < out.size() && count > 0; ++at) {
        const double time = double(samples.first + int64_t(at)) / samplesPerStep;
        while (next < count && points.times[next] < time)
            ++next;
        const bool earlier =
            next == count || (next > 0 && time - points.times[next - 1] < points.times[next] - time);
        const size_t nearest = earlier ? next - 1 : next;
        const double distance = std::abs(time - points.times[nearest]);
        const bool alone = points.isWide(nearest) && points.isWide(nearest + 1);
        const bool inside = next > 0 && next < count;
        // A finer grid has more samples in a hole than can be filled.
        const bool fine = samplesPerStep > 1.25 && inside && !points.afterEmptyCell[next] &&
                          points.times[next] - points.times[next - 1] <= 3 * widestStep;
        if (distance * samplesPerStep <= nearness) {
            out[at] = points.values[nearest];
        } else if (!points.isWide(next) || fine || distance <= (alone ? 0.5 : 0.1)) {
            if (!smooth)
                smooth.emplace(points.times, points.values);
            out[at] = smooth->at(time);
        } else if (inside && points.afterEmptyCell[next]) {
            empty.push_back(at);
        }
    }
    if (std::ranges::count_if(out, [](double value) { return std::isnan(value); }) > std::ssize(empty))
        fillHoles(out);
    for (const size_t at : empty)
        out[at] = NAN;
    return out;
}

double valueAt(const BlockReader& reader, int64_t row) {
    double value = 0;
    reader.readValues(row, {&value, 1});
    return value;
}

} // namespace

Placement::Placement(Input& input, const Stamps& stamps, const Sampling& sampling, double rateHz,
                     Recording& recording)
    : input_(input), samplesPerStep_(sampling.clock ? 1 : sampling.stepSeconds * rateHz),
      gaps_(findStretches(stamps, sampling, rateHz), 0, recording) {}

std::vector<Mark> Placement::findStretches(const Stamps& stamps, const Sampling& sampling, double rateHz) {
    input_.cache.expect(8 * double(stamps.count()) * samplesPerStep_);
    std::optional<ValueWriter> writer;
    double latest = 0;
    const auto add = [&](double at) {
        const double steps = (at - latest) / samplesPerStep_;
        if (stretches_.empty() || steps > longestHole + 1.5) {
            const int64_t row = stretches_.empty() ? 0 : stretches_.back().rows.end;
            stretches_.push_back({{row, row}, sampleCount_, at});
        } else if (steps > widestStep) {
            ++findings_.holes;
            findings_.holeSeconds += (steps - 1) * sampling.stepSeconds;
        } else if (steps < UnevenSamples::leastStep) {
            ++findings_.crowdedRows;
        }
        Stretch& stretch = stretches_.back();
        ++stretch.rows.end;
        latest = std::max(latest, at);
        sampleCount_ = stretch.firstSample + sampleAfter(latest - stretch.at);
        if (writer)
            writer->add(latest - stretch.at);
    };
    const auto pass = [&] {
        stretches_.clear();
        findings_ = {};
        latest = 0;
        sampleCount_ = 0;
        findings_.resets = sampling.clock ? countTicks(stamps, *sampling.clock, add).resets
                                          : stamps.forEach([&](double seconds) { add(seconds * rateHz); });
    };
    if (sampling.clock)
        pass();
    if (!sampling.clock || findings_.holes > 0) {
        writer.emplace(input_);
        pass();
        const FileRange range = writer->finish();
        places_ = interleavedSource(range.path, {NumberType::F64}, false, range.offset, stamps.count());
    }
    std::vector<Mark> marks;
    marks.reserve(stretches_.size());
    for (const Stretch& stretch : stretches_)
        marks.push_back({stretch.firstSample, stretch.at});
    return marks;
}

SampleSource Placement::interpolated(const SampleSource& values) const {
    // Each block of rows is seen with some of its neighbours.
    const auto blockRows = int64_t(std::clamp(2048 / samplesPerStep_, 1.0, 2048.0));
    const auto marginRows = int64_t(std::clamp(192 / samplesPerStep_, 24.0, 192.0));
    const auto parts = size_t(values.parts());
    input_.cache.expect(8 * double(sampleCount_) * double(parts));
    const BlockReader placeReader(places_.value());
    const BlockReader valueReader(values);
    const int64_t rowCount = values.sampleCount();
    ValueWriter writer(input_);
    std::vector<double> places;
    std::vector<double> numbers;
    for (const Stretch& stretch : stretches_) {
        const int64_t end = std::min(stretch.rows.end, rowCount);
        for (int64_t first = stretch.rows.first; first < end; first += blockRows) {
            input_.control.throwIfStopped();
            const SampleRange seen{std::max(stretch.rows.first, first - marginRows),
                                   std::min(end, first + blockRows + marginRows)};
            places.resize(size_t(seen.count()));
            numbers.resize(places.size() * parts);
            placeReader.readValues(seen.first, places);
            valueReader.readValues(seen.first, numbers);
            const SampleRange samples{sampleFrom(places.front()), sampleAfter(places.back())};
            const SampleRange kept{sampleFrom(places[size_t(first - seen.first)]),
                                   first + blockRows < end
                                       ? sampleFrom(places[size_t(first + blockRows - seen.first)])
                                       : samples.end};
            const double step = stepAmong(places, samplesPerStep_);
            std::array<std::vector<double>, 2> made;
            for (size_t part = 0; part < parts; ++part)
                made[part] = samplesOf(pointsOf(places, &numbers[part], parts, step), samples, step);
            for (int64_t sample = kept.first; sample < kept.end; ++sample)
                for (size_t part = 0; part < parts; ++part)
                    writer.add(made[part][size_t(sample - samples.first)]);
        }
    }
    const FileRange range = writer.finish();
    return interleavedSource(range.path, {NumberType::F64}, values.complex, range.offset,
                             writer.count() / values.parts());
}

void Placement::apply(Channel& channel) const {
    if (places_) {
        channel.source = interpolated(channel.source);
        const BlockReader places(*places_);
        const int64_t last = channel.sampleCount() - 1;
        const auto sampleOf = [&](int64_t row) {
            const auto endOf = [](const Stretch& stretch) { return stretch.rows.end; };
            const Stretch& stretch = *std::ranges::upper_bound(stretches_, row, {}, endOf);
            return std::min<int64_t>(last, stretch.firstSample + std::llround(valueAt(places, row)));
        };
        for (const SampleRange& rows : std::exchange(channel.overloads, {}))
            addRange(channel.overloads, {sampleOf(rows.first), sampleOf(rows.end - 1) + 1});
    }
    gaps_.insertInto(channel);
}

} // namespace sidelobe::io
