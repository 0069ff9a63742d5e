#include "app/capi/recording.h"

#include "app/capi/call.h"
#include "app/capi/options.h"
#include "core/io/open.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

namespace sidelobe::capi {
const Channel& channelOf(const sidelobe_recording* handle, int index) {
    requirePointer(handle, "recording");
    const Recording& recording = handle->recording;
    require(index >= 0 && index < std::ssize(recording.channels),
            fmt::format("{}: there is no channel {}. The last is {}.", toUtf8(recording.path), index,
                        recording.channels.size() - 1));
    return recording.channels[index];
}

} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

int sidelobe_open(const char* path, const char* options, sidelobe_recording** recording) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<void*>(recording), "recording");
        *recording = nullptr;
        requirePointer(path, "path");
        Recording opened = openRecording(pathFromUtf8(path),
                                         readOptions(options, openOptionsTable(), "sidelobe_open").values());
        report.warnings = opened.warnings;
        *recording = new sidelobe_recording{std::move(opened)};
    });
}

void sidelobe_close(sidelobe_recording* recording) {
    delete recording;
}

int sidelobe_channel_count(const sidelobe_recording* recording, int* count) {
    return guardedCall([&](JobReport&) {
        requirePointer(recording, "recording");
        requirePointer(count, "count");
        *count = int(recording->recording.channels.size());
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
