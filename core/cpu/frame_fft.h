#pragma once

#include "core/compute/weights.h"
#include "core/cpu/fused/plan.h"

#include <optional>

namespace sidelobe {

/// The window and the FFT of some frames, which threads share. It is the fused kernel's, or else FFTW's.
template <class Real>
struct FramePlan {
    FramePlan(const Weights& weights, bool isComplex, bool forceFftw);

    int64_t bins() const { return complex ? size : size / 2 + 1; }
    /// The length of an array that FrameFft::addPowers() joins to.
    int64_t powerNumbers() const { return fused ? fused->powerNumbers() : bins(); }
    const char* path() const { return fused ? "fused" : "fftw"; }

    const int64_t size;
    const bool complex;
    std::unique_ptr<const FusedPlan<Real>> fused;
    std::shared_ptr<const FftPlan<Real>> fftw;
    std::optional<FftArray<Real>> window; ///< for FFTW; each weight twice for complex samples
};

/// One thread's arrays for those FFTs.
template <class Real>
class FrameFft {
public:
    explicit FrameFft(const FramePlan<Real>& plan);

    /// Both return false for a frame that holds NaN or infinity, whose powers are then left out.
    bool transform(const ScaledFrame& frame, Real* bins);
    /// The powers lie in the plan's own order.
    bool addPowers(const ScaledFrame& frame, SegmentPowers<Real> powers);

private:
    const FramePlan<Real>& plan_;
    const Loops<Real>& loops_ = loopsFor<Real>();
    FftArray<Real> work_;
    std::optional<FftArray<Real>> bins_;
};

/// Copies powers from the plan's order into that of the FFT.
template <class Real>
void putInOrder(const FramePlan<Real>& plan, const Real* powers, Real* ordered);

} // namespace sidelobe
