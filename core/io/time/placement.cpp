#include "core/io/time/placement.h"

#include "core/io/support/sources.h"
#include "core/io/time/grid_samples.h"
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

int64_t sampleFrom(double place) {
    return int64_t(std::ceil(place - nearness));
}

int64_t sampleAfter(double place) {
    return int64_t(std::floor(place + nearness)) + 1;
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
    const bool asked = input_.options.resample;
    input_.cache.expect(8 * double(stamps.count()) * (asked ? samplesPerStep_ : 1));
    std::optional<ValueWriter> writer;
    double latest = 0;
    int64_t crowd = 0;
    const auto add = [&](double at) {
        const double steps = (at - latest) / samplesPerStep_;
        if (stretches_.empty() || steps > longestHole + 1.5) {
            const int64_t row = stretches_.empty() ? 0 : stretches_.back().rows.end;
            stretches_.push_back({{row, row}, sampleCount_, at});
        } else if (steps > widestStep) {
            ++findings_.holes;
            findings_.holeSeconds += (steps - 1) * sampling.stepSeconds;
        }
        const bool crowded = stretches_.back().rows.count() > 0 &&
                             at - latest < UnevenSamples::leastStep * std::min(samplesPerStep_, 1.0);
        findings_.crowdedRows += crowded;
        crowd = std::max<int64_t>(0, crowd + (crowded ? 1 : -1));
        if (crowd > longestHole && !asked)
            throw input_.needs("keep-rows", fmt::format("has more rows near row {} than its time stamps tell "
                                                        "apart. --keep-rows takes the rows as evenly spaced.",
                                                        stretches_.back().rows.end + 1));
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
    if (!asked && sampleCount_ > std::max<int64_t>(1 << 26, 32 * stamps.count()))
        throw input_.needs(
            "keep-rows",
            fmt::format(
                "changes its rate from {:.6g} Hz to {:.6g} Hz, and would take {:.3g} samples at the faster "
                "one. Save the parts apart, or give --keep-rows to take the rows as evenly spaced.",
                1 / sampling.stepSeconds, rateHz, double(sampleCount_)));
    std::vector<Mark> marks;
    marks.reserve(stretches_.size());
    for (const Stretch& stretch : stretches_)
        marks.push_back({stretch.firstSample, stretch.at});
    return marks;
}

SampleSource Placement::interpolated(const SampleSource& values) const {
    // Each block of rows is seen with some of its neighbours.
    const auto blockRows = int64_t(std::clamp(0x1p20 / samplesPerStep_, 1.0, 2048.0));
    const auto marginRows = int64_t(std::clamp(0x1p14 / samplesPerStep_, 24.0, 192.0));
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
            std::array<std::vector<double>, 2> made;
            for (size_t part = 0; part < parts; ++part)
                made[part] = gridSamples(places, &numbers[part], parts, samplesPerStep_, samples);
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
