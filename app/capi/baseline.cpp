// Learning a baseline. Holding a recording to one is an analysis.

#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/options.h"
#include "app/capi/recording.h"
#include "core/analyses/deviation/learner.h"
#include "core/analyses/run.h"
#include "core/io/export/shown_path.h"

using namespace sidelobe;
using namespace sidelobe::capi;

int sidelobe_learn_baseline(const sidelobe_recording* const* recordings, int count, const char* options,
                            const char* path, int backend) {
    return guardedCall([&](JobReport& report) {
        requirePointer(static_cast<const void*>(recordings), "recordings");
        requirePointer(path, "path");
        require(count > 0, "A baseline takes at least one recording.");
        std::vector<std::string> names;
        for (const sidelobe_recording* const recording : std::span(recordings, count)) {
            requirePointer(recording, "A recording");
            names.push_back(shownPath(recording->recording->path));
        }
        const ParameterList own = ParameterList{channelInput()} + selectionParameters() +
                                  settingParameters({"size", "rbw", "window", "overlap"});
        Request request{"spectrum", readOptions(options, own, "sidelobe_learn_baseline").values()};
        request.parameters.try_emplace("channel", "all");
        refuseOtherThanBaseline(pathFromUtf8(path));

        const std::shared_ptr<Backend> computer = backendFor(backend);
        const auto spectraOf = [&](size_t place, const Control& control) {
            const Recording& recording = *recordings[place]->recording;
            const Scope scope{.file = recording.path,
                              .channels = recording.channels,
                              .judgedLater = true,
                              .threads = configuredThreads()};
            std::vector<ChannelSpectrum> spectra;
            for (Result& result : run(*computer, scope, request, control))
                spectra.emplace_back(std::move(*result.spectrum)).spectrum.report = result.report;
            return spectra;
        };
        const Learnt learnt = learnFrom(names, spectraOf, threadsControl());
        saveBaseline(pathFromUtf8(path), learnt.baseline);
        report = learnt.report;
    });
}
