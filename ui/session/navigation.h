#pragma once

#include "ui/session/session.h"

namespace sidelobe::ui {

/// What an axis shows. Plots that show the same dimension share its range.
enum class Dimension { Time, Frequency, Level, Amplitude };

std::optional<Interval>& rangeIn(View& view, Dimension dimension);

/// The range on screen: the user's, kept within the data, or else the one that fits. Time and frequency only.
Interval shownRange(const Session& session, Dimension dimension);
bool isLogarithmic(const Session& session, Dimension dimension);

/// What the view stores for a range that the user asks for: none if that is the one that fits.
std::optional<Interval> allowedRange(const Session& session, Dimension dimension, Interval wanted);

/// Shows this time, and these frequencies if given, with some room around them.
void showRegion(Session& session, Interval seconds, std::optional<Interval> frequenciesHz = {});

/// Selects whole samples, or nothing if there are fewer than two.
void selectTime(Session& session, Interval seconds);

/// The units of the active channel's axes, which without a rate are samples and cycles per sample.
QString timeUnit(const Session& session);
QString frequencyUnit(const Session& session);
/// The unit of the samples, or "FS" for fractions of full scale.
QString amplitudeUnit(const Channel& channel);

/// With the digits that the zoom warrants.
QString formatTime(const Session& session, double seconds);
/// With the digits that a hundredth of a bin needs.
QString formatFrequency(const Session& session, double frequencyHz);

} // namespace sidelobe::ui
