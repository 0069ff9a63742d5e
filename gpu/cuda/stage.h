#pragma once

#include "core/compute/recipe.h"
#include "gpu/cuda/supply.h"
#include "gpu/kernels/recipe_parameters.h"

namespace sidelobe::gpu {

/// What the stages of one recipe share.
struct StageContext {
    StageContext(Supply& from, Precision of);

    Supply& supply;
    Device& device;
    Precision precision; ///< of the stages that are being made
    const Control& control;
    /// The points of one batch of FFTs. It depends on the memory limit alone, and so does the rounding.
    const int64_t batchPoints;
    /// How many samples a stage asks another for at a time, unless one FFT needs more.
    const int64_t pieceSamples;
    const double& progress;
    std::vector<size_t> stored; ///< the supply's numbers for the sources beneath
    Reach reach;                ///< of the job, if its source is not derived
    std::string path;           ///< of the filters' FFTs, as a report names it

    /// Stages take turns with the memory of their FFTs. Each raises this size before any is carved.
    size_t fftBytes = 0;
    std::byte* fftMemory = nullptr;
};

/// One source of a recipe on the device: a channel, or a step over other stages.
class Stage {
public:
    virtual ~Stage() = default;

    /// Lays out the arrays of this stage and those beneath it.
    virtual void carve(Carver& carver) = 0;
    /// Sends their tables, once they are carved.
    virtual void prepare() = 0;
    /// Queues the work for at most `capacity` samples. They last until the next call.
    virtual Samples fetch(int64_t first, int64_t end) = 0;
};

/// The source and the context must outlive the stage.
std::unique_ptr<Stage> stageOf(const SampleSource& source, int64_t capacity, StageContext& context,
                               bool forStep = false);

/// A stage that computes its samples, into an array of its own.
class StepStage : public Stage {
public:
    StepStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : source_(source), context_(context), capacity_(capacity) {}

    void carve(Carver& carver) final;
    void prepare() final;
    Samples fetch(int64_t first, int64_t end) override;

protected:
    void addInput(const SampleSource& input, int64_t capacity);

    virtual void carveTables(Carver& carver) = 0;
    virtual void sendTables() = 0;
    /// Queues as much of the start of `out` as its inputs have room for, and returns where that ends.
    virtual int64_t computeSome(Destination out) = 0;

    const SampleSource& source_;
    StageContext& context_;
    const int64_t capacity_;
    std::vector<std::unique_ptr<Stage>> inputs_;

private:
    double* results_ = nullptr;
};

std::unique_ptr<Stage> mapStage(const SampleSource& source, int64_t capacity, StageContext& context);
/// For another step, which takes samples of any encoding, it may hand on those of an input as they are.
std::unique_ptr<Stage> joinStage(const SampleSource& source, int64_t capacity, StageContext& context,
                                 bool forStep);
std::unique_ptr<Stage> processStage(const SampleSource& source, int64_t capacity, StageContext& context);
std::unique_ptr<Stage> filterStage(const SampleSource& source, int64_t capacity, StageContext& context);

} // namespace sidelobe::gpu
