// The analyses of a recording.

#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/options.h"
#include "app/capi/recording.h"
#include "app/capi/result.h"
#include "core/analyses/run.h"
#include "core/compute/verifying_backend.h"
#include "core/present/description_json.h"
#include "core/present/result_json.h"
#include "core/present/result_table.h"
#include "core/spectra/gaps.h"

namespace sidelobe::capi {
namespace {

const Parameter decibelsFlag{"db"};

Scope scopeOf(const Recording& recording, size_t chosen) {
    return {.file = recording.path,
            .channels = recording.channels,
            .chosen = {chosen},
            .threads = configuredThreads()};
}

} // namespace
} // namespace sidelobe::capi

using namespace sidelobe;
using namespace sidelobe::capi;

const char* sidelobe_analyses_json() {
    static const std::string json = analysesJson().dump();
    return json.c_str();
}

int sidelobe_run(const sidelobe_recording* recording, const char* name, const char* options,
                 sidelobe_analysis** result, int backend) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<void*>(result), "result");
        *result = nullptr;
        requirePointer(recording, "recording");
        requirePointer(name, "name");
        const Analysis& analysis = analysisNamed(name);
        const ParameterList own = analysis.inputs + analysis.parameters;
        const Given given =
            readOptions(options, own + limitParameters() + ParameterList{decibelsFlag, {"verify"}},
                        "The analysis " + analysis.name);

        const std::shared_ptr<Backend> chosen = backendFor(backend);
        const std::shared_ptr<Backend> cpu = backendFor(SIDELOBE_CPU);
        VerifyingBackend verifier(*chosen, *cpu);
        std::vector<Result> results =
            run(given.has("verify") ? verifier : *chosen, scopeOf(*recording->recording, 0),
                Request{analysis.name, given.valuesOf(own), limitsFrom(given)}, threadsControl());
        if (!verifier.worst().agrees())
            throw Error(ErrorKind::CheckFailed,
                        "The result differs from the CPU's in double precision. Do not rely on it.");

        report.warnings = recording->recording->warnings;
        report.add(reportOf(results));
        const Json work =
            workJson(report, given.has("verify") ? std::optional(verifier.worst()) : std::nullopt);
        *result = new sidelobe_analysis(std::move(results), given.has("db"), work);
    });
}

int sidelobe_spectrum(const sidelobe_recording* recording, int channel, const char* options,
                      double* frequencies, double* levels, int64_t capacity, sidelobe_spectrum_info* info,
                      int backend) {
    return guardedCall([&](JobReport& report) {
        const Channel& chosen = channelOf(recording, channel);
        const ParameterList& own = analysisNamed("spectrum").parameters;
        const Given given = readOptions(options, own + ParameterList{decibelsFlag}, "sidelobe_spectrum");
        const std::shared_ptr<Backend> computer = backendFor(backend);

        // The caller may ask for the length alone.
        const AnalysisSettings settings = settingsFrom(given);
        const SampleRange range = rangeToFrame(chosen, selectionFrom(given).rangeOf(chosen),
                                               frameSizeFor(settings, chosen.rateOrOne()));
        const Resolution resolution = frame(chosen, range, settings).resolution;
        sidelobe_spectrum_info known{
            .bins = resolution.axis.bins, .fft_size = resolution.size, .rbw_hz = resolution.rbwHz};
        if (info != nullptr)
            writeStruct(known, info, "info");
        if (frequencies != nullptr || levels != nullptr)
            requireCapacity(capacity, known.bins, "bins");
        if (frequencies != nullptr)
            std::ranges::copy(frequenciesOf(resolution.axis), frequencies);
        if (levels == nullptr)
            return;

        const std::vector<Result> results = run(*computer, scopeOf(*recording->recording, size_t(channel)),
                                                Request{"spectrum", given.valuesOf(own)}, threadsControl());
        std::ranges::copy(exportedTable(results, "spectrum", given.has("db")).values, levels);
        known.averages = results.front().spectrum->spectrum.averages;
        known.skipped_frames = results.front().spectrum->spectrum.skippedFrames;
        if (info != nullptr)
            writeStruct(known, info, "info");
        report = results.front().report;
    });
}
