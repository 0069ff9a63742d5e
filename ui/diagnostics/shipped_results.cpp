#include "ui/diagnostics/shipped_results.h"

#include "ui/format.h"

#include <QDir>
#include <QTemporaryFile>

namespace sidelobe::ui {
namespace {

/// Less than this is no wait.
constexpr double unnoticedSeconds = 0.2;

/// The GPU's spectrum of that precision that is most like the job: first by its size, and then by its frames.
const SweepPoint* nearestOf(const BenchResults& machine, int64_t size, int64_t frames, Precision precision) {
    const auto distance = [&](const SweepPoint& point) {
        return std::pair(std::abs(std::log(double(point.size) / double(size))),
                         std::abs(std::log(double(point.batch) / double(frames))));
    };
    const SweepPoint* nearest = nullptr;
    for (const SweepPoint& point : machine.points)
        if (point.operation == SweepOperation::Frames && point.backend == "gpu" &&
            point.precision == precision && (nearest == nullptr || distance(point) < distance(*nearest)))
            nearest = &point;
    return nearest;
}

} // namespace

std::vector<BenchResults> shippedResults(const QString& folder) {
    std::vector<BenchResults> machines;
    for (const QFileInfo& info : QDir(folder, "*.json").entryInfoList(QDir::Files, QDir::Name)) {
        // It makes a copy only of a resource, which the reader could not open.
        const std::unique_ptr<QTemporaryFile> copy(QTemporaryFile::createNativeFile(info.filePath()));
        if (copy)
            copy->flush();
        BenchResults results = readBenchResults(toPath(copy ? copy->fileName() : info.filePath()));
        const auto known = std::ranges::find(machines, results.computer, &BenchResults::computer);
        if (known == machines.end())
            machines.push_back(std::move(results));
        else
            known->points.insert(known->points.end(), results.points.begin(), results.points.end());
    }
    return machines;
}

QStringList whatGpusWouldTake(std::span<const BenchResults> machines, int64_t size, int64_t frames,
                              Precision precision, double cpuSeconds) {
    QStringList lines{"This PC took " + formatSi(cpuSeconds, "s", 2) +
                      (cpuSeconds < unnoticedSeconds ? ", so this job needs no GPU." : ".")};
    for (const BenchResults& machine : machines) {
        const SweepPoint* point = nearestOf(machine, size, frames, precision);
        if (point == nullptr)
            continue;
        // A job that is smaller than the measured one is mostly overhead, and takes as long.
        const double times =
            std::max(1.0, double(size) * double(frames) / (double(point->size) * double(point->batch)));
        lines << QString("%1 would take about %2, or %3 once the samples are on it, going by our %4 frames "
                         "of %5 points of 16-bit IQ.")
                     .arg(toQString(machine.gpu), formatSi(times * point->seconds, "s", 2),
                          formatSi(times * point->secondsWithoutTransfers, "s", 2), formatCount(point->batch),
                          formatCount(point->size));
    }
    return lines;
}

} // namespace sidelobe::ui
