#pragma once

#include "core/compute/control.h"
#include "core/compute/pool.h"
#include "gpu/cuda/handles.h"

#include <list>

namespace sidelobe::gpu {

struct PlanShape {
    int64_t size = 0;
    int64_t batch = 0;
    Precision precision = Precision::Single;
    bool operator==(const PlanShape&) const = default;
};

/// A batch of complex cuFFT transforms, in place and unscaled. A real frame of even size goes through one
/// of half that size. So every frame has a transform to itself, whatever cuFFT does inside, and neither a NaN
/// nor a loud frame can reach its neighbour.
class Plan {
public:
    explicit Plan(const PlanShape& shape);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    const PlanShape& shape() const { return shape_; }
    size_t workBytes() const { return workBytes_; }
    void execute(void* data, void* workArea, bool inverse, const Stream& stream) const;

private:
    struct Handle {
        Handle() { check(api().cufftCreate(&value), "planning an FFT"); }
        ~Handle() { api().cufftDestroy(value); }
        cufftHandle value = 0;
    };

    PlanShape shape_;
    Handle handle_;
    size_t workBytes_ = 0;
};

/// The plans that were used last.
class PlanCache {
public:
    std::shared_ptr<const Plan> get(const PlanShape& shape, const Control& control);

private:
    std::list<std::shared_ptr<const Plan>> plans_;
};

} // namespace sidelobe::gpu
