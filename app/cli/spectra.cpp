#include "app/cli/spectra.h"

#include "core/io/export/output_path.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

Json peaksJson(const Channel& channel, const Spectrum& spectrum, std::span<const Peak> peaks, bool decibels) {
    Json list = Json::array();
    for (const Peak& peak : peaks)
        list.push(
            Json::object({{"frequency", peak.frequencyHz},
                          {"amplitude", shownLevel(channel, peak.amplitude, Scale::Amplitude, decibels)},
                          {"amplitude_db", shownLevel(channel, peak.amplitude, Scale::Amplitude, true)},
                          {"level", shownLevel(channel, peak.level, spectrum.scale, decibels)},
                          {"level_db", shownLevel(channel, peak.level, spectrum.scale, true)}}));
    return list;
}

std::string peaksText(const ChannelSpectrum& source, std::span<const Peak> peaks) {
    const Channel& channel = source.origin.channel;
    const Spectrum& spectrum = source.spectrum;
    if (peaks.empty())
        return "  No peak stands out from the noise.\n";
    std::vector<Row> rows{{"Peak", "Frequency",
                           "Amplitude (" + levelUnit(channel, Scale::Amplitude, false) + ")",
                           "Level (" + levelUnit(channel, spectrum.scale, true) + ")"}};
    if (channel.fullScale)
        rows.back().emplace_back("dBFS");
    for (const Peak& peak : peaks) {
        rows.push_back({std::to_string(rows.size()),
                        frequencyText(peak.frequencyHz, spectrum.resolution.axis, channel),
                        fmt::format("{:#.5g}", peak.amplitude),
                        fmt::format("{:.2f}", shownLevel(channel, peak.level, spectrum.scale, true))});
        if (channel.fullScale)
            rows.back().push_back(
                fmt::format("{:.2f}", toDecibels(peak.amplitude / *channel.fullScale, Scale::Amplitude)));
    }
    return tableText(rows, "rrrrr");
}

} // namespace

std::vector<std::string> tableAndPictureExtensions() {
    return {"npy", "csv", "png", "pdf"};
}

bool isPicture(const Path& path) {
    return extensionOf(path) == "png" || extensionOf(path) == "pdf";
}

std::vector<ChannelSpectrum> computeSpectra(Session& session, const std::vector<Origin>& origins) {
    std::vector<ChannelSpectrum> spectra;
    for (const Origin& origin : origins) {
        const Control control = session.step(spectra.size(), origins.size());
        spectra.push_back({origin, computeSpectrum(session.backend(), origin.channel, origin.range,
                                                   origin.settings, control)});
        session.record(spectra.back().spectrum.report);
    }
    return spectra;
}

void finishWithPeaks(Session& session, std::span<const ChannelSpectrum> spectra, int64_t count) {
    const bool decibels = session.arguments().has("db");
    std::vector<Json> channels;
    std::string text;
    for (const ChannelSpectrum& source : spectra) {
        const auto& [origin, spectrum] = source;
        const std::vector<Peak> peaks = findPeaks(spectrum, count);
        channels.push_back(originJson(origin, spectrum.resolution, decibels));
        channels.back().update(
            Json::object({{"average", setting("average").get(origin.settings)},
                          {"averages", spectrum.averages},
                          {"skipped_frames", spectrum.skippedFrames},
                          {"peaks", peaksJson(origin.channel, spectrum, peaks, decibels)}}));
        text += fmt::format("{}, {}\n{}\n\n{}\n", toUtf8(origin.file), channelText(origin.channel),
                            spectrumSummary(origin, spectrum), peaksText(source, peaks));
    }
    Json json = channels.front();
    json.set("channels", channels);
    session.finish(json, text);
}

} // namespace sidelobe::cli
