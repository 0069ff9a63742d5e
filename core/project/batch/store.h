#pragma once

// The results of single files in a batch's folder. They are what a run resumes from.

#include "core/project/batch/channel_results.h"
#include "core/project/batch/inputs.h"

namespace sidelobe {

inline constexpr const char* summaryName = "summary.csv";
inline constexpr const char* resultsName = "results";
inline constexpr const char* reportsName = "reports";
inline constexpr const char* indexName = "batch.index"; ///< among the results

/// Whether a batch wrote this file, judging by its name and, for a summary or a report, by how it starts.
bool isBatchOutput(const Path& path);

/// What a file's results are called: its name and a digest of its whole path.
std::string resultNameOf(const Path& path);

class ResultStore {
public:
    /// `settings` is the digest of the plan's.
    ResultStore(const Path& folder, std::string settings)
        : folder_(folder / resultsName), settings_(std::move(settings)) {}

    /// Whether there is a result without an error, of these settings and of the file as it is now.
    bool isCurrent(const Path& path) const;

    /// Analyses a file and stores what comes of it, an error too. Returns the time that the back ends took.
    JobReport redo(const Plan& plan, const BatchFile& file, Backends backends, bool checked,
                   const Control& control) const;

    /// Throws if the result is missing, damaged or of other settings.
    void read(const std::string& resultName, const std::function<void(const Json&)>& use) const;

    /// The frequencies and the levels of a channel's stored spectrum.
    PlotTrace spectrum(const std::string& resultName, int channel) const;
    std::vector<double> levels(const std::string& resultName, int channel) const;

private:
    Path spectrumPath(const std::string& resultName, int channel) const;

    /// Each frequency, and then its level.
    std::vector<double> pairsOf(const std::string& resultName, int channel) const;

    Path folder_;
    std::string settings_;
};

} // namespace sidelobe
