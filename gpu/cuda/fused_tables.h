#pragma once

#include "core/compute/pool.h"
#include "core/compute/weights.h"
#include "gpu/cuda/handles.h"
#include "gpu/kernels/fused_shape.h"

#include <functional>
#include <list>

namespace sidelobe::gpu {

/// The twiddles and windows of the fused kernels. The latest stay on the device, in a few megabytes beside
/// the limit of its memory, so that a repeated job need not wait for them.
class FusedTables {
public:
    using Table = std::shared_ptr<const void>;

    explicit FusedTables(const Stream& stream) : stream_(stream) {}

    Table twiddles(FusedShape shape, Precision precision);
    /// In the order in which an FFT of that shape reads it. It has half the size for real frames.
    Table window(const Weights& weights, FusedShape shape, Precision precision);
    /// In its own order, and in single precision.
    Table window(const Weights& weights);

private:
    struct Entry {
        uint64_t weights = 0; ///< their identity, or 0 for twiddles
        int size = 0;
        Precision precision = Precision::Single;
        size_t bytes = 0;
        Table table;
    };

    Table find(uint64_t weights, int size, Precision precision,
               const std::function<std::vector<double>()>& make);

    const Stream& stream_;
    std::list<Entry> entries_;
};

} // namespace sidelobe::gpu
