#include "core/analyses/cross/stuck.h"

#include "core/compute/backend_samples.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sidelobe {

bool isStuck(Measuring& measuring, const Channel& channel, SampleRange range) {
    const BlockReader reader(
        samplesFrom(measuring.backend, channel.source, Precision::Double, measuring.control.stop));
    const auto parts = size_t(channel.source.parts());
    std::array<double, 2> held{NAN, NAN};
    std::vector<double> values;
    // A live channel shows itself within a few samples.
    for (int64_t first = range.first, step = 64; first < range.end;
         first += std::ssize(values) / int64_t(parts)) {
        measuring.control.throwIfStopped();
        values.resize(std::min(step, range.end - first) * parts);
        step = std::min<int64_t>(4 * step, 1 << 16);
        reader.readValues(first, values);
        for (size_t at = 0; at < values.size(); ++at) {
            double& last = held[at % parts];
            if (std::isfinite(values[at]) && values[at] != last &&
                !std::isnan(std::exchange(last, values[at])))
                return false;
        }
    }
    if (std::isnan(held[0]))
        return false;
    measuring.warn(fmt::format("Channel \"{}\" does not change in the selection, so it has no coherence.",
                               channel.name));
    return true;
}

} // namespace sidelobe
