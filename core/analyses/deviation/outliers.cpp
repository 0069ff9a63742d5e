// The analysis `outliers`: the channels of one recording against each other.

#include "core/analyses/deviation/findings.h"
#include "core/spectra/coverage.h"
#include "core/spectra/decibels.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostDrawn = 4;

struct Compared {
    const Result* result;
    const crowd::Comparer* comparer;
    crowd::Comparison comparison;

    const Spectrum& spectrum() const { return result->spectrum->spectrum; }
};

Findings spectraOf(const Call& call, const ChannelList& channels) {
    Scope scope = call.scope;
    scope.chosen = channels.indices;
    scope.judgedLater = call.seeksDoubts();
    const Request request{"spectrum", call.given.valuesOf(call.analysis.parameters)};
    return run(call.backend, scope, {&request, 1}, call.control);
}

/// The oddest channels, or else the one nearest to being odd, over the band of the first.
PlotPane paneOf(std::span<const Compared> channels) {
    const Compared& first = channels.front();
    const Channel& lead = first.result->origin.channel;
    PlotPane pane = spectrumPane(lead, first.spectrum());
    pane.title = "Spectra";
    for (const Compared& other : channels.first(std::min(channels.size(), mostDrawn))) {
        if (other.comparison.findings.empty() || other.comparer != first.comparer)
            continue;
        if (&other != &first) {
            pane.traces.push_back(
                spectrumPane(other.result->origin.channel, other.spectrum()).traces.front());
            pane.traces.back().colour = int(pane.traces.size()) + 1;
        }
        const double hertz = other.comparison.greatest.frequencyHz;
        const auto bin = size_t(std::llround(other.spectrum().resolution.axis.binAt(hertz)));
        if (const double level = pane.traces.back().y.at(bin); std::isfinite(level))
            pane.markers.push_back(
                {hertz, level,
                 fmt::format("{}\n{:+.1f} dB", other.result->channelName, other.comparison.greatest.db)});
    }
    pane.traces.push_back(bandTrace("Usual", *first.comparer, first.comparison,
                                    first.comparer->usual().averages,
                                    -referenceDb(lead, first.spectrum().scale)));
    return pane;
}

void checkEndsOf(Measuring& measuring, const Compared& compared) {
    const Origin& origin = compared.result->origin;
    Framing framing = spectrumFraming(origin.channel, origin.range, origin.settings);
    framing.job.grid.tailSample.reset();
    const CoveredResult covered =
        runCovered(measuring.backend, framing.job, origin.range, {measuring.control.stop});
    const Spectrum whole = coveredSpectrumFrom(origin.channel, framing, compared.spectrum().scale,
                                               covered.result, covered.missing);
    checkEnds(measuring, origin.channel, compared.spectrum(), whole,
              compared.comparer->compare(crowd::specimenOf(whole)));
}

void describe(Measuring& measuring, std::vector<Compared> channels) {
    const auto oddness = [](const Compared& channel) {
        return std::pair(!channel.comparison.findings.empty(),
                         std::fmax(std::abs(channel.comparison.greatest.db), 0));
    };
    std::ranges::stable_sort(channels, std::greater(), oddness);
    const auto odd =
        size_t(std::ranges::count_if(channels, [&](const Compared& one) { return oddness(one).first; }));
    Result& result = measuring.result;
    addGreatest(measuring, channels.front().comparison.greatest);
    measuring.add({"count", "Channels that stand out", "", 1}, double(odd));
    ResultTable& table = result.tables.emplace_back(findingsTable(measuring));
    table.named = true;
    for (const Compared& channel : channels) {
        const std::span findings(channel.comparison.findings);
        for (const crowd::Deviation& finding : findings.first(std::min(findings.size(), mostKeptFindings)))
            table.rows.push_back(findingRow(finding, channel.result->channelName));
        if (findings.size() > mostKeptFindings)
            measuring.doubt(
                DoubtKind::Band,
                fmt::format("Only the {} greatest findings of a channel are listed.", mostKeptFindings),
                {"findings"});
    }
    for (const Compared& channel : channels)
        if (odd == 0 && measuring.needsEnds())
            checkEndsOf(measuring, channel);
    if (odd == 0)
        measuring.note("No channel stands out. The deviation is that of the one which comes nearest.");
    else if (crowd::isMotley(odd, channels.size()))
        measuring.note("Most channels differ from the others, so they have no usual spectrum.");
    result.subject = fmt::format("{} channels", channels.size());
    result.plot = paneOf(channels);
}

Findings runJointly(const Call& call) {
    JobReport choosing;
    const Findings spectra = spectraOf(call, call.channels("among", "all", choosing));
    if (spectra.results.empty())
        return {{},
                {{call.analysis.name, spectra.failures.front().channel, spectra.failures.front().message}}};
    const auto axisOf = [&](size_t at) { return spectra.results[at].resolution->axis; };
    const auto groups = crowd::groupsOf(spectra.results.size(), [&](size_t one, size_t other) {
        return spectra.results[one].origin.channel.unit == spectra.results[other].origin.channel.unit &&
               crowd::areAlike(axisOf(one), axisOf(other));
    });
    const Result& lead = spectra.results[groups.front().front()];
    requireFewBins(*lead.resolution);
    Measuring measuring(call, lead.channel, lead.origin.channel, lead.origin.range);
    measuring.result.origin.settings = lead.origin.settings;
    measuring.result.resolution = lead.resolution;
    measuring.result.report.add(choosing);

    std::vector<std::unique_ptr<const crowd::Comparer>> comparers;
    std::vector<Compared> compared;
    std::vector<std::string> leftOut;
    for (const std::vector<size_t>& group : groups) {
        const auto specimenAt = [&](size_t at) {
            return crowd::specimenOf(spectra.results[group[at]].spectrum->spectrum);
        };
        const auto& comparer = comparers.emplace_back(crowd::comparerOf(
            axisOf(group.front()), lead.resolution->window, group.size(), specimenAt, {call.control.stop}));
        for (size_t at = 0; at < group.size(); ++at) {
            const Result& own = spectra.results[group[at]];
            measuring.adopt(own);
            if (comparer)
                compared.push_back({&own, comparer.get(), comparer->compare(specimenAt(at))});
            else
                leftOut.push_back(own.channelName);
        }
    }
    if (compared.empty())
        return {
            {},
            {{call.analysis.name, lead.channel,
              measuring.noAnswer("has no two others of its unit and rate to compare with, or all are silent.")
                  .what()}}};
    if (!leftOut.empty())
        measuring.doubt(
            DoubtKind::Unit,
            fmt::format(
                "These channels have no two others of their unit and rate, and were not compared: {}. "
                "--among chooses the channels.",
                fmt::join(leftOut, ", ")));
    for (const Failure& failure : spectra.failures)
        measuring.doubt(DoubtKind::Missing, failure.message);
    describe(measuring, std::move(compared));
    Findings findings;
    findings.results.push_back(std::move(measuring).finish());
    return findings;
}

} // namespace

Analysis outliersAnalysis() {
    return {
        .name = "outliers",
        .title = "Odd channels",
        .summary = "The channels whose spectra leave those of the others",
        .example = "rig.tdms --max count=0",
        .inputs = {{.name = "among",
                    .valueName = "LIST",
                    .help =
                        "The channels to compare: indices from 0, names, ranges or patterns (default all)",
                    .label = "Among"}},
        .settings = {"size", "rbw", "window", "overlap", "precision", "gpu-path", "cpu-path"},
        .fixedFrames = true,
        .runJointly = runJointly};
}

} // namespace sidelobe
