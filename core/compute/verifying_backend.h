#pragma once

#include "core/compute/cross_check.h"

#include <mutex>

namespace sidelobe {

/// Runs each job on `subject` and cross-checks it on `reference`. A mismatch adds a warning to the report.
class VerifyingBackend final : public Backend {
public:
    VerifyingBackend(Backend& subject, Backend& reference) : subject_(subject), reference_(reference) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override;

    /// The worst check of all jobs so far.
    CrossCheck worst() const;

private:
    void record(const CrossCheck& check, JobReport& report);

    Backend& subject_;
    Backend& reference_;
    mutable std::mutex mutex_;
    CrossCheck worst_;
};

} // namespace sidelobe
