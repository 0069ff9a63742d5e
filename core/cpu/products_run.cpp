// A step takes a group of channels through one stretch of frames. It makes their spectra, leaves them for the
// later groups, and multiplies them with those of the earlier channels. Each pair's sums are joined by one
// group's steps in the order of time, so they do not depend on the threads.

#include "core/cpu/job_run.h"
#include "core/cpu/segment_spectra.h"
#include "core/cpu/spares.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace sidelobe {
namespace {

/// The spectra of all the channels of a matrix that are kept at once.
constexpr int64_t keptBytes = 32 << 20;

template <class Real>
int64_t frameBytesOf(const ProductsJob& job) {
    return int64_t(sizeof(Real)) * BlockedSpectra<Real>::numbersFor(job.bins(), 1);
}

/// The spectra of two channels stay in L2.
template <class Real>
int segmentFramesOf(const ProductsJob& job) {
    int64_t frames = std::min<int64_t>(job.grid.count, job.grid.hop > job.size() ? 1 : mostSpectraFrames);
    frames = std::min(frames, (int64_t(1) << 18) / (job.size() * int64_t(sizeof(Real))));
    frames = std::min<int64_t>(frames, pieceFramesOf(job.sources.front(), job.size(), job.grid.hop));
    if (job.matrix)
        frames = std::min(frames, keptBytes / (frameBytesOf<Real>(job) * std::ssize(job.sources)));
    return int(std::max<int64_t>(frames, 1));
}

/// One, unless a filter works in longer blocks.
template <class Real>
int64_t stepSegmentsOf(const ProductsJob& job, int segmentFrames) {
    double grain = 0;
    for (const SampleSource& source : job.sources)
        grain = std::max(grain, costOf(source).grain);
    const int64_t bytes = std::min<int64_t>(4 << 20, keptBytes / (job.matrix ? std::ssize(job.sources) : 1));
    return std::max<int64_t>(
        std::min(int64_t(8 * grain) / job.grid.hop, bytes / frameBytesOf<Real>(job)) / segmentFrames, 1);
}

/// The outputs of a group share each fetch of an input's spectra. The last group has the most pairs, and must
/// not hold the threads up.
size_t groupSourcesOf(const ProductsJob& job, size_t threads) {
    return job.matrix ? std::clamp<size_t>(job.sources.size() / (4 * threads), 1, 4) : 1;
}

template <class Real>
class ProductsRun final : public JobRun {
public:
    ProductsRun(const ProductsJob& job, std::span<double> out, const RunContext& context)
        : job_(job), layout_(job), out_(out), stop_(context.stop), plan_(job, segmentFramesOf<Real>(job)),
          stepFrames_(plan_.slots * stepSegmentsOf<Real>(job, plan_.slots)),
          groupSources_(groupSourcesOf(job, context.threads)), workers_(context.threads),
          joinedFrames_(groups_) {
        std::ranges::fill(out, 0);
        if (std::is_same_v<Real, double> && job.grid.count > plan_.slots)
            carries_.resize(out.size());
    }

    Step take() override {
        const size_t group = takenSteps_ % groups_;
        const int64_t firstFrame = takenFrames();
        if (firstFrame >= job_.grid.count)
            return {};
        ++takenSteps_;
        if (group == 0)
            stretch_ = std::make_shared<Stretch>(job_.matrix ? job_.sources.size() : 1);
        const bool isLast = group + 1 == groups_;
        return [this, group, firstFrame, stretch = isLast ? std::move(stretch_) : stretch_](int thread) {
            if (!workers_[thread])
                workers_[thread] = std::make_unique<Worker>(plan_, stop_);
            const double before = workers_[thread]->maker.readSeconds();
            step(*workers_[thread], group, firstFrame, *stretch);
            return workers_[thread]->maker.readSeconds() - before;
        };
    }

    double taken() const override { return std::min(double(takenFrames()) / double(job_.grid.count), 1.0); }

    void leave(int thread) override {
        workers_[thread].reset();
        spares_.clear();
    }

    int64_t stepSamples() const override { return (stepFrames_ - 1) * job_.grid.hop + job_.size(); }
    const char* path() const override { return plan_.ffts[job_.sources.front().parts() - 1]->path(); }

    void abandon() override {
        const std::scoped_lock lock(mutex_);
        abandoned_ = true;
        advanced_.notify_all();
    }

    void finish() override {
        const BinScale bins = job_.binScale();
        for (size_t pair = 0; pair < layout_.pairs; ++pair) {
            const double frames = out_[layout_.frameCount(pair)];
            for (size_t index = 0; index < layout_.planes; ++index) {
                const std::span<double> plane = layout_.plane(pair, index).of(out_);
                std::rotate(plane.begin(), plane.begin() + fftBin(0, bins), plane.end());
                for (int64_t bin = 0; bin < std::ssize(plane); ++bin)
                    plane[bin] = finishCell(Pool::Mean, plane[bin] * binFactor(bin, bins), frames, 1);
            }
        }
    }

private:
    using Spectra = std::vector<std::shared_ptr<SegmentSpectra<Real>>>; ///< of a step, by segment
    /// The spectra of the channels that others are multiplied with. Each is empty until it is made.
    using Stretch = std::vector<Spectra>;

    struct Worker {
        Worker(const SpectraPlan<Real>& plan, const std::stop_token& stop)
            : maker(plan, stop), sums(BlockedSpectra<Real>::numbersFor(plan.bins, 2)) {}

        SpectraMaker<Real> maker;
        FftArray<Real> sums;
    };

    int64_t takenFrames() const { return int64_t(takenSteps_ / groups_) * stepFrames_; }

    void step(Worker& worker, size_t group, int64_t firstFrame, Stretch& stretch) {
        const int64_t endFrame = std::min(firstFrame + stepFrames_, job_.grid.count);
        const auto framesFrom = [&](int64_t first) {
            return int(std::min<int64_t>(plan_.slots, endFrame - first));
        };
        const size_t firstSource = group * groupSources_;
        const size_t endSource = std::min(firstSource + groupSources_, job_.sources.size());
        Stretch own(endSource - firstSource);
        for (size_t source = firstSource; source < endSource; ++source)
            for (int64_t first = firstFrame; first < endFrame; first += plan_.slots)
                worker.maker.make(
                    source, first, framesFrom(first),
                    *own[source - firstSource].emplace_back(spares_.take(plan_.bins, plan_.slots)));

        std::unique_lock lock(mutex_);
        if (firstSource < stretch.size()) {
            std::ranges::copy(own, stretch.begin() + firstSource);
            advanced_.notify_all();
        }
        const size_t inputs = job_.matrix ? endSource : std::min<size_t>(firstSource, 1);
        advanced_.wait(lock, [&] {
            return abandoned_ || (joinedFrames_[group] == firstFrame &&
                                  std::none_of(stretch.begin(), stretch.begin() + inputs,
                                               [](const Spectra& spectra) { return spectra.empty(); }));
        });
        if (abandoned_)
            return;
        lock.unlock();
        for (size_t segment = 0; segment < own.front().size(); ++segment) {
            const int frames = framesFrom(firstFrame + segment * plan_.slots);
            for (size_t input = 0; input < inputs; ++input)
                for (size_t output = std::max(input, firstSource); output < endSource; ++output)
                    multiply(*stretch[input][segment], *own[output - firstSource][segment], frames,
                             job_.placeOf({input, output}), worker.sums.data());
        }
        lock.lock();
        joinedFrames_[group] = endFrame;
        advanced_.notify_all();
    }

    /// Joins the frames to the pair's sums, in runs that have the same scales. NaN equals no scale.
    void multiply(const SegmentSpectra<Real>& x, const SegmentSpectra<Real>& y, int frames, size_t pair,
                  Real* sums) {
        const int64_t planeSize = BlockedSpectra<Real>::numbersFor(plan_.bins, 1) / 2;
        for (int first = 0, end = 1; first < frames; first = end++) {
            const double a = x.scales[first];
            const double b = y.scales[first];
            if (std::isnan(a) || std::isnan(b))
                continue;
            while (end < frames && x.scales[end] == a && y.scales[end] == b)
                ++end;
            loops_.multiply({x.data.data(), plan_.slots, first}, {y.data.data(), plan_.slots, first},
                            end - first, plan_.bins, !job_.matrix, sums);
            const std::array scales{a * b, a * b, a * a, b * b};
            for (size_t plane = 0; plane < layout_.planes; ++plane) {
                const size_t offset = layout_.plane(pair, plane).offset;
                loops_.addScaled(sums + plane * planeSize, plan_.bins, scales[plane], &out_[offset],
                                 carries_.empty() ? nullptr : &carries_[offset]);
            }

            out_[layout_.frameCount(pair)] += end - first;
        }
    }

    const ProductsJob& job_;
    const ProductsLayout layout_;
    const std::span<double> out_;
    const std::stop_token stop_;
    const SpectraPlan<Real> plan_;
    const int64_t stepFrames_;
    const size_t groupSources_;
    const size_t groups_ = (job_.sources.size() + groupSources_ - 1) / groupSources_;
    const Loops<Real>& loops_ = loopsFor<Real>();
    std::vector<double> carries_; ///< of Kahan's sums, which single precision does not need
    std::vector<std::unique_ptr<Worker>> workers_;

    Spares<SegmentSpectra<Real>> spares_;
    size_t takenSteps_ = 0;
    std::shared_ptr<Stretch> stretch_;

    std::mutex mutex_;
    std::condition_variable advanced_;
    std::vector<int64_t> joinedFrames_; ///< for each group
    bool abandoned_ = false;
};

} // namespace

std::unique_ptr<JobRun> runOf(const ProductsJob& job, std::span<double> out, RunContext& context) {
    if (job.precision == Precision::Single)
        return std::make_unique<ProductsRun<float>>(job, out, context);
    return std::make_unique<ProductsRun<double>>(job, out, context);
}

} // namespace sidelobe
