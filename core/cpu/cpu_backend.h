#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// The fused kernel and FFTW, on several threads. A job gives the same bits on any number of them.
class CpuBackend final : public Backend {
public:
    /// 0 threads means one for each core.
    explicit CpuBackend(int threads = 0);

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override;

    int threads() const { return threads_; }

private:
    int threads_;
};

/// The vector instructions that the loops around the FFT use on this processor.
std::string instructionSet();

} // namespace sidelobe
