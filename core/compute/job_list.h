#pragma once

#include "core/compute/products_job.h"

namespace sidelobe {

/// Gives the job to the operation of its kind.
JobReport runAlone(Backend& backend, const ListedJob& job, const Control& control);

std::span<const SampleSource> sourcesOf(const ListedJob& job);
/// How many samples it reads.
int64_t sampleCountOf(const ListedJob& job);
/// From the first of them to the last.
SampleRange rangeOf(const ListedJob& job);
/// How many numbers its result has.
size_t resultSizeOf(const ListedJob& job);

/// Whether it is a samples job that is no summary. Those come piece by piece, and from other jobs as they
/// run.
bool givesValues(const ListedJob& job);

/// Appends the sources in files that a source is, or is derived from.
void addStoredSources(const SampleSource& source, std::vector<const SampleSource*>& stored);
std::vector<const SampleSource*> storedSourcesOf(std::span<const ListedJob> jobs);

/// A report for each of the jobs that were done as one. They share its times and bytes by their samples.
std::vector<JobReport> sharedOut(const JobReport& whole, std::span<const ListedJob> jobs);

/// Shares out time that the jobs took between them, such as a start-up.
void addShared(std::span<JobReport> reports, double Timing::*stage, double seconds);

/// The reports as one.
JobReport sumOf(std::span<const JobReport> reports);

} // namespace sidelobe
