#pragma once

// The file that holds the usual spectra of known-good recordings. docs/baselines.md describes it.

#include "core/base/path.h"
#include "core/spectra/crowd/comparer.h"

namespace sidelobe {

/// Its levels are densities, in dB re 1 unit²/Hz.
struct BaselineChannel {
    std::string name;
    std::string unit;
    std::optional<double> rateHz;
    bool complex = false;
    AnalysisSettings frames; ///< the size, the window and the overlap
    crowd::Usual usual;
};

struct Baseline {
    std::vector<std::string> files; ///< the names of those that it was learnt from
    std::vector<BaselineChannel> channels;
};

/// Throws if the file exists and is no baseline. Limits and recordings may be .json files too.
void refuseOtherThanBaseline(const Path& output);

void saveBaseline(const Path& path, const Baseline& baseline);

/// A baseline that is ready for use.
struct OpenBaseline {
    Baseline baseline;
    std::vector<std::unique_ptr<const crowd::Comparer>> comparers; ///< for each channel
};

/// The latest few are kept, and read again only once they have changed. Throws an Error that names the file.
std::shared_ptr<const OpenBaseline> openBaseline(const Path& path);

/// What to add to the decibels of a channel in `unit` for those in the baseline's. None if they do not
/// convert.
std::optional<double> decibelsInto(const BaselineChannel& model, const std::string& unit);

/// Such as "in g", or "without a unit".
std::string inUnitText(const std::string& unit);

} // namespace sidelobe
