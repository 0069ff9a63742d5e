#include "core/analyses/keying/pulse_finder.h"

#include "core/analyses/timing/pieces.h"
#include "core/dsp/timing/crossing.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace sidelobe {
namespace {

constexpr double hysteresis = 0.2;

/// Only short things are taken for ringing.
Shadow shadowFor(const Demodulator& demodulator, double step) {
    const double ringing =
        std::max(demodulator.tuning().ringing(), 12 * std::max(demodulator.blur(), 1.0)) / step;
    return {2 * ringing, ringing / 4};
}

/// Two parts of one pulse. The slope is that of the line through both of their lines.
void join(Pulse& pulse, const Pulse& later) {
    const double share = later.times.size() / (pulse.times.size() + later.times.size());
    pulse.amplitude = std::lerp(pulse.amplitude, later.amplitude, share);
    pulse.times.high = later.times.high;
    pulse.isCut |= later.isCut;
    pulse.hasNull |= later.hasNull;
    if (std::isnan(later.slope))
        return;
    const double own = pulse.fitted.size();
    const double other = later.fitted.size();
    const double apart = later.fitted.center() - pulse.fitted.center();
    const double rise = std::remainder(later.angle - pulse.angle, 1);
    const double lever = 12 * own * other / (own + other) * apart;
    const double slope = (std::pow(own, 3) * pulse.slope + std::pow(other, 3) * later.slope + lever * rise) /
                         (std::pow(own, 3) + std::pow(other, 3) + lever * apart);
    const double middle = pulse.fitted.center() + apart * other / (own + other);
    const double angle = pulse.angle + rise * other / (own + other);
    const bool hadLine = !std::isnan(pulse.slope);
    pulse.fitted = hadLine ? Interval{pulse.fitted.low, later.fitted.high} : later.fitted;
    pulse.angle = hadLine ? angle + slope * (pulse.fitted.center() - middle) : later.angle;
    pulse.slope = hadLine ? slope : later.slope;
}

/// Joins what the pieces have cut.
class Joiner {
public:
    explicit Joiner(const std::function<void(const Pulse&)>& take) : take_(take) {}

    /// A pulse of no length stands for a gap.
    void add(const Pulse& pulse) {
        if (pulse.times.size() > 0 && last_ && (last_->times.high == pulse.times.low || pulse.goesOn)) {
            join(*last_, pulse);
            return;
        }
        if (last_)
            take_(*last_);
        const bool follows = last_ && !last_->isCut;
        last_.reset();
        if (pulse.times.size() > 0) {
            last_ = pulse;
            last_->follows = follows;
        }
    }

private:
    const std::function<void(const Pulse&)>& take_;
    std::optional<Pulse> last_;
};

class PulseWorker final : public PieceWorker {
public:
    PulseWorker(const Demodulator& demodulator, const PulseSearch& search, Joiner& joiner)
        : demodulator_(demodulator), search_(search), reader_(demodulator), joiner_(joiner),
          turn_(demodulator.turn()) {}

    void work(SampleRange piece) override {
        const auto timeOf = [&](int64_t cell) {
            return (double(cell * search_.smoothing.cell) - 0.5) * double(demodulator_.down());
        };
        const Interval kept{timeOf(piece.first), timeOf(piece.end)};
        pulses_.clear();
        for (const KeyedTrace& trace : reader_.read(
                 {piece.first - search_.marginCells, piece.end + search_.marginCells}, search_.smoothing)) {
            findLit(trace.amplitudes, search_.gate, shadowFor(demodulator_, trace.step), lit_);
            lastEnd_ = -HUGE_VAL;
            for (const Lit& lit : lit_)
                if (trace.timeAt(double(lit.end) + longestNull) >= kept.low &&
                    trace.timeAt(double(lit.first)) <= kept.high)
                    measure(trace, lit, kept);
            if (trace.closes && trace.covered.high > kept.low && trace.covered.high <= kept.high)
                pulses_.emplace_back();
        }
    }

    void deliver() override {
        for (const Pulse& pulse : pulses_)
            joiner_.add(pulse);
    }

private:
    /// Noise does not add to the envelope of a carrier as an offset does, so that counts from 0.
    double middleOf(double top) const {
        const double floor = search_.gate.floor;
        return demodulator_.tuning().isTrace ? (floor + top) / 2
                                             : std::max(top / 2, std::lerp(floor, top, 0.35));
    }

    /// The mean of the middle half or, if that is rounded by more than noise explains, of the middle eighth.
    static double topOfPulse(std::span<const float> on) {
        const auto middle = [&](size_t parts) {
            const size_t skipped = on.size() * (parts - 1) / (2 * parts);
            return traceLoops().part(on.subspan(skipped, on.size() - 2 * skipped), on[on.size() / 2]);
        };
        const auto meanOf = [](const Parting& parts) {
            return std::lerp(parts.lowMean, parts.highMean, parts.highShare);
        };
        const Parting half = middle(2);
        const Parting eighth = middle(8);
        const double excess = meanOf(eighth) - meanOf(half);
        const double noise = std::max(half.variance / 4, eighth.variance) / (double(on.size()) / 8 + 1);
        return excess > 0 && excess * excess > 4 * noise ? meanOf(eighth) : meanOf(half);
    }

    void measure(const KeyedTrace& trace, const Lit& lit, Interval kept) {
        const std::span<const float> amplitudes = trace.amplitudes;
        const double rough = topOf(amplitudes, lit, search_.gate);
        const double middle = middleOf(rough);
        const double swing = hysteresis * (rough - search_.gate.floor);
        findOn(amplitudes, lit, {float(middle - swing), float(middle), float(middle + swing)}, transitions_,
               on_);
        for (size_t index = 0; index < on_.size(); ++index) {
            Interval on = on_[index];
            const auto first = size_t(std::ceil(std::max(on.low, double(lit.first))));
            const auto last = std::max(first, size_t(std::min(on.high, double(lit.end - 1))));
            const double top = topOfPulse(amplitudes.subspan(first, last + 1 - first));
            // Each flank is timed again at the pulse's own level, from the middle of the pause beside it.
            const auto level = float(middleOf(top));
            const size_t before = index == 0 ? lit.first : size_t((on_[index - 1].high + on.low) / 2);
            const size_t after =
                index + 1 == on_.size() ? lit.end - 1 : size_t((on.high + on_[index + 1].low) / 2) + 1;
            const auto edge = [&](size_t inner, size_t outer, ptrdiff_t outwards) {
                while (inner != (first + last) / 2 && amplitudes[inner] < level + swing)
                    inner -= size_t(outwards);
                size_t at = inner;
                while (at != outer && amplitudes[at] > level - swing)
                    at += size_t(outwards);
                const bool crosses = amplitudes[inner] > level && amplitudes[at] <= level;
                return crosses ? crossingBetween(amplitudes, std::min(at, inner), std::max(at, inner), level)
                               : NAN;
            };
            if (const double start = std::isinf(on.low) ? NAN : edge(first, std::min(before, first), -1);
                !std::isnan(start))
                on.low = start;
            if (const double end = std::isinf(on.high) ? NAN : edge(last, std::max(after, last), 1);
                !std::isnan(end))
                on.high = end;

            const Interval times{std::max(trace.timeAt(on.low), trace.covered.low),
                                 std::min(trace.timeAt(on.high), trace.covered.high)};
            // A slow flank that is cut would give too low a top, and a filter rounds a cut into an edge.
            const double slack = demodulator_.blur() + demodulator_.tuning().blur;
            const auto isRaised = [&](size_t at) { return amplitudes[at] > level - swing; };
            Pulse pulse{.times = {std::max(times.low, kept.low), std::min(times.high, kept.high)},
                        .isCut = (trace.opens &&
                                  (times.low <= trace.covered.low + slack || (before == 0 && isRaised(0)))) ||
                                 (trace.closes && (times.high >= trace.covered.high - slack ||
                                                   (after + 1 == amplitudes.size() && isRaised(after)))),
                        .amplitude = top};
            const Interval pause{std::exchange(lastEnd_, on.high), on.low};
            const double ratio = top / std::exchange(lastTop_, top);
            if (pulse.times.size() <= 0)
                continue;
            pulse.hasNull = !trace.products.empty() && times.low >= kept.low && ratio > 0.5 && ratio < 2 &&
                            isNull(amplitudes, pause, search_.gate.floor, top);
            pulse.goesOn = pulse.hasNull && reverses(trace, pause);
            if (!trace.products.empty())
                fitFrequency(trace, first, last, pulse);
            pulses_.push_back(pulse);
        }
    }

    /// Whether the phase turns by half a cycle more in a pause than the frequency after it explains.
    bool reverses(const KeyedTrace& trace, Interval pause) const {
        const auto first = size_t(pause.low) + 1;
        const size_t count = size_t(pause.high) + 2 - first;
        // Means of products have lost the phase.
        if (search_.smoothing.outputs() > 1 || first + 2 * count > trace.amplitudes.size())
            return false;
        const std::span<const float> products = trace.products;
        const std::complex<float> usual =
            traceLoops().sumOfPairs(products.subspan(2 * (first + count), 2 * count));
        double angle = 0;
        for (size_t at = first; at < first + count; ++at)
            angle += std::arg(std::complex(products[2 * at], products[2 * at + 1]) * std::conj(usual));
        return std::cos(angle) < -0.5;
    }

    /// Against the mean frequency, so that no angle wraps.
    void fitFrequency(const KeyedTrace& trace, size_t first, size_t last, Pulse& pulse) {
        const TraceLoops& loops = traceLoops();
        // The first product has a sample from before the pulse, and a filter bends the phase at an edge.
        const size_t trim = std::min(size_t(demodulator_.blur() / trace.step) + search_.smoothing.width / 2,
                                     (last - first) / 4);
        first += trim + 1;
        if (last < first + trim)
            return;
        angles_.resize(last - trim + 1 - first);
        const auto products = std::span(trace.products).subspan(2 * first, 2 * angles_.size());
        const std::complex<float> mean = loops.sumOfPairs(products);
        loops.angles(products.data(), std::conj(mean), angles_);
        const auto [angle, slope] = loops.fitSweep(angles_);
        const double start = trace.timeAt(double(first) - 0.5) - double(demodulator_.down()) / 2;
        pulse.fitted = {start, start + double(angles_.size()) * trace.step};
        pulse.angle = std::remainder(angle + std::arg(mean * turn_) * std::numbers::inv_pi / 2, 1);
        pulse.slope = angles_.size() > 2 ? slope / trace.step : NAN;
    }

    const Demodulator& demodulator_;
    const PulseSearch& search_;
    Demodulator::Reader reader_;
    Joiner& joiner_;
    std::complex<float> turn_;
    /// Of the pulse before.
    double lastEnd_ = 0;
    double lastTop_ = 1;
    std::vector<Lit> lit_;
    std::vector<Interval> on_;
    std::vector<Transition> transitions_;
    Floats angles_;
    std::vector<Pulse> pulses_;
};

} // namespace

JobReport findPulses(const Demodulator& demodulator, const PulseSearch& search, const Control& control,
                     const std::function<void(const Pulse&)>& take) {
    Joiner joiner(take);
    const JobReport report = workInPieces(
        demodulator.cells(search.smoothing.cell), std::max<int64_t>(1 << 16, 8 * search.marginCells),
        demodulator.source().readers(demodulator.tuning().threads), control,
        [&] { return std::make_unique<PulseWorker>(demodulator, search, joiner); });
    joiner.add({});
    return report;
}

} // namespace sidelobe
