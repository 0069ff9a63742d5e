#include "core/spectra/continuation.h"

#include "core/dsp/prediction/bridge.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

std::vector<double> readBridged(const BlockReader& reader, SampleRange stretch, SampleRange range) {
    const SampleSource& source = reader.source();
    const SampleRange wider{std::max(range.first - bridgeContext, stretch.first),
                            std::min(range.end + bridgeContext, stretch.end)};
    std::vector<double> values(wider.count() * source.parts());
    reader.readValues(wider.first, values);
    bridgeHoles(values, source.complex);
    values.erase(values.begin(), values.begin() + (range.first - wider.first) * source.parts());
    values.resize(range.count() * source.parts());
    return values;
}

std::vector<double> ContinuedStretch::read(SampleRange range) {
    const SampleSource& source = reader_.source();
    std::vector<double> values(range.count() * source.parts());
    // Copies what the range takes of `piece`, whose samples are `place`.
    const auto take = [&](SampleRange place, const auto& piece) {
        const SampleRange shared{std::max(place.first, range.first), std::min(place.end, range.end)};
        if (shared.count() <= 0)
            return;
        const std::vector<double> own = piece();
        std::copy_n(own.begin() + (shared.first - place.first) * source.parts(),
                    shared.count() * source.parts(),
                    values.begin() + (shared.first - range.first) * source.parts());
    };
    const SampleRange inside{std::max(range.first, stretch_.first), std::min(range.end, stretch_.end)};
    take({stretch_.first - reach_, stretch_.first},
         [&] { return reversedInTime(continuation(Start).after(), source.complex); });
    take(inside, [&] { return readBridged(reader_, stretch_, inside); });
    take({stretch_.end, stretch_.end + reach_}, [&] { return continuation(End).after(); });
    return values;
}

SampleRange ContinuedStretch::pastOf(Side side) const {
    const int64_t count = std::min(Continuation::pastFor(reach_), stretch_.count());
    const int64_t first = side == Start ? stretch_.first : stretch_.end - count;
    return {first, first + count};
}

Continuation ContinuedStretch::continuationOf(Side side, std::vector<double> past) const {
    const bool complex = reader_.source().complex;
    if (side == Start)
        past = reversedInTime(std::move(past), complex);
    return {past, complex, reach_, {stop_.get_token()}};
}

const Continuation& ContinuedStretch::continuation(Side side) {
    if (ahead_[side].valid())
        continuations_[side] = ahead_[side].get();
    if (!continuations_[side])
        continuations_[side] = continuationOf(side, readBridged(reader_, stretch_, pastOf(side)));
    return *continuations_[side];
}

void ContinuedStretch::predictAhead() {
    // Many channels keep the cores busy as it is, and would only need more memory.
    static std::atomic_flag taken;
    if (reader_.source().supplier || taken.test_and_set())
        return;
    threads_.reset(&taken);
    for (const Side side : {Start, End}) {
        ahead_[side] = std::async(std::launch::async, [this, side]() -> std::optional<Continuation> {
            std::vector<double> past(pastOf(side).count() * reader_.source().parts());
            reader_.readValues(pastOf(side).first, past);
            if (!std::ranges::all_of(past, [](double value) { return std::isfinite(value); }))
                return std::nullopt;
            return continuationOf(side, std::move(past));
        });
    }
}

} // namespace sidelobe
