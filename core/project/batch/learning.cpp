#include "core/project/batch/learning.h"

#include "core/project/batch/inputs.h"

#include <algorithm>

namespace sidelobe {

Learnt learnBaseline(const LearningJob& job, Backends backends, const Control& control) {
    Plan plan = job.plan;
    plan.workspace.settings.measurements.clear();
    AnalysisSettings& settings = plan.workspace.settings.analysis;
    settings.scale = Scale::Density;
    settings.average = Pool::Mean;
    settings.removeMean = false;
    checkPlan(plan);
    refuseOtherThanBaseline(job.output);
    const Listing listing = listRecordings(job.inputs, job.patterns, plan, control);
    std::vector<std::string> names;
    std::ranges::transform(listing.files, std::back_inserter(names), &BatchFile::name);
    const auto spectraOf = [&](size_t place, const Control& own) {
        const auto recording = std::make_shared<const Recording>(
            openRecording(listing.files[place].path, plan.options, {own.stop}));

        std::vector<ChannelSpectrum> spectra;
        for (ChannelAnalysis& analysis : analyse(plan, recording, backends, {}, own)) {
            if (analysis.status() != Status::Ok)
                throw fileError(recording->path, analysis.problems().front());
            JobReport& report = spectra.emplace_back(std::move(*analysis.spectrum->spectrum)).spectrum.report;
            report = analysis.report;
        }
        return spectra;
    };
    Learnt learnt = learnFrom(names, spectraOf, control);
    saveBaseline(job.output, learnt.baseline);
    return learnt;
}

} // namespace sidelobe
