#include "core/analyses/structures/takes.h"

#include "core/analyses/structures/overload.h"

namespace sidelobe {
namespace {

/// The greatest product of 2, 3 and 5 up to a count, since a frame cannot be filled up with zeros.
int64_t fftSizeUpTo(int64_t count) {
    int64_t best = 0;
    for (int64_t fives = 1; fives <= count; fives *= 5) {
        for (int64_t threes = fives; threes <= count; threes *= 3) {
            int64_t size = threes;
            while (2 * size <= count)
                size *= 2;
            best = std::max(best, size);
        }
    }
    return best;
}

/// How many samples pass until something other than the hit sets the response going again. A beat is no such
/// rise, since the later half of the time since the hit holds much of its crest.
int64_t undisturbedCount(std::span<const double> samples) {
    constexpr int64_t parts = 128;
    const int64_t size = std::max<int64_t>(std::ssize(samples) / parts, 32);
    std::vector<Interval> extremes;
    for (int64_t first = 0; first + size <= std::ssize(samples); first += size) {
        const auto [least, greatest] = std::ranges::minmax(samples.subspan(first, size));
        extremes.push_back({least, greatest});
    }
    const auto swingIn = [&](int64_t first, int64_t end) {
        const std::span<const Interval> own = std::span(extremes).subspan(first, end - first);
        return std::ranges::max(own, {}, &Interval::high).high -
               std::ranges::min(own, {}, &Interval::low).low;
    };
    for (int64_t part = 4; part + 1 < std::ssize(extremes); ++part) {
        const double first = swingIn(0, part / 2);
        const double before = swingIn(part / 2, part);
        if (first > 2 * before && swingIn(part, part + 2) > std::max(3 * before, first / 50))
            return part * size;
    }
    return std::ssize(samples);
}

void fillTakes(Sensor& sensor, std::span<const HammerHit> hits, int64_t longest, const Control& control) {
    std::vector<Reach> reaches(hits.size());
    for (size_t index = 0; index < hits.size(); ++index) {
        control.advance(double(index) / double(hits.size()));
        const HammerHit& hit = hits[index];
        Take& take = sensor.takes.emplace_back(Take{hit.flaw});
        if (take.flaw != Flaw::None)
            continue;
        const int64_t room = std::clamp<int64_t>(hit.room.count(), 0, longest);
        const std::vector<double> samples = sensor.samples({hit.room.first, hit.room.first + room});
        take.samples =
            std::ranges::find_if(samples, [](double value) { return std::isnan(value); }) - samples.begin();
        const bool hasGap = take.samples < room;
        take.samples = undisturbedCount(std::span(samples).first(take.samples));
        for (int64_t at = 1; at < take.samples; ++at)
            if (samples[at] != samples[at - 1])
                sensor.step = std::min(sensor.step, std::abs(samples[at] - samples[at - 1]));
        reaches[index] = reachOf(sensor.reading.channel(), hit.room.first - sensor.firstSample,
                                 std::span(samples).first(take.samples));
        if (take.samples < 4 * (hit.pulses.end - hit.room.first) + 32)
            take.flaw = hasGap ? Flaw::Missing : Flaw::CutOff;
    }
    const std::vector<bool> overloads = overloadsAmong(reaches);
    for (size_t index = 0; index < hits.size(); ++index)
        if (overloads[index])
            sensor.takes[index].flaw = Flaw::ResponseOverload;
}

} // namespace

int64_t inspect(std::span<const HammerHit> hits, std::span<Sensor> sensors, const Control& control) {
    const int64_t longest = std::clamp<int64_t>((int64_t{1} << 22) / std::ssize(sensors), 1 << 14, 1 << 20);
    std::vector<int64_t> lengths;
    const auto count = double(sensors.size());
    for (size_t index = 0; index < sensors.size(); ++index) {
        fillTakes(sensors[index], hits, longest,
                  control.part(double(index) / count, double(index + 1) / count));
        for (const Take& take : sensors[index].takes)
            if (take.flaw == Flaw::None)
                lengths.push_back(take.samples);
    }
    std::ranges::sort(lengths, std::greater());
    int64_t frame = 0;
    int64_t most = 0;
    for (int64_t kept = 1; kept <= std::ssize(lengths); ++kept) {
        // One long wait must not make all other takes too short.
        const int64_t length = std::min(lengths[kept - 1], 4 * lengths[(lengths.size() - 1) / 2]);
        if (kept * length > most) {
            frame = length;
            most = kept * frame;
        }
    }
    return fftSizeUpTo(frame);
}

} // namespace sidelobe
