#pragma once

// How other processes watch and stop a recorder. It goes through small files in the cache folder, so the
// recorder never waits for them. Each function takes the recorder's output, by either name of a SigMF pair.

#include "core/base/platform/growing_file.h"

#include <optional>

namespace sidelobe {

struct RecorderState {
    double rateHz = 0;   ///< 0 until the source is open
    int64_t frames = 0;  ///< the length so far, with the gaps; the file opens once this is above 0
    int64_t dropped = 0; ///< frames
    std::optional<double> keptSeconds; ///< if older samples are discarded
    int64_t triggers = 0;              ///< the events, each of which has a file
    Path lastEvent;
    std::string lastReason;
    bool ended = false;
    std::string message; ///< why it failed, or empty
};

bool isBeingRecorded(const Path& output);
/// Does not wait, and does nothing unless it is being recorded.
void askToStop(const Path& output);
/// None until a recorder has started on it. One that was killed has ended, with a message.
std::optional<RecorderState> recorderState(const Path& output);
/// Drops the state that an earlier recorder left under this name.
void forgetRecorder(const Path& output);

/// The recorder's own side. Only one at a time can exist for an output.
class StateBoard {
public:
    explicit StateBoard(const Path& output);
    ~StateBoard();

    void post(const RecorderState& state);
    bool isAskedToStop() const;
    /// For samples that are needed only while it records. If it is killed, a later recorder removes them.
    Path scratchRecording() const;

private:
    Path path_;
    std::optional<GrowingFile> file_;
};

} // namespace sidelobe
