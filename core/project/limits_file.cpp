#include "core/project/limits_file.h"

#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/project/channel_words.h"
#include "core/project/file_parameters.h"
#include "core/project/json_values.h"
#include "core/project/workspace_file.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-limits";
constexpr int limitsVersion = 1;
constexpr int64_t maxFileMib = 16;

Error malformed(const std::string& cause) {
    return {ErrorKind::Usage, cause};
}

/// The first of the keys must be there.
void requireOnly(const Json& object, const char* what, const std::vector<std::string>& keys) {
    for (const auto& [key, value] : object.members())
        if (std::ranges::count(keys, key) == 0)
            throw malformed(
                fmt::format("{} has the key \"{}\", but takes only {}.", what, key, fmt::join(keys, ", ")));
    if (!object[keys.front()].isText())
        throw malformed(fmt::format("{} needs its \"{}\".", what, keys.front()));
}

std::vector<Json> listIn(const Json& object, const char* key) {
    if (object.contains(key) && !object[key].isArray())
        throw malformed(fmt::format("\"{}\" must be a list.", key));
    return object[key].itemsOrNone();
}

std::optional<double> toBound(const Json& value) {
    if (value.isNull())
        return std::nullopt;
    const std::optional<double> bound = value.isNumber() ? value.number() : parseNumber(value.textOr());
    if (!bound)
        throw malformed("The \"min\" and \"max\" of a limit must be numbers.");
    return bound;
}

/// "allow" is a list of doubts, or one text with commas between them.
std::string doubtsIn(const Json& object) {
    const Json allowed = object["allow"];
    if (object.contains("allow") && !allowed.isArray() && !allowed.isText())
        throw malformed(R"("allow" must be a list of doubts, such as ["clipped"].)");
    std::vector<std::string> doubts;
    for (const Json& doubt : allowed.itemsOrNone())
        doubts.push_back(json::toText(doubt));
    return allowed.textOr(fmt::format("{}", fmt::join(doubts, ",")));
}

Request toMeasurement(const Json& object) {
    requireOnly(object, "A measurement", {"name", "parameters", "limits", "allow"});
    Request request{object["name"].text()};
    if (object.contains("parameters") && !object["parameters"].isObject())
        throw malformed(R"("parameters" must be an object, such as {"from": "1k"}.)");
    for (const auto& [name, value] : object["parameters"].members())
        request.parameters[name] = json::toText(value);
    allowAlso(request, doubtsIn(object));
    for (const Json& limit : listIn(object, "limits")) {
        requireOnly(limit, "A limit", {"key", "min", "max"});
        request.limits.push_back({limit["key"].text(), toBound(limit["min"]), toBound(limit["max"])});
    }
    return request;
}

Json readRoot(const Path& path) {
    Json root = json::readFile(path, maxFileMib, "limits file");
    const int64_t version = root["version"].integerOr(0);
    if (root["format"] != formatName || version < 1)
        throw fileError(
            path, R"(This is not a limits file. One has "format": "sidelobe-limits" and "version": 1.)");
    if (version > limitsVersion)
        throw fileError(path, "A newer Sidelobe wrote these limits. Update Sidelobe to read them.");
    return root;
}

std::vector<Request> readLimits(const Path& path) {
    const Json root = readRoot(path);
    std::vector<Request> requests = withFilesFoundFrom(path.parent_path(), measurementsIn(root));
    for (Request& request : requests)
        allowAlso(request, doubtsIn(root));
    return requests;
}

} // namespace

Json measurementsToJson(const std::vector<Request>& requests) {
    Json list = Json::array();
    for (const Request& request : requests) {
        Json parameters = Json::object();
        for (const auto& [name, value] : request.parameters)
            parameters.set(name, value);
        Json limits = Json::array();
        for (const Limit& limit : request.limits)
            limits.push(Json::object({{"key", limit.key}, {"min", limit.min}, {"max", limit.max}}));
        list.push(Json::object({{"name", request.name}, {"parameters", parameters}, {"limits", limits}}));
    }
    return list;
}

std::vector<Request> measurementsIn(const Json& root) {
    std::vector<Request> requests;
    for (const Json& entry : listIn(root, "measurements"))
        requests.push_back(toMeasurement(entry));
    return requests;
}

void saveLimits(const Path& path, const std::vector<Request>& requests) {
    refuseToOverwrite(path, filesNamedBy(requests));
    const Json root = Json::object(
        {{"format", formatName},
         {"version", limitsVersion},
         {"measurements", measurementsToJson(withFilesRelativeTo(path.parent_path(), requests))}});
    OutputFile file(path);
    file.write(root.dump());
    file.commit();
}

std::vector<Request> loadLimits(const Path& path) {
    try {
        const std::vector<Request> requests =
            isWorkspacePath(path) ? portableMeasurements(loadWorkspace(path, WorkspaceUse::OtherRecordings))
                                  : readLimits(path);
        if (requests.empty())
            throw malformed("It holds no measurement.");
        for (const Request& request : requests)
            checkRequest(request);
        return requests;
    } catch (const Error& error) {
        throw error.kind() == ErrorKind::Usage ? fileError(path, error.what()) : error;
    }
}

} // namespace sidelobe
