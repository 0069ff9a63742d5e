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

/// Overlap-save, one FFT at a time. It keeps the outputs of the last.
template <class Real>
class ConvolveEvaluator final : public Evaluator {
public:
    ConvolveEvaluator(const SampleSource& source, Evaluation& evaluation)
        : blocks_(filterBlocksOf(source)), parts_(source.parts()),
          inputParts_(source.recipe->inputs[0].parts()), input_(source.recipe->inputs[0], evaluation),
          outputs_(2 * blocks_.outputs) {
        const auto& filter = std::get<ConvolveStep>(source.recipe->step);
        tapSum_ = filter.tapSum();
        std::fill_n(signal_.data(), 2 * blocks_.size, 0);
        for (size_t at = 0; at < filter.taps.size(); ++at)
            signal_.data()[filter.complexTaps ? at : 2 * at] = Real(filter.taps[at] / double(blocks_.size));
        forward_->execute(signal_.data(), response_.data());
    }

    void read(int64_t first, std::span<double> out) override {
        const int64_t numbers = std::ssize(outputs_);
        for (int64_t at = first * parts_; !out.empty();) {
            if (transform_ != at / numbers)
                compute(at / numbers);
            const int64_t count = std::min(std::ssize(out), numbers - at % numbers);
            std::copy_n(&outputs_[at % numbers], count, out.begin());
            out = out.subspan(count);
            at += count;
        }
    }

private:
    /// One block's samples.
    struct Lane {
        std::span<const double> given;
        std::span<const double> clean; ///< less the offset, and with zeros for those that are not finite
        std::complex<double> offset;
        int exponent = 0;
        bool hasGaps = false;
    };

    Lane laneOf(std::span<const double> values, Values& spare) const {
        const auto offsetOf = [&](int part) {
            return blockOffset(values[part], values[blocks_.size / 2 * inputParts_ + part],
                               values[(blocks_.size - 1) * inputParts_ + part]);
        };
        spare.resize(values.size());
        const double offsetOfQ = offsetOf(inputParts_ - 1);
        Lane lane{values, spare, {offsetOf(0), inputParts_ == 2 ? offsetOfQ : 0}};
        double peak = recipeLoops().centre(values, lane.offset.real(), offsetOfQ, spare.data());
        lane.hasGaps = !std::isfinite(peak);
        if (lane.hasGaps) {
            peak = 0;
            for (double& value : spare) {
                value = std::isfinite(value) ? value : 0;
                peak = std::max(peak, std::abs(value));
            }
        }
        lane.exponent = blockExponent(peak, false);
        return lane;
    }

    void compute(int64_t transform) {
        transform_ = -1;
        const int64_t first = blocks_.firstInput(transform * blocks_.lanes);
        const int64_t second = blocks_.firstInput((transform + 1) * blocks_.lanes - 1) - first;
        const std::span<const double> values = input_.view(first, first + second + blocks_.size);
        const Lane i = laneOf(values.first(blocks_.size * inputParts_), spare_[0]);
        const Lane q = blocks_.lanes == 2 ? laneOf(values.subspan(second), spare_[1]) : i;
        const bool hasQ = blocks_.lanes == 2 || inputParts_ == 2;
        loops_.join(i.clean.data(), q.clean.data(), inputParts_, std::ldexp(1.0, i.exponent),
                    hasQ ? std::ldexp(1.0, q.exponent) : 0, blocks_.size, signal_.data());
        forward_->execute(signal_.data(), bins_.data());
        loops_.multiply(bins_.data(), response_.data(), blocks_.size);
        inverse_->execute(bins_.data(), signal_.data());
        takeOutputs(i, 0);
        if (blocks_.lanes == 2)
            takeOutputs(q, 1);
        transform_ = transform;
    }

    void takeOutputs(const Lane& lane, int index) {
        const Real* const made = signal_.data() + 2 * blocks_.place(0) + index;
        double* const out = &outputs_[index * blocks_.outputs];
        const double scale = unscaleFactor(lane.exponent);
        if (parts_ == 1) {
            loops_.pick(made, 2 * blocks_.down, scale, blocks_.outputs, out);
        } else if (blocks_.down == 1) {
            loops_.pick(made, 1, scale, 2 * blocks_.outputs, out);
        } else {
            for (int64_t at = 0; at < 2 * blocks_.outputs; ++at)
                out[at] = double(made[at / 2 * 2 * blocks_.down + at % 2]) * scale;
        }
        const std::complex<double> level = lane.offset * std::complex(tapSum_[0], tapSum_[1]);
        for (int part = 0; part < parts_; ++part) {
            const double added = part == 0 ? level.real() : level.imag();
            for (int64_t at = part; at < parts_ * blocks_.outputs; at += parts_)
                out[at] += added;
        }
        if (lane.hasGaps)
            markGaps(lane.given, out);
    }

    void markGaps(std::span<const double> values, double* out) const {
        int64_t lastGap = -1;
        int64_t seen = 0;
        for (int64_t output = 0; output < blocks_.outputs; ++output) {
            for (; seen < (blocks_.place(output) + 1) * inputParts_; ++seen)
                lastGap = std::isfinite(values[seen]) ? lastGap : seen / inputParts_;
            if (lastGap > blocks_.place(output) - blocks_.taps)
                std::fill_n(out + output * parts_, parts_, NAN);
        }
    }

    const FilterBlocks blocks_;
    const int parts_;
    const int inputParts_;
    const ConvolveLoops<Real>& loops_ = convolveLoops<Real>();
    const std::shared_ptr<const FftPlan<Real>> forward_ =
        FftPlan<Real>::get({blocks_.size, FftKind::Forward});
    const std::shared_ptr<const FftPlan<Real>> inverse_ =
        FftPlan<Real>::get({blocks_.size, FftKind::Inverse});
    SlidingWindow input_;
    FftArray<Real> signal_{2 * blocks_.size};
    FftArray<Real> bins_{2 * blocks_.size};
    FftArray<Real> response_{2 * blocks_.size};
    std::array<Values, 2> spare_;
    std::array<double, 2> tapSum_{};
    Values outputs_;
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
    if (evaluation.precision == Precision::Single)
        return std::make_unique<ConvolveEvaluator<float>>(source, evaluation);
    return std::make_unique<ConvolveEvaluator<double>>(source, evaluation);
}

} // namespace sidelobe
