#include "app/capi/call.h"
#include "app/capi/library.h"
#include "app/capi/memory.h"

#include <fmt/core.h>

namespace sidelobe::capi {
namespace {

int transform(const void* in, void* out, const TransformJob& job, int backend) {
    return guardedCall([&](JobReport& report) {
        require(job.size >= 1 && job.size <= maxFftSize,
                fmt::format("`n` must be from 1 to {}, not {}.", maxFftSize, job.size));
        require(job.batch >= 0 && job.batch <= mostArrayBytes / int64_t(job.blockBytes()),
                fmt::format("`batch` cannot be {}.", job.batch));
        const std::shared_ptr<Backend> chosen = backendFor(backend);
        if (job.batch == 0)
            return;
        requirePointer(in, "in");
        requirePointer(out, "out");
        const auto* const from = static_cast<const std::byte*>(in);
        auto* const to = static_cast<std::byte*>(out);
        require(from == to || !overlap({from, job.bytes()}, {to, job.bytes()}),
                "`in` and `out` must be the same array, or not overlap.");
        report = chosen->transform(job, from, to, threadsControl());
    });
}

} // namespace
} // namespace sidelobe::capi

using sidelobe::Precision;

int sidelobe_fft_f32(const float* in, float* out, int64_t n, int64_t batch, int inverse, int backend) {
    return sidelobe::capi::transform(in, out, {n, batch, inverse != 0, Precision::Single}, backend);
}

int sidelobe_fft_f64(const double* in, double* out, int64_t n, int64_t batch, int inverse, int backend) {
    return sidelobe::capi::transform(in, out, {n, batch, inverse != 0, Precision::Double}, backend);
}
