#pragma once

#include "core/base/platform/heap.h"

#include <compare>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>

namespace sidelobe {

enum class FftKind { Forward, Inverse, RealForward, RealInverse };

struct FftShape {
    int64_t size = 0;
    FftKind kind = FftKind::Forward;
    int threads = 1;
    bool seldom = false; ///< whether it is used too little to repay a measured plan
    auto operator<=>(const FftShape&) const = default;
};

/// Numbers that start on a cache line, and are not initialised.
template <class Real>
class FftArray {
public:
    explicit FftArray(int64_t count)
        : alignment_{count * sizeof(Real) >= largePageBytes ? largePageBytes : 64},
          data_(static_cast<Real*>(operator new(count * sizeof(Real), alignment_))) {
        preferLargePages(data_, count * sizeof(Real));
    }
    ~FftArray() { operator delete(data_, alignment_); }
    FftArray(const FftArray&) = delete;
    FftArray& operator=(const FftArray&) = delete;

    Real* data() const { return data_; }

private:
    std::align_val_t alignment_;
    Real* data_;
};

std::string fftwVersion();

/// Whether a plan may be executed on this memory.
bool isAlignedForFft(const void* data);

/// One unscaled, out-of-place FFTW transform, which any number of threads may execute at once.
template <class Real>
class FftPlan {
public:
    /// Plans are made once, and remembered as wisdom in the cache folder.
    static std::shared_ptr<const FftPlan> get(const FftShape& shape);

    explicit FftPlan(const FftShape& shape);
    ~FftPlan();
    FftPlan(const FftPlan&) = delete;
    FftPlan& operator=(const FftPlan&) = delete;

    /// Complex numbers are pairs of Real. A RealInverse transform overwrites its input.
    void execute(const Real* in, Real* out) const;

private:
    FftKind kind_;
    void* plan_;
};

} // namespace sidelobe
