#include "tests/reference/reference.h"

#include <algorithm>
#include <numeric>

namespace sidelobe::reference {
namespace {

using Frame = Frames::Frame;

std::vector<long double> powersOf(const FramesJob& job, std::vector<Number> points, bool removeMean) {
    const int64_t size = job.size();
    const Number mean =
        std::accumulate(points.begin(), points.end(), Number()) / static_cast<long double>(size);
    for (int64_t index = 0; index < size; ++index)
        points[index] =
            (points[index] - (removeMean ? mean : 0)) * static_cast<long double>(job.window[index]);
    const std::vector<Number> bins = dft(points);
    std::vector<long double> powers;
    for (int64_t bin = job.source.complex ? -(size / 2) : 0; std::ssize(powers) < job.bins(); ++bin) {
        const bool edge = !job.source.complex && 2 * bin % size == 0;
        powers.push_back(std::norm(bins[(bin + size) % size]) * (edge ? job.edgePowerScale : job.powerScale));
    }
    return powers;
}

Frame frameAt(const FramesJob& job, const std::vector<Number>& values, int64_t start) {
    const std::vector<Number> points(values.begin() + start, values.begin() + start + job.size());
    if (!std::all_of(points.begin(), points.end(),
                     [](Number point) { return std::isfinite(point.real() + point.imag()); }))
        return {};
    Frame frame{powersOf(job, points, false)};
    frame.total = std::accumulate(frame.powers.begin(), frame.powers.end(), 0.0L);
    if (job.removeMean)
        frame.powers = powersOf(job, points, true);
    return frame;
}

long double pooled(Pool pool, const std::vector<long double>& powers) {
    if (pool == Pool::Mean)
        return std::accumulate(powers.begin(), powers.end(), 0.0L) / powers.size();
    return pool == Pool::Max ? *std::max_element(powers.begin(), powers.end())
                             : *std::min_element(powers.begin(), powers.end());
}

double columnError(const PooledOutput& output, const std::vector<const Frame*>& frames,
                   std::span<const double> cells) {
    if (frames.empty())
        return std::all_of(cells.begin(), cells.end(), [](double cell) { return std::isnan(cell); })
                   ? 0
                   : HUGE_VAL;
    // The yardstick is pooled like the cells, so that a huge frame cannot excuse a wrong minimum.
    std::vector<long double> totals;
    totals.reserve(frames.size());
    for (const Frame* frame : frames)
        totals.push_back(frame->total);
    const long double total = pooled(output.pool, totals);

    double worst = 0;
    std::vector<long double> under;
    for (int64_t row = 0; row < output.rows(); ++row) {
        under.clear();
        for (const Frame* frame : frames)
            under.insert(under.end(), frame->powers.begin() + output.rowEdges[row],
                         frame->powers.begin() + output.rowEdges[row + 1]);
        const long double expected = pooled(output.pool, under);
        const long double difference =
            std::abs(std::sqrt(static_cast<long double>(cells[row])) - std::sqrt(expected));
        if (difference != 0)
            worst =
                std::isnan(difference) ? HUGE_VAL : std::max(worst, double(difference / std::sqrt(total)));
    }
    return worst;
}

/// Below each level's top there must be all powers that are clearly below it, and none that are clearly
/// above.
bool histogramIsRight(const PooledOutput& output, const std::vector<const Frame*>& frames,
                      std::span<const double> counts) {
    const Levels& levels = output.levels;
    for (int64_t row = 0; row < output.rows(); ++row) {
        double below = 0;
        for (int level = 0; level < levels.count; ++level) {
            below += counts[level * output.rows() + row];
            const double topDb = levels.lowDb + (levels.highDb - levels.lowDb) * (level + 1) / levels.count;
            const double top = level + 1 == levels.count ? HUGE_VAL : std::pow(10.0, topDb / 20);
            double least = 0;
            double most = 0;
            for (const Frame* frame : frames) {
                const long double margin = 1e-5L * std::sqrt(frame->total);
                for (int64_t bin = output.rowEdges[row]; bin < output.rowEdges[row + 1]; ++bin) {
                    least += std::sqrt(frame->powers[bin]) + margin < top ? 1 : 0;
                    most += std::sqrt(frame->powers[bin]) - margin < top ? 1 : 0;
                }
            }
            if (below < least || below > most || std::isnan(below))
                return false;
        }
    }
    return true;
}

bool envelopeIsRight(const FramesJob& job, const std::vector<Number>& values,
                     std::span<const double> envelope) {
    const double* got = envelope.data();
    for (int64_t column = 0; column < job.envelopeColumns(); ++column) {
        for (int part = 0; part < job.source.parts(); ++part) {
            long double low = NAN;
            long double high = NAN;
            for (int64_t at = job.envelopeEdges[column]; at < job.envelopeEdges[column + 1]; ++at) {
                const long double value = part == 0 ? values[at].real() : values[at].imag();
                low = std::isfinite(value) ? std::fmin(low, value) : low;
                high = std::isfinite(value) ? std::fmax(high, value) : high;
            }
            for (const long double expected : {low, high}) {
                const double value = *got++;
                const bool close = std::abs(value - expected) <= 1e-15 * std::abs(expected);
                if (std::isnan(expected) ? !std::isnan(value) : !close)
                    return false;
            }
        }
    }
    return true;
}

} // namespace

double framesError(const FramesJob& job, const std::vector<Number>& values, const FramesResult& result) {
    return envelopeIsRight(job, values, result.envelope()) ? Frames(job, values).errorOf(job, result)
                                                           : HUGE_VAL;
}

Frames::Frames(const FramesJob& job, const std::vector<Number>& values) {
    for (int64_t index = 0; index < job.grid.total() && !job.outputs.empty(); ++index)
        frames_.push_back(frameAt(job, values, job.grid.start(index)));
}

double Frames::errorOf(const FramesJob& job, const FramesResult& result) const {
    double worst = 0;
    for (size_t index = 0; index < job.outputs.size(); ++index) {
        const PooledOutput& output = job.outputs[index];
        for (int64_t column = 0; column < output.columns(); ++column) {
            std::vector<const Frame*> finite;
            for (int64_t frame = output.columnEdges[column]; frame < output.columnEdges[column + 1]; ++frame)
                if (!frames_[frame].powers.empty())
                    finite.push_back(&frames_[frame]);
            if (result.frameCounts(index)[column] != double(finite.size()))
                return HUGE_VAL;
            const auto cells = result.values(index);
            if (output.pool != Pool::Histogram)
                worst = std::max(
                    worst, columnError(output, finite, cells.subspan(column * output.rows(), output.rows())));
            else if (!histogramIsRight(output, finite, cells))
                return HUGE_VAL;
        }
    }
    return worst;
}

} // namespace sidelobe::reference
