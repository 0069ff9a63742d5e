#include "core/compute/sample_stream.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// Whole FFTs, as many as threads can share evenly.
int64_t pieceSamplesOf(const SampleSource& source, int streams) {
    const double most = std::max(double(1 << 22) / source.parts() / streams, 4.0);
    const double grain = std::ceil(costOf(source).grain);
    return int64_t(2 * grain > most ? most / 4 : grain * double(std::bit_floor(uint64_t(most / grain))));
}

} // namespace

SampleStream::SampleStream(Backend& backend, const SampleSource& source, Precision precision, int64_t end,
                           const std::stop_token& stop, int streams)
    : backend_(backend), job_{.source = source,
                              .precision = precision,
                              .kept = streams == 1 ? &kept_ : nullptr},
      end_(end), alone_(streams == 1), pieceSamples_(pieceSamplesOf(source, streams)),
      passOnStop_(stop, [this] { stop_.request_stop(); }) {}

SampleStream::~SampleStream() {
    stop_.request_stop();
    if (computing_.valid())
        computing_.wait();
}

void SampleStream::start(int64_t first) {
    next_.range = {first, std::min(end_, (first / pieceSamples_ + 1) * pieceSamples_)};
    job_.first = first;
    job_.count = next_.range.count();
    next_.values.resize(job_.resultSize());
    computing_ = std::async(alone_ ? std::launch::async : std::launch::deferred,
                            [this] { return backend_.samples(job_, next_.values, {stop_.get_token()}); });
}

void SampleStream::moveTo(int64_t first) {
    if (first >= end_)
        throw std::out_of_range("A read reaches past the end of the stream.");
    if (computing_.valid() && (first < next_.range.first || first >= next_.range.end))
        report_.add(computing_.get());
    if (!computing_.valid())
        start(first);
    report_.add(computing_.get());
    std::swap(ready_, next_);
    if (alone_ && ready_.range.end < end_)
        start(ready_.range.end);
}

void SampleStream::read(int64_t first, std::span<double> out) {
    const int parts = job_.source.parts();
    while (!out.empty()) {
        if (first < ready_.range.first || first >= ready_.range.end)
            moveTo(first);
        const int64_t count = std::min(std::ssize(out) / parts, ready_.range.end - first);
        std::copy_n(&ready_.values[(first - ready_.range.first) * parts], count * parts, out.begin());
        out = out.subspan(count * parts);
        first += count;
    }
}

} // namespace sidelobe
