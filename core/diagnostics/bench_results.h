#pragma once

#include "core/base/figure.h"
#include "core/diagnostics/speed_sweep.h"
#include "core/engine/engine.h"

namespace sidelobe {

/// "transform" or "frames".
const char* nameOf(SweepOperation operation);

/// A sweep, with the PC that ran it.
struct BenchResults {
    std::string computer;
    std::string processor;
    int threads = 0;
    std::string gpu; ///< the device's name; empty if none was measured
    std::string programVersion;
    std::optional<BusRates> bus;
    std::vector<SweepPoint> points;
    std::vector<std::string> warnings;
};

/// Measures the bus and runs the sweep. Auto takes both back ends, or the CPU with a warning that says why;
/// Gpu takes both or throws. `grown` sees the results after each point, on the calling thread.
BenchResults runBench(Engine& engine, BackendChoice choice, const SweepPlan& plan,
                      const std::string& computer, const std::function<void(const BenchResults&)>& grown,
                      const Control& control = {});

/// The versioned results file, crossovers included.
std::string benchJson(const BenchResults& results);
/// Writes .json or .csv, as the extension says.
void writeBenchResults(const Path& path, const BenchResults& results);
/// Reads the JSON, such as another PC's.
BenchResults readBenchResults(const Path& path);

/// The name, the processor and the GPU.
std::string computerText(const BenchResults& results);
/// A sentence for the bus, and one for each crossover.
std::vector<std::string> benchFindings(const BenchResults& results);

/// Throughput by size for one batch and precision: a curve for each PC and back end, a dashed one for a GPU
/// without transfers, and a marker at each crossover.
PlotPane benchPane(std::span<const BenchResults> computers, SweepOperation operation, int64_t batch,
                   Precision precision);
/// A pane for each batch and precision of the first PC.
Figure benchPlot(std::span<const BenchResults> computers);

} // namespace sidelobe
