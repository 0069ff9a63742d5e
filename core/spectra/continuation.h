#pragma once

#include "core/dsp/prediction/continuation.h"
#include "core/signal/block_reader.h"

#include <array>
#include <atomic>
#include <future>

namespace sidelobe {

/// The values of a range inside a stretch, with the holes bridged. A stretch holds no gap.
std::vector<double> readBridged(const BlockReader& reader, SampleRange stretch, SampleRange range);

/// A stretch with its holes bridged, which goes on by prediction for `reach` samples past each end. An end is
/// predicted when it is first needed.
class ContinuedStretch {
public:
    enum Side { Start, End };

    /// The reader must outlive it.
    ContinuedStretch(const BlockReader& reader, SampleRange stretch, int64_t reach,
                     const std::stop_token& stop = {})
        : reader_(reader), stretch_(stretch), reach_(reach), onStop_(stop, [this] { stop_.request_stop(); }) {
    }
    /// Stops the predictions that were not waited for.
    ~ContinuedStretch() { stop_.request_stop(); }

    std::vector<double> read(SampleRange range);
    /// That of the start runs backwards in time.
    const Continuation& continuation(Side side);
    /// Starts to predict both ends on threads of their own, unless that is under way or another stretch has
    /// those threads. The stretch may yet turn out to hold gaps.
    void predictAhead();

    const BlockReader& reader() const { return reader_; }
    SampleRange range() const { return stretch_; }

private:
    struct GiveBack {
        void operator()(std::atomic_flag* taken) const { taken->clear(); }
    };

    SampleRange pastOf(Side side) const;
    Continuation continuationOf(Side side, std::vector<double> past) const;

    const BlockReader& reader_;
    SampleRange stretch_;
    int64_t reach_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> onStop_;
    std::array<std::optional<Continuation>, 2> continuations_;
    std::unique_ptr<std::atomic_flag, GiveBack> threads_;
    std::array<std::future<std::optional<Continuation>>, 2> ahead_; ///< none for a past with missing samples
};

} // namespace sidelobe
