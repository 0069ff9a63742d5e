#include "core/project/batch/store.h"

#include "core/base/platform/file.h"
#include "core/io/export/npy.h"
#include "core/present/result_json.h"
#include "core/spectra/crowd/profile.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;

constexpr const char* format = "sidelobe-batch-result";
constexpr int version = 1;
constexpr std::string_view spectrumEnding = ".spectrum.npy";

/// By rename, but without waiting for the disk, which would take longer than a small file's analysis. A
/// result that a power cut has damaged is found out when it is read, and is done again.
void writeQuickly(const Path& path, std::string_view head, std::span<const double> numbers = {}) {
    try {
        OutputFile out(path);
        out.write(head);
        out.write(std::as_bytes(numbers));
        out.commitUnflushed();
    } catch (const Error& error) {
        // An Error would be taken for the recording's, and the batch would go on.
        throw std::runtime_error(error.what());
    }
}

Json columnJson(const std::string& key, const std::string& label, const std::string& unit, double value) {
    return Json::object({{"key", key}, {"label", label}, {"unit", unit}, {"value", value}});
}

/// The readings, the length of each list that can vary, and the margin of each limit.
void addColumns(Json& columns, const std::string& prefix, const Result& result) {
    const std::string title = result.title + prefix.substr(result.name.size()) + ": ";
    for (const auto& [quantity, value] : result.readings)
        columns.push(columnJson(prefix + "." + quantity.key, title + quantity.label, quantity.unit, value));
    for (const ResultTable& table : result.tables)
        if (result.readings.empty())
            columns.push(columnJson(fmt::format("{}.{}.count", prefix, table.key), title + "count", "",
                                    double(table.rows.size())));
    for (const Verdict& verdict : result.verdicts)
        columns.push(columnJson(fmt::format("{}.{}.margin", prefix, verdict.key),
                                title + "margin of " + verdict.key, verdict.unit, verdict.margin));
}

Json channelJson(const Plan& plan, const ChannelAnalysis& analysis) {
    const Channel& channel = analysis.origin.channel;
    // Each row begins with the frequency and the amplitude.
    const std::vector<ResultRow> peakRows =
        analysis.spectrum ? analysis.spectrum->tables.front().rows : std::vector<ResultRow>();
    const std::vector<double> strongest =
        peakRows.empty() ? std::vector<double>(2, NAN) : peakRows.front().values;
    Json columns = Json::array();
    columns.push(columnJson("rms", "RMS", channel.unit, analysis.rms));
    columns.push(columnJson("peak_hz", "Peak frequency", frequencyUnit(channel), strongest[0]));
    columns.push(columnJson("peak_amplitude", "Peak amplitude", channel.unit, strongest[1]));
    Json measurements = Json::array();
    std::map<std::string, int> uses;
    for (size_t index = 0; index < analysis.measurements.size(); ++index) {
        const std::string& name = plan.workspace.settings.measurements[index].name;
        const int use = ++uses[name];
        const std::optional<Result>& result = analysis.measurements[index];
        measurements.push(result ? resultJson(*result) : Json());
        if (result)
            addColumns(columns, use == 1 ? name : fmt::format("{}_{}", name, use), *result);
    }
    Json peaks = Json::array();
    for (const ResultRow& peak : peakRows)
        peaks.push(Json::object({{"frequency", peak.values[0]}, {"amplitude", peak.values[1]}}));

    const Scale scale = analysis.origin.settings.scale;
    Json json = Json::object({{"name", channel.name},
                              {"status", nameOf(analysis.status())},
                              {"problems", analysis.problems()},
                              {"warnings", analysis.report.warnings},
                              {"unit", channel.unit},
                              {"sample_rate", channel.rateHz},
                              {"frames", analysis.origin.range.count()},
                              {"backend", analysis.report.backend},
                              {"level_unit", levelUnit(channel, scale, false)}});
    if (analysis.check)
        json.set("verify", Json::object({{"agree", analysis.check->agrees()},
                                         {"error", analysis.check->error},
                                         {"limit", analysis.check->limit}}));
    json.set("columns", columns);
    json.set("peaks", peaks);
    json.set("measurements", measurements);
    return json;
}

/// What a comparison with other files needs to know of a spectrum.
Json binsJson(const ChannelSpectrum& taken) {
    const Spectrum& spectrum = taken.spectrum;
    const FrequencyAxis& axis = spectrum.resolution.axis;
    return Json::object(
        {{"count", axis.bins},
         {"step_hz", axis.stepHz},
         {"center_hz", axis.centerHz},
         {"center_bin", axis.centerBin},
         {"window", setting("window").get(taken.origin.settings)},
         {"averages", crowd::independentAverages(spectrum.resolution, spectrum.averages, spectrum.average)}});
}

/// See SummaryRow::date.
double dateOf(const Channel& channel, const Path& path) {
    if (channel.start && channel.start->dated)
        return channel.start->total();
    const bool isOpen = channel.source.file && channel.source.path == absolutePath(path);
    return double((isOpen ? channel.source.file->stamp() : InputFile(path).stamp()).modifiedNanoseconds) /
           1e9;
}

void writeSpectrum(const Path& path, const Spectrum& spectrum) {
    std::vector<double> numbers;
    numbers.reserve(2 * spectrum.levels.size());
    for (size_t bin = 0; bin < spectrum.levels.size(); ++bin)
        numbers.insert(numbers.end(), {spectrum.resolution.axis.at(double(bin)), spectrum.levels[bin]});
    writeQuickly(path, npyHeader({std::ssize(spectrum.levels), 2}, false), numbers);
}

} // namespace

bool isBatchOutput(const Path& path) {
    const Path folder = path.parent_path();
    const std::string name = toUtf8(path.filename());
    if (name == summaryName || name == "report.html") {
        std::string head(1024, '\0');
        std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
        return head.starts_with("file,channel,status,") ||
               head.find("<title>Batch report</title>") != std::string::npos;
    }
    if (name == "report.pdf")
        return isBatchOutput(folder / summaryName);
    if (folder.filename() == reportsName)
        return name.ends_with(".pdf") || name.ends_with(".html");
    if (folder.filename() == "shards" || folder.filename() == "slurm")
        return name.find("-of-") != std::string::npos || name.ends_with(".out");
    return folder.filename() == resultsName &&
           (name.ends_with(spectrumEnding) || name.ends_with(".json") || name == indexName ||
            name.ends_with(".part") || name.ends_with(".pdf"));
}

std::string resultNameOf(const Path& path) {
    std::string name = toUtf8(path.filename()).substr(0, 60);
    std::ranges::replace_if(
        name, [](char letter) { return uint8_t(letter) >= 0x80 || std::isalnum(letter) == 0; }, '_');
    return name + "-" + digestOf(toUtf8(absolutePath(path)));
}

Path ResultStore::spectrumPath(const std::string& resultName, int channel) const {
    return folder_ / fmt::format("{}.{}{}", resultName, channel, spectrumEnding);
}

void ResultStore::read(const std::string& resultName, const std::function<void(const Json&)>& use) const {
    const Path path = folder_ / pathFromUtf8(resultName + ".json").filename();
    readVersionedJson(path, format, version, [&](const Json& json) {
        if (json["settings"].text() != settings_)
            throw fileError(path, "was made with other settings. Run its shard again.");
        use(json);
    });
}

bool ResultStore::isCurrent(const Path& path) const {
    const std::string name = resultNameOf(path);
    std::error_code unknown;
    if (!fs::exists(folder_ / (name + ".json"), unknown))
        return false;
    bool current = false;
    try {
        read(name, [&](const Json& json) {
            current = json["error"].isNull() && json["stamp"].text() == stampOf(path);
            for (const Json& part : json["parts"].items())
                current &=
                    part["stamp"].text() == stampOf(path.parent_path() / pathFromUtf8(part["file"].text()));
            int index = 0;
            for (const Json& channel : json["channels"].items()) {
                const auto bytes = fs::file_size(spectrumPath(name, index++), unknown);
                const bool stored =
                    channel["spectrum"].isNull() || (!unknown && bytes > 0 && channel.contains("bins"));
                current &= channel["status"].text() != nameOf(Status::Error) && stored;
            }
        });
    } catch (const Error&) {
        return false;
    }
    return current;
}

JobReport ResultStore::redo(const Plan& plan, const BatchFile& file, Backends backends, bool checked,
                            const Control& control) const {
    const Path& path = file.path;
    const std::string name = resultNameOf(path);
    // The old result must not vouch for spectra that are half replaced.
    std::error_code absent;
    fs::remove(folder_ / (name + ".json"), absent);
    Json json = Json::object({{"format", format},
                              {"version", version},
                              {"file", file.name},
                              {"stamp", stampOf(path)},
                              {"settings", settings_},
                              {"error", Json()}});
    Json parts = Json::array();
    Json channels = Json::array();
    JobReport report;
    int count = 0;
    const auto take = [&](const ChannelAnalysis& analysis) {
        Json channel = channelJson(plan, analysis);
        const Path spectrumFile = spectrumPath(name, count++);
        if (analysis.spectrum) {
            writeSpectrum(spectrumFile, analysis.spectrum->spectrum->spectrum);
            channel.set("spectrum", toUtf8(spectrumFile.filename()));
            channel.set("bins", binsJson(*analysis.spectrum->spectrum));
        }
        channel.set("date", dateOf(analysis.origin.channel, path));
        channels.push(channel);
        report.add(analysis.report);
    };
    try {
        const auto recording =
            std::make_shared<const Recording>(openRecording(path, plan.options, {control.stop}));
        for (const Path& part : recording->files)
            if (absolutePath(part) != absolutePath(path))
                parts.push(
                    Json::object({{"file", shownPath(plan, part)}, {"stamp", stampOf(part, *recording)}}));
        std::ranges::for_each(analyse(plan, recording, backends, {.checksSpectra = checked}, control), take);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::GpuUnusable)
            throw;
        json.set("error", shownMessage(plan, path, error.what()));
    } catch (const std::bad_alloc&) {
        json.set("error", "There is not enough memory for this file.");
    } catch (const std::logic_error& error) {
        json.set("error", shownMessage(plan, path, error.what()));
    } catch (const fs::filesystem_error& error) {
        json.set("error", shownMessage(plan, path, error.what()));
    }
    json.set("parts", parts);
    json.set("channels", channels);
    writeQuickly(folder_ / (name + ".json"), json.dump());
    // A file's warnings belong to its row.
    report.warnings.clear();
    return report;
}

std::vector<double> ResultStore::pairsOf(const std::string& resultName, int channel) const {
    static const auto headerBytes = std::ssize(npyHeader({2, 2}, false));
    const InputFile file(spectrumPath(resultName, channel));
    std::vector<double> numbers(std::max<int64_t>(0, file.size() - headerBytes) / 8);
    file.read(headerBytes, std::as_writable_bytes(std::span(numbers)));
    return numbers;
}

std::vector<double> ResultStore::levels(const std::string& resultName, int channel) const {
    std::vector<double> numbers = pairsOf(resultName, channel);
    for (size_t bin = 0; bin < numbers.size() / 2; ++bin)
        numbers[bin] = numbers[2 * bin + 1];
    numbers.resize(numbers.size() / 2);
    return numbers;
}

PlotTrace ResultStore::spectrum(const std::string& resultName, int channel) const {
    const std::vector<double> numbers = pairsOf(resultName, channel);
    PlotTrace trace;
    for (size_t at = 0; at + 1 < numbers.size(); at += 2) {
        trace.x.push_back(numbers[at]);
        trace.y.push_back(numbers[at + 1]);
    }
    return trace;
}

} // namespace sidelobe
