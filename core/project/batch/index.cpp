#include "core/project/batch/index.h"

#include "core/base/platform/file.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr const char* format = "sidelobe-batch-index";
constexpr int version = 1;

void findPaths(Summary& summary, const std::vector<Path>& places) {
    std::vector<Path> bases;
    for (const Path& place : places) {
        for (Path base = absolutePath(place).lexically_normal(); std::ranges::count(bases, base) == 0;
             base = base.parent_path())
            bases.push_back(base);
    }
    for (SummaryFile& file : summary.files) {
        const Path name = pathFromUtf8(file.name);
        // A result is named for its file's whole path. If none fits, the files have moved together.
        auto found = std::ranges::find_if(
            bases, [&](const Path& base) { return resultNameOf(base / name) == file.resultName; });
        std::error_code unknown;
        if (found == bases.end() || !exists(*found / name, unknown))
            found =
                std::ranges::find_if(bases, [&](const Path& base) { return exists(base / name, unknown); });
        if (found == bases.end())
            continue;
        file.path = (*found / name).lexically_normal();
        // The next file is likely to lie there too.
        std::rotate(bases.begin(), found, found + 1);
    }
}

} // namespace

Json contentsOf(const Summary& summary) {
    Json settings = Json::array();
    for (const auto& [name, value] : summary.settings)
        settings.push(std::vector{name, value});
    Json files = Json::array();
    for (const SummaryFile& file : summary.files)
        files.push(std::vector{file.name, file.resultName});
    return Json::object({{"settings", settings},
                         {"scale", setting("scale").get({.scale = summary.scale})},
                         {"files", files}});
}

void readSettings(const Json& contents, Summary& summary) {
    AnalysisSettings analysis;
    setting("scale").set(analysis, contents["scale"].text());
    summary.scale = analysis.scale;
    for (const Json& pair : contents["settings"].items())
        summary.settings.emplace_back(pair.item(0).text(), pair.item(1).text());
}

void addFiles(const Json& contents, Summary& summary) {
    for (const Json& pair : contents["files"].items())
        summary.files.push_back({pair.item(0).text(), pair.item(1).text()});
}

void writeIndex(const Path& folder, const Summary& summary) {
    Json index = Json::object({{"format", format}, {"version", version}});
    index.update(contentsOf(summary));
    OutputFile out(folder / resultsName / indexName);
    out.write(index.dumpLine());
    out.commit();
}

Summary readIndex(const Path& folder, const std::vector<Path>& inputs) {
    const Path path = folder / resultsName / indexName;
    if (std::error_code unknown; !exists(path, unknown))
        throw fileError(folder,
                        "holds no finished batch. Run it again, which keeps the results that it has.");
    Summary summary;
    readVersionedJson(path, format, version, [&](const Json& index) {
        readSettings(index, summary);
        addFiles(index, summary);
    });
    std::vector<Path> places = inputs;
    places.insert(places.end(), {folder, "."});
    findPaths(summary, places);
    return summary;
}

} // namespace sidelobe
