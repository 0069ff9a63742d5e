// These recipes use no FFT, whose blocks could be many seconds of a narrow band and would make the sound
// halt.

#include "core/audio/sound_source.h"

#include "core/dsp/expression/arithmetic.h"
#include "core/dsp/fir.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

using expression::Arithmetic;
using expression::Number;

constexpr double rejectionDb = 70;

/// A selection, in which a missing sample repeats a finite one near it, if the read holds any.
class Selected final : public Supplier {
public:
    Selected(const SampleSource& source, int64_t first) : reader_(source), first_(first) {}

    void read(int64_t first, std::span<double> out) const override {
        reader_.readValues(first_ + first, out);
        const auto parts = size_t(reader_.source().parts());
        for (size_t at = parts; at < out.size(); ++at)
            if (!std::isfinite(out[at]))
                out[at] = out[at - parts];
        for (size_t at = out.size(); at-- > parts;)
            if (!std::isfinite(out[at - parts]))
                out[at - parts] = out[at];
    }

private:
    BlockReader reader_;
    int64_t first_;
};

struct Signal {
    SampleSource source;
    double rateHz = 0;
};

Signal converted(const Signal& input, std::array<int64_t, 2> ratio, double passHz, double stopHz) {
    const auto [up, down] = ratio;
    ResampleStep step = designResampler(up, down, passHz / input.rateHz, stopHz / input.rateHz, rejectionDb);
    const double factor = double(up) / double(down);
    const auto count = int64_t(std::ceil(double(input.source.sampleCount()) * factor));
    return {recipeSource({std::move(step), {input.source}}, input.source.complex, count),
            input.rateHz * factor};
}

/// Keeps what lies within `cutoffHz` of zero, as far as both rates can hold that. A large fall of the rate
/// takes stages, so that no filter is long.
Signal resampled(Signal signal, double toHz, double cutoffHz) {
    cutoffHz = std::min({cutoffHz, 0.45 * signal.rateHz, 0.45 * toHz});
    const double stopHz = 1.1 * cutoffHz;
    while (signal.rateHz >= 16 * cutoffHz) {
        const auto down = int64_t(std::min(signal.rateHz / (8 * cutoffHz), 32.0));
        signal = converted(signal, {1, down}, stopHz, signal.rateHz / double(down) - stopHz);
    }
    return converted(signal, nearestRatio(toHz / signal.rateHz), 0.9 * cutoffHz, stopHz);
}

/// `make` is given each sample and the next.
template <class Make>
Signal mapped(const Signal& input, const Make& make) {
    Arithmetic maths;
    const auto sample = [&](int ahead) {
        return input.source.complex ? Number{maths.load(0, 0, ahead), maths.load(0, 1, ahead)}
                                    : Number{maths.load(0, 0, ahead)};
    };
    const Number result = make(maths, sample(0), sample(1));
    const MapStep map = maths.emit(maths.real(result), result.im.value_or(maths.real(result))).value();
    return {recipeSource({map, {input.source}}, result.isComplex(), input.source.sampleCount() - map.ahead()),
            input.rateHz};
}

Number shifted(Arithmetic& maths, const Number& sample, double cyclesPerSample) {
    const expression::Node angle =
        maths.make(Op::Multiply, maths.index(), maths.constant(2 * std::numbers::pi * cyclesPerSample));
    return maths.multiply(sample, maths.exp({std::nullopt, angle}));
}

/// Picks out the plan's band and demodulates it.
Signal received(const Signal& input, const SoundPlan& plan) {
    const double widthHz = plan.bandHz.size();
    const Signal centred = mapped(input, [&](Arithmetic& maths, const Number& now, const Number& /*next*/) {
        return shifted(maths, now, -plan.bandHz.center() / input.rateHz);
    });
    const Signal band = resampled(centred, 2.5 * widthHz, widthHz / 2);
    return mapped(band, [&](Arithmetic& maths, const Number& now, const Number& next) {
        if (plan.listening == Listening::Am)
            return maths.abs(now);
        if (plan.listening == Listening::Fm && band.source.sampleCount() > 1)
            return maths.arg(maths.multiply(next, maths.conj(now)));
        return Number{maths.real(shifted(maths, now, widthHz / 2 / band.rateHz))};
    });
}

} // namespace

SampleSource soundSource(const SoundPlan& plan, double outputHz) {
    const SampleSource& whole = plan.channel.source;
    const Signal selected{suppliedSource(std::make_shared<Selected>(whole, plan.range.first), whole.complex,
                                         plan.range.count()),
                          plan.rateHz};
    return resampled(plan.tuned ? received(selected, plan) : selected, outputHz, outputHz / 2).source;
}

} // namespace sidelobe
