#include "core/cpu/frame_fft.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

template <class Real>
FramePlan<Real>::FramePlan(const Weights& weights, bool isComplex, bool forceFftw)
    : size(std::ssize(weights)), complex(isComplex) {
    if (!forceFftw)
        fused = FusedPlan<Real>::make(weights, complex);
    if (fused)
        return;
    fftw = FftPlan<Real>::get({size, complex ? FftKind::Forward : FftKind::RealForward});
    const int parts = complex ? 2 : 1;
    Real* out = window.emplace(size * parts).data();
    for (const double weight : weights)
        out = std::fill_n(out, parts, Real(weight));
}

template <class Real>
FrameFft<Real>::FrameFft(const FramePlan<Real>& plan)
    : plan_(plan), work_(plan.fused ? plan.fused->workNumbers() : plan.size * (plan.complex ? 2 : 1)) {}

template <class Real>
bool FrameFft<Real>::transform(const ScaledFrame& frame, Real* bins) {
    if (plan_.fused)
        return plan_.fused->kernel.transform(*plan_.fused, frame, work_.data(), bins);
    loops_.applyWindow(frame.samples, frame.zeros, frame.scale, plan_.window->data(), work_.data());
    plan_.fftw->execute(work_.data(), bins);
    // Scaled samples cannot overflow, and bin 0 is the sum of them all.
    return std::isfinite(bins[0] + bins[1]);
}

template <class Real>
bool FrameFft<Real>::addPowers(const ScaledFrame& frame, SegmentPowers<Real> powers) {
    if (plan_.fused)
        return plan_.fused->kernel.addPowers(*plan_.fused, frame, work_.data(), powers);
    if (!bins_)
        bins_.emplace(2 * plan_.bins());
    if (!transform(frame, bins_->data()))
        return false;
    loops_.accumulate(bins_->data(), plan_.bins(), powers);
    return true;
}

template <class Real>
void putInOrder(const FramePlan<Real>& plan, const Real* powers, Real* ordered) {
    if (plan.fused)
        plan.fused->kernel.putInOrder(*plan.fused, powers, ordered);
    else
        std::copy_n(powers, plan.bins(), ordered);
}

template struct FramePlan<float>;
template struct FramePlan<double>;
template class FrameFft<float>;
template class FrameFft<double>;
template void putInOrder(const FramePlan<float>&, const float*, float*);
template void putInOrder(const FramePlan<double>&, const double*, double*);

} // namespace sidelobe
