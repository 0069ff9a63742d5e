#pragma once

// WAV, SigMF and CSV each lack a place for some of what a signal means. The files that Sidelobe writes hold
// that as one JSON object, which docs/formats.md defines.

#include "core/io/export/signal_file.h"
#include "core/io/support/input.h"

#include <QJsonObject>

namespace sidelobe::io {

/// Some programs write numbers as text.
std::optional<double> numberFrom(const QJsonValue& value);
/// Empty if the text is no JSON object.
QJsonObject objectFrom(const std::string& json);
/// On one line. An empty object gives no text.
std::string textOf(const QJsonObject& object);

/// As SigMF has it.
QJsonObject annotationJson(const Annotation& annotation);
/// All but its samples.
Annotation annotationFrom(QJsonObject object);

QJsonObject describe(const SignalHeader& header);

/// Whether the channels have a unit, a start or the like, or names that tell them apart.
bool needDescription(std::span<const SignalColumn> channels);

/// The columns that a description tells of. Empty if it is none, or of a later version.
std::vector<SignalColumn> columnsOf(const QJsonObject& description);

/// Gives the stored channels their meaning, and joins each I and Q. `firstSample` is the described sample
/// that the file now starts with. Returns false, with a warning, if the channels are not the described ones.
bool applyDescription(Input& input, const QJsonObject& description, Recording& recording,
                      int64_t firstSample = 0);

} // namespace sidelobe::io
