#include "core/compute/cross_check.h"

#include "core/compute/relative_error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sidelobe {
namespace {

/// For each output, two more that pool all bins over the same columns: their mean and their greatest.
void addTotals(const std::vector<PooledOutput>& outputs, FramesJob& job) {
    for (const PooledOutput& output : outputs)
        for (const Pool pool : {Pool::Mean, Pool::Max})
            job.outputs.push_back(
                {pool, output.columnEdges, {0, job.bins()}, {}, output.powerScale, output.edgePowerScale});
}

/// Raises each column's root power to that of the outputs from addTotals(), which start at `firstTotal`.
void raiseToTotals(const FramesJob& job, const FramesResult& totals, size_t firstTotal,
                   std::vector<std::vector<double>>& roots) {
    for (size_t index = 0; index < roots.size(); ++index) {
        for (size_t column = 0; column < roots[index].size(); ++column) {
            double power = totals.values(firstTotal + 2 * index)[column] * double(job.bins());
            // A maximum carries the rounding of the strongest frame, which the mean frame may be far below.
            if (job.outputs[index].pool == Pool::Max)
                power = std::max(power, totals.values(firstTotal + 2 * index + 1)[column]);
            roots[index][column] = std::max(roots[index][column], std::sqrt(power));
        }
    }
}

/// A level's count may move to its neighbour by rounding, so only the counts of whole rows are compared.
bool sameRowTotals(std::span<const double> counts, std::span<const double> reference, int64_t rows) {
    std::vector<double> differences(rows);
    for (size_t cell = 0; cell < counts.size(); ++cell)
        differences[cell % rows] += counts[cell] - reference[cell];
    return std::all_of(differences.begin(), differences.end(),
                       [](double difference) { return difference == 0; });
}

template <class Real>
CrossCheck checkBlocks(Backend& reference, const TransformJob& job, const std::byte* in, const std::byte* out,
                       const Control& control) {
    CrossCheck worst{.limit = errorLimit(job.size, job.precision)};
    const int64_t step = std::max<int64_t>(1, (1 << 20) / job.size);
    for (int64_t first = 0; first < job.batch; first += step) {
        const TransformJob part{job.size, std::min(step, job.batch - first), job.inverse, Precision::Double};
        const auto* inputs = reinterpret_cast<const Real*>(in) + 2 * first * job.size;
        const auto* outputs = reinterpret_cast<const Real*>(out) + 2 * first * job.size;
        std::vector<double> expected(inputs, inputs + 2 * part.batch * job.size);
        auto* bytes = reinterpret_cast<std::byte*>(expected.data());
        reference.transform(part, bytes, bytes, {control.stop});
        for (int64_t block = 0; block < part.batch; ++block) {
            long double difference = 0;
            long double norm = 0;
            long double ownNorm = 0;
            for (int64_t at = 2 * block * job.size; at < 2 * (block + 1) * job.size; ++at) {
                const long double value = outputs[at];
                difference += (value - expected[at]) * (value - expected[at]);
                norm += static_cast<long double>(expected[at]) * expected[at];
                ownNorm += value * value;
            }
            // NaN or infinity in the input spoils the block on both sides.
            if (difference == 0 || (!std::isfinite(norm) && !std::isfinite(ownNorm)))
                continue;
            const auto error = double(std::sqrt(difference / norm));
            worst.keepWorst({std::isnan(error) ? HUGE_VAL : error, worst.limit, 0, first + block});
        }
        control.advance(double(first + part.batch) / double(job.batch));
    }
    return worst;
}

} // namespace

double errorLimit(int64_t size, Precision precision) {
    const double decades = std::log10(double(std::max<int64_t>(size, 1)));
    return precision == Precision::Single ? 2e-6 + 5e-7 * decades : 5e-15 + 5e-16 * decades;
}

void CrossCheck::keepWorst(const CrossCheck& other) {
    if (limit == 0 || other.error / other.limit > error / limit)
        *this = other;
}

double FramesReference::error(size_t output, int64_t column, int64_t row, double power) const {
    const size_t rows = result.values(output).size() / rootPower[output].size();
    const double expected = result.values(output)[column * rows + row];
    return relativeError(std::sqrt(power), std::sqrt(expected), rootPower[output][column]);
}

FramesReference computeReference(Backend& reference, const FramesJob& job, const Control& control) {
    FramesJob exact = job;
    exact.precision = Precision::Double;
    exact.forceFftw = true;
    addTotals(job.outputs, exact);
    FramesReference made{runFrames(reference, exact, control.part(0, job.removeMean ? 0.5 : 1))};
    for (size_t index = 0; index < job.outputs.size(); ++index) {
        const PooledOutput& output = job.outputs[index];
        std::vector<double>& roots = made.rootPower.emplace_back(output.columns());
        for (int64_t column = 0; column < output.columns() && output.pool == Pool::Max; ++column) {
            const auto cells = made.result.values(index).subspan(column * output.rows(), output.rows());
            roots[column] = std::sqrt(std::reduce(cells.begin(), cells.end()));
        }
    }
    raiseToTotals(job, made.result, job.outputs.size(), made.rootPower);
    // Rounding follows the power before detrending. But that can be the lesser, if the window hides a click.
    if (job.removeMean) {
        exact.removeMean = false;
        exact.outputs.clear();
        exact.envelopeEdges.clear();
        addTotals(job.outputs, exact);
        raiseToTotals(job, runFrames(reference, exact, control.part(0.5, 1)), 0, made.rootPower);
    }
    return made;
}

CrossCheck checkFrames(const FramesJob& job, std::span<const double> data, const FramesReference& reference) {
    const FramesLayout layout(job);
    const double limit = errorLimit(job.size(), job.precision);
    CrossCheck worst{.limit = limit};
    for (size_t index = 0; index < job.outputs.size(); ++index) {
        const PooledOutput& output = job.outputs[index];
        const auto values = layout.values[index].of(data);
        for (int64_t column = 0; column < output.columns(); ++column) {
            if (layout.frameCounts[index].of(data)[column] != reference.result.frameCounts(index)[column])
                worst.keepWorst({HUGE_VAL, limit, index, column});
            for (int64_t row = 0; row < output.rows() && output.pool != Pool::Histogram; ++row) {
                const double error =
                    reference.error(index, column, row, values[column * output.rows() + row]);
                worst.keepWorst({error, limit, index, column, row});
            }
        }
        if (output.pool == Pool::Histogram &&
            !sameRowTotals(values, reference.result.values(index), output.rows()))
            worst.keepWorst({HUGE_VAL, limit, index});
    }
    const auto envelope = layout.envelope.of(data);
    for (size_t at = 0; at < envelope.size(); ++at) {
        const double expected = reference.result.envelope()[at];
        worst.keepWorst({relativeError(envelope[at], expected, std::abs(expected)), limit, job.outputs.size(),
                         int64_t(at) / (2 * job.source.parts())});
    }
    return worst;
}

CrossCheck checkTransform(Backend& reference, const TransformJob& job, const std::byte* in,
                          const std::byte* out, const Control& control) {
    return job.precision == Precision::Single ? checkBlocks<float>(reference, job, in, out, control)
                                              : checkBlocks<double>(reference, job, in, out, control);
}

} // namespace sidelobe
