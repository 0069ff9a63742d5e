#include "core/analyses/keying/demodulator.h"

#include "core/base/divided.h"
#include "core/base/overlap.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe {
namespace {

constexpr double turnAngle = 2 * std::numbers::pi;

Scaling scalingOf(const Tuning& tuning, bool inverts) {
    return {tuning.scaling.offset, inverts ? -tuning.scaling.gain : tuning.scaling.gain};
}

} // namespace

KeyedTrace KeyedTrace::part(size_t from, size_t end) const {
    const auto within = [&](const Floats& all, size_t parts) {
        return all.empty() ? Floats() : Floats(all.data() + from * parts, all.data() + end * parts);
    };
    return {within(amplitudes, 1),
            within(products, 2),
            timeAt(double(from)),
            step,
            {timeAt(double(from) - 0.5), timeAt(double(end) - 0.5)}};
}

void KeyedTrace::halve(Floats& spare) {
    for (const size_t parts : {1, 2}) {
        Floats& values = parts == 1 ? amplitudes : products;
        spare.resize(values.size() / parts / 2 * parts);
        traceLoops().halve(values.data(), parts, spare);
        std::swap(values, spare);
    }
    first += step / 2;
    step *= 2;
}

void KeyedTrace::average(size_t width, Floats& spare) {
    if (width == 1)
        return;
    for (const size_t parts : {1, 2}) {
        Floats& values = parts == 1 ? amplitudes : products;
        spare.resize(values.size() - std::min(values.size(), (width - 1) * parts));
        traceLoops().average(values.data(), parts, width, spare);
        std::swap(values, spare);
    }
    first += double(width - 1) * step / 2;
}

Smoothing Smoothing::over(double outputs, int64_t leastCell) {
    constexpr double greatestCell = 1 << 14;
    const auto cell =
        int64_t(std::bit_floor(uint64_t(std::clamp(outputs / 2, double(leastCell), greatestCell))));
    return {cell, size_t(std::clamp(std::round(outputs / double(cell)), 1.0, 4.0))};
}

Demodulator::Demodulator(Measuring& measuring, const Tuning& tuning, bool narrows, bool inverts)
    : tuning_(tuning), source_(measuring.backend, tuning.channel.source, tuning.range,
                               scalingOf(tuning, inverts), measuring.control.stop),
      stop_(measuring.control.stop) {
    const SignalBand& band = tuning.band;
    const bool isReal = !tuning.channel.source.complex;
    if (tuning.isTrace || (!isReal && !(narrows && band.raised)))
        return;
    // The filter is flat over all that is raised, with room for the sidebands that noise hides.
    const Interval raised = narrows && band.raised ? *band.raised : Interval{0, 0.5};
    double transition = std::max(raised.size(), 2 * band.core.size()) + 4 * band.binWidth;
    for (const double tone : band.steady)
        if (narrows && !raised.contains(tone))
            transition =
                std::min(transition, std::max({raised.low - tone, tone - raised.high, raised.size() / 4}));
    Interval passed{raised.low - transition / 2, raised.high + transition / 2};
    if (isReal) {
        // The mirror image begins as far below 0 as the signal ends above it.
        const double room = band.raised ? 2 * std::min(band.core.low, 0.5 - band.core.high) : 0.05;
        transition = std::min(transition, std::max({0.7 * room, band.core.size() / 4, 2 * band.binWidth}));
        passed = {std::max(passed.low, transition / 4), std::min(passed.high, 0.5 - transition / 4)};
    }
    // A wide filter takes long, and gains little.
    if (isReal || passed.size() < (tuning.isClear() ? 0.2 : band.steady.empty() ? 0.4 : 0.95))
        design(passed, transition);
}

/// A sinc under a Hann window.
void Demodulator::design(Interval passed, double transition) {
    const size_t parts = source_.parts();
    passed_ = passed;
    down_ = std::max<int64_t>(1, int64_t(0.8 / passed.size()));
    reach_ = int64_t(std::ceil(1.55 / transition));
    const auto padded = size_t(16 * dividedUp((2 * reach_ + 1) * int64_t(parts), 16));
    real_.assign(padded, 0);
    imaginary_.assign(padded, 0);
    for (int64_t offset = -reach_; offset <= reach_; ++offset) {
        const double phase = std::numbers::pi * passed.size() * double(offset);
        const double weight = passed.size() * (offset == 0 ? 1 : std::sin(phase) / phase) *
                              std::pow(std::cos(turnAngle / 4 * double(offset) / double(reach_ + 1)), 2);
        const std::complex<double> tap =
            weight * (parts == 1 ? 2 : 1) * std::polar(1.0, -turnAngle * passed.center() * double(offset));
        const size_t at = size_t(offset + reach_) * parts;
        real_[at] = float(tap.real());
        imaginary_[at] = float(tap.imag());
        if (parts == 2) {
            real_[at + 1] = -imaginary_[at];
            imaginary_[at + 1] = real_[at];
        }
    }
}

Interval Demodulator::passedHz() const {
    const Channel& channel = tuning_.channel;
    return {channel.offsetHz() + passed_.low * channel.rateOrOne(),
            channel.offsetHz() + passed_.high * channel.rateOrOne()};
}

SampleRange Demodulator::cells(int64_t cell) const {
    return {dividedUp(dividedUp(tuning_.range.first, down_), cell),
            dividedUp(tuning_.range.end, down_) / cell};
}

std::complex<float> Demodulator::turn() const {
    return std::complex<float>(std::polar(1.0, -turnAngle * passed_.center() * double(down_)));
}

double Demodulator::hertzOf(double angle) const {
    return passedHz().center() + angle / double(down_) * tuning_.channel.rateOrOne();
}

double Demodulator::valueOf(double amplitude) const {
    const Scaling& scaling = source_.scaling();
    return amplitude / scaling.gain + (tuning_.isTrace ? scaling.offset.real() : 0);
}

std::span<const float> Demodulator::Reader::outputsOf(SampleRange outputs) {
    if (!owner_.filters())
        return floats_.read(outputs);
    const size_t parts = owner_.source_.parts();
    const int64_t down = owner_.down_;
    const int64_t first = outputs.first * down - owner_.reach_;
    const std::span<const float> samples =
        floats_.read({first, first + outputs.count() * down + int64_t(owner_.real_.size() / parts)});
    filtered_.resize(2 * outputs.count());
    traceLoops().filter(samples.data(), size_t(down) * parts, owner_.real_, owner_.imaginary_.data(),
                        filtered_);
    return filtered_;
}

/// The first output only comes before those that count.
void Demodulator::Reader::append(std::span<const float> outputs, int64_t cell, KeyedTrace& trace) {
    const TraceLoops& loops = traceLoops();
    const bool isTrace = owner_.tuning_.isTrace;
    const size_t count = outputs.size() / (isTrace ? 1 : 2) - 1;
    for (size_t parts = 1; parts <= (isTrace ? 1 : 2); ++parts) {
        Floats& all = parts == 1 ? trace.amplitudes : trace.products;
        all.resize(all.size() + count / size_t(cell) * parts);
        const auto placeFor = [&](int64_t merged) {
            Floats& spare = spare_.at(size_t(std::countr_zero(uint64_t(merged)) % 2));
            spare.resize(std::max(spare.size(), count * parts));
            return std::span(merged == cell ? all : spare).last(count / size_t(merged) * parts);
        };
        std::span<float> values = placeFor(1);
        if (isTrace)
            std::copy_n(&outputs[1], count, values.data());
        else if (parts == 1)
            loops.magnitudes(outputs.data() + 2, values);
        else
            loops.products(outputs.data(), values);
        for (int64_t merged = 2; merged <= cell; merged *= 2) {
            const std::span<float> halved = placeFor(merged);
            loops.halve(values.data(), parts, halved);
            values = halved;
        }
    }
}

std::span<KeyedTrace> Demodulator::Reader::read(SampleRange cells, Smoothing smoothing) {
    constexpr int64_t blockSamples = 1 << 14;
    const int64_t cell = smoothing.cell;
    const int64_t down = owner_.down_;
    const auto step = double(cell * down);
    const size_t parts = owner_.tuning_.isTrace ? 1 : 2;
    const SampleRange all = owner_.cells(cell);
    cells = overlapOf(cells, all);
    const int64_t blockCells =
        std::max<int64_t>(1, std::max(blockSamples, 16 * owner_.reach_) / (cell * down));
    size_t count = 0;
    int64_t reached = -1;
    for (int64_t first = cells.first; first < cells.end; first += blockCells) {
        if (owner_.stop_.stop_requested())
            throw Cancelled();
        const SampleRange block{first, std::min(first + blockCells, cells.end)};
        const std::span<const float> outputs = outputsOf({block.first * cell - 1, block.end * cell});
        for (const SampleRange stretch : floats_.stretches()) {
            const SampleRange own = overlapOf(
                {dividedUp(dividedUp(stretch.first, down), cell), dividedUp(stretch.end, down) / cell},
                block);
            if (own.count() <= 0)
                continue;
            if (own.first != reached) {
                traces_.resize(std::max(traces_.size(), ++count));
                KeyedTrace& begun = traces_[count - 1];
                begun.amplitudes.clear();
                begun.products.clear();
                begun.step = step;
                begun.covered.low = double(own.first) * step - double(down) / 2;
                begun.first = begun.covered.low + step / 2;
                begun.opens = own.first > cells.first || own.first == all.first;
            }
            KeyedTrace& trace = traces_[count - 1];
            append(
                outputs.subspan((own.first - block.first) * cell * parts, (own.count() * cell + 1) * parts),
                cell, trace);
            trace.covered.high = double(own.end) * step - double(down) / 2;
            trace.closes = own.end < cells.end || own.end == all.end;
            reached = own.end;
        }
    }
    const auto traces = std::span(traces_).first(count);
    for (KeyedTrace& trace : traces)
        trace.average(smoothing.width, spare_[0]);
    return traces;
}

} // namespace sidelobe
