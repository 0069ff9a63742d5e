// The analyses of a recording.

#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/options.h"
#include "app/capi/recording.h"
#include "core/analyses/run.h"
#include "core/compute/verifying_backend.h"
#include "core/present/result_json.h"
#include "core/present/result_table.h"
#include "core/spectra/gaps.h"

struct sidelobe_analysis {
    std::vector<sidelobe::Result> results;
    bool decibels = false;
    std::string json;
};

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

        auto made = std::make_unique<sidelobe_analysis>(sidelobe_analysis{.decibels = given.has("db")});
        const std::shared_ptr<Backend> chosen = backendFor(backend);
        const std::shared_ptr<Backend> cpu = backendFor(SIDELOBE_CPU);
        VerifyingBackend verifier(*chosen, *cpu);
        made->results = run(given.has("verify") ? verifier : *chosen, scopeOf(recording->recording, 0),
                            Request{analysis.name, given.valuesOf(own), limitsFrom(given)});
        if (!verifier.worst().agrees())
            throw Error(ErrorKind::CheckFailed,
                        "The result differs from the CPU's in double precision. Do not rely on it.");

        report.warnings = recording->recording.warnings;
        report.add(reportOf(made->results));
        Json json = channelsJson(made->results, made->decibels);
        json.update(workJson(report, given.has("verify") ? std::optional(verifier.worst()) : std::nullopt));
        made->json = json.dump();
        *result = made.release();
    });
}

const char* sidelobe_analysis_json(const sidelobe_analysis* analysis) {
    return analysis != nullptr ? analysis->json.c_str() : "";
}

int sidelobe_analysis_verdict(const sidelobe_analysis* analysis) {
    constexpr std::array verdicts{SIDELOBE_PASS, SIDELOBE_INCONCLUSIVE, SIDELOBE_FAIL};
    std::optional<Judgement> worst;
    for (size_t index = 0; analysis != nullptr && index < analysis->results.size(); ++index)
        worst = std::max(worst, judgementOf(analysis->results[index].verdicts));
    return worst ? verdicts[size_t(*worst)] : SIDELOBE_NO_VERDICT;
}

int sidelobe_analysis_table(const sidelobe_analysis* analysis, const char* key, double* out, int64_t capacity,
                            int64_t* rows, int64_t* columns) {
    return guardedCall([&](JobReport&) {
        requirePointer(analysis, "analysis");
        requirePointer(rows, "rows");
        requirePointer(columns, "columns");
        const Table table = exportedTable(analysis->results,
                                          key != nullptr ? key : tableKeys(analysis->results.front()).front(),
                                          analysis->decibels);
        const size_t width = table.headers.size();
        *rows = std::ssize(table.axis);
        *columns = int64_t(width) + (table.axisInNpy ? 1 : 0);
        if (out == nullptr)
            return;
        requireCapacity(capacity, *rows * *columns, "doubles");
        for (size_t row = 0; row < table.axis.size(); ++row) {
            if (table.axisInNpy)
                *out++ = table.axis[row];
            out = std::copy_n(table.values.data() + row * width, width, out);
        }
    });
}

void sidelobe_analysis_free(sidelobe_analysis* analysis) {
    delete analysis;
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

        const std::vector<Result> results = run(*computer, scopeOf(recording->recording, size_t(channel)),
                                                Request{"spectrum", given.valuesOf(own)});
        std::ranges::copy(exportedTable(results, "spectrum", given.has("db")).values, levels);
        known.averages = results.front().spectrum->spectrum.averages;
        known.skipped_frames = results.front().spectrum->spectrum.skippedFrames;
        if (info != nullptr)
            writeStruct(known, info, "info");
        report = results.front().report;
    });
}
