#include "gpu/cuda/plans.h"

#include "core/compute/heartbeat.h"

#include <algorithm>

namespace sidelobe::gpu {

Plan::Plan(const PlanShape& shape) : shape_(shape) {
    // The work area is ours to give, so that it counts against the memory limit.
    check(api().cufftSetAutoAllocation(handle_.value, 0), "planning an FFT");
    long long size = shape.size;
    check(api().cufftMakePlanMany64(handle_.value, 1, &size, nullptr, 1, size, nullptr, 1, size,
                                    shape.precision == Precision::Single ? CUFFT_C2C : CUFFT_Z2Z, shape.batch,
                                    &workBytes_),
          "planning an FFT");
}

void Plan::execute(void* data, void* workArea, bool inverse, const Stream& stream) const {
    check(api().cufftSetStream(handle_.value, stream.get()), "running an FFT");
    if (workBytes_ > 0)
        check(api().cufftSetWorkArea(handle_.value, workArea), "running an FFT");
    const int direction = inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    auto* const singles = static_cast<cufftComplex*>(data);
    auto* const doubles = static_cast<cufftDoubleComplex*>(data);
    check(shape_.precision == Precision::Single
              ? api().cufftExecC2C(handle_.value, singles, singles, direction)
              : api().cufftExecZ2Z(handle_.value, doubles, doubles, direction),
          "running an FFT");
}

std::shared_ptr<const Plan> PlanCache::get(const PlanShape& shape, const Control& control) {
    const auto found =
        std::find_if(plans_.begin(), plans_.end(), [&](const auto& plan) { return plan->shape() == shape; });
    if (found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
        return plans_.front();
    }
    // A plan of an awkward size keeps tables of that size on the device, so large ones are not kept for long.
    constexpr size_t mostPlans = 16;
    plans_.remove_if([](const auto& plan) { return plan->shape().size > 1 << 20; });
    if (plans_.size() >= mostPlans)
        plans_.pop_back();
    const Heartbeat heartbeat(control);
    return plans_.emplace_front(std::make_shared<const Plan>(shape));
}

} // namespace sidelobe::gpu
