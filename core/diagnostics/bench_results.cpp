#include "core/diagnostics/bench_results.h"

#include "core/base/platform/system.h"
#include "core/base/version.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace sidelobe {
namespace {

std::string deviceName(const GpuStatus& status) {
    const auto device = std::ranges::find(status.devices, status.device, &GpuDevice::index);
    return device == status.devices.end() ? "GPU" : device->name;
}

std::string caseText(SweepOperation operation, int64_t batch, Precision precision) {
    return fmt::format("{}, batch {}, {}", nameOf(operation), batch, nameOf(precision));
}

std::string crossoverText(std::optional<int64_t> size) {
    return size ? fmt::format("the GPU wins from size {} on", *size) : "the CPU wins at the largest size";
}

PlotTrace curveOf(std::span<const SweepPoint> points, const std::string& backend, bool withTransfers) {
    PlotTrace trace{.dashed = !withTransfers, .points = true};
    for (const SweepPoint& point : points) {
        if (point.backend == backend) {
            trace.x.push_back(double(point.size));
            trace.y.push_back(point.samplesPerSecond(withTransfers));
        }
    }
    return trace;
}

/// Sizes that are not powers of two are several times slower, and would make a saw of the curve.
PlotTrace takeOtherSizes(PlotTrace& curve) {
    const std::vector<double> sizes = std::exchange(curve.x, {});
    const std::vector<double> rates = std::exchange(curve.y, {});
    PlotTrace others{.colour = curve.colour, .dashed = curve.dashed, .crosses = true};
    for (size_t index = 0; index < sizes.size(); ++index) {
        PlotTrace& trace = std::has_single_bit(uint64_t(sizes[index])) ? curve : others;
        trace.x.push_back(sizes[index]);
        trace.y.push_back(rates[index]);
    }
    return others;
}

void addCurves(PlotPane& pane, std::span<const SweepPoint> points, const std::string& prefix, int threads,
               int firstColour) {
    const std::vector<Crossover> crossovers = findCrossovers(points);
    const auto add = [&](const std::string& name, const std::string& backend, bool withTransfers) {
        PlotTrace trace = curveOf(points, backend, withTransfers);
        if (trace.x.empty())
            return;
        trace.name = prefix + name;
        trace.colour = firstColour + (backend == "gpu" ? 1 : 0);
        if (backend == "gpu" && !crossovers.empty()) {
            if (const auto size =
                    withTransfers ? crossovers[0].withTransfers : crossovers[0].withoutTransfers)
                pane.markers.push_back({double(*size),
                                        trace.y[std::ranges::find(trace.x, double(*size)) - trace.x.begin()],
                                        fmt::format("GPU wins from {}", *size)});
        }
        PlotTrace others = takeOtherSizes(trace);
        pane.traces.push_back(std::move(trace));
        if (!others.x.empty()) {
            pane.traces.push_back(std::move(others));
            pane.title = "Crosses: not a power of two";
        }
    };
    add(fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s"), "cpu", true);
    add("GPU with transfers", "gpu", true);
    add("GPU without transfers", "gpu", false);
}

} // namespace

const char* nameOf(SweepOperation operation) {
    return operation == SweepOperation::Transform ? "transform" : "frames";
}

BenchResults runBench(Engine& engine, BackendChoice choice, const SweepPlan& plan,
                      const std::string& computer, const std::function<void(const BenchResults&)>& grown,
                      const Control& control) {
    BenchResults results{.computer = computer,
                         .processor = processorName(),
                         .threads = coreCount(),
                         .programVersion = version()};
    SweepBackends backends{.cpu = &engine.backend(BackendChoice::Cpu),
                           .forgetResident = [&engine] { engine.forgetResident(); }};
    const auto measured = [&](const SweepPoint& point) {
        results.points.push_back(point);
        if (grown)
            grown(results);
    };
    if (choice != BackendChoice::Cpu) {
        try {
            results.bus = engine.measureBus({.stop = control.stop});
            results.gpu = deviceName(engine.gpuStatus({.stop = control.stop}));
            backends.gpu = &engine.backend(BackendChoice::Gpu);
            runSweep(plan, backends, measured, control);
            return results;
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::GpuUnusable || choice == BackendChoice::Gpu)
                throw;
            if (!results.points.empty()) {
                results.warnings.push_back(fmt::format("The sweep ended early. {}", error.what()));
                return results;
            }
            results.warnings.push_back(fmt::format("Only the CPU is measured. {}", error.what()));
            backends.gpu = nullptr;
        }
    }
    runSweep(plan, backends, measured, control);
    return results;
}

std::string computerText(const BenchResults& results) {
    return fmt::format("{}: {}, {} thread{}{}", results.computer, results.processor, results.threads,
                       results.threads == 1 ? "" : "s", results.gpu.empty() ? "" : ", " + results.gpu);
}

std::vector<std::string> benchFindings(const BenchResults& results) {
    std::vector<std::string> findings;
    if (results.bus)
        findings.push_back(fmt::format("The bus carries {} to the GPU and {} back, from pinned memory.",
                                       quantityText(results.bus->uploadBytesPerSecond, "B/s", 3),
                                       quantityText(results.bus->downloadBytesPerSecond, "B/s", 3)));
    for (const Crossover& crossover : findCrossovers(results.points))
        findings.push_back(fmt::format("For {}: with transfers {}; without them {}.",
                                       caseText(crossover.operation, crossover.batch, crossover.precision),
                                       crossoverText(crossover.withTransfers),
                                       crossoverText(crossover.withoutTransfers)));
    return findings;
}

PlotPane benchPane(std::span<const BenchResults> computers, SweepOperation operation, int64_t batch,
                   Precision precision) {
    PlotPane pane{{fmt::format("FFT size: {}", caseText(operation, batch, precision)), "", true},
                  {"Throughput", "S/s", true}};
    pane.x.powersOfTwo = true;
    int colour = 0;
    for (const BenchResults& results : computers) {
        std::vector<SweepPoint> points = results.points;
        std::erase_if(points, [&](const SweepPoint& point) {
            return point.operation != operation || point.batch != batch || point.precision != precision;
        });
        std::ranges::stable_sort(points, {}, &SweepPoint::size);
        addCurves(pane, points, computers.size() > 1 ? results.computer + ": " : "", results.threads, colour);
        colour += 2;
    }
    return pane;
}

Figure benchPlot(std::span<const BenchResults> computers) {
    Figure plot{.title = "Throughput by FFT size"};
    for (const BenchResults& results : computers)
        plot.subtitle += (plot.subtitle.empty() ? "" : "\n") + computerText(results);
    std::set<std::tuple<SweepOperation, int64_t, Precision>> cases;
    for (const SweepPoint& point : computers.front().points)
        cases.emplace(point.operation, point.batch, point.precision);
    for (const auto& [operation, batch, precision] : cases)
        plot.panes.push_back(benchPane(computers, operation, batch, precision));
    return plot;
}

} // namespace sidelobe
