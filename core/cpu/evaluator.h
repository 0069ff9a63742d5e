#pragma once

#include "core/compute/control.h"
#include "core/compute/pool.h"
#include "core/compute/recipe.h"
#include "core/compute/values.h"

namespace sidelobe {

/// What the evaluators of one thread share.
struct Evaluation {
    Precision precision = Precision::Single; ///< of the evaluators that are being made
    std::stop_token stop;
    double readSeconds = 0;
};

/// Reads or computes one source for one thread. It is quickest when each read follows the last.
class Evaluator {
public:
    virtual ~Evaluator() = default;
    /// A recipe's results come before the source's zero and gain, and a file's numbers after them.
    virtual void read(int64_t first, std::span<double> out) = 0;
};

/// Gives the values of a source, and keeps the last, so that ranges which overlap are computed once.
class SlidingWindow {
public:
    /// Both must outlive the window.
    SlidingWindow(const SampleSource& source, Evaluation& evaluation);

    /// Valid until the next call. The range may reach past the ends, where the channel is mirrored.
    std::span<const double> view(int64_t first, int64_t end);
    /// Without a copy, for a range inside the channel.
    void read(int64_t first, std::span<double> out);

private:
    std::span<const double> viewInside(IndexRange range);

    const SampleSource& source_;
    const int64_t count_;
    std::unique_ptr<Evaluator> evaluator_;
    Values held_;
    IndexRange heldRange_;
    Values mirror_;
};

/// How many samples a thread should take at a time.
int64_t chunkSamplesOf(const SampleSource& source);

/// Each thread holds a few arrays of the size of every FFT, so very large ones get fewer threads.
int threadsThatFit(int threads, const SampleSource& source);

std::unique_ptr<Evaluator> mapEvaluator(const SampleSource& source, Evaluation& evaluation);
std::unique_ptr<Evaluator> processEvaluator(const SampleSource& source, Evaluation& evaluation);
std::unique_ptr<Evaluator> filterEvaluator(const SampleSource& source, Evaluation& evaluation);

} // namespace sidelobe
