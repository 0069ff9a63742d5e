#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// The size of a job, as far as its time depends on it.
struct Workload {
    double points = 0; ///< counted as points of complex single-precision FFTs of size 4096
    double busBytes = 0;
    double jobs = 1;
};

Workload workloadOf(std::span<const ListedJob> jobs);
Workload workloadOf(const TransformJob& job);

/// How fast this PC was when last measured. The first guesses are those of a fast processor and a fast bus,
/// since a side that is taken for slow never runs, and so is never measured. The figures are learnt from real
/// jobs, and kept in the cache folder.
struct Speeds {
    double pointsPerCoreSecond = 9e8;
    double busBytesPerSecond = 25e9;
    double gpuStartupSeconds = 1;

    static Speeds load();
    void save() const;

    /// What a warm GPU would save. It is negative for a job that the CPU does sooner.
    double gpuSavingSeconds(const Workload& workload, int threads) const;
    /// Returns false if the job was too short to tell anything.
    bool learn(const Workload& workload, const JobReport& report);
};

} // namespace sidelobe
