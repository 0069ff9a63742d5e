#pragma once

#include "core/analyses/keying/keyed_bursts.h"

namespace sidelobe {

/// Adds the doubts and the notes that these bursts and their decoded bits call for.
void remarkOnBursts(Measuring& measuring, const KeyedBursts& found, std::span<const std::string> bits);

} // namespace sidelobe
