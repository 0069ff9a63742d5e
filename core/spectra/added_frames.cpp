#include "core/spectra/added_frames.h"

#include "core/compute/schedule.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

/// Where more was taken off a row than it held, the rows beside it hold that much too many: a signal that
/// began shortly before an end was continued, and became narrower than it is. This turns each such dip and
/// its rims into one hump of the same power.
void fillDips(std::span<double> powers, const RowEdges& rowEdges) {
    const int64_t rows = std::ssize(powers);
    const auto widthOf = [&](int64_t row) { return double(rowEdges[row + 1] - rowEdges[row]); };
    for (int64_t row = 0; row < rows; ++row) {
        if (!(powers[row] < 0))
            continue;
        int64_t first = row;
        int64_t end = row;
        double sum = 0;
        for (; end < rows && powers[end] < 0; ++end)
            sum += powers[end] * widthOf(end);
        const double lack = -sum;
        const auto mean = [&] { return sum / double(rowEdges[end] - rowEdges[first]); };
        const auto rims = [&] {
            const double below = first > 0 ? powers[first - 1] : end < rows ? powers[end] : 0;
            const double above = end < rows ? powers[end] : below;
            return std::pair{std::min(below, above), std::max(below, above)};
        };
        // A rim that is far higher than the dip is deep belongs to something else.
        while ((first > 0 || end < rows) &&
               (sum < 0 || (mean() < rims().first && rims().second < 4 * lack))) {
            for (const int64_t next : {first - 1, end})
                sum += next >= 0 && next < rows ? powers[next] * widthOf(next) : 0;
            first = std::max<int64_t>(first - 1, 0);
            end = std::min(end + 1, rows);
        }
        const double level = std::max(mean(), 0.0);
        const double base = std::clamp(rims().first, 0.0, level);
        for (row = first; row < end; ++row) {
            const double phase = 2 * std::numbers::pi * (double(row - first) + 0.5) / double(end - first);
            powers[row] = level - (end - first > 1 ? (level - base) * std::cos(phase) : 0);
        }
        --row;
    }
}

} // namespace

AddedFrames::AddedFrames(Backend& backend, const FramesJob& job, const std::vector<size_t>& untouched,
                         FramesResult& result, const Control& control)
    : backend_(backend), job_(job), result_(result), control_{control.stop}, frames_{job.grid.total(), 0} {
    for (size_t output = 0; output < job.outputs.size(); ++output) {
        if (std::ranges::count(untouched, output) > 0)
            continue;
        outputs_.push_back(output);
        const std::vector<int64_t>& edges = job.outputs[output].columnEdges;
        frames_ = {std::min(frames_.first, edges.front()), std::max(frames_.end, edges.back())};
    }
}

bool AddedFrames::hasMean() const {
    return std::ranges::any_of(outputs_,
                               [&](size_t output) { return job_.outputs[output].pool == Pool::Mean; });
}

void AddedFrames::add(std::span<const double> values, std::span<const AddedFrame> frames) {
    FramesJob& own = ownJob_ ? *ownJob_ : ownJob_.emplace(job_);
    own.source = memorySource(values, job_.source.complex);
    own.grid = {.hop = job_.grid.hop, .count = std::ssize(frames)};
    own.envelopeEdges.clear();
    own.outputs.clear();
    const int64_t firstHeld = std::ranges::find_if(frames, &AddedFrame::held) - frames.begin();
    const int64_t held = std::ranges::count_if(frames, &AddedFrame::held);
    std::vector<size_t> served;
    for (const size_t output : outputs_) {
        const Pool pool = job_.outputs[output].pool;
        if (pool != Pool::Mean && held == 0)
            continue;
        served.push_back(output);
        own.outputs.push_back({pool,
                               pool == Pool::Histogram ? std::vector{firstHeld, firstHeld + held}
                                                       : evenEdges(0, own.grid.count, own.grid.count),
                               job_.outputs[output].rowEdges, job_.outputs[output].levels});
    }
    const FramesResult made = runFrames(backend_, own, control_);
    report_.add(made.report);

    for (size_t index = 0; index < served.size(); ++index) {
        const std::span<const double> powers = made.values(index);
        const int64_t rows = own.outputs[index].rows();
        if (own.outputs[index].pool == Pool::Histogram) {
            const std::span<double> cells = result_.layout.values[served[index]].of(result_.data);
            double& count = countOf(served[index], 0);
            for (size_t cell = 0; cell < cells.size(); ++cell)
                cells[cell] = powers[cell] + (count > 0 ? cells[cell] : 0);
            count += double(held);
            continue;
        }
        for (int64_t frame = 0; frame < own.grid.count; ++frame)
            join(served[index], frames[frame], powers.subspan(frame * rows, rows));
    }
}

void AddedFrames::join(size_t output, const AddedFrame& frame, std::span<const double> powers) {
    const Pool pool = job_.outputs[output].pool;
    const int64_t column = columnOf(job_.outputs[output].columnEdges, frame.place);
    if (column < 0)
        return;
    if (pool == Pool::Mean) {
        Sum& sum = sums_[{output, column}];
        sum.powers.resize(powers.size());
        for (size_t row = 0; row < powers.size(); ++row)
            sum.powers[row] += frame.factor * powers[row];
        sum.weight += frame.weight;
    } else if (frame.held) {
        const std::span<double> cells = cellsOf(output, column);
        for (size_t row = 0; row < powers.size(); ++row)
            cells[row] =
                pool == Pool::Max ? std::fmax(cells[row], powers[row]) : std::fmin(cells[row], powers[row]);
        ++countOf(output, column);
    }
}

JobReport AddedFrames::finish() {
    for (const auto& [key, sum] : sums_) {
        const auto [output, column] = key;
        double& count = countOf(output, column);
        const double total = count + sum.weight;
        if (total <= 0)
            continue;
        const std::span<double> cells = cellsOf(output, column);
        for (size_t row = 0; row < cells.size(); ++row)
            cells[row] = (count > 0 ? cells[row] * (count / total) : 0) + sum.powers[row] / total;
        count = total;
        fillDips(cells, job_.outputs[output].rowEdges);
    }
    sums_.clear();
    return report_;
}

std::span<double> AddedFrames::cellsOf(size_t output, int64_t column) const {
    const int64_t rows = job_.outputs[output].rows();
    return result_.layout.values[output].of(result_.data).subspan(column * rows, rows);
}

double& AddedFrames::countOf(size_t output, int64_t column) const {
    return result_.layout.frameCounts[output].of(result_.data)[column];
}

} // namespace sidelobe
