#include "core/compute/weights.h"

#include <algorithm>
#include <atomic>

namespace sidelobe {

Weights::Weights(std::vector<double> values)
    : values_(std::make_shared<const std::vector<double>>(std::move(values))) {
    static std::atomic<uint64_t> made = 0;
    identity_ = ++made;
}

bool Weights::operator==(const Weights& other) const {
    return identity_ == other.identity_ || std::ranges::equal(*this, other);
}

} // namespace sidelobe
