#pragma once

#include "core/analyses/request.h"
#include "core/io/open.h"
#include "core/project/pane.h"
#include "core/view/trace.h"

#include <memory>

namespace sidelobe {

struct FileEntry {
    int id = 0; ///< unique in its workspace
    Path path;  ///< absolute
    OpenOptions options;
    std::vector<Annotation> annotations; ///< the user's own
    double shiftSeconds = 0;             ///< how much later it lies on the time axis
    bool operator==(const FileEntry&) const = default;
};

/// A file's channel, under the name by which expressions know it.
struct NamedInput {
    std::string name;
    ChannelRef channel;
    std::string nameInFile; ///< finds the channel again if the file's columns have moved
    bool operator==(const NamedInput&) const = default;
};

/// An expression over inputs and other derived channels. Its result is like a file of one channel.
struct DerivedChannel {
    int id = 0; ///< unique among the files' ids too
    std::string name;
    std::string expression;
    std::vector<Annotation> annotations;
    std::string unit; ///< in place of the one that follows from the expression
    bool operator==(const DerivedChannel&) const = default;
};

/// What all panes draw over their data.
struct DisplaySettings {
    bool annotations = true;
    bool harmonics = false;
    std::optional<double> sidebandHz;
    bool operator==(const DisplaySettings&) const = default;
};

/// What undo and redo restore.
struct Settings {
    /// On this scale a tone reads its own level, whatever the size.
    AnalysisSettings analysis{.scale = Scale::Power};
    DisplaySettings display;
    std::vector<Request> measurements;
    Arrangement arrangement = standardArrangement();
    bool operator==(const Settings&) const = default;
};

/// A pane's id, and the name of one of its axes.
using AxisKey = std::pair<int, std::string>;

/// The ranges of the axes. One that is not set fits the data.
struct View {
    std::optional<Interval> seconds; ///< these two are of the linked axes
    std::optional<Interval> frequenciesHz;
    std::map<AxisKey, Interval> own;
    bool operator==(const View&) const = default;
};

struct Cursor {
    double seconds = 0;
    double frequencyHz = 0;
    double other = 0; ///< on a horizontal axis of anything else, such as a lag
    bool operator==(const Cursor&) const = default;
};

/// The page in view, and the pane on it that commands and settings are for.
struct Focus {
    size_t page = 0;
    int pane = 1;
    bool maximised = false;
    bool operator==(const Focus&) const = default;
};

/// What a report holds beside the panes that are ticked for it.
struct ReportChoices {
    std::string title; ///< empty for one that names the recording
    std::string author;
    std::shared_ptr<const std::string> logo; ///< the bytes of a PNG file, or null
    bool allChannels = false;                ///< or only the chosen ones
    bool notes = true;
    bool signature = true;
    bool settings = true; ///< all that is needed to repeat it
    int tableRows = 10;   ///< the most that a table has on paper
    bool operator==(const ReportChoices&) const = default;
};

/// The window's batch, and how its page shows it.
struct BatchSetup {
    Path input; ///< the folder of recordings
    std::string pattern;
    Path output; ///< empty for a folder "batch" among the recordings
    bool activeOnly = false;
    bool reports = false; ///< whether each file gets one
    std::string plot;     ///< "spectra", "map", or the key of a column
    bool byDate = false;
    bool operator==(const BatchSetup&) const = default;

    Path folder() const { return output.empty() ? input / "batch" : output; }
};

/// All that the user has open and has set. It is cheap to copy.
struct Workspace {
    Path savedAs; ///< empty until it has a file
    std::vector<FileEntry> files;
    std::optional<ChannelRef> active;
    std::vector<ChannelRef> overlays; ///< the channels that are chosen beside the active one
    Settings settings;
    std::string backend = "auto"; ///< or "cpu" or "gpu"
    View view;
    Focus focus;
    std::optional<Interval> selectionSeconds;
    std::array<std::optional<Cursor>, 2> cursors;
    std::vector<double> markersHz; ///< the last is the one that moves
    std::vector<double> markersSeconds;
    std::shared_ptr<const Trace> reference;
    std::string notes;
    std::vector<NamedInput> inputs;
    std::vector<DerivedChannel> derived;
    std::optional<ReportChoices> report; ///< none until the user has made a report
    std::optional<BatchSetup> batch;
    bool operator==(const Workspace&) const = default;

    /// Null if there is none of that id.
    const FileEntry* file(int id) const;
    FileEntry* file(int id);
    const DerivedChannel* derivedChannel(int id) const;
    DerivedChannel* derivedChannel(int id);
    /// Whether a file or a derived channel has that id.
    bool contains(int id) const { return file(id) || derivedChannel(id); }
    /// The user's own, of a file or a derived channel that it contains.
    const std::vector<Annotation>& annotationsOf(int id) const;
    std::vector<Annotation>& annotationsOf(int id);

    int unusedId() const;
    /// Returns the new entry's id.
    int addFile(Path path, OpenOptions options);
    /// Removes a file or a derived channel, and each choice of its channels.
    void removeFile(int id);
};

/// Where a missing file should be, given that another has moved from `from` to `to`. Empty if it is not
/// there.
Path relocated(const Path& missing, const Path& from, const Path& to);

} // namespace sidelobe
