#include "core/cpu/frame_worker.h"
#include "core/cpu/job_run.h"

#include <utility>

namespace sidelobe {
namespace {

template <class Real>
std::shared_ptr<const FramePlan<Real>> planFor(const FramesJob& job, RunContext& context) {
    if (job.outputs.empty())
        return nullptr;
    const FramesJob* last = std::exchange(context.lastJob, &job);
    if (last == nullptr || last->precision != job.precision || last->source.complex != job.source.complex ||
        last->forceFftw != job.forceFftw || last->window != job.window)
        context.lastPlan =
            std::make_shared<const FramePlan<Real>>(job.window, job.source.complex, job.forceFftw);
    return std::static_pointer_cast<const FramePlan<Real>>(context.lastPlan);
}

template <class Real>
class FramesRun final : public JobRun {
public:
    FramesRun(const FramesJob& job, std::span<double> out, RunContext& context)
        : shared_{job, planFor<Real>(job, context), context.stop}, queue_(job, out, context.threads),
          workers_(context.threads) {
        if (!job.source.recipe)
            shared_.reader.emplace(job.source);
    }

    Step take() override {
        std::optional<ChunkQueue::Task> next = queue_.take();
        if (!next)
            return {};
        taken_ = next->chunk.progress;
        return [this, task = std::move(*next)](int thread) {
            auto& worker = workers_[thread];
            if (!worker)
                worker = std::make_unique<FrameWorker<Real>>(shared_, queue_);
            const double before = worker->readSeconds();
            queue_.deliver(task, worker->run(task.chunk));
            return worker->readSeconds() - before;
        };
    }

    void leave(int thread) override {
        if (const auto worker = std::move(workers_[thread]))
            queue_.addHistograms(worker->histograms());
        shared_.spares.clear();
    }

    double taken() const override { return taken_; }
    void abandon() override { queue_.abandon(); }
    void finish() override { queue_.finish(); }
    int64_t stepSamples() const override { return queue_.stepSamples(); }
    const char* path() const override { return shared_.plan ? shared_.plan->path() : ""; }

private:
    SharedFrames<Real> shared_;
    ChunkQueue queue_;
    std::vector<std::unique_ptr<FrameWorker<Real>>> workers_;
    double taken_ = 0;
};

} // namespace

std::unique_ptr<JobRun> runOf(const FramesJob& job, std::span<double> out, RunContext& context) {
    if (job.precision == Precision::Single)
        return std::make_unique<FramesRun<float>>(job, out, context);
    return std::make_unique<FramesRun<double>>(job, out, context);
}

} // namespace sidelobe
