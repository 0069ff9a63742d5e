#include "tests/reference/reference.h"

#include <algorithm>
#include <numeric>

namespace sidelobe::reference {
namespace {

struct Frame {
    std::vector<Number>
        bins;              ///< ascending, and times the root of their scale; empty if a sample is not finite
    long double total = 0; ///< before detrending
};

std::vector<Number> binsOf(const ProductsJob& job, std::vector<Number> points, bool removeMean) {
    const int64_t size = job.size();
    const Number mean =
        std::accumulate(points.begin(), points.end(), Number()) / static_cast<long double>(size);
    for (int64_t index = 0; index < size; ++index)
        points[index] =
            (points[index] - (removeMean ? mean : 0)) * static_cast<long double>(job.window[index]);
    const std::vector<Number> all = dft(points);
    const bool twoSided = job.complex();
    std::vector<Number> bins;
    for (int64_t bin = twoSided ? -(size / 2) : 0; bin <= (twoSided ? (size - 1) / 2 : size / 2); ++bin) {
        const long double scale = !twoSided && 2 * bin % size == 0 ? job.edgePowerScale : job.powerScale;
        bins.push_back(all[(bin + size) % size] * std::sqrt(scale));
    }
    return bins;
}

std::vector<Frame> framesOf(const ProductsJob& job, const std::vector<Number>& values) {
    std::vector<Frame> frames(job.grid.count);
    for (int64_t index = 0; index < job.grid.count; ++index) {
        const auto first = values.begin() + job.grid.firstSample + index * job.grid.hop;
        const std::vector<Number> points(first, first + job.size());
        if (!std::ranges::all_of(points,
                                 [](Number point) { return std::isfinite(point.real() + point.imag()); }))
            continue;
        Frame& frame = frames[index];
        frame.bins = binsOf(job, points, false);
        for (const Number bin : frame.bins)
            frame.total += std::norm(bin);
        if (job.removeMean)
            frame.bins = binsOf(job, points, true);
    }
    return frames;
}

/// Solves difference = e (sqrt(Tx Py) + sqrt(Ty Px)) + e^2 sqrt(Tx Ty) for e.
double errorOf(long double difference, long double px, long double py, long double tx, long double ty) {
    if (difference == 0)
        return 0;
    const long double linear = std::sqrt(tx * py) + std::sqrt(ty * px);
    const long double root = std::sqrt(linear * linear + 4 * std::sqrt(tx * ty) * difference);
    const auto error = double(2 * difference / (linear + root));
    return std::isnan(error) ? HUGE_VAL : error;
}

double pairError(const std::vector<Frame>& x, const std::vector<Frame>& y, const ProductsResult& result,
                 size_t pair) {
    std::vector<size_t> shared;
    for (size_t frame = 0; frame < x.size(); ++frame)
        if (!x[frame].bins.empty() && !y[frame].bins.empty())
            shared.push_back(frame);
    if (result.frames(pair) != std::ssize(shared))
        return HUGE_VAL;
    const auto mean = [&](const auto& term) {
        decltype(term(x[0], y[0])) sum = 0;
        for (const size_t frame : shared)
            sum += term(x[frame], y[frame]);
        return sum / static_cast<long double>(shared.size());
    };
    const long double tx = mean([](const Frame& a, const Frame&) { return a.total; });
    const long double ty = mean([](const Frame&, const Frame& b) { return b.total; });
    double worst = 0;
    for (size_t bin = 0; bin < result.layout.bins; ++bin) {
        const std::complex<double> given = result.product(pair, bin);
        if (shared.empty()) {
            worst = std::isnan(given.real()) && std::isnan(given.imag()) ? worst : HUGE_VAL;
            continue;
        }
        const long double px = mean([&](const Frame& a, const Frame&) { return std::norm(a.bins[bin]); });
        const long double py = mean([&](const Frame&, const Frame& b) { return std::norm(b.bins[bin]); });
        const Number product =
            mean([&](const Frame& a, const Frame& b) { return std::conj(a.bins[bin]) * b.bins[bin]; });
        worst = std::max(worst, errorOf(std::abs(Number(given) - product), px, py, tx, ty));
        if (result.layout.planes > 2)
            worst = std::max({worst, errorOf(std::abs(result.plane(pair, 2)[bin] - px), px, px, tx, tx),
                              errorOf(std::abs(result.plane(pair, 3)[bin] - py), py, py, ty, ty)});
    }
    return worst;
}

} // namespace

double productsError(const ProductsJob& job, const std::vector<std::vector<Number>>& values,
                     const ProductsResult& result) {
    std::vector<std::vector<Frame>> frames;
    frames.reserve(values.size());
    for (const std::vector<Number>& channel : values)
        frames.push_back(framesOf(job, channel));
    double worst = 0;
    size_t pair = 0;
    for (size_t output = job.matrix ? 0 : 1; output < frames.size(); ++output)
        for (size_t input = 0; input < (job.matrix ? output + 1 : 1); ++input)
            worst = std::max(worst, pairError(frames[input], frames[output], result, pair++));
    return pair == result.layout.pairs ? worst : HUGE_VAL;
}

} // namespace sidelobe::reference
