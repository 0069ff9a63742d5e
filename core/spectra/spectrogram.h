#pragma once

#include "core/compute/backend.h"
#include "core/spectra/framing.h"

namespace sidelobe {

inline constexpr int64_t maxSpectrogramCells = int64_t(1) << 26;

/// Columns divide the range evenly, and rows the axis from half a bin below its first bin to half a bin
/// above its last. A frame or bin belongs to the cell that holds its centre, and an empty column or row takes
/// the nearest one. The frames that cover() adds go to the columns at the ends.
struct Spectrogram {
    Resolution resolution;
    Scale scale = Scale::Density;
    SampleRange range;
    int64_t columns = 0;
    int64_t rows = 0;
    Values levels; ///< linear, as [column][row]; NaN in a gap
    int64_t frames = 0;
    int64_t skippedFrames = 0;
    JobReport report;
};

/// By default there is a column for each frame, up to 2048, and a row for each bin, up to 4096.
struct SpectrogramShape {
    std::optional<int64_t> columns;
    std::optional<int64_t> rows;
};

Spectrogram computeSpectrogram(Backend& backend, const Channel& channel, SampleRange range,
                               const AnalysisSettings& settings, SpectrogramShape shape,
                               const Control& control = {});

} // namespace sidelobe
