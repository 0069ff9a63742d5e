#include "ui/session/file_clock.h"

#include "core/io/time/clock.h"
#include "core/project/shifts.h"
#include "ui/format.h"

#include <QSettings>

#include <cmath>

namespace sidelobe::ui {
namespace {

const char* const settingsKey = "fileClock";

} // namespace

bool showsFileClock() {
    return QSettings().value(settingsKey).toBool();
}

void showFileClock(Session& session, bool shown) {
    QSettings().setValue(settingsKey, shown);

    emit session.contentChanged();
    emit session.changed();
}

ShownClock shownClock(const Session& session) {
    const ChannelPointer channel = session.activeChannel();
    if (!channel || !channel->start || !channel->rateHz || joinsShiftedFiles(*channel) || !showsFileClock())
        return {};
    const StartTime start = *channel->start;
    if (!start.dated)
        return {start.total(), "File time"};
    // All the channels of a file count from the same second.
    StartTime origin = start;
    for (const Channel& other : session.activeRecording()->channels)
        if (other.start && other.start->clock == start.clock && other.start->after(origin) < 0)
            origin = *other.start;
    origin.seconds = std::floor(origin.seconds);
    return {start.after(origin), "Time after " + toQString(io::dateTimeText(origin))};
}

} // namespace sidelobe::ui
