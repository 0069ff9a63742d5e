#include "core/base/json.h"
#include "core/diagnostics/bench_results.h"
#include "core/io/export/csv.h"
#include "core/io/export/output_path.h"
#include "core/spectra/labels.h"

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-bench";
constexpr int formatVersion = 1;

Json pointJson(const SweepPoint& point) {
    return Json::object({{"operation", nameOf(point.operation)},
                         {"size", point.size},
                         {"batch", point.batch},
                         {"precision", nameOf(point.precision)},
                         {"backend", point.backend},
                         {"path", point.path},
                         {"seconds", point.seconds},
                         {"seconds_without_transfers", point.secondsWithoutTransfers}});
}

SweepPoint pointFrom(const Json& json, const Path& path) {
    const std::string operation = json["operation"].text();
    const std::string precision = json["precision"].text();
    SweepPoint point{operation == "frames" ? SweepOperation::Frames : SweepOperation::Transform,
                     json["size"].integer(),
                     json["batch"].integer(),
                     precision == "double" ? Precision::Double : Precision::Single,
                     json["backend"].text(),
                     json["path"].text(),
                     json["seconds"].number(),
                     json["seconds_without_transfers"].number()};
    const bool known = operation == nameOf(point.operation) && precision == nameOf(point.precision);
    const bool sized =
        point.size >= 1 && point.size <= maxFftSize && point.batch >= 1 && point.batch <= INT32_MAX;
    if (!known || !sized || point.seconds <= 0 || point.secondsWithoutTransfers <= 0)
        throw fileError(path,
                        "is damaged: a point has an impossible operation, size, batch, precision or time.");
    return point;
}

void writeCsv(const Path& path, const BenchResults& results) {
    Properties properties{{"program", "Sidelobe " + results.programVersion},
                          {"computer", computerText(results)}};
    for (const std::string& finding : benchFindings(results))
        properties.emplace_back("finding", finding);
    CsvWriter csv(path, properties);
    for (const char* header : {"operation", "size", "batch", "precision", "backend", "path", "seconds",
                               "seconds_without_transfers", "samples_per_second"})
        csv.text(header);
    csv.endRow();
    for (const SweepPoint& point : results.points) {
        for (const std::string& cell :
             {std::string(nameOf(point.operation)), std::to_string(point.size), std::to_string(point.batch),
              std::string(nameOf(point.precision)), point.backend, point.path})
            csv.text(cell);
        for (const double cell : {point.seconds, point.secondsWithoutTransfers, point.samplesPerSecond(true)})
            csv.number(cell);
        csv.endRow();
    }
    csv.commit();
}

} // namespace

std::string benchJson(const BenchResults& results) {
    Json points = Json::array();
    for (const SweepPoint& point : results.points)
        points.push(pointJson(point));
    Json crossovers = Json::array();
    for (const Crossover& crossover : findCrossovers(results.points))
        crossovers.push(Json::object({{"operation", nameOf(crossover.operation)},
                                      {"batch", crossover.batch},
                                      {"precision", nameOf(crossover.precision)},
                                      {"with_transfers", crossover.withTransfers},
                                      {"without_transfers", crossover.withoutTransfers}}));
    Json bus;
    if (results.bus)
        bus = Json::object({{"upload_bytes_per_second", results.bus->uploadBytesPerSecond},
                            {"download_bytes_per_second", results.bus->downloadBytesPerSecond}});
    return Json::object({{"format", formatName},
                         {"version", formatVersion},
                         {"program_version", results.programVersion},
                         {"computer", results.computer},
                         {"processor", results.processor},
                         {"threads", results.threads},
                         {"gpu", Json::textOrNull(results.gpu)},
                         {"bus", bus},
                         {"points", points},
                         {"crossovers", crossovers},
                         {"warnings", results.warnings}})
        .dump();
}

void writeBenchResults(const Path& path, const BenchResults& results) {
    requireExtension(path, {"json", "csv"});
    if (extensionOf(path) == "csv") {
        writeCsv(path, results);
        return;
    }
    OutputFile file(path);
    file.write(benchJson(results));
    file.commit();
}

BenchResults readBenchResults(const Path& path) {
    BenchResults results;
    readVersionedJson(path, formatName, formatVersion, [&](const Json& json) {
        results = {.computer = json["computer"].text(),
                   .processor = json["processor"].text(),
                   .threads = int(json["threads"].integer()),
                   .gpu = json["gpu"].isNull() ? "" : json["gpu"].text(),
                   .programVersion = json["program_version"].text()};
        if (const Json bus = json["bus"]; !bus.isNull())
            results.bus = {bus["upload_bytes_per_second"].number(),
                           bus["download_bytes_per_second"].number()};
        for (const Json& point : json["points"].items())
            results.points.push_back(pointFrom(point, path));
        for (const Json& warning : json["warnings"].items())
            results.warnings.push_back(warning.text());
    });
    return results;
}

} // namespace sidelobe
