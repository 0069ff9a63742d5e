#pragma once

#include "core/analyses/measuring.h"
#include "core/dsp/timing/trace_loops.h"
#include "core/signal/block_reader.h"

#include <atomic>

namespace sidelobe {

/// Brings values of any size and offset into the range that floats resolve best.
struct Scaling {
    std::complex<double> offset;
    double gain = 1; ///< after the offset is taken away
};

/// The selection of a channel, for work in single precision on several threads.
class FloatSource {
public:
    FloatSource(Backend& backend, const SampleSource& source, SampleRange range, Scaling scaling,
                const std::stop_token& stop);

    SampleRange range() const { return range_; }
    const Scaling& scaling() const { return scaling_; }
    size_t parts() const { return size_t(reader_.source().parts()); }
    /// How many of these should read at once. A back end computes a derived channel on its own threads.
    int readers(int threads) const { return isDerived_ ? 1 : threads; }
    /// If a reader has met missing samples, it warns of them, with the doubt that this calls for.
    void reportMissing(Measuring& measuring, const Channel& channel) const;

private:
    friend class FloatReader;

    BlockReader reader_;
    SampleRange range_;
    Scaling scaling_;
    bool isDerived_;
    mutable std::atomic<bool> metMissing_ = false;
};

/// One thread's buffers for such a source, which must outlive it.
class FloatReader {
public:
    explicit FloatReader(const FloatSource& source) : source_(source) {}

    /// Any samples, scaled and with holes bridged. Those in gaps and outside the selection are 0. They last
    /// until the next read.
    std::span<const float> read(SampleRange wanted);
    /// The parts of the last read that were recorded.
    const std::vector<SampleRange>& stretches() const { return stretches_; }

private:
    const std::byte* stored(SampleRange range);
    void mend(SampleRange range, std::span<float> out);

    const FloatSource& source_;
    Values stored_; ///< doubles only for their alignment
    SampleRange held_;
    Floats values_;
    std::vector<SampleRange> stretches_;
};

} // namespace sidelobe
