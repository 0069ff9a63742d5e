#include "core/base/platform/heap.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/recipe_loops.h"
#include "core/dsp/fft_plan.h"

#include <algorithm>
#include <complex>

namespace sidelobe {
namespace {

template <class Real>
const ConvolveLoops<Real>& convolveLoops() {
    if constexpr (std::is_same_v<Real, float>)
        return recipeLoops().inSingle;
    else
        return recipeLoops().inDouble;
}

/// Overlap-save, one FFT at a time. Outputs are taken from the last as they are read.
template <class Real>
class ConvolveEvaluator final : public Evaluator {
public:
    ConvolveEvaluator(const SampleSource& source, Evaluation& evaluation)
        : blocks_(filterBlocksOf(source)), parts_(source.parts()),
          inputParts_(source.recipe->inputs[0].parts()), inputCount_(source.recipe->inputs[0].sampleCount()),
          input_(source.recipe->inputs[0], evaluation) {
        const auto& filter = std::get<ConvolveStep>(source.recipe->step);
        tapSum_ = filter.tapSum();
        std::fill_n(signal_.data(), 2 * blocks_.size, 0);
        for (size_t at = 0; at < filter.taps.size(); ++at)
            signal_.data()[filter.complexTaps ? at : 2 * at] = Real(filter.taps[at] / double(blocks_.size));
        forward_->execute(signal_.data(), response_.data());
    }

    void read(int64_t first, std::span<double> out) override {
        while (!out.empty()) {
            const int64_t block = first / blocks_.outputs;
            if (transform_ != block / blocks_.lanes)
                compute(block / blocks_.lanes);
            const int64_t output = first % blocks_.outputs;
            const int64_t count =
                std::min({std::ssize(out) / parts_, blocks_.outputs - output, sliceSamples});
            takeOutputs(int(block % blocks_.lanes), output, out.first(count * parts_));
            out = out.subspan(count * parts_);
            first += count;
        }
    }

private:
    /// Samples pass in slices, so that a long FFT needs no more long arrays than its own.
    static constexpr int64_t sliceSamples = 4096;

    /// One block's samples.
    struct Lane {
        int64_t first = 0;
        std::complex<double> offset;
        int exponent = 0;
        bool hasGaps = false;
        Values clean; ///< one slice, less the offset, and with zeros for what is not finite
    };

    /// Returns the slice's greatest magnitude.
    double cleanSlice(Lane& lane, int64_t at) {
        const std::span<const double> values = input_.view(lane.first + at, lane.first + at + sliceSamples);
        lane.clean.resize(values.size());
        double peak = recipeLoops().centre(values, lane.offset.real(),
                                           inputParts_ == 2 ? lane.offset.imag() : lane.offset.real(),
                                           lane.clean.data());
        if (std::isfinite(peak))
            return peak;
        lane.hasGaps = true;
        peak = 0;
        for (double& value : lane.clean) {
            value = std::isfinite(value) ? value : 0;
            peak = std::max(peak, std::abs(value));
        }
        return peak;
    }

    /// Leaves the first slice clean.
    void survey(Lane& lane, int64_t block) {
        lane.first = blocks_.firstInput(block);
        const auto offsetOf = [&](int part) {
            const auto at = [&](int64_t index) {
                return input_.view(lane.first + index, lane.first + index + 1)[part];
            };
            return blockOffset(at(0), at(blocks_.size / 2), at(blocks_.size - 1));
        };
        lane.offset = {offsetOf(0), inputParts_ == 2 ? offsetOf(1) : 0};
        lane.hasGaps = false;
        double peak = 0;
        for (int64_t at = blocks_.size - sliceSamples; at >= 0; at -= sliceSamples)
            peak = std::max(peak, cleanSlice(lane, at));
        lane.exponent = blockExponent(peak, false);
    }

    void compute(int64_t transform) {
        transform_ = -1;
        const int64_t block = transform * blocks_.lanes;
        const IndexRange needed = mirroredRange(
            {blocks_.firstInput(block), blocks_.firstInput(block + blocks_.lanes - 1) + blocks_.size},
            inputCount_);
        // The window keeps these, so each slice is only a view of them.
        input_.view(needed.first, needed.end);
        const std::span<Lane> lanes = std::span(lanes_).first(blocks_.lanes);
        for (int index = 0; index < blocks_.lanes; ++index)
            survey(lanes[index], block + index);
        const double scaleOfI = std::ldexp(1.0, lanes.front().exponent);
        const double scaleOfQ =
            blocks_.lanes == 2 || inputParts_ == 2 ? std::ldexp(1.0, lanes.back().exponent) : 0;
        for (int64_t at = 0; at < blocks_.size; at += sliceSamples) {
            for (int index = 0; index < blocks_.lanes && at > 0; ++index)
                cleanSlice(lanes[index], at);
            loops_.join(lanes.front().clean.data(), lanes.back().clean.data(), inputParts_, scaleOfI,
                        scaleOfQ, sliceSamples, signal_.data() + 2 * at);
        }
        forward_->execute(signal_.data(), bins_.data());
        loops_.multiply(bins_.data(), response_.data(), blocks_.size);
        inverse_->execute(bins_.data(), signal_.data());
        for (int index = 0; index < blocks_.lanes; ++index)
            if (lanes[index].hasGaps)
                markGaps(index);
        transform_ = transform;
    }

    void takeOutputs(int index, int64_t first, std::span<double> out) const {
        const Lane& lane = lanes_[index];
        const Real* const made = signal_.data() + 2 * blocks_.place(first) + index;
        const double scale = unscaleFactor(lane.exponent);
        const int64_t numbers = std::ssize(out);
        if (parts_ == 1 || blocks_.down == 1) {
            loops_.pick(made, parts_ == 1 ? 2 * blocks_.down : 1, scale, numbers, out.data());
        } else {
            for (int64_t at = 0; at < numbers; ++at)
                out[at] = double(made[at / 2 * 2 * blocks_.down + at % 2]) * scale;
        }
        const std::complex<double> level = lane.offset * std::complex(tapSum_[0], tapSum_[1]);
        if (level != 0.0)
            recipeLoops().rescale(out, -level.real(), parts_ == 2 ? -level.imag() : -level.real(), 1);
    }

    void markGaps(int index) {
        const int64_t first = lanes_[index].first;
        const std::span<const double> values = input_.view(first, first + blocks_.size);
        int64_t lastGap = -1;
        int64_t seen = 0;
        for (int64_t output = 0; output < blocks_.outputs; ++output) {
            for (; seen < (blocks_.place(output) + 1) * inputParts_; ++seen)
                lastGap = std::isfinite(values[seen]) ? lastGap : seen / inputParts_;
            if (lastGap > blocks_.place(output) - blocks_.taps)
                std::fill_n(signal_.data() + 2 * blocks_.place(output) + index, parts_, NAN);
        }
    }

    const FilterBlocks blocks_;
    const int parts_;
    const int inputParts_;
    const int64_t inputCount_;
    const ConvolveLoops<Real>& loops_ = convolveLoops<Real>();
    const std::shared_ptr<const FftPlan<Real>> forward_ =
        FftPlan<Real>::get({blocks_.size, FftKind::Forward});
    const std::shared_ptr<const FftPlan<Real>> inverse_ =
        FftPlan<Real>::get({blocks_.size, FftKind::Inverse});
    SlidingWindow input_;
    FftArray<Real> signal_{2 * blocks_.size};
    FftArray<Real> bins_{2 * blocks_.size};
    FftArray<Real> response_{2 * blocks_.size};
    std::array<Lane, 2> lanes_;
    std::array<double, 2> tapSum_{};
    int64_t transform_ = -1;
};

class ResampleEvaluator final : public Evaluator {
public:
    ResampleEvaluator(const SampleSource& source, Evaluation& evaluation)
        : step_(std::get<ResampleStep>(source.recipe->step)), parts_(source.parts()),
          input_(source.recipe->inputs[0], evaluation) {}

    void read(int64_t first, std::span<double> out) override {
        const Polyphase& shape = step_.polyphase;
        const int64_t pieceSamples = std::clamp<int64_t>(8192 * shape.up / shape.down, 1, 8192);
        const int64_t end = first + std::ssize(out) / parts_;
        for (int64_t piece = first; piece < end; piece += pieceSamples) {
            const int64_t pieceEnd = std::min(end, piece + pieceSamples);
            const int64_t origin = shape.place(piece).firstInput;
            const int64_t count = shape.place(pieceEnd - 1).firstInput + shape.width - origin;
            const std::span<const double> values = input_.view(origin, origin + count);
            onePart_.resize(count);
            for (int part = 0; part < parts_; ++part) {
                loops_.inDouble.pick(&values[part], parts_, 1, count, onePart_.data());
                for (int64_t at = piece; at < pieceEnd; ++at)
                    out[(at - first) * parts_ + part] = sumAt(shape.place(at), origin);
            }
        }
    }

private:
    double sumAt(const Polyphase::Place& place, int64_t origin) const {
        const int width = step_.polyphase.width;
        const double* const values = &onePart_[place.firstInput - origin];
        const double* const taps = &step_.taps[place.row * width];
        double sum = loops_.dot(values, taps, width);
        if (place.fraction != 0)
            sum += (loops_.dot(values, taps + width, width) - sum) * place.fraction;
        return std::isfinite(sum) ? sum : NAN;
    }

    const ResampleStep& step_;
    const int parts_;
    const RecipeLoops& loops_ = recipeLoops();
    SlidingWindow input_;
    Values onePart_;
};

} // namespace

std::unique_ptr<Evaluator> filterEvaluator(const SampleSource& source, Evaluation& evaluation) {
    if (std::holds_alternative<ResampleStep>(source.recipe->step))
        return std::make_unique<ResampleEvaluator>(source, evaluation);
    // Designing so long a filter and predicting its ends took as much memory as its FFTs will.
    if (filterBlocksOf(source).size >= 1 << 20)
        releaseFreedMemory();
    if (evaluation.precision == Precision::Single)
        return std::make_unique<ConvolveEvaluator<float>>(source, evaluation);
    return std::make_unique<ConvolveEvaluator<double>>(source, evaluation);
}

} // namespace sidelobe
