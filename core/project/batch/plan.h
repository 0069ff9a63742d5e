#pragma once

#include "core/base/json.h"
#include "core/engine/engine.h"
#include "core/io/export/table.h"
#include "core/project/definitions.h"
#include "core/spectra/selection.h"

namespace sidelobe {

/// What is done to each recording of a batch or a report.
struct Plan {
    /// Its analysis settings, measurements, limits and derived channels. Each recording takes the place of
    /// the file `standIn`.
    Workspace workspace;
    int standIn = 0;
    /// The workspace's other files that derived channels need. They are the same for every recording.
    OpenRecordings fixed;

    OpenOptions options;
    std::string channels = "all"; ///< as findChannels() takes them
    Selection selection;
    BackendChoice backend = BackendChoice::Auto;
    bool verify = false;
    bool absolutePaths = false; ///< whether results and reports name files by their whole paths
};

/// The file whose options a plan takes, and whose place each recording takes. Null if there is no file.
const FileEntry* standInOf(const Workspace& workspace);

/// Takes the options and the derived channels of the workspace's active file, or else of its first. It opens
/// the other files that those channels need.
Plan planFrom(Workspace workspace, const Control& control = {});

/// Throws ErrorKind::Usage for what would fail on every recording.
void checkPlan(const Plan& plan);

/// All that a result rests on beside its recording, for people.
Properties settingsOf(const Plan& plan);

/// A short name for a text, the same on every machine.
std::string digestOf(const std::string& text);
std::string digestOf(const Properties& properties);

/// A text that differs once the file has changed or was replaced. Empty if it cannot be opened.
std::string stampOf(const Path& path);
/// The same for one of a recording's files, as the recording reads it.
std::string stampOf(const Path& path, const Recording& recording);

/// What a result or a report calls a file.
std::string shownPath(const Plan& plan, const Path& path);
/// A message about the recording at `path`, fit for a result or a report.
std::string shownMessage(const Plan& plan, const Path& path, const std::string& message);

} // namespace sidelobe
