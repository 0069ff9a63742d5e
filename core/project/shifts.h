#pragma once

// Where channels lie against each other once their files have been shifted in time.

#include "core/project/workspace.h"

#include <span>

namespace sidelobe {

/// That of the file, or of the one behind the derived channel. 0 if there is none.
double shiftOf(const Workspace& workspace, int id);

/// Whether it was made from files of different shifts. Its start is then its place on the time axis.
bool joinsShiftedFiles(const Channel& channel);

/// How much later than `lead` a channel starts, given the shifts of both.
double startsLater(const Channel& channel, double shift, const Channel& lead, double leadShift);

struct ShiftedChannel {
    Channel* channel = nullptr;
    double shiftSeconds = 0;
};

/// Puts channels on one clock as they lie against the first, so that the calculator and joint analyses pair
/// the samples that are drawn above each other. If no shift comes between them, they stay as they are. Throws
/// ErrorKind::Usage for shifted ones without a rate.
void meetAsShifted(std::span<const ShiftedChannel> channels);

} // namespace sidelobe
