#include "core/io/support/limits.h"
#include "core/io/support/sources.h"
#include "core/io/tdms/objects.h"
#include "core/signal/slices.h"

// A run that is appended to a file may bring its own scales, and the earlier samples keep theirs.

namespace sidelobe::io::tdms {
namespace {

constexpr size_t mostChanges = 1000;

bool isAboutScales(const std::string& name) {
    return name.starts_with("NI_Scal") || name == "NI_Number_Of_Scales";
}

Object stretchOf(const Object& object, SampleRange range) {
    Object stretch{.path = object.path, .index = object.index};
    if (!object.parts.empty())
        stretch.parts = {sliced(object.parts[0], range)};
    return stretch;
}

} // namespace

void noteChange(const std::string& name, Object& object, Objects& objects) {
    if (!isAboutScales(name) && name != "unit_string")
        return;
    if (object.path.size() < 2) {
        // A group or the file lends its scales to channels.
        object.lostScales |= objects.hasSamples && isAboutScales(name);
        return;
    }
    auto& earlier = object.earlierScales;
    if (object.sampleCount == 0)
        return;
    if (name == "unit_string") {
        object.lostScales |= !object.properties.at(name).text.empty();
    } else if (earlier.empty() || earlier.back().first < object.sampleCount) {
        objects.earlierPropertyCount += std::ssize(object.properties);
        if (earlier.size() == mostChanges || objects.earlierPropertyCount > limits::objects)
            object.lostScales = true;
        else
            earlier.emplace_back(object.sampleCount, object.properties);
    }
}

Scaled applyScalesInTurn(Input& input, const Properties& properties, const Object& channel) {
    if (channel.earlierScales.empty())
        return applyScales(input, properties, channel);
    Scaled all;
    std::vector<SampleSource> sources;
    int64_t first = 0;
    const auto applyUpTo = [&](int64_t end, const Properties& scales) {
        Object stretch = stretchOf(channel, {first, end});
        std::vector<Object> scalers;
        scalers.reserve(channel.scalers.size());
        for (const Object* scaler : channel.scalers)
            stretch.scalers.push_back(&scalers.emplace_back(stretchOf(*scaler, {first, end})));
        Scaled scaled = applyScales(input, scales, stretch);
        sources.push_back(std::move(scaled.source));
        all.unknownType = all.unknownType ? all.unknownType : scaled.unknownType;
        all.subtracts |= scaled.subtracts;
        first = end;
    };
    for (const auto& [end, scales] : channel.earlierScales)
        applyUpTo(end, scales);
    applyUpTo(channel.sampleCount, properties);
    all.source = all.unknownType ? channel.parts[0] : joined(input, sources);
    return all;
}

} // namespace sidelobe::io::tdms
