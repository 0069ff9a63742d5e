#pragma once

#include "core/analyses/keying/keyed_bursts.h"

#include <list>

namespace sidelobe {

/// A part of the selection, with a band and a training of its own.
struct Look {
    Tuning tuning;
    Training training;
};

/// What suits the strongest bursts may not suit a weak one at another frequency or rate. So this reads the
/// first few stretches again whose bursts are weak, keep no time or show only in the spectrum, and takes what
/// comes out well. Those bursts refer to the looks that it returns.
std::list<Look> lookAgain(Measuring& measuring, const Training& first, const BurstRules& rules,
                          KeyedBursts& found);

} // namespace sidelobe
