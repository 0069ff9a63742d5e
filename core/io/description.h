#pragma once

// WAV, SigMF and CSV each lack a place for some of what a signal means. The files that Sidelobe writes hold
// that as one JSON object, which docs/formats.md defines.

#include "core/base/json.h"
#include "core/io/export/signal_file.h"
#include "core/io/support/input.h"

namespace sidelobe::io {

/// Some programs write numbers as text.
std::optional<double> numberFrom(const Json& value);
/// A whole number is written without a point.
Json numberJson(double value);
/// Empty if the text is no JSON object.
Json objectFrom(const std::string& json);
/// Empty if the value is no object.
Json objectIn(const Json& value);
/// On one line. An empty object gives no text.
std::string textOf(const Json& object);

/// As SigMF has it.
Json annotationJson(const Annotation& annotation);
/// All but its samples.
Annotation annotationFrom(Json object);

Json describe(const SignalHeader& header);

/// Whether the channels have a unit, a start or the like, or names that tell them apart.
bool needDescription(std::span<const SignalColumn> channels);

/// The columns that a description tells of. Empty if it is none, or of a later version.
std::vector<SignalColumn> columnsOf(const Json& description);

/// Gives the stored channels their meaning, and joins each I and Q. `firstSample` is the described sample
/// that the file now starts with. Returns false, with a warning, if the channels are not the described ones.
bool applyDescription(Input& input, const Json& description, Recording& recording, int64_t firstSample = 0);

} // namespace sidelobe::io
