#pragma once

#include "app/cli/input.h"

namespace sidelobe::cli {

/// The extensions of a result that is both a table and a picture.
std::vector<std::string> tableAndPictureExtensions();
bool isPicture(const Path& path);

std::vector<ChannelSpectrum> computeSpectra(Session& session, const std::vector<Origin>& origins);

/// Ends a command with the settings and the strongest peaks of each spectrum.
void finishWithPeaks(Session& session, std::span<const ChannelSpectrum> spectra, int64_t count);

} // namespace sidelobe::cli
