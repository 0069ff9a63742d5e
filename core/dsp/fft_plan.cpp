#include "core/dsp/fft_plan.h"

#include "core/base/platform/cache_file.h"

#include <fftw3.h>

#include <bit>
#include <map>
#include <mutex>

namespace sidelobe {
namespace {

template <class Real>
struct Fftw;

// FFTW has one copy of its functions for each precision, told apart by a prefix.
#define SIDELOBE_FFTW(Real, prefix)                                                                          \
    template <>                                                                                              \
    struct Fftw<Real> {                                                                                      \
        using Complex = prefix##_complex;                                                                    \
        using Plan = prefix##_plan;                                                                          \
        static constexpr auto wisdomFile = #prefix ".wisdom";                                                \
        static constexpr auto initThreads = prefix##_init_threads;                                           \
        static constexpr auto planWithThreads = prefix##_plan_with_nthreads;                                 \
        static constexpr auto planComplex = prefix##_plan_dft_1d;                                            \
        static constexpr auto planReal = prefix##_plan_dft_r2c_1d;                                           \
        static constexpr auto planToReal = prefix##_plan_dft_c2r_1d;                                         \
        static constexpr auto executeComplex = prefix##_execute_dft;                                         \
        static constexpr auto executeReal = prefix##_execute_dft_r2c;                                        \
        static constexpr auto executeToReal = prefix##_execute_dft_c2r;                                      \
        static constexpr auto destroy = prefix##_destroy_plan;                                               \
        static constexpr auto importWisdom = prefix##_import_wisdom_from_string;                             \
        static constexpr auto exportWisdom = prefix##_export_wisdom;                                         \
    }
SIDELOBE_FFTW(float, fftwf);
SIDELOBE_FFTW(double, fftw);

/// Of FFTW's functions, only those that execute a plan are thread-safe.
std::mutex plannerMutex;

template <class Real>
void saveWisdom() {
    std::string wisdom;
    Fftw<Real>::exportWisdom(
        [](char letter, void* text) { static_cast<std::string*>(text)->push_back(letter); }, &wisdom);
    writeCacheFile(Fftw<Real>::wisdomFile, wisdom);
}

/// Planning cannot be cancelled, and measuring takes seconds for large or awkward sizes.
bool isWorthMeasuring(const FftShape& shape) {
    return !shape.seldom && shape.size <= 8192 && std::has_single_bit(uint64_t(shape.size));
}

} // namespace

std::string fftwVersion() {
    return fftw_version;
}

bool isAlignedForFft(const void* data) {
    return fftw_alignment_of(static_cast<double*>(const_cast<void*>(data))) == 0;
}

template <class Real>
std::shared_ptr<const FftPlan<Real>> FftPlan<Real>::get(const FftShape& shape) {
    static std::mutex mutex;
    static std::map<FftShape, std::shared_ptr<const FftPlan>> plans;
    std::unique_lock lock(mutex);
    if (const auto found = plans.find(shape); found != plans.end())
        return found->second;
    lock.unlock();
    const auto plan = std::make_shared<const FftPlan>(shape);
    lock.lock();
    // A plan's tables grow with its size, so the cache is bounded by the sum of those.
    int64_t points = shape.size;
    for (const auto& entry : plans)
        points += entry.first.size + 4096;
    if (points > 1 << 22)
        plans.clear();
    return plans.try_emplace(shape, plan).first->second;
}

template <class Real>
FftPlan<Real>::FftPlan(const FftShape& shape) : kind_(shape.kind) {
    using Api = Fftw<Real>;
    const FftArray<Real> in(2 * shape.size);
    const FftArray<Real> out(2 * shape.size);
    const auto make = [&](unsigned effort) {
        auto* const bins = reinterpret_cast<typename Api::Complex*>(out.data());
        if (shape.kind == FftKind::RealForward)
            return Api::planReal(int(shape.size), in.data(), bins, effort);
        if (shape.kind == FftKind::RealInverse)
            return Api::planToReal(int(shape.size), bins, in.data(), effort);
        return Api::planComplex(int(shape.size), reinterpret_cast<typename Api::Complex*>(in.data()), bins,
                                shape.kind == FftKind::Inverse ? FFTW_BACKWARD : FFTW_FORWARD, effort);
    };

    const std::scoped_lock lock(plannerMutex);
    static const bool hasThreads = Api::initThreads() != 0;
    Api::planWithThreads(hasThreads ? shape.threads : 1);
    Api::importWisdom(readCacheFile(Api::wisdomFile).c_str());
    plan_ = make(FFTW_MEASURE | FFTW_WISDOM_ONLY);
    if (plan_ == nullptr && isWorthMeasuring(shape)) {
        plan_ = make(FFTW_MEASURE);
        saveWisdom<Real>();
    }
    if (plan_ == nullptr)
        plan_ = make(FFTW_ESTIMATE);
    if (plan_ == nullptr)
        throw std::bad_alloc();
}

template <class Real>
FftPlan<Real>::~FftPlan() {
    const std::scoped_lock lock(plannerMutex);
    Fftw<Real>::destroy(static_cast<typename Fftw<Real>::Plan>(plan_));
}

template <class Real>
void FftPlan<Real>::execute(const Real* in, Real* out) const {
    using Api = Fftw<Real>;
    const auto plan = static_cast<typename Api::Plan>(plan_);
    // The other kinds of transform leave their input as it is, though FFTW does not declare that.
    Real* const input = const_cast<Real*>(in);
    auto* const bins = reinterpret_cast<typename Api::Complex*>(out);
    if (kind_ == FftKind::RealForward)
        Api::executeReal(plan, input, bins);
    else if (kind_ == FftKind::RealInverse)
        Api::executeToReal(plan, reinterpret_cast<typename Api::Complex*>(input), out);
    else
        Api::executeComplex(plan, reinterpret_cast<typename Api::Complex*>(input), bins);
}

template class FftPlan<float>;
template class FftPlan<double>;

} // namespace sidelobe
