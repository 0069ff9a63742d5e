#include "core/project/batch/pictures.h"

#include "core/analyses/run.h"
#include "core/present/result_figure.h"
#include "core/spectra/labels.h"

namespace sidelobe {

namespace {

constexpr int64_t plotColumns = 900;
constexpr int64_t plotRows = 200;

} // namespace

std::vector<PlotPane> waveformPictures(Backend& backend, const Origin& origin, JobReport& report,
                                       const Control& control) {
    const Channel& channel = origin.channel;
    const FramesJob job{.source = channel.source,
                        .precision = origin.settings.precision,
                        .envelopeEdges = evenEdges(origin.range.first, origin.range.end,
                                                   std::min(2 * plotColumns, origin.range.count()))};
    const FramesResult result = runFrames(backend, job, control);
    report.add(result.report);
    PlotPane pane{{"Time", timeUnit(channel)}, {"Waveform", channel.unit}};
    const int parts = channel.source.parts();
    for (int part = 0; part < parts; ++part) {
        PlotTrace trace{.name = parts == 1 ? "" : part == 0 ? "I" : "Q", .colour = part};
        for (int64_t column = 0; column < job.envelopeColumns(); ++column) {
            const auto extremes = result.envelope().subspan((column * parts + part) * 2, 2);
            trace.x.insert(trace.x.end(), 2, double(job.envelopeEdges[column]) / channel.rateOrOne());
            trace.y.insert(trace.y.end(), extremes.begin(), extremes.end());
        }
        pane.traces.push_back(std::move(trace));
    }
    return {std::move(pane)};
}

std::vector<PlotPane> spectrogramPictures(Backend& backend, const Origin& origin, JobReport& report,
                                          const Control& control) {
    const FramesJob job = frame(origin.channel, origin.range, origin.settings).job;
    if (job.grid.count < 2)
        return {};
    Request request{"spectrogram", parametersOf(origin.settings, analysisNamed("spectrogram").settings)};
    request.parameters["columns"] = std::to_string(std::min(plotColumns, job.grid.count));
    request.parameters["rows"] = std::to_string(std::min(plotRows, job.bins()));
    const Scope scope{.file = origin.file,
                      .channels = {&origin.channel, 1},
                      .selection = selectionOf(origin.channel, origin.range)};
    const Result result = run(backend, scope, request, control).front();
    report.add(result.report);
    return panesOf(result);
}

} // namespace sidelobe
