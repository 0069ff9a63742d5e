#pragma once

#include "core/dsp/prediction/continuation.h"
#include "core/signal/block_reader.h"

#include <array>

namespace sidelobe {

/// The values of a range inside a stretch, with the holes bridged. A stretch holds no gap.
std::vector<double> readBridged(const BlockReader& reader, SampleRange stretch, SampleRange range);

/// A stretch with its holes bridged, which goes on by prediction for `reach` samples past each end. An end is
/// predicted when it is first needed.
class ContinuedStretch {
public:
    enum Side { Start, End };

    /// The reader must outlive it.
    ContinuedStretch(const BlockReader& reader, SampleRange stretch, int64_t reach)
        : reader_(reader), stretch_(stretch), reach_(reach) {}

    std::vector<double> read(SampleRange range);
    /// That of the start runs backwards in time.
    const Continuation& continuation(Side side);

private:
    const BlockReader& reader_;
    SampleRange stretch_;
    int64_t reach_;
    std::array<std::optional<Continuation>, 2> continuations_;
};

} // namespace sidelobe
