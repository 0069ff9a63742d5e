#pragma once

#include "core/signal/sample_source.h"
#include "gpu/kernels/channel_parameters.h"

namespace sidelobe::gpu {

/// The packed samples of channels that share their rows, filled a page at a time. With room for fewer rows
/// than the channels have, it is a ring, and row r lies at r % rows.
struct Pages {
    std::vector<SampleSource> columns;
    int64_t rows = 0; ///< that it has room for; a ring has whole pages
    int64_t pageRows = 1;
    bool isRing = false;

    std::vector<SampleRange> held;   ///< what each page has, once the work that is queued has run
    std::vector<std::byte*> samples; ///< of each column
    ColumnRecord* records = nullptr;

    size_t bytes() const;
    /// Gives it that many bytes of the device, with every page empty.
    void placeAt(std::byte* base);
    SampleRange& heldAt(int64_t row) { return held[row / pageRows % std::ssize(held)]; }
};

/// Whether the first is the second, or the second without its last samples.
bool isStartOf(const SampleSource& shorter, const SampleSource& longer);

/// Where each of `wanted` lies among `columns`, which keep their order. Empty unless they all do.
std::vector<size_t> placesIn(std::span<const SampleSource> columns, std::span<const SampleSource> wanted);

} // namespace sidelobe::gpu
