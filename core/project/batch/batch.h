#pragma once

#include "core/project/batch/inputs.h"
#include "core/project/batch/summary.h"

namespace sidelobe {

struct BatchJob {
    Plan plan;
    std::vector<Path> inputs;
    std::vector<std::string> patterns; ///< see listRecordings()
    Path folder;
    std::optional<Shard> shard;
    int threads = 0;     ///< 0 for all cores
    bool pdf = false;    ///< whether report.pdf is written too
    std::string reports; ///< "html" or "pdf" for a report on each file
};

struct BatchOutcome {
    Summary summary; ///< of a shard, only its own files, and no outliers
    int64_t reusedFiles = 0;
    JobReport report;
};

/// Analyses the files that have no current result in the folder. Then it writes the summary and the report
/// or, for a shard, the note that it is done. Large files take `backends` one at a time; small ones run side
/// by side, on the CPU unless the plan demands the GPU. Throws an Error if another batch runs in the folder.
BatchOutcome runBatch(const BatchJob& job, Backends backends, const Control& control);

/// Writes the summary and the report that one run would have given. Throws an Error that names the shards
/// which are missing.
Summary mergeShards(const Path& folder, bool pdf, const Control& control);

/// That of the batch which was finished in the folder, from its results alone. The recordings are looked for
/// in and above `inputs`, the folder and the current one. Throws an Error if there is no such batch.
Summary loadSummary(const Path& folder, const std::vector<Path>& inputs, const Control& control = {});

/// Writes the report of a batch in that folder as .html or .pdf.
void saveBatchReport(const Path& path, const Summary& summary, const Path& folder, const Control& control);

} // namespace sidelobe
