#pragma once

#include "core/io/time/stamps.h"

namespace sidelobe::io {

/// The steps of a logger that speeds up, as on a trigger.
struct Bursts {
    double slowSeconds = 0;
    double fastSeconds = 0;
};

/// Finds rows that come at more than twice the pace of those before them. Rows that only make up for a wait
/// were held up on their way, and do not count, nor do those within a batch. `paceSeconds` is the usual step
/// over many rows. `earlierSeconds` is the step to assume before the first row, or 0.
std::optional<Bursts> findBursts(const Stamps& stamps, double paceSeconds, double earlierSeconds);

} // namespace sidelobe::io
