#include "core/dsp/receiver/receiver.h"

#include "core/dsp/receiver/power_steps.h"

#include <algorithm>

namespace sidelobe::receiver {
namespace {

constexpr double captureSymbols = 8000;
/// A part that a capture's end cuts leaves at least so many symbols to the next.
constexpr double leastRest = 400;
/// A part without a lock is tried in halves, if they have so many.
constexpr double leastHalf = 128;

} // namespace

Receiver::Receiver(const Fourier& fourier, Settings settings, Tuning tuning, double rateTolerance, Sink sink)
    : fourier_(fourier),
      settings_(std::move(settings)), next_{.tuning = tuning,
                                            .rates = ratesAbout(tuning.symbolRate, rateTolerance)},
      sink_(std::move(sink)) {}

size_t Receiver::captureSize() const {
    const double period = 1 / next_.tuning.symbolRate;
    return size_t(double(quickSize(captureSymbols * period)) - settings_.context() * period) - 1;
}

void Receiver::push(std::span<const Complex> samples) {
    // No more is let in than a capture takes, so that little is left to move afterwards.
    while (!samples.empty()) {
        if (waiting_.size() >= captureSize()) {
            takeCapture(false);
            continue;
        }
        const std::span taken = samples.first(std::min(samples.size(), captureSize() - waiting_.size()));
        waiting_.insert(waiting_.end(), taken.begin(), taken.end());
        samples = samples.subspan(taken.size());
    }
}

void Receiver::finish() {
    if (!waiting_.empty())
        takeCapture(true);
    waiting_.clear();
    origin_ = done_ = 0;
    isCut_ = false;
    next_.before.reset();
}

/// With a power of 1, and without a mean that is more than that of random symbols.
std::vector<std::complex<float>> Receiver::normalized(size_t count) {
    const std::span samples = std::span(waiting_).first(count);
    Complex sum;
    double power = 0;
    for (const Complex sample : samples) {
        sum += sample - samples[0];
        power += std::norm(sample - samples[0]);
    }
    power = std::max(power - std::norm(sum) / double(count), 0.0);
    Complex mean = samples[0] + sum / double(count);
    if (std::norm(mean) * double(count) * next_.tuning.symbolRate < 9 * power / double(count))
        mean = 0;
    scale_ = std::isnormal(power) ? std::sqrt(double(count) / power) : 0;
    removedMean_ = mean * scale_;
    std::vector<std::complex<float>> values(count);
    std::ranges::transform(samples, values.begin(), [mean, scale = scale_](Complex sample) {
        return std::complex<float>(float((sample.real() - mean.real()) * scale),
                                   float((sample.imag() - mean.imag()) * scale));
    });
    return values;
}

void Receiver::takeCapture(bool isLast) {
    const double period = 1 / next_.tuning.symbolRate;
    const double context = settings_.context() * period;
    const std::vector samples = normalized(isLast ? waiting_.size() : captureSize());
    const auto length = double(samples.size());
    const Capture capture{
        fourier_, samples,
        std::make_shared<Waveform>(
            Piece(fourier_, samples, 0, context).filtered(next_.tuning, settings_.rolloff))};

    std::vector<double> steps = powerSteps(*capture.waveform, {0, length});
    // Near the ends of a capture, steps are of its making.
    std::erase_if(steps, [&](double step) { return step <= done_ || (!isLast && step > length - context); });
    if (isLast)
        steps.push_back(length);
    for (const double step : steps) {
        take(capture, {{done_, step}, !isCut_, true});
        done_ = step;
        isCut_ = false;
    }
    if (isLast)
        return;
    if (done_ < length / 2) {
        const double cut = length - context - leastRest * period;
        take(capture, {{done_, cut}, !isCut_, false});
        done_ = cut;
        isCut_ = true;
    }
    const double dropped = std::floor(done_ - context);
    waiting_.erase(waiting_.begin(), waiting_.begin() + ptrdiff_t(dropped));
    origin_ += dropped;
    done_ -= dropped;
    if (next_.before)
        next_.before->first -= dropped;
}

void Receiver::take(const Capture& capture, Part part) {
    Control{fourier_.stop}.throwIfStopped();
    const double period = 1 / next_.tuning.symbolRate;
    const double guard = settings_.guard() * period;
    // A strong neighbour splashes where the samples are cut off.
    if (origin_ + part.times.high < 2 * guard || part.times.low > double(capture.samples.size()) - 2 * guard)
        return;
    Search search = next_;
    search.opens = part.opens;
    search.closes = part.closes;
    search.times = {part.times.low + (part.opens ? guard : 0), part.times.high - (part.closes ? guard : 0)};
    if (search.before && !part.opens && search.times.low - search.before->first < 1.5 * period)
        search.times.low = search.before->first + period / 2;
    else
        search.before.reset();
    if (!search.before)
        search.taps.clear();

    const Demodulation result = demodulate(capture, settings_, search);
    // Over a shorter time, a drifting carrier is steady, and a disturbance spoils less.
    const Fault fault = result.quality.fault;
    if (fault != Fault::None && fault != Fault::NoClock && fault != Fault::Turning &&
        search.times.size() >= 2 * leastHalf * period) {
        take(capture, {{part.times.low, part.times.center()}, part.opens, false});
        take(capture, {{part.times.center(), part.times.high}, false, part.closes});
        return;
    }
    deliver(capture, part.times, search.before.has_value(), result);
    if (result.isLocked()) {
        const Symbol& last = result.track.symbols.back();
        const Tuning tuning = result.track.tuningIn(*result.waveform);
        next_ = {.tuning = tuning,
                 .rates = next_.isSettled ? next_.rates : ratesAbout(tuning.symbolRate, usualRateTolerance),
                 .isSettled = true,
                 .before = std::pair(last.time, result.phaseAt(last)),
                 .taps = result.taps};
    }
}

void Receiver::deliver(const Capture& capture, Interval times, bool continues, const Demodulation& result) {
    const Track& track = result.track;
    Complex offset = track.offset;
    // Within a cycle of the carrier, the input's own offset cannot be told from the modulator's.
    if (result.isLocked() && std::abs(track.tuningIn(*result.waveform).carrier) * times.size() < 1) {
        const Complex dc = track.dc + removedMean_ * result.waveform->dcGain;
        for (const Symbol& symbol : track.symbols)
            offset += dc * symbol.dc / double(track.symbols.size());
    }
    const double power = scale_ > 0 ? meanPower(*capture.waveform, times) / (scale_ * scale_) : 0;
    sink_({result, origin_, times.size() * next_.tuning.symbolRate, power, continues, offset});
}

} // namespace sidelobe::receiver
