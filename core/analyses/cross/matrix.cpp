#include "core/analyses/cross/matrix.h"

#include "core/analyses/clipping.h"
#include "core/analyses/cross/cross_analysis.h"
#include "core/analyses/cross/cross_products.h"
#include "core/analyses/cross/stretches.h"
#include "core/analyses/spectral/spectrum_results.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {

namespace {

struct Kept {
    Origin origin;
    std::vector<std::string> names;
    std::vector<std::string> units;
    CrossMatrix matrix;
};

/// Cuts the channels to the time that all share, and puts them at the times of the first one's samples. It
/// returns the first, as it is cut.
ChannelPair putOnOneClock(std::vector<Channel>& channels) {
    ChannelPair lead{channels.front()};
    for (const Channel& other : channels) {
        ChannelPair pair = pairOf(lead.input, other);
        pair.firstSample += lead.firstSample;
        lead = std::move(pair);
    }

    for (Channel& channel : channels)
        channel = pairOf(lead.input, channel).output;
    return lead;
}

void forgetDead(Measuring& measuring, std::span<const Channel> channels, CrossMatrix& matrix) {
    const size_t count = channels.size();
    for (size_t own = 0; own < count; ++own)
        if (checkDead(measuring, channels[own], matrix.range))
            for (size_t other = 0; other < count; ++other)
                matrix.coherences[own * count + other] = matrix.coherences[other * count + own] = NAN;
}

ResultTable channelsTable(std::span<const std::string> names, std::span<const double> coherences) {
    const size_t count = names.size();
    ResultTable table{.key = "nearest",
                      .title = "Most coherent with",
                      .columns = {{"index", "Place", "", 1},
                                  {"partner", "Place of its partner", "", 1},
                                  {"mean_coherence", "Mean coherence", "", 0.001}},
                      .named = true};
    for (size_t own = 0; own < count && count > 1; ++own) {
        const std::span<const double> row = coherences.subspan(own * count, count);
        size_t best = own == 0 ? 1 : 0;
        for (size_t other = 0; other < count; ++other)
            if (other != own && (row[other] > row[best] || std::isnan(row[best])))
                best = other;
        table.rows.push_back(
            {{double(own), std::isnan(row[best]) ? NAN : double(best), row[best]}, {names[own]}});
    }
    return table;
}

Table tableOf(const Kept& kept) {
    const CrossMatrix& matrix = kept.matrix;
    const auto count = std::ssize(kept.names);
    const auto* const numbers = reinterpret_cast<const double*>(matrix.products.data());
    Table table{.properties = propertiesOf(kept.origin, matrix.resolution, matrix.report, false),
                .axisHeader = fmt::format("frequency ({})", frequencyUnit(kept.origin.channel)),
                .axis = frequenciesOf(matrix.resolution.axis),
                .values = {numbers, numbers + 2 * matrix.products.size()},
                .axisInNpy = false,
                .complexShape = {count, count}};
    std::erase_if(table.properties,
                  [](const auto& entry) { return entry.first == "channel" || entry.first == "unit"; });
    table.properties.emplace_back("averages", std::to_string(matrix.averages));
    for (size_t own = 0; own < kept.names.size(); ++own) {
        table.properties.emplace_back("unit of " + kept.names[own], kept.units[own]);
        for (const std::string& other : kept.names)
            for (const char* part : {"re", "im"})
                table.headers.push_back(fmt::format("{} {} to {}", part, kept.names[own], other));
    }
    return table;
}

PlotPane paneOf(const Kept& kept) {
    const auto count = std::ssize(kept.names);
    return {.x = {"Place in the list"},
            .y = {"Place in the list"},
            .image = PlotImage{.columns = count,
                               .rows = count,
                               .left = -0.5,
                               .right = double(count) - 0.5,
                               .bottom = -0.5,
                               .top = double(count) - 0.5,
                               .values = kept.matrix.coherences,
                               .colourBar = {"Mean coherence"}}};
}

void addEnds(Measuring& joint, std::vector<Channel> channels, const Kept& kept) {
    AnalysisSettings settings = kept.origin.settings;
    settings.size = kept.matrix.resolution.size;
    settings.rbwHz.reset();
    const Control control{joint.control.stop};
    for (Channel& channel : channels)
        channel = withPredictedEnds(joint.backend, channel, kept.matrix.range, settings.size, control);
    CrossMatrix whole =
        poolCrossMatrix(joint.backend, channels, {0, channels.front().sampleCount()}, settings, control);
    whole.report.warnings.clear();
    joint.result.report.add(whole.report);
    joint.result.withEnds =
        std::make_shared<const Result>(Result{.tables = {channelsTable(kept.names, whole.coherences)}});
}

void seekDoubts(const Call& call, std::span<const size_t> indices, const Kept& kept, Measuring& joint) {
    for (const size_t index : indices)
        checkSamplesOf(call, index, joint);
    const CrossSpectra counted{.averages = kept.matrix.averages,
                               .independentFrames =
                                   independentFramesOf(kept.matrix.resolution, kept.matrix.averages - 1)};
    if (const std::optional<std::string> reason = counted.fewFramesText())
        joint.doubt(DoubtKind::Averages, *reason);
    if (kept.matrix.skippedFrames > 0)
        joint.doubt(DoubtKind::Missing, "What the frames that were left out hold is not known.");
}

} // namespace

Result crossMatrixOf(const Call& call) {
    if (call.given.has("input") || call.given.has("output"))
        throw Error(ErrorKind::Usage,
                    "The matrix has no --input and no --output. Name its channels with --channel.");
    JobReport choosing;
    const std::vector<size_t> indices = call.channels("channel", "all", choosing).indices;
    std::vector<Channel> channels;
    channels.reserve(indices.size());
    for (const size_t index : indices)
        channels.push_back(call.scope.channels[index]);
    const int64_t longest = std::ranges::max(channels, {}, &Channel::sampleCount).sampleCount();
    const Channel& first = call.scope.channels[indices.front()];
    const ChannelPair lead = putOnOneClock(channels);
    const SampleRange range = rangeInPair(lead, call.selection().rangeOf(first));
    if (channels.front().sampleCount() < longest)
        choosing.warn(fmt::format(
            "The channels differ in length or start, so only the {} samples that they share are taken.",
            channels.front().sampleCount()));

    const AnalysisSettings settings = crossSettings(call.given, AnalysisSettings().overlap);
    const auto kept = std::make_shared<Kept>();
    const CrossMatrix& matrix = kept->matrix =
        poolCrossMatrix(call.backend, channels, range, settings, call.control);

    for (const Channel& channel : channels) {
        kept->names.push_back(channel.name);
        kept->units.push_back(levelUnit(channel, matrix.scale, false));
    }

    Measuring measuring(call, indices.front(), first,
                        {lead.firstSample + matrix.range.first, lead.firstSample + matrix.range.end});
    Result& result = measuring.result;
    result.origin.settings = settings;
    kept->origin = result.origin;
    result.report.add(choosing);
    result.report.add(matrix.report);
    forgetDead(measuring, channels, kept->matrix);
    if (call.seeksDoubts())
        seekDoubts(call, indices, *kept, measuring);
    if (measuring.needsEnds() && slightsEnds(matrix.resolution, matrix.range))
        addEnds(measuring, channels, *kept);
    result.resolution = matrix.resolution;
    result.subject = fmt::format("the matrix of {} channels", channels.size());
    result.summary =
        spectrumSummary(result.origin, {.resolution = matrix.resolution, .averages = matrix.averages});
    result.facts = Json::object({{"matrix_channels", kept->names},
                                 {"frames", "given"},
                                 {"averages", matrix.averages},
                                 {"skipped_frames", matrix.skippedFrames}});
    result.tables.push_back(channelsTable(kept->names, matrix.coherences));
    result.arrays.push_back({"matrix", [kept](bool /*decibels*/) { return tableOf(*kept); }});
    result.panes = [kept] { return std::vector{paneOf(*kept)}; };
    return std::move(measuring).finish();
}

} // namespace sidelobe
