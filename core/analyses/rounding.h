#pragma once

// Single precision reaches about 140 dB below the strongest part of a signal.

#include "core/analyses/measuring.h"

namespace sidelobe {

/// A part of the signal's power that is less than this may be rounding.
inline constexpr double roundingShare = 1e-13;

/// Ends an analysis that is to start again in double precision.
class NeedsDouble : public std::exception {};

/// For numbers that rounding may have touched. It throws NeedsDouble, unless the precision is double or was
/// asked for.
void preferDouble(const Measuring& measuring);

/// For numbers that lie as deep as the rounding. If single precision stays, it raises a doubt on these keys.
void meetRounding(Measuring& measuring, std::vector<std::string> keys = {});

/// Calls one of those if an offset takes up much of the depth. The levels are some spectra in a row, each
/// with `rows` that share out the resolution's bins.
void checkOffset(Measuring& measuring, const Resolution& resolution, Scale scale,
                 std::span<const double> levels, int64_t rows);
void checkOffset(Measuring& measuring, const Spectrum& spectrum);

} // namespace sidelobe
