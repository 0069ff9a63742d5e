#pragma once

#include "core/compute/bytecode.h"
#include "core/compute/filtering.h"
#include "core/compute/pool.h"
#include "core/compute/processor.h"
#include "core/signal/sample_source.h"

#include <array>
#include <variant>

namespace sidelobe {

inline constexpr int64_t maxTaps = int64_t(1) << 21;
/// Of one source, counting a step once for each use. Joins do not count, and may be twice as many.
inline constexpr int maxRecipeSteps = 128;

/// The `map` operation: bytecode that gives each sample from the inputs' samples of that number.
struct MapStep {
    std::vector<Instruction> code;
    std::array<uint8_t, 2> results{}; ///< the registers that I and Q end in

    int registers() const;
    /// How many samples past its own it loads.
    int ahead() const;
};

/// Gives its one input as it is.
MapStep copyStep(bool complex);

/// The `filter` operation by FFT: y[m] is the sum of taps[k] x[m down + delay - k]. An output whose taps
/// reach NaN or infinity is NaN.
struct ConvolveStep {
    std::vector<double> taps; ///< I and Q in turn, if they are complex
    bool complexTaps = false;
    int64_t delay = 0;
    int64_t down = 1;

    /// The gain at 0 Hz, as I and Q.
    std::array<double, 2> tapSum() const;
    int64_t tapCount() const { return std::ssize(taps) / (complexTaps ? 2 : 1); }
};

/// The `filter` operation for any ratio of rates, summed directly.
struct ResampleStep {
    Polyphase polyphase;
    std::vector<double> taps;
};

/// Gives the samples from `first` on of one input, or of three that are laid end to end. The outer two then
/// have no inputs of their own.
struct JoinStep {
    int64_t first = 0;
};

/// The `process` operation, which processed() sets up.
struct ProcessStep {
    Processor processor;
    Cells cells;
    /// The state at the start of every cell, with I and Q in turn. Empty if runs start from rest.
    std::vector<double> checkpoints;
    /// Whether it gives, in place of results, the state that each cell's samples leave if they start from
    /// rest.
    bool surveys = false;

    /// The state from which that cell's run starts.
    std::vector<double> startOf(int64_t cell, int part, int parts) const;
    /// For the steps beneath. Checkpoints must fit whichever job uses them, and a sum would gather rounding.
    Precision precisionBeneath(Precision ofJob) const { return cells.warmUp > 0 ? ofJob : Precision::Double; }
};

struct SamplesJob;

/// How a derived channel's samples follow from others. A filter has one input, which is mirrored at its ends.
struct Recipe {
    std::variant<MapStep, ConvolveStep, ResampleStep, JoinStep, ProcessStep> step;
    std::vector<SampleSource> inputs;
    std::shared_ptr<const void> scratchFile; ///< keeps a temporary input from being deleted
    /// The passes that gave the constants and checkpoints in it and beneath it, for checkPasses().
    std::shared_ptr<const std::vector<SamplesJob>> passes;
};

/// A source that back ends can evaluate. A BlockReader needs it to have a supplier too.
SampleSource recipeSource(Recipe recipe, bool complex, int64_t sampleCount);

/// Throws std::invalid_argument if a step would reach outside its registers, taps or inputs.
void validateRecipe(const SampleSource& source);

/// For a source whose step is a ConvolveStep.
FilterBlocks filterBlocksOf(const SampleSource& source);

struct IndexRange {
    int64_t first = 0;
    int64_t end = 0;
};

/// The samples of a channel of `count` that a range reads once it is mirrored().
IndexRange mirroredRange(IndexRange range, int64_t count);

/// The samples of one of its inputs that a range of a join reads. There may be none.
IndexRange joinedRange(const SampleSource& source, size_t input, IndexRange range);

/// What it takes to evaluate a source, for sharing out and placing the work.
struct RecipeCost {
    int steps = 0;
    double storedSamples = 0; ///< that are read for each sample
    double storedBytes = 0;
    double operations = 0; ///< for each sample, in units of one point of a 4096-point FFT
    double grain = 1; ///< the most samples that one FFT of any step yields, or a share of a processor's cell
    int64_t fftPoints = 0; ///< the sum of the steps' FFT sizes
};

RecipeCost costOf(const SampleSource& source);

} // namespace sidelobe
