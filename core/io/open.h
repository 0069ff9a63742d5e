#pragma once

#include "core/base/parameter.h"
#include "core/compute/control.h"
#include "core/signal/recording.h"

#include <span>

namespace sidelobe {

/// What the user says about a file.
using OpenOptions = Parameters;

/// Every option that openRecording knows. The command line and the dialogs derive from it.
const ParameterList& openOptionsTable();

/// Those of them that say what the samples mean: the rate, the centre and the calibration.
const ParameterList& meaningOptions();
/// Applies those to a recording, wherever its samples come from.
void applyMeaning(Recording& recording, const OpenOptions& options);

/// The file could be read if the user said more, so the window answers with a dialog.
class NeedsOptions : public Error {
public:
    NeedsOptions(const std::string& message, std::string option)
        : Error(ErrorKind::InputOutput, message), option_(std::move(option)) {}
    /// The option that settles it: "format" for a file of unknown kind.
    const std::string& option() const { return option_; }

private:
    std::string option_;
};

/// Reads headers only, unless the format must be converted into the cache. The result has at least one
/// channel. Throws an Error that names the file and the cause; ErrorKind::Usage for a bad option.
Recording openRecording(const Path& path, const OpenOptions& options = {}, const Control& control = {});

/// For a dialog that tries options: as openRecording, but of a text file it reads only the first rows.
/// The rate is then an estimate, so open the file again for any analysis.
Recording previewRecording(const Path& path, const OpenOptions& options = {}, const Control& control = {});

struct FileType {
    std::string name;
    std::vector<std::string> extensions; ///< lower case, without the dot
};

/// For file dialogs.
std::vector<FileType> readableFileTypes();

} // namespace sidelobe
