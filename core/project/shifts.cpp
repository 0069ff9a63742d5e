#include "core/project/shifts.h"

#include "core/base/error.h"
#include "core/project/definitions.h"
#include "core/signal/slices.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// The clock of a file is named by its path.
constexpr const char* axisClock = "\ntime axis";

double placeOf(const Channel& channel, double shift) {
    return joinsShiftedFiles(channel) ? channel.start->total() : shift;
}

} // namespace

double shiftOf(const Workspace& workspace, int id) {
    const FileEntry* file = workspace.contains(id) ? fileBehind(workspace, id) : nullptr;
    return file != nullptr ? file->shiftSeconds : 0;
}

bool joinsShiftedFiles(const Channel& channel) {
    return channel.start && channel.start->clock == axisClock;
}

double startsLater(const Channel& channel, double shift, const Channel& lead, double leadShift) {
    const double onClock = joinsShiftedFiles(channel) ? 0 : startsAfter(channel, lead).value_or(0);
    return onClock + (placeOf(channel, shift) - placeOf(lead, leadShift));
}

void meetAsShifted(std::span<const ShiftedChannel> channels) {
    const auto isApart = [&](const ShiftedChannel& each) {
        return each.shiftSeconds != channels.front().shiftSeconds || joinsShiftedFiles(*each.channel);
    };
    if (std::ranges::none_of(channels, isApart))
        return;
    const Channel lead = *channels.front().channel;
    const double leadShift = channels.front().shiftSeconds;
    for (const auto& [channel, shift] : channels) {
        if (!channel->rateHz)
            throw Error(ErrorKind::Usage, "Shifted files meet only if they have a sample rate, and \"" +
                                              channel->name +
                                              "\" has none. Give it one, or take the shift back.");
        channel->start =
            StartTime{.clock = axisClock,
                      .seconds = placeOf(lead, leadShift) + startsLater(*channel, shift, lead, leadShift)};
    }
}

} // namespace sidelobe
