#include "core/project/batch/learning.h"

#include "core/project/batch/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sidelobe {

Learnt learnBaseline(const LearningJob& job, Backends backends, const Control& control) {
    Plan plan = job.plan;
    // It finds clipping in the pass that takes the spectra.
    plan.workspace.settings.measurements = {Request{"waveform"}};
    AnalysisSettings& settings = plan.workspace.settings.analysis;
    settings.scale = Scale::Density;
    settings.average = Pool::Mean;
    settings.removeMean = false;
    checkPlan(plan);
    refuseOtherThanBaseline(job.output);
    const Listing listing = listRecordings(job.inputs, job.patterns, plan, control);
    std::vector<std::string> names;
    std::ranges::transform(listing.files, std::back_inserter(names), &BatchFile::name);
    std::set<size_t> clipped;
    const auto spectraOf = [&](size_t place, const Control& own) {
        const auto recording = std::make_shared<const Recording>(
            openRecording(listing.files[place].path, plan.options, {own.stop}));

        std::vector<ChannelSpectrum> spectra;
        for (ChannelAnalysis& analysis : analyse(plan, recording, backends, {}, own)) {
            if (analysis.status() != Status::Ok)
                throw fileError(recording->path, analysis.problems().front());
            JobReport& report = spectra.emplace_back(std::move(*analysis.spectrum->spectrum)).spectrum.report;
            report = analysis.report;
            // These name no file.
            for (const Doubt& doubt : analysis.measurements.front()->doubts) {
                std::erase(report.warnings, doubt.reason);
                if (doubt.kind == DoubtKind::Clipped)
                    clipped.insert(place);
            }
        }
        return spectra;
    };
    Learnt learnt = learnFrom(names, spectraOf, control);
    if (!clipped.empty())
        learnt.report.warn(
            fmt::format("Clipping was found in {} of {} recordings, first in {}. A baseline may "
                        "take its distortion for usual, so record them at a lower level.",
                        clipped.size(), names.size(), names[*clipped.begin()]));
    saveBaseline(job.output, learnt.baseline);
    return learnt;
}

} // namespace sidelobe
