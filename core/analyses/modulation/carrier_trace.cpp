#include "core/analyses/modulation/carrier_trace.h"

#include "core/analyses/sample_blocks.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

constexpr int64_t leastSamples = 128;
/// What leaks of a real carrier's mirror image would be listed as a spur.
constexpr double rejectionDb = 160;

/// Magnitudes in a row.
struct Run {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double least = HUGE_VAL;

    void add(double magnitude) {
        *this = {count + 1, sum + magnitude, squares + magnitude * magnitude, std::min(least, magnitude)};
    }
    /// `mostSwing` is the RMS by which they may vary, as a share.
    bool isSteady(double mostSwing) const {
        const double mean = sum / count;
        return least > 0.35 * mean && squares / count < mean * mean * (1 + mostSwing * mostSwing);
    }
};

/// The band about a carrier, at 0 Hz.
struct Tuned {
    Downconverter converter;
    double pass = 0;
    double mostSwing = 0;
    std::complex<double> dc;

    std::span<const Complex> push(const SampleBlock& block, bool complex) {
        for (size_t at = 0; dc != 0.0 && at < block.values.size(); ++at)
            block.values[at] -= complex && at % 2 == 1 ? dc.imag() : dc.real();
        return converter.push(block.values, complex);
    }
};

/// Turns samples into their unwrapped phase and their magnitude.
class Detector {
public:
    Detector(int64_t count, double mostSwing)
        : stride_((count - 1) / std::clamp<int64_t>(count / 64, 8, 256)), mostSwing_(mostSwing) {}

    /// False if the carrier is lost in something else, so that its phase might slip.
    bool push(std::span<const Complex> samples) {
        values.resize(samples.size());
        for (size_t at = 0; at < samples.size(); ++at, ++count_) {
            const double angle = std::arg(samples[at]);
            const double magnitude = std::sqrt(std::norm(samples[at]));
            turns_ += angle - angle_ > pi ? -1 : angle - angle_ < -pi ? 1 : 0;
            angle_ = angle;
            if (count_ == 0)
                unit_ = magnitude;
            const double share = magnitude / unit_;
            values[at] = {phase(), share};
            if (count_ % stride_ == 0)
                marks.push_back(phase());
            total_ += share;
            run_.add(share);
            if (run_.count == 4096) {
                if (!isSteady())
                    return false;
                // The next run starts with this one's mean, so that a step between them shows.
                const double mean = run_.sum / run_.count;
                run_ = {64, 64 * mean, 64 * mean * mean, mean};
            }
        }
        return true;
    }

    bool isSteady() const { return run_.isSteady(mostSwing_); }
    double phase() const { return angle_ + 2 * pi * turns_; }
    int64_t stride() const { return stride_; }
    double meanShare() const { return total_ / double(count_); }
    double meanMagnitude() const { return unit_ * meanShare(); }

    std::vector<Complex> values; ///< the phase, and the magnitude as a share of the first
    std::vector<double> marks;   ///< the phase at every stride

private:
    int64_t stride_;
    double mostSwing_;
    int64_t count_ = 0;
    double angle_ = 0;
    double turns_ = 0;
    double unit_ = 1;
    double total_ = 0;
    Run run_;
};

/// Fills in the frequency against time and its slope. Gives how far it strays from where it was sought.
double addFrequencies(CarrierTrace& trace, const Detector& detector, double rateHz, double soughtHz) {
    const double stepSeconds = double(detector.stride()) / rateHz;
    const double middle = double(detector.marks.size()) / 2;
    double strayHz = 0;
    double moment = 0;
    double squares = 0;
    for (size_t at = 1; at < detector.marks.size(); ++at) {
        const double frequencyHz = (detector.marks[at] - detector.marks[at - 1]) / (2 * pi * stepSeconds);
        trace.frequency.x.push_back(trace.seconds.low + (double(at) - 0.5) * stepSeconds);
        trace.frequency.y.push_back(soughtHz + frequencyHz - trace.offsetHz);
        strayHz = std::max(strayHz, std::abs(frequencyHz));
        moment += (double(at) - middle) * frequencyHz;
        squares += std::pow(double(at) - middle, 2);
    }
    trace.driftHzPerSecond = moment / squares / stepSeconds;
    return strayHz;
}

/// From the carrier to the nearer end of the channel's band.
double roomAt(const Measuring& measuring, double frequency) {
    return std::min(0.5 - std::abs(frequency), measuring.complex() ? 0.5 : frequency);
}

/// What is left if the carrier is lost only at the ends, and for less than half of the time.
std::optional<SampleRange> withoutLostEnds(Measuring& measuring, SampleRange stretch, Tuned tuned) {
    const int64_t count = tuned.converter.outputsOf(stretch.count());
    const int64_t length = std::clamp<int64_t>(count / 256, 64, 4096);
    SampleRange steady{0, 0};
    int64_t done = 0;
    Run run;
    for (SampleBlocks blocks(measuring, {.range = stretch}); const auto block = blocks.next();) {
        for (const Complex sample : tuned.push(*block, measuring.complex())) {
            run.add(std::sqrt(std::norm(sample)));
            ++done;
            // The last run takes the rest.
            if (done < count && (done % length != 0 || count - done < length))
                continue;
            if (run.isSteady(tuned.mostSwing)) {
                if (steady.end != done - int64_t(run.count))
                    return std::nullopt;
                steady.end = done;
            } else if (steady.count() == 0) {
                steady = {done, done};
            }
            if (done - steady.count() > count / 2)
                return std::nullopt;
            run = {};
        }
    }
    // The run beside a lost one may hold the foot of its ramp.
    const int64_t front = steady.first > 0 ? steady.first + length : 0;
    const int64_t back = steady.end < count ? count - steady.end + length : 0;
    if (front + back == 0 || count - front - back < leastSamples)
        return std::nullopt;
    const int64_t factor = tuned.converter.factor();
    return SampleRange{stretch.first + front * factor, stretch.end - back * factor};
}

std::optional<CarrierTrace> traceWithin(Measuring& measuring, const CarrierGuess& guess, SampleRange stretch,
                                        Tuned tuned, Interval wantedHz) {
    const Downconverter& converter = tuned.converter;
    const int64_t count = converter.outputsOf(stretch.count());
    const double rateHz = measuring.rateHz() / double(converter.factor());
    // A row of the table reaches a little beyond its offset.
    const double lowest = DecadeSpectra::lowestOf(count);
    const double from =
        wantedHz.low > 0 ? wantedHz.low / rateHz : std::min(4.5 * lowest, wantedHz.high / rateHz / 10);
    const double low = std::clamp(from / 1.13, lowest, 0.25);
    DecadeSpectra spectra({measuring.backend, measuring.control.stop, measuring.result.report}, count,
                          {low, std::clamp(1.13 * wantedHz.high / rateHz, 1.5 * low, 0.5)});
    Detector detector(count, tuned.mostSwing);
    for (SampleBlocks blocks(measuring, {.range = stretch}); const auto block = blocks.next();) {
        if (!detector.push(tuned.push(*block, measuring.complex())))
            return std::nullopt;
        spectra.push(detector.values);
    }
    if (!detector.isSteady())
        return std::nullopt;

    const double start = double(stretch.first + converter.delay()) / measuring.rateHz();
    const double seconds = double(count - 1) / rateHz;
    const double soughtHz = guess.frequency * measuring.rateHz();
    CarrierTrace trace{.offsetHz =
                           soughtHz + (detector.phase() - detector.marks.front()) / (2 * pi * seconds),
                       .amplitude = detector.meanMagnitude() * (measuring.complex() ? 1 : 2),
                       .stretch = stretch,
                       .seconds = {start, start + seconds},
                       .stages = spectra.stages()};
    const double strayHz = addFrequencies(trace, detector, rateHz, soughtHz);
    const double roomHz = roomAt(measuring, guess.frequency) * measuring.rateHz();
    trace.offsetsHz = {lowest * rateHz, std::min(tuned.pass * measuring.rateHz(), roomHz) - strayHz};
    trace.cleanHz = std::min(trace.offsetsHz.high, 0.8 * roomHz);
    for (SpectrumStage& stage : trace.stages) {
        stage.band = {stage.band.low * rateHz, stage.band.high * rateHz};
        stage.step *= rateHz;
        stage.samples /= rateHz;
        for (double& density : stage.real)
            density /= rateHz;
        for (double& density : stage.imaginary)
            density /= rateHz * std::pow(detector.meanShare(), 2);
    }
    return trace;
}

} // namespace

CarrierTrace traceCarrier(Measuring& measuring, const CarrierGuess& guess, Interval wantedHz) {
    const double room = roomAt(measuring, guess.frequency);
    // With a margin for drift.
    const double wanted = 1.03 * wantedHz.high / measuring.rateHz();
    const double widest = measuring.complex()  ? 0.5
                          : std::isinf(wanted) ? 0.8 * room
                                               : std::clamp(wanted, 0.8 * room, 0.95 * room);
    const double first = std::min(widest, 16 * wanted);
    bool wasTried = false;
    for (double pass = std::min(first, 0.78 * guess.toStronger); pass * double(guess.stretch.count()) > 32;) {
        const double stop = measuring.complex() ? 1.25 * pass : std::min(1.25 * pass, room);
        const Tuned tuned{Downconverter(guess.frequency, pass, stop, rejectionDb), pass,
                          guess.toNeighbour < pass ? 0.05 : 1, guess.dc};
        if (tuned.converter.outputsOf(guess.stretch.count()) < leastSamples)
            break;
        std::optional trace = traceWithin(measuring, guess, guess.stretch, tuned, wantedHz);
        if (const auto middle = trace ? std::nullopt : withoutLostEnds(measuring, guess.stretch, tuned))
            trace = traceWithin(measuring, guess, *middle, tuned, wantedHz);
        if (trace) {
            trace->isNarrowed = pass < first;
            return *trace;
        }
        wasTried = true;
        const double next = guess.toNeighbour < pass ? 0.78 * guess.toNeighbour : pass / 3;
        pass = pass > wanted && !(guess.toNeighbour < wanted) ? std::max(next, wanted) : next;
    }
    throw measuring.noAnswer(wasTried
                                 ? "has no carrier that stands clear of the noise all through the selection."
                                 : "is too short for the phase noise of its carrier.");
}

} // namespace sidelobe
