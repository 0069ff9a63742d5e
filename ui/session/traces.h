#pragma once

#include "core/project/workspace.h"
#include "core/view/markers.h"

namespace sidelobe::ui {

/// The spectra of a channel, as far as they have come.
struct TraceSource {
    std::string name;
    std::shared_ptr<const Channel> channel;
    std::shared_ptr<const Spectra> spectra; ///< null if there are none yet
    std::string problem;                    ///< why there will be none
    bool operator==(const TraceSource&) const = default;
};

/// All that the traces follow from.
struct TraceInputs {
    std::vector<TraceSource> sources; ///< the active channel, and then the overlays
    Scale scale = Scale::Power;
    Pool average = Pool::Mean;
    std::array<bool, 3> extraTraces{};
    bool difference = false;
    std::shared_ptr<const Trace> frozen;
    bool current = false; ///< whether all spectra are complete, and of the present selection and settings
    bool operator==(const TraceInputs&) const = default;
};

struct ShownTrace {
    Trace trace;   ///< without bins if there is nothing to draw, for the reason in its name
    int color = 0; ///< among the theme's; -1 for the frozen reference
};

/// What the spectrum plot and the tables show.
struct Traces {
    /// Of the active channel's selection, as `sidelobe-cli spectrum` gives it once `current`. It has no
    /// levels if there are none.
    Spectrum spectrum;
    LevelReference reference;
    std::vector<Peak> peaks;
    std::vector<ShownTrace> shown; ///< first that of `spectrum`, if it has levels
    std::optional<Trace> difference;
    std::optional<Interval> extentDb; ///< of what is drawn, but for silence and a few deep notches
    std::string problem;              ///< why there is no spectrum, or no difference
    bool current = false;

    bool empty() const { return spectrum.levels.empty(); }
    const Trace& main() const { return shown.front().trace; }
    double levelDb(const Peak& peak) const {
        return toDecibels(peak.level, spectrum.scale) - reference.fullScaleDb;
    }
};

Traces makeTraces(const TraceInputs& inputs);

/// The workspace's markers, with their harmonics and sidebands.
std::vector<Marker> markersOf(const Traces& traces, const Workspace& workspace);
/// Such as "M1", "H3" or "S−2".
std::string labelOf(const Marker& marker);

} // namespace sidelobe::ui
