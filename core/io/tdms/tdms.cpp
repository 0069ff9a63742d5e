#include "core/io/arrays/signals.h"
#include "core/io/readers.h"
#include "core/io/support/sources.h"
#include "core/io/tdms/objects.h"
#include "core/signal/block_reader.h"

#include <cmath>

namespace sidelobe::io {
namespace {

using namespace tdms;

/// Names may hold slashes, which separate the parts of a scope.
std::string scopeOf(const Object& object) {
    std::string scope;
    for (std::string name : object.path) {
        std::ranges::replace(name, '/', '|');
        scope += (scope.empty() ? "" : "/") + (name.empty() ? " " : name);
    }
    return scope;
}

/// A stamp is a fraction of 2^-64 s and whole seconds. The first whole second becomes the start.
void convertStamps(Input& input, Channel& channel) {
    const SampleSource stamps = channel.source;
    const BlockReader reader(stamps);
    const int64_t total = stamps.sampleCount();
    ValueWriter writer(input);
    std::vector<std::array<uint64_t, 2>> block;
    std::optional<uint64_t> first;
    while (writer.count() < total) {
        block.resize(size_t(std::min<int64_t>(1 << 16, total - writer.count())));
        reader.readStored(writer.count(), std::as_writable_bytes(std::span(block)));
        first = first.value_or(block[0][1]);
        for (const auto& [fraction, seconds] : block)
            writer.add(double(int64_t(seconds - *first)) + std::ldexp(double(fraction), -64));
    }
    const FileRange range = writer.finish();
    channel.source = interleavedSource(range.path, {NumberType::F64}, false, range.offset, total);
    channel.start = timeOfStamp(first.value_or(0), 0);
}

bool hasScales(const Properties& properties) {
    const auto first = properties.lower_bound("NI_Scale[");
    return first != properties.end() && first->first.starts_with("NI_Scale[");
}

/// A channel without scales takes its group's, or the file's.
const Object* ownerOfScales(const Object* channel, const std::map<std::string, const Object*>& byScope) {
    for (const std::string& scope : {scopeOf(*channel), parentScope(scopeOf(*channel)), std::string()})
        if (byScope.contains(scope) && hasScales(byScope.at(scope)->properties))
            return byScope.at(scope);
    return channel;
}

Signal signalOf(Input& input, const Object& object, const Object& scales, Recording& recording) {
    Signal signal{{object.path[1], "", object.parts[0]}, scopeOf(object)};
    Channel& channel = signal.channel;
    const auto& daqmx = object.index->daqmx;
    if (object.index->type == timestampType && channel.source.encoding.type == NumberType::U64) {
        signal.isTime = true;
        channel.unit = "s";
        convertStamps(input, channel);
    } else if (daqmx && daqmx->bit) {
        channel.source = mapped(input, channel.source, [bit = *daqmx->bit](double word) {
            return std::abs(std::fmod(std::floor(std::ldexp(word, -bit)), 2));
        });
    } else {
        const Scaled scaled = applyScalesInTurn(input, scales.properties, object);
        channel.source = scaled.source;
        if (scaled.unknownType) {
            channel.unit = "unscaled";
            channel.unscaled = true;
            recording.warnings.push_back(
                fmt::format("\"{}\" has a {} scale, which cannot be applied. Its values are as stored.",
                            channel.name, *scaled.unknownType));
        } else if (object.lostScales || scales.lostScales) {
            markUnscaled(channel, "changes its unit or its scale in a way that cannot be followed",
                         recording);
        } else if (scaled.subtracts) {
            markUnscaled(channel, "has a Subtract scale, whose left input was taken from its right one",
                         recording);
        }
    }
    return signal;
}

} // namespace

bool isTdms(const Input& input) {
    return input.head.starts_with("TDSm") || input.head.starts_with("TDSh");
}

Recording readTdms(Input& input) {
    if (input.head.starts_with("TDSh"))
        throw input.error("is only the index of a TDMS file. Open the .tdms file beside it.");
    Recording recording{.format = "NI TDMS"};
    Objects objects;
    if (!readSegments(input, objects))
        recording.warnings.emplace_back("The file is cut short or was not closed. What it holds was read.");

    std::map<std::string, const Object*> byScope;
    std::map<std::string, int> nameCounts;
    for (const auto& object : objects.all) {
        if (object->isScaler)
            continue;
        byScope[scopeOf(*object)] = object.get();
        if (!object->parts.empty())
            ++nameCounts[object->path[1]];
    }
    std::vector<Signal> signals;
    std::vector<Setting> settings;
    for (const auto& object : objects.all) {
        const bool isChannel = object->path.size() >= 2;
        if (object->isScaler || (isChannel && object->parts.empty()))
            continue;
        const std::string scope = scopeOf(*object);
        std::optional<double> increment;
        if (isChannel) {
            Signal& signal = signals.emplace_back(
                signalOf(input, *object, *ownerOfScales(object.get(), byScope), recording));
            if (nameCounts[object->path[1]] > 1)
                signal.channel.name = object->path[0] + "/" + object->path[1];
            if (!signal.isTime)
                increment = placeWaveforms(input, *object, signal.channel, recording);
        }
        for (const auto& [name, property] : object->properties)
            settings.push_back({scope, name,
                                increment && name == "wf_increment" ? increment : property.number,
                                property.text});
    }
    addSignals(input, std::move(signals), settings, recording);
    return recording;
}

} // namespace sidelobe::io
