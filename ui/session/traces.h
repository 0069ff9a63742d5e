#pragma once

#include "core/view/markers.h"
#include "core/view/survey.h"
#include "ui/session/pane_model.h"

namespace sidelobe::ui {

/// The spectra of a channel, as far as they have come.
struct TraceSource {
    ShownChannel shown;
    std::shared_ptr<const Spectra> spectra; ///< null if there are none yet
    std::string problem;                    ///< why there will be none
    std::shared_ptr<const Scan> scan;       ///< these two are for a table
    std::shared_ptr<const LevelTally> tally;
    bool operator==(const TraceSource&) const = default;
};

/// All that the traces follow from.
struct TraceInputs {
    PaneKind kind = PaneKind::Spectrum;
    std::vector<TraceSource> sources;
    size_t lead = 0;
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
    int color = 0; ///< among the theme's, or crowdColor or frozenColor
    bool faint = false;
    std::optional<ChannelRef> place;          ///< of a channel's own trace
    std::shared_ptr<const Spectrum> spectrum; ///< for one that markers read between its bins
    LevelReference reference;
    /// As a marker at this frequency reads it.
    double levelNear(double frequencyHz) const;
};

/// A line of a map or a table.
struct ChannelRow {
    ShownChannel shown;
    size_t trace = 0;         ///< its place among the shown traces
    TracePoint odd{NAN, NAN}; ///< where it stands out most, if it does; a map drops the sign
    double rms = NAN;         ///< the rest is for a table
    double peak = NAN;
    std::string flags;
    Waveform sketch;
};

/// What a spectrum, a map or a table shows.
struct Traces {
    /// Of the leading channel's selection, as `sidelobe-cli spectrum` gives it once `current`. It has no
    /// levels if there are none.
    Spectrum spectrum;
    LevelReference reference;
    std::vector<Peak> peaks;
    std::vector<ShownTrace> shown; ///< first that of the leading channel
    std::optional<Trace> difference;
    std::optional<Interval> extentDb; ///< of what is drawn, but for silence and a few deep notches
    std::string problem;              ///< why there is no spectrum, or no difference
    bool current = false;
    std::vector<ChannelRow> rows; ///< in the pane's order
    std::optional<Trace> median;  ///< of the rows
    LevelReference medianReference{.unit = "dB"};
    std::shared_ptr<const Tile> map; ///< from mapOf()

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
