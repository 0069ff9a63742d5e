#include "core/analyses/deviation/baseline.h"

#include "core/base/json.h"
#include "core/base/platform/file.h"
#include "core/base/unit_factor.h"

#include <fmt/core.h>

#include <list>
#include <mutex>

namespace sidelobe {
namespace {

constexpr const char* format = "sidelobe-baseline";
constexpr int version = 1;
/// The margins are those for a batch of so many.
constexpr size_t candidates = 30;

struct Array {
    const char* key;
    std::vector<float> crowd::Usual::*levels;
    bool ofBands;
};

constexpr std::array arrays{Array{"mean_db", &crowd::Usual::meanDb, false},
                            Array{"spread_db", &crowd::Usual::spreadDb, false},
                            Array{"still_db", &crowd::Usual::stillDb, false},
                            Array{"stray_db", &crowd::Usual::strayDb, false},
                            Array{"floor_db", &crowd::Usual::floorDb, true},
                            Array{"floor_spread_db", &crowd::Usual::floorSpreadDb, true}};

double rounded(double value) {
    return std::round(value * 100) / 100;
}

Json channelJson(const BaselineChannel& channel) {
    const crowd::Usual& usual = channel.usual;
    Json json = Json::object({{"name", channel.name},
                              {"unit", channel.unit},
                              {"sample_rate", channel.rateHz},
                              {"center_hz", usual.axis.centerHz},
                              {"complex", channel.complex},
                              {"size", channel.frames.size},
                              {"window", setting("window").get(channel.frames)},
                              {"overlap", channel.frames.overlap},
                              {"recordings", usual.members},
                              {"averages", rounded(usual.averages)},
                              {"least_db", rounded(usual.leastDb)},
                              {"gain_spread_db", rounded(usual.gainSpreadDb)}});
    for (const Array& array : arrays) {
        Json list = Json::array();
        for (const float level : usual.*array.levels)
            list.push(rounded(level));
        json.set(array.key, list);
    }
    Json wanderers = Json::array();
    for (const crowd::Wanderer& line : usual.wanderers)
        wanderers.push(Json::object(
            {{"bin", line.bin}, {"mean_db", rounded(line.db)}, {"spread_db", rounded(line.spreadDb)}}));
    json.set("wandering", wanderers);
    return json;
}

void require(bool holds, const char* key) {
    if (!holds)
        throw Error(ErrorKind::Usage, fmt::format("its \"{}\" does not fit the rest.", key));
}

double numberIn(const Json& json, const char* key, double least, double most) {
    const double value = json[key].numberOr(NAN);
    require(value >= least && value <= most, key);
    return value;
}

BaselineChannel toChannel(const Json& json) {
    constexpr double mostDb = 4000;
    BaselineChannel channel{json["name"].text(), json["unit"].text(), {}, json["complex"].boolean()};
    if (!json["sample_rate"].isNull())
        channel.rateHz = numberIn(json, "sample_rate", 1e-30, 1e30);
    channel.frames.size = int64_t(numberIn(json, "size", 2, double(maxFftSize)));
    channel.frames.overlap = numberIn(json, "overlap", -1e9, 1 - 1e-9);
    setting("window").set(channel.frames, json["window"].text());
    const int64_t size = channel.frames.size;
    crowd::Usual& usual = channel.usual;
    usual = {{numberIn(json, "center_hz", -1e30, 1e30), channel.complex ? size / 2 : 0,
              channel.rateHz.value_or(1) / double(size), channel.complex ? size : size / 2 + 1},
             channel.frames.window,
             int64_t(numberIn(json, "recordings", 1, 1e9)),
             numberIn(json, "averages", 1, 1e18),
             float(numberIn(json, "least_db", -mostDb, mostDb)),
             float(numberIn(json, "gain_spread_db", 0, mostDb))};
    require(int64_t(json["mean_db"].size()) == usual.axis.bins, "mean_db");
    const int64_t bands = crowd::Layout(usual.axis, usual.window).bands();
    for (const Array& array : arrays) {
        for (const Json& level : json[array.key].items()) {
            require(level.isNull() || std::abs(level.number()) < mostDb, array.key);
            (usual.*array.levels).push_back(float(level.numberOr(NAN)));
        }
        require(std::ssize(usual.*array.levels) == (array.ofBands ? bands : usual.axis.bins), array.key);
    }
    if (const Json wanderers = json["wandering"]; !wanderers.isNull())
        for (const Json& line : wanderers.items())
            usual.wanderers.push_back({int64_t(numberIn(line, "bin", 0, double(usual.axis.bins - 1))),
                                       float(numberIn(line, "mean_db", -mostDb, mostDb)),
                                       float(numberIn(line, "spread_db", 0, mostDb))});
    return channel;
}

std::shared_ptr<const OpenBaseline> read(const Path& path) {
    auto open = std::make_shared<OpenBaseline>();
    try {
        readVersionedJson(path, format, version, [&](const Json& json) {
            for (const Json& file : json["files"].items())
                open->baseline.files.push_back(file.text());
            for (const Json& channel : json["channels"].items())
                open->baseline.channels.push_back(toChannel(channel));
            require(!open->baseline.channels.empty(), "channels");
        });
    } catch (const Error& error) {
        throw error.kind() == ErrorKind::Usage ? fileError(path, std::string("is damaged: ") + error.what())
                                               : error;
    }
    for (const BaselineChannel& channel : open->baseline.channels)
        open->comparers.push_back(std::make_unique<const crowd::Comparer>(channel.usual, candidates));
    return open;
}

} // namespace

void refuseOtherThanBaseline(const Path& output) {
    if (std::error_code unknown; !exists(output, unknown) || file_size(output, unknown) == 0)
        return;
    try {
        readVersionedJson(output, format, std::numeric_limits<int>::max(), [](const Json&) {});
    } catch (const Error&) {
        throw fileError(output, "is no baseline, and will not be overwritten. Choose another name.");
    }
}

void saveBaseline(const Path& path, const Baseline& baseline) {
    constexpr size_t mostBytes = 256 << 20;
    Json channels = Json::array();
    for (const BaselineChannel& channel : baseline.channels)
        channels.push(channelJson(channel));
    const std::string text =
        Json::object(
            {{"format", format}, {"version", version}, {"files", baseline.files}, {"channels", channels}})
            .dumpLine() +
        '\n';
    if (text.size() > mostBytes)
        throw fileError(path, "would be larger than 256 MiB. Take fewer channels, or a smaller size.");
    OutputFile file(path);
    file.write(text);
    file.commit();
}

std::shared_ptr<const OpenBaseline> openBaseline(const Path& path) {
    struct Kept {
        Path path;
        FileStamp stamp;
        std::shared_ptr<const OpenBaseline> baseline;
    };
    constexpr size_t mostKept = 8;
    static std::mutex mutex;
    static std::list<Kept> kept;
    const FileStamp stamp = InputFile(path).stamp();
    const std::scoped_lock lock(mutex);
    for (const Kept& known : kept)
        if (known.path == path && known.stamp == stamp)
            return known.baseline;
    kept.push_front({path, stamp, read(path)});
    if (kept.size() > mostKept)
        kept.pop_back();
    return kept.front().baseline;
}

std::optional<double> decibelsInto(const BaselineChannel& model, const std::string& unit) {
    const std::optional<double> factor = unitFactor(unit, model.unit);
    return factor ? std::optional(20 * std::log10(*factor)) : std::nullopt;
}

std::string inUnitText(const std::string& unit) {
    return unit.empty() ? "without a unit" : "in " + unit;
}

} // namespace sidelobe
