#pragma once

// The benchmark results that come with the program, from resources/benchmarks.

#include "core/diagnostics/bench_results.h"

#include <QString>

namespace sidelobe::ui {

/// One for each machine, whose files in this folder are joined.
std::vector<BenchResults> shippedResults(const QString& folder = ":/benchmarks");

/// For each machine, a sentence on how long its GPU would take for a spectrum of that many frames.
QStringList whatGpusWouldTake(std::span<const BenchResults> machines, int64_t size, int64_t frames,
                              Precision precision, double cpuSeconds);

} // namespace sidelobe::ui
