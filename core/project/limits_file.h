#pragma once

#include "core/analyses/request.h"
#include "core/base/path.h"

#include <QJsonArray>

namespace sidelobe {

/// Measurements with their limits, as a limits file and a workspace both hold them.
QJsonArray measurementsToJson(const std::vector<MeasurementRequest>& requests);
/// Throws ErrorKind::Usage for anything that it would otherwise ignore, since a mistyped limit must not pass.
std::vector<MeasurementRequest> toMeasurements(const QJsonValue& value);

void saveLimits(const Path& path, const std::vector<MeasurementRequest>& requests);
/// Takes a workspace too. Throws an Error that names the file and the cause.
std::vector<MeasurementRequest> loadLimits(const Path& path);

} // namespace sidelobe
