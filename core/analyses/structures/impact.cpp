// The analysis `impact`: a hammer test, from one force to each of its responses.

#include "core/analyses/clipping.h"
#include "core/analyses/cross/channel_pair.h"
#include "core/analyses/structures/impact_results.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/base/unit_factor.h"

#include <algorithm>

namespace sidelobe {
namespace {

bool hasForceUnit(const Channel& channel) {
    constexpr std::array units{"n", "kn", "mn", "dan", "lbf", "lb", "lbs", "kgf", "newton", "newtons"};
    return std::ranges::count(units, lowerCase(plainSpelling(channel.unit))) > 0;
}

bool hasForceName(const Channel& channel) {
    const std::string name = lowerCase(channel.name);
    return name.find("force") != std::string::npos || name.find("hammer") != std::string::npos;
}

size_t inputOf(const Call& call, JobReport& report) {
    const std::span<const Channel> channels = call.scope.channels;
    if (!call.given.has("input"))
        for (const auto tells : {hasForceUnit, hasForceName})
            if (const auto found = std::ranges::find_if(channels, tells); found != channels.end())
                return size_t(found - channels.begin());
    const std::vector<size_t> named = call.channels("input", "0", report).indices;
    if (named.size() > 1)
        throw call.given.refusal("input", "one channel");
    return named.front();
}

std::vector<size_t> outputsOf(const Call& call, size_t input, JobReport& report) {
    std::vector<size_t> outputs = call.channels("output", "all", report).indices;
    std::erase(outputs, input);
    if (!call.given.has("output"))
        std::erase_if(outputs, [&](size_t index) {
            const Channel& channel = call.scope.channels[index];
            return channel.source.complex ||
                   std::abs(channel.rateOrOne() / call.scope.channels[input].rateOrOne() - 1) > 1e-6;
        });
    if (outputs.empty())
        throw Error(ErrorKind::Usage, toUtf8(call.scope.file) +
                                          ": impact needs a response beside the force, at its rate. Name "
                                          "them with --input and --output.");
    return outputs;
}

Sensor sensorOf(const Call& call, const Measuring& force, size_t index) {
    const ChannelPair pair = pairOf(force.channel(), call.scope.channels[index]);
    Sensor sensor{Measuring(call, index, pair.output, rangeInPair(pair, force.range())), pair.firstSample};
    sensor.reading.requireRealWithRate();
    return sensor;
}

/// The work of reading a channel hit by hit, with the doubts of its whole selection in place of each hit's.
Result lookAt(const Call& call, const Measuring& reading) {
    Measuring whole(call, reading.result.channel, reading.channel(), reading.range());
    JobReport work = reading.result.report;
    work.warnings.clear();
    whole.result.report.add(work);
    const Missing missing = findMissing(whole.channel().source, whole.range(), 1, {call.control.stop});
    warnOfMissing(whole.channel(), missing, whole.result.report);
    whole.checkMissing(missing);
    // A filter rounds the flat tops by which a hit would be rejected.
    if (whole.channel().source.recipe)
        checkExtremes(whole);
    else
        checkDead(whole, whole.channel(), whole.range());
    return std::move(whole).finish();
}

std::vector<Result> resultsOf(const Call& call, size_t input, std::span<const size_t> outputs) {
    const Channel& channel = call.scope.channels[input];
    Measuring force(call, input, channel, call.selection().rangeOf(channel));
    force.requireRealWithRate();
    force.band();
    std::vector<Sensor> sensors;
    sensors.reserve(outputs.size());
    for (const size_t output : outputs)
        sensors.push_back(sensorOf(call, force, output));

    const auto impacts = std::make_shared<Impacts>();
    impacts->hits = findHits(force, call.control.part(0, 0.1));
    impacts->survey = modalSurveyOf(force, impacts->hits.hits, sensors, call.control.part(0.1, 1));

    Result ofForce = lookAt(call, force);
    std::vector<Result> results;
    for (size_t index = 0; index < sensors.size(); ++index) {
        Measuring measuring(call, outputs[index], channel, force.range());
        measuring.result.origin.file = call.scope.fileOf(input);
        measuring.adopt(ofForce);
        measuring.adopt(lookAt(call, sensors[index].reading));
        // The work that they share is counted once.
        ofForce.report = {.backend = ofForce.report.backend,
                          .path = ofForce.report.path,
                          .warnings = ofForce.report.warnings};
        describeImpacts(measuring, impacts, index, sensors[index]);
        results.push_back(std::move(measuring).finish());
    }
    return results;
}

Findings run(const Call& call) {
    const Stopwatch watch;
    JobReport choosing;
    const size_t input = inputOf(call, choosing);
    const std::vector<size_t> outputs = outputsOf(call, input, choosing);
    Findings findings;
    if (const auto failure =
            attempt(call, input, [&] { findings.results = resultsOf(call, input, outputs); }))
        return {{}, {*failure}};
    JobReport& report = findings.results.front().report;
    report.add(choosing);
    // The fit is no job of a back end.
    const double fitSeconds = std::max(watch.seconds() - reportOf(findings.results).timing.total, 0.0);
    report.timing.compute += fitSeconds;
    report.timing.total += fitSeconds;
    return findings;
}

} // namespace

Analysis impactAnalysis() {
    return {
        .name = "impact",
        .title = "Hammer test",
        .summary = "Transfer functions from the hits of a hammer, and the frequency and damping of each mode",
        .example = "bracket.wav --input 0 --output all -o bracket.uff",
        .inputs = {{.name = "input",
                    .valueName = "CHANNEL",
                    .help = "The hammer's force (default: the channel in N or lbf, or named force or hammer, "
                            "or else 0)",
                    .label = "Force"},
                   {.name = "output",
                    .valueName = "LIST",
                    .help =
                        "The responses: channels, ranges or patterns (default: all others of the same rate)",
                    .label = "Responses"}},
        .parameters = bandParameters("the band of the modes", "all that the hits excite"),
        .settings = {},
        .runJointly = run};
}

} // namespace sidelobe
