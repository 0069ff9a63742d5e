#include "gpu/cuda/job_run.h"
#include "gpu/cuda/spectra_stage.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

class ProductsRun final : public JobRun {
public:
    ProductsRun(const ProductsJob& job, std::span<double> out, Supply& supply, int64_t segmentPoints)
        : device_(supply.device), job_(job), out_(out),
          spectra_(supply, job, segmentPoints), work_{.scale = job.binScale(),
                                                      .bins = job.bins(),
                                                      .pairs = int64_t(ProductsLayout(job).pairs),
                                                      .matrix = job.matrix ? 1 : 0,
                                                      .planes = int32_t(ProductsLayout(job).planes)} {
        // Where the pairs and bins are too few to fill the device, blocks share the segments too.
        const int64_t fillingBlocks = job.matrix ? 256 : 4096;
        const auto thatFit = int64_t(device_.memory.limitBytes() / 32 / out.size_bytes());
        work_.shares = int32_t(
            std::clamp<int64_t>(std::min(fillingBlocks / blocks(), thatFit), 1, spectra_.chunkSegments()));
    }

    void carve(Carver& carver) override {
        work_.sums = carver.take<double>(sumCount());
        work_.carries = carver.take<double>(job_.precision == Precision::Double ? sumCount() : 0);
        spectra_.carve(carver);
    }

    void prepare() override {
        spectra_.prepare();
        for (double* const array : {work_.sums, work_.carries})
            device_.stream.zero(array, array != nullptr ? sumCount() * sizeof(double) : 0);
    }

    std::optional<double> step(Turn& turn, bool /*takesTurns*/) override {
        const Stream& stream = device_.stream;
        if (done_ == job_.grid.count) {
            turn.computing.start(stream);
            device_.kernels.launchEach("finishProducts", std::ssize(out_), stream, work_);
            turn.computing.stop(stream);
            turn.download(out_, work_.sums, stream);
            return std::nullopt;
        }
        const int64_t frames = std::min(spectra_.chunkFrames(), job_.grid.count - done_);
        work_.in = spectra_.run(done_, frames, turn.computing);
        device_.kernels.launch(kernelName(job_.matrix ? "multiplyMatrix" : "multiplyPairs", job_.precision),
                               dim3(unsigned(blocks()), 1, work_.shares),
                               job_.matrix ? squareThreads : pairThreads, stream, work_);
        device_.kernels.launchEach("countFrames", 32 * work_.pairs, stream, work_);
        turn.computing.stop(stream);
        done_ += frames;
        return double(done_) / double(job_.grid.count);
    }

    bool finish() override { return !spectra_.transform().foundDwarfedFrames(); }
    std::optional<size_t> ring() const override { return spectra_.ring(); }
    std::string path() const override { return spectra_.transform().path(); }

private:
    size_t sumCount() const { return work_.shares * out_.size(); }

    /// Of one share.
    int64_t blocks() const {
        if (!job_.matrix)
            return work_.pairs * Kernels::blocksFor(work_.bins, pairThreads);
        const int64_t across =
            Kernels::blocksFor(std::ssize(job_.sources), squareSide(int(spectra_.transform().realBytes())));
        return across * (across + 1) / 2 * Kernels::blocksFor(work_.bins, squareBins);
    }

    Device& device_;
    const ProductsJob& job_;
    const std::span<double> out_;
    SpectraStage spectra_;
    ProductsWork work_;
    int64_t done_ = 0;
};

} // namespace

std::unique_ptr<JobRun> runOf(const ProductsJob& job, std::span<double> out, Supply& supply,
                              int64_t segmentPoints) {
    return std::make_unique<ProductsRun>(job, out, supply, segmentPoints);
}

} // namespace sidelobe::gpu
