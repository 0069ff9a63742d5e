#include "core/analyses/keying/bit_pictures.h"

#include "core/spectra/labels.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

void addPoint(PlotTrace& trace, double x, double y) {
    trace.x.push_back(x);
    trace.y.push_back(y);
}

/// Draws as much of these times as `mostPoints` reach, and returns the time up to which that is.
double addSignal(const Training& training, Demodulator::Reader& reader, Interval times, int64_t mostPoints,
                 PlotTrace& drawn) {
    const Demodulator& demodulator = *training.demodulator;
    const Slicing& slicing = training.slicing;
    const auto step = double(slicing.smoothing.cell * demodulator.down());
    const auto first = int64_t(times.low / step) - int64_t(slicing.smoothing.width);
    const int64_t end =
        std::min(int64_t(times.high / step) + int64_t(slicing.smoothing.width), first + mostPoints);
    Floats angles;
    for (const KeyedTrace& trace : reader.read({first, end}, slicing.smoothing)) {
        angles.resize(slicing.isFsk ? trace.amplitudes.size() : 0);
        traceLoops().angles(trace.products.data(), demodulator.turn(), angles);
        for (size_t at = 0; at < trace.amplitudes.size(); ++at) {
            const double time =
                trace.timeAt(double(at)) - (slicing.isFsk ? double(demodulator.down()) / 2 : 0);
            const double seconds = demodulator.secondsOf(time);
            if (times.contains(time) && (drawn.x.empty() || seconds > drawn.x.back()))
                addPoint(drawn, seconds,
                         slicing.isFsk ? demodulator.hertzOf(angles[at])
                                       : demodulator.valueOf(trace.amplitudes[at]));
        }
    }
    return double(end) * step;
}

} // namespace

PlotPane demodulatedPane(const Measuring& measuring, std::span<const KeyedBurst> bursts) {
    constexpr int64_t mostPoints = 1 << 17;
    const Channel& channel = measuring.channel();
    PlotPane pane{.x = {"Time", timeUnit(channel)},
                  .y = bursts.front().training->slicing.isFsk ? PlotAxis{"Frequency", frequencyUnit(channel)}
                                                              : PlotAxis{"Amplitude", channel.unit},
                  .title = "Symbols"};
    PlotTrace signal{"Demodulated"};
    PlotTrace threshold{.name = "Threshold", .colour = 1, .dashed = true};
    const Training* training = nullptr;
    std::optional<Demodulator::Reader> reader;
    for (const KeyedBurst& burst : bursts) {
        const Demodulator& demodulator = *burst.training->demodulator;
        const Slicing& slicing = burst.training->slicing;
        if (std::exchange(training, burst.training) != burst.training)
            reader.emplace(demodulator);
        const auto shown = [&](double value) {
            return slicing.isFsk ? demodulator.hertzOf(value) : demodulator.valueOf(value);
        };
        const Sliced& sliced = burst.sliced;
        const double margin = slicing.isFsk ? 0 : std::min(sliced.period, burst.times.size());
        const int64_t room = mostPoints - (burst.isRigid ? 0 : std::ssize(signal.x));
        double reached = burst.times.low;
        if (room > 0)
            reached = addSignal(*training, *reader, {burst.times.low - margin, burst.times.high + margin},
                                room, signal);
        const double last = signal.x.empty() ? -HUGE_VAL : signal.x.back();
        const double end = std::max(demodulator.secondsOf(burst.times.high), last);
        // What there is no room for is one stroke from the lower level to the upper.
        if (reached < burst.times.high) {
            const double start = std::max(demodulator.secondsOf(reached), last);
            addPoint(signal, start, NAN);
            addPoint(signal, start, shown(slicing.isFsk ? burst.angles.low : slicing.gate.floor));
            addPoint(signal, end, shown(slicing.isFsk ? burst.angles.high : burst.amplitude));
        }
        addPoint(signal, end, NAN);
        for (const double time : {burst.times.low, burst.times.high})
            addPoint(threshold, demodulator.secondsOf(time), shown(burst.threshold));
        addPoint(threshold, threshold.x.back(), NAN);

        if (room <= 0 || sliced.edges.size() < 2)
            continue;
        SymbolGrid& grid = pane.grids.emplace_back();
        grid.symbols = sliced.symbols.substr(0, sliced.edges.size() - 1);
        for (const double edge : sliced.edges)
            grid.edges.push_back(demodulator.secondsOf(edge));
    }
    pane.traces = {std::move(signal), std::move(threshold)};
    return pane;
}

PlotPane repeatsPane(std::span<const std::string> bits, std::span<const Repeat> repeats) {
    constexpr int64_t mostRows = 256;
    constexpr int64_t mostColumns = 1024;
    const int64_t rows = std::min(std::ssize(bits), mostRows);
    int64_t left = 0;
    int64_t right = 1;
    for (int64_t row = 0; row < rows; ++row) {
        left = std::min<int64_t>(left, repeats[row].shift);
        right = std::max(right, std::min(repeats[row].shift + std::ssize(bits[row]), mostColumns));
    }
    PlotImage image{right - left,
                    rows,
                    double(left) - 0.5,
                    double(right) - 0.5,
                    0.5,
                    double(rows) + 0.5,
                    std::vector<double>((right - left) * rows, NAN),
                    {.label = "Bit, plus 3 where it differs", .range = Interval{0, 4}}};
    for (int64_t row = 0; row < rows; ++row) {
        const Repeat& repeat = repeats[row];
        for (int64_t at = 0; at < std::ssize(bits[row]) && at + repeat.shift < right; ++at)
            image.values[(at + repeat.shift - left) * rows + row] =
                (bits[row][at] == '1' ? 1 : 0) + (repeat.changes[at] == '.' ? 0 : 3);
    }
    return {.x = {"Bit"}, .y = {"Burst"}, .image = std::move(image), .title = "Repeats"};
}

} // namespace sidelobe
