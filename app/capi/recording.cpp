#include "app/capi/recording.h"

#include "app/capi/arrays.h"
#include "app/capi/call.h"
#include "app/capi/options.h"
#include "core/io/channel_list.h"
#include "core/io/open.h"
#include "core/present/description_json.h"
#include "core/signal/block_reader.h"
#include "core/spectra/selection.h"

#include <fmt/core.h>

namespace sidelobe::capi {

const Channel& channelOf(const sidelobe_recording* handle, int64_t index) {
    requirePointer(handle, "recording");
    const Recording& recording = *handle->recording;
    require(index >= 0 && index < std::ssize(recording.channels),
            fmt::format("{}: there is no channel {}. The last is {}.", toUtf8(recording.path), index,
                        recording.channels.size() - 1));
    return recording.channels[index];
}

} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

sidelobe_recording::sidelobe_recording(Recording opened, std::vector<std::shared_ptr<Backend>> computedBy)
    : backends(std::move(computedBy)), recording(std::make_shared<const Recording>(std::move(opened))) {
    std::vector<Json> channels;
    for (const Channel& channel : recording->channels)
        channels.push_back(channelJson(channels.size(), channel));
    Json all = recordingJson(*recording, channels);
    all.set("warnings", recording->warnings);
    json = all.dump();
}

int sidelobe_open(const char* path, const char* options, sidelobe_recording** recording) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<void*>(recording), "recording");
        *recording = nullptr;
        requirePointer(path, "path");
        Recording opened =
            openRecording(pathFromUtf8(path), readOptions(options, openOptionsTable(), "A file").values(),
                          threadsControl());
        report.warnings = opened.warnings;
        *recording = new sidelobe_recording(std::move(opened));
    });
}

int sidelobe_open_arrays(const sidelobe_array* arrays, int array_count, const char* options,
                         sidelobe_recording** recording) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<void*>(recording), "recording");
        *recording = nullptr;
        require(array_count > 0, "A recording needs at least one array.");
        Recording opened{.path = "array",
                         .format = "Array",
                         .channels = channelsOf(readStructs(arrays, array_count, "arrays"))};
        applyMeaning(opened, readOptions(options, meaningOptions(), "An array").values());
        report.warnings = opened.warnings;
        *recording = new sidelobe_recording(std::move(opened));
    });
}

void sidelobe_close(sidelobe_recording* recording) {
    delete recording;
}

const char* sidelobe_recording_json(const sidelobe_recording* recording) {
    return recording != nullptr ? recording->json.c_str() : "";
}

int sidelobe_find_channels(const sidelobe_recording* recording, const char* list, int* channels, int capacity,
                           int* count) {
    return guardedCall([&](JobReport& report) {
        requirePointer(recording, "recording");
        requirePointer(list, "list");
        requirePointer(channels, "channels");
        requirePointer(count, "count");
        const ChannelList found =
            findChannels(recording->recording->channels, list, recording->recording->path);
        *count = int(found.indices.size());
        requireCapacity(capacity, *count, "channels");
        std::ranges::transform(found.indices, channels, [](size_t index) { return int(index); });
        if (!found.warning.empty())
            report.warn(found.warning);
    });
}

int sidelobe_find_samples(const sidelobe_recording* recording, int channel, const char* options,
                          int64_t* first, int64_t* count) {
    return guardedCall([&](JobReport&) {
        requirePointer(first, "first");
        requirePointer(count, "count");
        const SampleRange range = selectionFrom(readOptions(options, selectionParameters(), "A selection"))
                                      .rangeOf(channelOf(recording, channel));
        *first = range.first;
        *count = range.count();
    });
}

int sidelobe_channel_count(const sidelobe_recording* recording, int* count) {
    return guardedCall([&](JobReport&) {
        requirePointer(recording, "recording");
        requirePointer(count, "count");
        *count = int(recording->recording->channels.size());
    });
}

int sidelobe_get_channel(const sidelobe_recording* recording, int channel, sidelobe_channel* info) {
    return guardedCall([&](JobReport&) {
        const Channel& chosen = channelOf(recording, channel);
        writeStruct({.name = chosen.name.c_str(),
                     .unit = chosen.unit.c_str(),
                     .count = chosen.sampleCount(),
                     .is_complex = chosen.source.complex,
                     .rate_hz = chosen.rateHz.value_or(0),
                     .center_hz = chosen.centerHz.value_or(0)},
                    info, "info");
    });
}

int sidelobe_read(const sidelobe_recording* recording, int channel, int64_t first, int64_t count, double* out,
                  int64_t capacity) {
    return guardedCall([&](JobReport&) {
        const SampleSource& source = channelOf(recording, channel).source;
        require(first >= 0 && count >= 0 && count <= source.sampleCount() - first,
                fmt::format("The channel has {} samples, so {} cannot be read from sample {} on.",
                            source.sampleCount(), count, first));
        if (count == 0)
            return;
        requirePointer(out, "out");
        requireCapacity(capacity, count * source.parts(), "doubles");
        BlockReader(source).readValues(first, {out, size_t(count * source.parts())});
    });
}
