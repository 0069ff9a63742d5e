#include "core/project/limits_file.h"

#include "core/analyses/analysis.h"
#include "core/base/platform/file.h"
#include "core/base/text.h"
#include "core/project/json_values.h"
#include "core/project/workspace_file.h"

#include <QJsonDocument>
#include <QVariant>

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-limits";
constexpr int limitsVersion = 1;
constexpr int64_t maxFileBytes = 16 << 20;

Error malformed(const QString& cause) {
    return {ErrorKind::Usage, cause.toStdString()};
}

QJsonObject objectWithOnly(const QJsonValue& value, const QString& what, const QStringList& keys) {
    const QJsonObject object = value.toObject();
    for (const QString& key : object.keys())
        if (!keys.contains(key))
            throw malformed(
                QString("%1 has the key \"%2\", but takes only %3.").arg(what, key, keys.join(", ")));
    if (!object[keys.front()].isString())
        throw malformed(QString("%1 needs its \"%2\".").arg(what, keys.front()));
    return object;
}

QJsonArray listUnder(const QJsonValue& value, const QString& key) {
    if (!value.isArray() && !value.isUndefined())
        throw malformed(QString("\"%1\" must be a list.").arg(key));
    return value.toArray();
}

std::optional<double> toBound(const QJsonValue& value) {
    if (value.isUndefined() || value.isNull())
        return std::nullopt;
    const std::optional<double> bound =
        value.isDouble() ? value.toDouble() : parseNumber(json::toText(value));
    if (!bound)
        throw malformed("The \"min\" and \"max\" of a limit must be numbers.");
    return bound;
}

/// A list of doubts, or one text with commas between them.
std::string toDoubts(const QJsonValue& value) {
    if (!value.isArray() && !value.isString() && !value.isUndefined())
        throw malformed(R"("allow" must be a list of doubts, such as ["clipped"].)");
    return value.toVariant().toStringList().join(',').toStdString();
}

MeasurementRequest toMeasurement(const QJsonValue& value) {
    const QJsonObject object =
        objectWithOnly(value, "A measurement", {"name", "parameters", "limits", "allow"});
    MeasurementRequest request{json::toText(object["name"])};
    if (object.contains("parameters") && !object["parameters"].isObject())
        throw malformed(R"("parameters" must be an object, such as {"from": "1k"}.)");
    const QJsonObject parameters = object["parameters"].toObject();
    for (auto parameter = parameters.begin(); parameter != parameters.end(); ++parameter)
        request.parameters[parameter.key().toStdString()] = json::toText(parameter.value());
    allowAlso(request, toDoubts(object["allow"]));
    for (const QJsonValue entry : listUnder(object["limits"], "limits")) {
        const QJsonObject limit = objectWithOnly(entry, "A limit", {"key", "min", "max"});
        request.limits.push_back({json::toText(limit["key"]), toBound(limit["min"]), toBound(limit["max"])});
    }
    return request;
}

QJsonValue readRoot(const Path& path) {
    const InputFile file(path);
    if (file.size() > maxFileBytes)
        throw fileError(path, "This is larger than 16 MiB, so it is not a limits file.");
    QByteArray text(file.size(), Qt::Uninitialized);
    file.read(0, std::as_writable_bytes(std::span(text.data(), size_t(text.size()))));
    QJsonParseError error{};
    const QJsonValue root = QJsonDocument::fromJson(text, &error).object();
    if (error.error != QJsonParseError::NoError)
        throw fileError(path,
                        "This is not a limits file, or is damaged: " + error.errorString().toStdString() +
                            " at byte " + std::to_string(error.offset) + ".");
    if (root["format"] != formatName || root["version"].toInt() < 1)
        throw fileError(
            path, R"(This is not a limits file. One has "format": "sidelobe-limits" and "version": 1.)");
    if (root["version"].toInt() > limitsVersion)
        throw fileError(path, "A newer Sidelobe wrote these limits. Update Sidelobe to read them.");
    return root;
}

std::vector<MeasurementRequest> readLimits(const Path& path) {
    const QJsonValue root = readRoot(path);
    std::vector<MeasurementRequest> requests = toMeasurements(root["measurements"]);
    for (MeasurementRequest& request : requests)
        allowAlso(request, toDoubts(root["allow"]));
    return requests;
}

} // namespace

QJsonArray measurementsToJson(const std::vector<MeasurementRequest>& requests) {
    QJsonArray list;
    for (const MeasurementRequest& request : requests) {
        QJsonObject parameters;
        for (const auto& [name, value] : request.parameters)
            parameters[QString::fromStdString(name)] = json::from(value);
        QJsonArray limits;
        for (const Limit& limit : request.limits)
            limits.append(QJsonObject{{"key", json::from(limit.key)},
                                      {"min", json::from(limit.min)},
                                      {"max", json::from(limit.max)}});
        list.append(
            QJsonObject{{"name", json::from(request.name)}, {"parameters", parameters}, {"limits", limits}});
    }
    return list;
}

std::vector<MeasurementRequest> toMeasurements(const QJsonValue& value) {
    std::vector<MeasurementRequest> requests;
    for (const QJsonValue entry : listUnder(value, "measurements"))
        requests.push_back(toMeasurement(entry));
    return requests;
}

void saveLimits(const Path& path, const std::vector<MeasurementRequest>& requests) {
    const QJsonObject root{
        {"format", formatName}, {"version", limitsVersion}, {"measurements", measurementsToJson(requests)}};
    OutputFile file(path);
    file.write(QJsonDocument(root).toJson().toStdString());
    file.commit();
}

std::vector<MeasurementRequest> loadLimits(const Path& path) {
    try {
        const std::vector<MeasurementRequest> requests =
            isWorkspacePath(path) ? loadWorkspace(path).settings.measurements : readLimits(path);
        if (requests.empty())
            throw malformed("It holds no measurement.");
        for (const MeasurementRequest& request : requests)
            checkRequest(request);
        return requests;
    } catch (const Error& error) {
        throw error.kind() == ErrorKind::Usage ? fileError(path, error.what()) : error;
    }
}

} // namespace sidelobe
