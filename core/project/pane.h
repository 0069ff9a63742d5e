#pragma once

#include "core/base/interval.h"
#include "core/spectra/settings.h"

#include <array>

namespace sidelobe {

struct ChannelRef {
    int file = 0; ///< a FileEntry's id, or a DerivedChannel's
    int channel = 0;
    bool operator==(const ChannelRef&) const = default;
};

enum class PaneKind { Waveform, Spectrogram, Spectrum, ChannelMap, ChannelTable, XY, Measurement };

struct PaneType {
    PaneKind kind;
    const char* name; ///< in a file
    const char* title;
};

/// By PaneKind.
inline constexpr std::array<PaneType, 7> paneTypes{{{PaneKind::Waveform, "waveform", "Waveform"},
                                                    {PaneKind::Spectrogram, "spectrogram", "Spectrogram"},
                                                    {PaneKind::Spectrum, "spectrum", "Spectrum"},
                                                    {PaneKind::ChannelMap, "map", "Channel map"},
                                                    {PaneKind::ChannelTable, "channels", "Channel table"},
                                                    {PaneKind::XY, "xy", "X against Y"},
                                                    {PaneKind::Measurement, "measurement", "Measurement"}}};

/// What changes how a pane is drawn, but no result. Each kind reads those that concern it.
struct PaneDisplay {
    bool logFrequency = false;
    std::string colorMap = "inferno";
    std::optional<Interval> colorRangeDb; ///< none for the automatic one
    std::array<bool, 3> extraTraces{};    ///< by Pool: drawn beside the one that `average` chooses
    bool persistence = false;
    bool difference = false; ///< a spectrum's from its reference, and a map's from the median channel
    bool linear = false;     ///< levels in the channel's unit
    bool overlaid = false;   ///< waveforms on one axis
    bool sizeFollowsZoom = false;
    bool inReport = true;
    bool plot = true; ///< these two are the parts of a measurement
    bool tables = true;
    std::vector<std::string>
        plots; ///< the names of those of a measurement that are drawn; none for its first few
    bool operator==(const PaneDisplay&) const = default;
};

/// One analysis of some channels, as the window shows it.
struct Pane {
    int id = 0; ///< unique in its workspace
    PaneKind kind = PaneKind::Waveform;
    /// Without any, it shows the workspace's chosen channels, or with `wholeFile` all of the active file.
    std::vector<ChannelRef> channels;
    bool wholeFile = false;
    /// The place of a measurement's request among the workspace's. That names its channels and frames.
    size_t measurement = 0;
    std::optional<AnalysisSettings> analysis; ///< in place of the workspace's
    PaneDisplay display;
    bool linksTime = true;
    bool linksFrequency = true;
    std::vector<double> markers; ///< on an axis that is neither the time nor the recording's frequency
    bool operator==(const Pane&) const = default;
};

/// A pane, or two or more parts in a row or a column.
struct Layout {
    int pane = -1;
    double share = 1; ///< of the room, against the other parts of its parent
    bool sideBySide = false;
    std::vector<Layout> parts;
    bool operator==(const Layout&) const = default;
};

struct Page {
    std::string name;
    Layout layout;
    bool tables = true; ///< whether the tabs below it are unfolded
    bool operator==(const Page&) const = default;
};

/// Each pane lies on one page, and each page has one at least.
struct Arrangement {
    std::vector<Pane> panes;
    std::vector<Page> pages;
    bool operator==(const Arrangement&) const = default;

    /// Null if there is none of that id.
    const Pane* pane(int id) const;
    Pane* pane(int id);
};

/// One page with a waveform, a spectrogram and a spectrum, whose ids are 0, 1 and 2.
Arrangement standardArrangement();

} // namespace sidelobe
