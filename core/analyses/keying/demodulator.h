#pragma once

#include "core/analyses/keying/tuning.h"

// Times are in samples of the tuning's channel, and frequencies in cycles per such sample.

namespace sidelobe {

/// The envelope of a stretch without gaps, and what gives its frequency.
struct KeyedTrace {
    Floats amplitudes;
    /// For each amplitude, a sample times the conjugate of the one before it, as a pair. A tuning that is a
    /// trace has none.
    Floats products;
    double first = 0; ///< the time of the first value
    double step = 1;
    Interval covered; ///< the times of all that went into the values
    /// Whether a gap or an end of the selection lies before it, and after it.
    bool opens = false;
    bool closes = false;

    double timeAt(double index) const { return first + index * step; }
    /// The values from `from` up to `end`. It must not have been averaged.
    KeyedTrace part(size_t from, size_t end) const;
    /// Each value becomes the mean of two, which halves their count.
    void halve(Floats& spare);
    /// Each value becomes the mean of `width`, and those are lost that lack some.
    void average(size_t width, Floats& spare);
};

/// A mean over `width` cells, each of which is the mean of `cell` of a demodulator's outputs.
struct Smoothing {
    int64_t cell = 1; ///< a power of two
    size_t width = 1;

    /// About that many outputs, in cells of at least `leastCell`.
    static Smoothing over(double outputs, int64_t leastCell = 1);
    double outputs() const { return double(cell) * double(width); }
};

/// Turns a tuning into traces. A short filter, which hardly rings, first takes the band of the signals down
/// to a lower rate.
class Demodulator {
public:
    /// Unless it `narrows`, only a real carrier is filtered, since it has a mirror image. The tuning must
    /// outlive it.
    Demodulator(Measuring& measuring, const Tuning& tuning, bool narrows, bool inverts = false);

    const Tuning& tuning() const { return tuning_; }
    const FloatSource& source() const { return source_; }
    bool filters() const { return !real_.empty(); }
    bool inverts() const { return source_.scaling().gain < 0; }
    /// The samples from one output to the next.
    int64_t down() const { return down_; }
    /// How long the filter makes an abrupt edge.
    double blur() const { return filters() ? 1 / passed_.size() : 0; }
    double reach() const { return double(reach_); }
    Interval passedHz() const;
    /// The cells of that size which lie in the selection.
    SampleRange cells(int64_t cell) const;

    /// Takes a product to the angle, in cycles, by which its frequency lies from the filter's middle.
    std::complex<float> turn() const;
    double hertzOf(double angle) const;
    double secondsOf(double time) const { return time / tuning_.channel.rateOrOne(); }
    /// An amplitude of a trace, in the channel's unit.
    double valueOf(double amplitude) const;

    /// One thread's buffers.
    class Reader {
    public:
        explicit Reader(const Demodulator& demodulator) : owner_(demodulator), floats_(demodulator.source_) {}
        /// The traces in these cells. They last until the next read.
        std::span<KeyedTrace> read(SampleRange cells, Smoothing smoothing);

    private:
        std::span<const float> outputsOf(SampleRange outputs);
        void append(std::span<const float> outputs, int64_t cell, KeyedTrace& trace);

        const Demodulator& owner_;
        FloatReader floats_;
        Floats filtered_;
        std::array<Floats, 2> spare_;
        std::vector<KeyedTrace> traces_;
    };

private:
    void design(Interval passed, double transition);

    const Tuning& tuning_;
    FloatSource source_;
    std::stop_token stop_;
    Interval passed_{-0.5, 0.5}; ///< between the points at which the filter is 6 dB down
    int64_t down_ = 1;
    int64_t reach_ = 0;
    /// The taps that give the two parts of an output from the samples as they lie in memory.
    Floats real_;
    Floats imaginary_;
};

} // namespace sidelobe
