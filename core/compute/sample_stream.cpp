#include "core/compute/sample_stream.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// Whole FFTs, as many as threads can share evenly. One very long FFT is cut into pieces only for a back end
/// that keeps it, which then needs the memory itself.
int64_t pieceSamplesOf(const SampleSource& source, int streams, bool keepsWork) {
    const double most = std::max(double(1 << 22) / source.parts() / streams, 4.0);
    const double grain = std::ceil(costOf(source).grain);
    if (2 * grain > most)
        return int64_t(keepsWork ? most / 4 : std::min(grain, 1.5 * most));
    return int64_t(grain * double(std::bit_floor(uint64_t(most / grain))));
}

} // namespace

SampleStream::SampleStream(Backend& backend, const SampleSource& source, Precision precision, int64_t end,
                           const std::stop_token& stop, int streams)
    : backend_(backend), job_{.source = source,
                              .precision = precision,
                              .kept = streams == 1 ? &kept_ : nullptr},
      end_(end), streams_(streams), passOnStop_(stop, [this] { stop_.request_stop(); }) {}

SampleStream::~SampleStream() {
    stop_.request_stop();
    if (computing_.valid())
        computing_.wait();
}

void SampleStream::start(int64_t first) {
    const bool isFirst = ready_.values.empty();
    const int64_t samples = pieceSamplesOf(job_.source, streams_, streams_ == 1 && (isFirst || kept_));
    next_.range = {first, std::min(end_, (first / samples + 1) * samples)};
    job_.first = first;
    job_.count = next_.range.count();
    next_.values.resize(job_.resultSize());
    computing_ = std::async(streams_ == 1 ? std::launch::async : std::launch::deferred,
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
    if (streams_ == 1 && ready_.range.end < end_)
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
