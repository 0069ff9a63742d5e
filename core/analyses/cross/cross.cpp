// The analysis `cross`: one input against each of its outputs.

#include "core/analyses/clipping.h"
#include "core/analyses/cross/cross_results.h"
#include "core/analyses/cross/matrix.h"
#include "core/analyses/cross/readings.h"
#include "core/compute/pass.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {

namespace {

/// What is found out about one output.
struct Response {
    size_t channel = 0;
    CrossOrigin origin;
    Correlation correlation;
    CrossSpectra spectra;
    JobReport report;
    std::optional<Result> result;
    std::optional<Failure> failure;
};

struct Wishes {
    CrossView view = CrossView::H1;
    bool choosesFrames = true;
    bool tellsDelay = true;
};

Wishes wishesOf(const Call& call, size_t outputs) {
    const Given& given = call.given;
    Wishes wishes{
        CrossView(given.choice("result", {crossViewNames.begin(), crossViewNames.end()}).value_or(0)),
        leavesSize(given) && !given.has("window")};
    // The correlation of each output would take far longer than the one pass for all their spectra.
    const bool isJudged = call.scope.judgedLater || std::ranges::any_of(call.limits, [](const Limit& limit) {
                              return limit.key.starts_with("delay") || limit.key == "correlation";
                          });
    const bool isDear = outputs > 1 && !wishes.choosesFrames && !given.has("max-lag") && !isJudged;
    wishes.tellsDelay = wishes.view == CrossView::Correlation || (!given.has("no-delay") && !isDear);
    return wishes;
}

Response responseOf(const Call& call, const Wishes& wishes, size_t inputIndex, size_t outputIndex) {
    const Channel& input = call.scope.channels[inputIndex];
    const Channel& output = call.scope.channels[outputIndex];
    Response response{
        outputIndex,
        {{pairOf(input, output)}, call.scope.fileOf(inputIndex), call.scope.fileOf(outputIndex)}};
    CrossOrigin& origin = response.origin;
    origin.range = rangeInPair(origin.pair, call.selection().rangeOf(input));
    origin.choosesFrames = wishes.choosesFrames;
    origin.maxLagSeconds = call.given.positive("max-lag");
    origin.settings =
        crossSettings(call.given, wishes.choosesFrames ? evenOverlap({}) : AnalysisSettings().overlap);
    // Choosing rests on differences that single precision would drown.
    if (wishes.choosesFrames)
        origin.settings.precision = Precision::Double;
    if (inputIndex == outputIndex)
        response.report.warn("The input and the output are the same channel.");
    if (origin.pair.input.sampleCount() < std::max(input.sampleCount(), output.sampleCount()))
        response.report.warn(fmt::format(
            "The channels differ in length or start, so only the {} samples that they share are taken.",
            origin.pair.input.sampleCount()));
    return response;
}

/// Does one step for every output that has not failed, in one pass.
void forEach(const Call& call, std::span<Response> responses, int threads, const Control& control,
             const std::function<void(Backend&, Response&, const Control&)>& step) {
    std::vector<PassTask> tasks;
    for (Response& response : responses)
        if (!response.failure)
            tasks.push_back({{response.origin.pair.input.source, response.origin.pair.output.source},
                             [&](Pass& pass, const Control& own) {
                                 response.failure = attempt(call, response.channel, [&] {
                                     step(pass.through(call.backend), response, own);
                                 });
                             }});
    runPass(tasks, threads, control);
}

void correlate(const Call& call, const Wishes& wishes, std::span<Response> responses,
               const Control& control) {
    // A long correlation takes much memory.
    constexpr int64_t longSamples = 1 << 17;
    const int threads = responses.front().origin.range.count() > longSamples ? 1 : call.scope.threads;
    forEach(call, responses, threads, control, [&](Backend& backend, Response& response, const Control& own) {
        Correlation& correlation = response.correlation = seekDelay(backend, response.origin, own);
        if (wishes.view == CrossView::Correlation)
            correlation = correlationToShow(backend, response.origin, std::move(correlation), {own.stop});
        else
            correlation.coefficients = decltype(correlation.coefficients)();
        if (!wishes.tellsDelay)
            correlation.report.warnings.clear();
        response.report.add(correlation.report);
    });
}

/// In a file, the outputs share the frequencies of the one with the longest frames.
FrequencyAxis finestAxis(std::span<const Response> responses) {
    const auto axisOf = [](const Response& response) { return response.spectra.resolution.axis; };
    return axisOf(*std::ranges::max_element(responses, {},
                                            [&](const Response& response) { return axisOf(response).bins; }));
}

Result resultOf(const Call& call, const Wishes& wishes, size_t input, const FrequencyAxis& axis,
                Response& response) {
    const int64_t offset = response.origin.pair.firstSample;
    const SampleRange range = response.spectra.range;
    Measuring measuring(call, response.channel, call.scope.channels[input],
                        {offset + range.first, offset + range.end});
    Result& result = measuring.result;
    result.report.add(response.report);
    result.report.add(response.spectra.report);
    // The spectra are the result, though choosing their frames may have taken more samples.
    if (result.report.backend == response.spectra.report.backend)
        result.report.path = response.spectra.report.path;
    if (call.seeksDoubts()) {
        checkSamplesOf(call, input, measuring);
        checkSamplesOf(call, response.channel, measuring);
    }
    if (!wishes.tellsDelay)
        response.correlation = {};
    describeCross(measuring, std::move(response.origin), std::move(response.spectra),
                  std::move(response.correlation), wishes.view, axis);
    return std::move(measuring).finish();
}

/// A list leaves the input out.
std::vector<size_t> outputsOf(const Call& call, size_t input, JobReport& report) {
    ChannelList list = call.channels("output", input == 1 ? "0" : "1", report);
    if (!list.namesOne && std::erase(list.indices, input) > 0 && list.indices.empty())
        throw Error(ErrorKind::Usage, toUtf8(call.scope.file) + ": --output names no channel but the input.");
    return std::move(list.indices);
}

Findings run(const Call& call) {
    const Given& given = call.given;
    if (given.text("result") == "matrix")
        return {{crossMatrixOf(call)}};
    if (given.has("channel"))
        throw Error(ErrorKind::Usage,
                    "--channel is for --result matrix. Name the two sides with --input and --output.");
    if (call.scope.channels.size() < 2 && !given.has("output"))
        throw Error(ErrorKind::Usage,
                    toUtf8(call.scope.file) + ": cross needs two channels, and this has one.");

    JobReport choosing;
    const std::vector<size_t> inputs = call.channels("input", "0", choosing).indices;
    if (inputs.size() > 1)
        throw given.refusal("input", "one channel");
    const std::vector<size_t> outputs = outputsOf(call, inputs[0], choosing);

    const Wishes wishes = wishesOf(call, outputs.size());
    std::vector<Response> responses;
    responses.reserve(outputs.size());
    for (const size_t output : outputs)
        responses.push_back(responseOf(call, wishes, inputs[0], output));
    responses.front().report.add(choosing);

    const double correlated = wishes.tellsDelay || wishes.choosesFrames ? 0.4 : 0;

    // First, so that a lag past the limit is refused at once.
    if (correlated > 0)
        correlate(call, wishes, responses, call.control.part(0, correlated));
    forEach(call, responses, call.scope.threads, call.control.part(correlated, 1),
            [&](Backend& backend, Response& response, const Control& own) {
                const double chosen = wishes.choosesFrames ? 0.5 : 0;
                const CrossFrames frames = framesFor(backend, response.origin, response.correlation.delay,
                                                     response.report, own.part(0, chosen));
                response.spectra = crossSpectraFor(backend, response.origin, frames, own.part(chosen, 1));
            });
    const FrequencyAxis axis = finestAxis(responses);
    forEach(call, responses, call.scope.threads, {call.control.stop},
            [&](Backend& backend, Response& response, const Control& own) {
                response.result = resultOf({backend, call.analysis, given, call.scope, call.limits, own},
                                           wishes, inputs[0], axis, response);
            });
    Findings findings;
    for (Response& response : responses)
        if (response.failure)
            findings.failures.push_back(*response.failure);
        else
            findings.results.push_back(std::move(*response.result));
    return findings;
}

} // namespace

Analysis crossAnalysis() {
    return {.name = "cross",
            .title = "Cross spectrum",
            .summary = "Transfer function, coherence and delay from one channel to others",
            .example = "hammer.wav --input 0 --output 1 -o response.png",
            .inputs = {{.name = "input",
                        .valueName = "CHANNEL",
                        .help = "What goes into the system: an index from 0 or a name (default 0)",
                        .label = "Input"},
                       {.name = "output",
                        .valueName = "LIST",
                        .help = "What comes out: channels, ranges, patterns, or all others (default 1, or 0 "
                                "if that is the input)",
                        .label = "Output"},
                       {.name = "channel",
                        .valueName = "LIST",
                        .help = "The channels of the matrix (default all)",
                        .label = "Matrix of"}},
            .parameters = {{.name = "result",
                            .valueName = "NAME",
                            .help = "What to draw and write",
                            .choices = {"h1", "h2", "spectrum", "correlation", "matrix"},
                            .label = "Result",
                            .initial = "h1"},
                           {.name = "max-lag",
                            .valueName = "S",
                            .help = "How far to look for the delay, either way (default: half the selection)",
                            .label = "Max lag"},
                           {.name = "no-delay",
                            .help = "Leave the delay out, which saves time if the frames are given",
                            .label = "No delay"}},
            .plain = true,
            .runJointly = run};
}

} // namespace sidelobe
