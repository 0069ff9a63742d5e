#pragma once

#include "core/dsp/fft_plan.h"
#include "core/dsp/prediction/predictor.h"

#include <algorithm>
#include <type_traits>

namespace sidelobe {

/// Transforms of one size on the CPU, in double. Real samples have only the bins from DC up.
template <class Value>
class SmallFft {
public:
    static constexpr bool isReal = std::is_same_v<Value, double>;

    explicit SmallFft(int64_t size) : size_(size), samples_(size), bins_(binCount()) {}

    std::span<Value> samples() const { return {samples_.data(), size_t(size_)}; }
    std::span<Complex> bins() const { return {bins_.data(), size_t(binCount())}; }

    /// Fills the bins.
    void forward() {
        if (!forward_)
            forward_ = planFor(isReal ? FftKind::RealForward : FftKind::Forward);
        forward_->execute(reinterpret_cast<double*>(samples_.data()),
                          reinterpret_cast<double*>(bins_.data()));
    }

    /// Fills the samples, which come out too large by the size, and spoils the bins.
    void inverse() {
        if (!inverse_)
            inverse_ = planFor(isReal ? FftKind::RealInverse : FftKind::Inverse);
        inverse_->execute(reinterpret_cast<double*>(bins_.data()),
                          reinterpret_cast<double*>(samples_.data()));
    }

private:
    int64_t binCount() const { return isReal ? size_ / 2 + 1 : size_; }
    auto planFor(FftKind kind) const {
        return FftPlan<double>::get({.size = size_, .kind = kind, .seldom = true});
    }

    int64_t size_;
    FftArray<Value> samples_;
    FftArray<Complex> bins_;
    std::shared_ptr<const FftPlan<double>> forward_;
    std::shared_ptr<const FftPlan<double>> inverse_;
};

} // namespace sidelobe
