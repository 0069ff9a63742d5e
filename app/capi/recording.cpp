#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/options.h"
#include "core/io/open.h"
#include "core/signal/block_reader.h"
#include "core/spectra/gaps.h"
#include "core/spectra/spectrum.h"

#include <fmt/core.h>

struct sidelobe_recording {
    sidelobe::Recording recording;
};

namespace sidelobe::capi {
namespace {

const Channel& channelOf(const sidelobe_recording* handle, int index) {
    requirePointer(handle, "recording");
    const Recording& recording = handle->recording;
    require(index >= 0 && index < std::ssize(recording.channels),
            fmt::format("{}: there is no channel {}. The last is {}.", toUtf8(recording.path), index,
                        recording.channels.size() - 1));
    return recording.channels[index];
}

struct SpectrumRequest {
    AnalysisSettings settings;
    SampleRange range;
    bool decibels = false;
};

SpectrumRequest spectrumRequest(const Channel& channel, const char* options) {
    Options given(options);
    SpectrumRequest request{.range = wholeOf(channel), .decibels = given.flag("db")};
    for (const Setting& entry : settingsTable())
        if (const std::optional<std::string> value = given.text(entry.name))
            entry.set(request.settings, *value);
    require(!given.values().contains("size") || !given.values().contains("rbw"),
            "Give either size or rbw, since each decides the other.");
    const std::optional<double> start = given.number("start");
    const std::optional<double> end = given.number("end");
    given.refuseOthers();
    require(start.value_or(0) >= 0 && end.value_or(0) >= 0, "The options start and end are times from 0 on.");
    if (start || end)
        request.range = rangeBetween(channel, start, end);
    return request;
}

} // namespace
} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

int sidelobe_open(const char* path, const char* options, sidelobe_recording** recording) {
    return guardedCall([&](Report& report) {
        requirePointer(static_cast<void*>(recording), "recording");
        *recording = nullptr;
        requirePointer(path, "path");
        Recording opened = openRecording(pathFromUtf8(path), Options(options).values());
        report.warnings = opened.warnings;
        *recording = new sidelobe_recording{std::move(opened)};
    });
}

void sidelobe_close(sidelobe_recording* recording) {
    delete recording;
}

int sidelobe_channel_count(const sidelobe_recording* recording, int* count) {
    return guardedCall([&](Report&) {
        requirePointer(recording, "recording");
        requirePointer(count, "count");
        *count = int(recording->recording.channels.size());
    });
}

int sidelobe_get_channel(const sidelobe_recording* recording, int channel, sidelobe_channel* info) {
    return guardedCall([&](Report&) {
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
    return guardedCall([&](Report&) {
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

int sidelobe_spectrum(const sidelobe_recording* recording, int channel, const char* options,
                      double* frequencies, double* levels, int64_t capacity, sidelobe_spectrum_info* info,
                      int backend) {
    return guardedCall([&](Report& report) {
        const Channel& chosen = channelOf(recording, channel);
        const auto [settings, selected, decibels] = spectrumRequest(chosen, options);
        const std::shared_ptr<Backend> computer = backendFor(backend);
        const SampleRange range = rangeToFrame(chosen, selected, settings.size);
        if (range != selected)
            report.warn(fmt::format("{} missing, NaN or infinite samples at the ends are left out.",
                                    selected.count() - range.count()));
        if (!chosen.rateHz)
            report.warn("The sample rate is unknown, so frequency is in cycles per sample. "
                        "Give the option rate when the file is opened.");

        const Resolution resolution = frame(chosen, range, settings).resolution;
        const int64_t bins = resolution.axis.bins;
        sidelobe_spectrum_info known{.bins = bins, .fft_size = resolution.size, .rbw_hz = resolution.rbwHz};
        if (info != nullptr)
            writeStruct(known, info, "info");
        if (frequencies != nullptr || levels != nullptr)
            requireCapacity(capacity, bins, "bins");
        for (int64_t bin = 0; frequencies != nullptr && bin < bins; ++bin)
            frequencies[bin] = resolution.axis.at(double(bin));
        if (levels == nullptr)
            return;

        const Spectrum spectrum = computeSpectrum(*computer, chosen, range, settings);
        for (int64_t bin = 0; bin < bins; ++bin)
            levels[bin] = decibels ? toDecibels(spectrum.levels[bin], spectrum.scale) : spectrum.levels[bin];
        known.averages = spectrum.averages;
        known.skipped_frames = spectrum.skippedFrames;
        if (info != nullptr)
            writeStruct(known, info, "info");
        report.add(spectrum.report);
    });
}
