#pragma once

#include "core/analyses/spectral/spectrum_results.h"
#include "ui/shell/commands/background_export.h"

namespace sidelobe::ui {

enum class PlotKind { Waveform, Spectrogram, Spectrum };

/// "waveform", "spectrogram" or "spectrum".
QString plotName(PlotKind kind);

/// For the head of an export: how a derived channel is made. Empty for a file.
Properties definitionsOf(const Session& session, int id);

/// What a plot of the active channel shows: the selection for the spectrum, and else the time on screen.
Origin originOf(const Session& session, PlotKind kind);

/// Takes what the plot shows now, and gives the job that writes its numbers. `decibels` are relative to the
/// channel's reference or to one unit, as on the command line.
std::function<Warnings(const Control&)> numbersExport(Session& session, PlotKind kind, const Path& path,
                                                      bool decibels);

/// The same for a range of the active channel, or of all channels of its recording.
std::function<Warnings(const Control&)> samplesExport(const Session& session, SampleRange range,
                                                      bool allChannels, const Path& path);

/// As writeTable(). NPY has no room for the settings, so they go into PATH.json, unless that is an input.
void writeNumbers(const Path& path, const sidelobe::Table& table, std::span<const Path> inputs,
                  const Control& control);

} // namespace sidelobe::ui
