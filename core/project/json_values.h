#pragma once

// The parts of a workspace as JSON. A missing key reads as its default.

#include "core/project/workspace.h"

#include <QJsonArray>
#include <QJsonObject>

namespace sidelobe::json {

QJsonValue from(const std::string& text);
QJsonValue from(const std::optional<double>& number);
QJsonValue from(const std::optional<Interval>& interval);
QJsonArray from(const std::vector<Annotation>& annotations);
QJsonObject from(const AnalysisSettings& settings);
QJsonObject from(const DisplaySettings& settings);
QJsonObject from(const View& view);
QJsonObject from(const Trace& trace);

std::string toText(const QJsonValue& value, const std::string& otherwise = {});
std::optional<double> toNumber(const QJsonValue& value);
/// None unless it is two rising numbers.
std::optional<Interval> toInterval(const QJsonValue& value);
std::vector<Annotation> toAnnotations(const QJsonValue& value);
/// Throws ErrorKind::Usage for a value that a setting does not take.
AnalysisSettings toAnalysisSettings(const QJsonValue& value);
DisplaySettings toDisplaySettings(const QJsonValue& value);
View toView(const QJsonValue& value);
/// Throws ErrorKind::Usage unless it has a level for each bin.
Trace toTrace(const QJsonValue& value);

} // namespace sidelobe::json
