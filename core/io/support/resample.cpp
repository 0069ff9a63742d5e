#include "core/io/support/resample.h"

#include "core/signal/block_reader.h"

#include <array>
#include <cmath>
#include <complex>

namespace sidelobe::io {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr int64_t blockSamples = 1 << 15;

struct Point {
    double seconds = missing;
    std::complex<double> value{missing, missing};
};

/// Gives the samples that have a value and a time later than the one before; after them, missing points.
class PointReader {
public:
    PointReader(const SampleSource& seconds, const SampleSource& values)
        : seconds_(seconds), values_(values), total_(std::min(seconds.sampleCount(), values.sampleCount())) {}

    Point next() {
        const size_t parts = size_t(values_.source().parts());
        for (; index_ < total_; ++index_) {
            const size_t at = size_t(index_ % blockSamples);
            if (at == 0) {
                times_.resize(size_t(std::min(blockSamples, total_ - index_)));
                numbers_.resize(times_.size() * parts);
                seconds_.readValues(index_, times_);
                values_.readValues(index_, numbers_);
            }
            const Point point{times_[at], {numbers_[at * parts], parts == 2 ? numbers_[at * 2 + 1] : 0}};
            if (point.seconds > latest_ &&
                std::isfinite(point.seconds + point.value.real() + point.value.imag())) {
                latest_ = point.seconds;
                ++index_;
                return point;
            }
        }
        return {};
    }

private:
    BlockReader seconds_;
    BlockReader values_;
    int64_t total_;
    int64_t index_ = 0;
    double latest_ = -std::numeric_limits<double>::infinity();
    std::vector<double> times_;
    std::vector<double> numbers_;
};

/// Between points 1 and 2: the cubic through all four, or a line where uneven steps would make that
/// overshoot.
std::complex<double> interpolate(const std::array<Point, 4>& points, double seconds, const EvenGrid& grid) {
    const double width = points[2].seconds - points[1].seconds;
    for (const Point& point : {points[1], points[2]})
        if (std::abs(seconds - point.seconds) * grid.rateHz < 1e-5)
            return point.value;
    if (!(width <= grid.longestBridgeSeconds))
        return Point().value;
    const bool balanced = points[1].seconds - points[0].seconds > width / 3.5 &&
                          points[3].seconds - points[2].seconds > width / 3.5;
    const std::span used = balanced ? std::span<const Point>(points) : std::span<const Point>(&points[1], 2);
    std::complex<double> sum;
    for (const Point& point : used) {
        double weight = 1;
        for (const Point& other : used)
            if (&other != &point)
                weight *= (seconds - other.seconds) / (point.seconds - other.seconds);
        sum += weight * point.value;
    }
    return sum;
}

} // namespace

SampleSource resampled(Input& input, const SampleSource& seconds, const SampleSource& values,
                       const EvenGrid& grid) {
    const int64_t start = input.cache.size();
    PointReader reader(seconds, values);
    std::array<Point, 4> points{Point(), Point(), reader.next(), reader.next()};
    std::vector<double> block;
    for (int64_t index = 0; index < grid.count; ++index) {
        const double time = grid.firstSeconds + double(index) / grid.rateHz;
        while (points[2].seconds < time)
            points = {points[1], points[2], points[3], reader.next()};
        const std::complex<double> value = interpolate(points, time, grid);
        block.push_back(value.real());
        if (values.complex)
            block.push_back(value.imag());
        if (std::ssize(block) >= blockSamples || index + 1 == grid.count) {
            input.control.throwIfStopped();
            input.cache.append(std::as_bytes(std::span(block)));
            block.clear();
        }
    }
    return interleavedSource(input.cache.path(), {NumberType::F64}, values.complex, start, grid.count);
}

} // namespace sidelobe::io
