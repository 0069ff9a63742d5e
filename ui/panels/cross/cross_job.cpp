#include "ui/panels/cross/cross_job.h"

#include "ui/format.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

CrossPane paneOf(const PlotPane& pane, const FrequencyAxis& axis) {
    const std::vector<double>& values = pane.traces.front().y;
    return {pane.x, pane.y, {.traces = {{.axis = axis, .levelsDb = {values.begin(), values.end()}}}}};
}

void addSpectra(CrossOutcome& outcome) {
    const CrossSpectra& spectra = *outcome.spectra;
    const Figure figure = crossPlot(outcome.request.origin, spectra, outcome.request.view);
    for (const PlotPane& pane : figure.panes)
        outcome.panes.push_back(paneOf(pane, spectra.resolution.axis));
    TracePlot::Content& magnitude = outcome.panes[0].content;
    magnitude.vertical = levelRangeOf(magnitude.traces[0]);
    outcome.panes[1].content.vertical = {-190, 190};
    outcome.panes[2].content.vertical = {0, 1.05};
    outcome.summary = toQString(figure.subtitle);
    outcome.warnings = spectra.report.warnings;
}

void addCorrelation(CrossOutcome& outcome) {
    const Correlation& correlation = *outcome.correlation;
    const ChannelPair& pair = outcome.request.origin.pair;
    const Figure figure = correlationPlot(outcome.request.origin, correlation);
    const PlotPane& pane = figure.panes[0];
    outcome.panes = {
        paneOf(pane, {0, correlation.maxLag, 1 / pair.input.rateOrOne(), 2 * correlation.maxLag + 1})};
    TracePlot::Content& content = outcome.panes[0].content;
    const double highest = correlation.delay ? 1.1 * std::abs(correlation.delay->coefficient) : 1;
    content.vertical = {pair.complex() ? 0 : -highest, highest};
    for (const PlotMarker& marker : pane.markers) {
        content.marked = marker.x;
        content.markLabel = toQString(marker.label);
    }
    outcome.summary = toQString(figure.subtitle);
    outcome.warnings = correlation.report.warnings;
}

} // namespace

sidelobe::Table CrossOutcome::table() const {
    return correlation ? correlationTable(request.origin, *correlation)
                       : crossTable(request.origin, *spectra, request.view, false);
}

std::vector<ChannelRef> openChannels(const Session& session) {
    std::vector<ChannelRef> channels;
    for (const FileEntry& entry : session.workspace().files)
        for (ChannelRef channel{entry.id}; session.library().channel(channel); ++channel.channel)
            channels.push_back(channel);
    for (const DerivedChannel& derived : session.workspace().derived)
        if (session.library().recording(derived.id))
            channels.push_back({derived.id});
    return channels;
}

std::optional<std::array<ChannelRef, 2>> chosenPair(const Session& session) {
    const CrossChoice& choice = session.workspace().cross;
    if (choice.input && choice.output)
        return {{*choice.input, *choice.output}};
    const std::vector<ChannelRef> channels = openChannels(session);
    if (channels.size() < 2)
        return std::nullopt;
    const int activeFile = session.workspace().active.value_or(channels.front()).file;
    const auto own = std::ranges::find(channels, activeFile, &ChannelRef::file);
    const auto first = own == channels.end() ? channels.begin() : std::min(own, channels.end() - 2);
    return {{choice.input.value_or(choice.output == first[0] ? first[1] : first[0]),
             choice.output.value_or(choice.input == first[1] ? first[0] : first[1])}};
}

CrossRequest crossRequestOf(const Session& session) {
    const std::optional<std::array<ChannelRef, 2>> chosen = chosenPair(session);
    if (!chosen)
        throw Error(ErrorKind::Usage,
                    "This needs two channels. Open another recording, or calculate a channel.");
    std::array<Channel, 2> channels;
    std::array<Path, 2> files;
    for (size_t side = 0; side < channels.size(); ++side) {
        const ChannelPointer channel = session.library().channel((*chosen)[side]);
        if (!channel)
            throw Error(ErrorKind::Usage, "\"" + nameOf(session, (*chosen)[side]) + "\" is not ready.");
        channels[side] = *channel;
        channels[side].name = nameOf(session, (*chosen)[side]);
        files[side] = session.library().recording((*chosen)[side].file)->path;
    }
    const CrossChoice& choice = session.workspace().cross;
    CrossOrigin origin{{pairOf(channels[0], channels[1]),
                        {},
                        session.analysis(),
                        choice.choosesFrames,
                        choice.maxLagSeconds},
                       files[0],
                       files[1]};
    origin.range = session.selectedRange(origin.pair.input);
    if (origin.range.count() == 0)
        throw Error(ErrorKind::Usage, "The selection lies beyond the end of one of the channels.");
    // What has no bearing on the result must not start it again.
    origin.settings.scale = isDensity(origin.settings.scale) ? Scale::Density : Scale::Power;
    origin.settings.average = origin.settings.pool = Pool::Mean;
    origin.settings.precision = Precision::Double;
    if (origin.choosesFrames)
        origin.settings = {
            .overlap = evenOverlap({}), .scale = origin.settings.scale, .precision = Precision::Double};
    return {std::move(origin), choice.view, session.backendChoice()};
}

CrossOutcome computeCross(Backend& backend, const CrossRequest& request, const CrossOutcome* earlier,
                          const Control& control) {
    const CrossOrigin& origin = request.origin;
    CrossOutcome outcome{request};
    if (request.view == CrossView::Correlation) {
        outcome.correlation = std::make_shared<const Correlation>(
            correlationToShow(backend, origin, seekDelay(backend, origin, control), {control.stop}));
        addCorrelation(outcome);
        return outcome;
    }
    if (earlier && earlier->request.origin == origin && earlier->request.backend == request.backend)
        outcome.spectra = earlier->spectra;
    if (!outcome.spectra) {
        const double share = origin.choosesFrames ? 0.4 : 0;
        const std::optional<Delay> delay =
            origin.choosesFrames ? seekDelay(backend, origin, control.part(0, share)).delay : std::nullopt;
        outcome.spectra = std::make_shared<const CrossSpectra>(
            crossSpectraFor(backend, origin, delay, control.part(share, 1)));
    }
    addSpectra(outcome);
    return outcome;
}

} // namespace sidelobe::ui
