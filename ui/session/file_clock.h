#pragma once

// The session counts time from the active channel's first sample. Axes and readouts can show the file's own
// clock instead.

#include "ui/session/session.h"

namespace sidelobe::ui {

/// The user's choice, which is kept from one start to the next.
bool showsFileClock();
void showFileClock(Session& session, bool shown);

struct ShownClock {
    double firstSeconds = 0; ///< what is shown for the first sample
    QString name = "Time";   ///< of the axis; it has the date that the seconds count from, if there is one
};
ShownClock shownClock(const Session& session);

} // namespace sidelobe::ui
