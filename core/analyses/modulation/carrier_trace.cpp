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

/// Turns samples into their unwrapped phase and their magnitude.
class Detector {
public:
    /// `mostSwing` is the RMS by which the magnitude may vary, as a share.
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
            run_ = {run_.count + 1, run_.sum + share, run_.squares + share * share,
                    std::min(run_.least, share)};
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

    bool isSteady() const {
        const double mean = run_.sum / run_.count;
        return run_.least > 0.35 * mean &&
               run_.squares / run_.count < mean * mean * (1 + mostSwing_ * mostSwing_);
    }
    double phase() const { return angle_ + 2 * pi * turns_; }
    int64_t stride() const { return stride_; }
    double meanShare() const { return total_ / double(count_); }
    double meanMagnitude() const { return unit_ * meanShare(); }

    std::vector<Complex> values; ///< the phase, and the magnitude as a share of the first
    std::vector<double> marks;   ///< the phase at every stride

private:
    struct Run {
        double count = 0;
        double sum = 0;
        double squares = 0;
        double least = HUGE_VAL;
    };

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

std::optional<CarrierTrace> traceWithin(Measuring& measuring, const CarrierGuess& guess, double pass,
                                        Downconverter converter, Interval wantedHz) {
    const int64_t count = converter.outputsOf(guess.stretch.count());
    const double rateHz = measuring.rateHz() / double(converter.factor());
    // A row of the table reaches a little beyond its offset.
    const double lowest = DecadeSpectra::lowestOf(count);
    const double from =
        wantedHz.low > 0 ? wantedHz.low / rateHz : std::min(4.5 * lowest, wantedHz.high / rateHz / 10);
    const double low = std::clamp(from / 1.13, lowest, 0.25);
    DecadeSpectra spectra({measuring.backend, measuring.control.stop, measuring.result.report}, count,
                          {low, std::clamp(1.13 * wantedHz.high / rateHz, 1.5 * low, 0.5)});
    Detector detector(count, guess.toNeighbour < pass ? 0.05 : 1);
    for (SampleBlocks blocks(measuring, {.range = guess.stretch}); const auto block = blocks.next();) {
        if (!detector.push(converter.push(block->values, measuring.complex())))
            return std::nullopt;
        spectra.push(detector.values);
    }
    if (!detector.isSteady())
        return std::nullopt;

    const double start = double(guess.stretch.first + converter.delay()) / measuring.rateHz();
    const double seconds = double(count - 1) / rateHz;
    const double soughtHz = guess.frequency * measuring.rateHz();
    CarrierTrace trace{.offsetHz =
                           soughtHz + (detector.phase() - detector.marks.front()) / (2 * pi * seconds),
                       .amplitude = detector.meanMagnitude() * (measuring.complex() ? 1 : 2),
                       .seconds = {start, start + seconds},
                       .stages = spectra.stages()};
    const double strayHz = addFrequencies(trace, detector, rateHz, soughtHz);
    const double roomHz = roomAt(measuring, guess.frequency) * measuring.rateHz();
    trace.offsetsHz = {lowest * rateHz, std::min(pass * measuring.rateHz(), roomHz) - strayHz};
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
        const Downconverter converter(guess.frequency, pass, stop, rejectionDb);
        if (converter.outputsOf(guess.stretch.count()) < leastSamples)
            break;
        if (std::optional trace = traceWithin(measuring, guess, pass, converter, wantedHz)) {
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
