#pragma once

#include "core/analyses/spectral/spectrum_results.h"
#include "ui/session/pane_model.h"
#include "ui/shell/commands/background_export.h"

namespace sidelobe::ui {

/// Whether its numbers are samples, and not levels.
inline bool showsSamples(const Pane& pane) {
    return pane.kind == PaneKind::Waveform || pane.kind == PaneKind::XY;
}

/// For the head of an export: how a derived channel is made. Empty for a file.
Properties definitionsOf(const Session& session, int id);

// These three are for a pane that has a leading channel.

/// What it shows of that: the time on screen if it has a time axis, and else the selection.
Origin originOf(const PaneModel& model);

/// That channel, and those of the pane that lie sample for sample beside it in its file.
std::vector<ShownChannel> channelsInStep(const PaneModel& model);

/// Takes what it shows now, and gives the job that writes its numbers. `decibels` are relative to the
/// channel's reference or to one unit, as on the command line.
std::function<Warnings(const Control&)> numbersExport(const PaneModel& model, const Path& path,
                                                      bool decibels);

/// The same for a range of these channels of a file or a derived channel.
std::function<Warnings(const Control&)> samplesExport(const Session& session, int file,
                                                      std::vector<Channel> channels, SampleRange range,
                                                      const Path& path);

/// As writeTable(). NPY has no room for the settings, so they go into PATH.json, unless that is an input.
void writeNumbers(const Path& path, const sidelobe::Table& table, std::span<const Path> inputs,
                  const Control& control);

} // namespace sidelobe::ui
