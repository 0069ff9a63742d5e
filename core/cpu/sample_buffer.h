#pragma once

#include "core/cpu/evaluator.h"
#include "core/cpu/loops.h"
#include "core/dsp/fft_plan.h"
#include "core/signal/block_reader.h"

#include <optional>

namespace sidelobe {

/// The samples of one source that a thread is working on, as they are stored. Ranges that overlap are read
/// once, and short ones several at a time.
class SampleBuffer {
public:
    /// There is no reader for a derived channel. All three must outlive the buffer.
    SampleBuffer(const SampleSource& source, const std::optional<BlockReader>& reader, Evaluation& evaluation,
                 int64_t longestRange);

    /// Valid until the next call. The samples up to `wantedEnd` will be asked for soon.
    StoredSamples view(SampleRange range, int64_t wantedEnd);

private:
    const SampleSource& source_;
    const std::optional<BlockReader>& reader_;
    Evaluation& evaluation_;
    const std::byte* inPlace_; ///< the samples, if they need no reading
    SampleSource unscaled_;    ///< the derived channel without its zero and gain, which come later
    std::optional<SlidingWindow> derived_;
    std::optional<FftArray<std::byte>> stored_;
    SampleRange held_;
};

} // namespace sidelobe
