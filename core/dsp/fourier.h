#pragma once

#include "core/compute/backend.h"

#include <complex>

namespace sidelobe {

/// FFTs of arrays in memory, on a back end. The report gets their work.
struct Fourier {
    Backend& backend;
    std::stop_token stop;
    JobReport& report;

    /// In place, and scaled as numpy.fft. The values are `batch` arrays, one after another.
    template <class Real>
    void transform(std::vector<std::complex<Real>>& values, bool inverse = false, int64_t batch = 1) const {
        const TransformJob job{std::ssize(values) / batch, batch, inverse,
                               std::is_same_v<Real, float> ? Precision::Single : Precision::Double};
        std::byte* const bytes = std::as_writable_bytes(std::span(values)).data();
        report.add(backend.transform(job, bytes, bytes, {stop}));
    }
};

} // namespace sidelobe
